// Preloaded into the command's processes. In the engine's, it sends SIGKILL at the moment that KILL describes:
// `delay` milliseconds after it begins file call number `call` among those whose path matches `paths`.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { isMainThread } from "node:worker_threads";

if (process.send && isMainThread) {
  const { paths, call, delay = 0, whom, thenBlock } = JSON.parse(process.env.KILL);
  const parent = process.ppid;
  const kill = () => {
    process.kill({ parent, group: -parent, engine: process.pid }[whom], "SIGKILL");
    // As a long step of a large model does.
    if (thenBlock) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  };
  let count = 0;
  for (const name of ["mkdir", "open", "writeFile", "copyFile", "link", "rename", "rm"]) {
    const original = fs.promises[name];
    fs.promises[name] = (...args) => {
      if (new RegExp(paths).test(args[0]) && ++count === call) delay ? setTimeout(kill, delay) : kill();
      return original(...args);
    };
  }
  syncBuiltinESMExports();
}
