// Installs the programs that the tests drive, where they are missing: a browser, a queue server, a tracer, a WebGPU driver.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TOOLS = join(homedir(), ".cache", "spanlearn-test-tools");
const DRIVER = join(
  TOOLS,
  "lavapipe",
  "share",
  "vulkan",
  "icd.d",
  `lvp_icd.${process.arch === "x64" ? "x86_64" : "aarch64"}.json`,
);

/** Gives WebGPU the software driver. The loader has a folder to itself, so that no other library is replaced. */
export const WEBGPU_ENVIRONMENT = { VK_ICD_FILENAMES: DRIVER, LD_LIBRARY_PATH: join(TOOLS, "loader") };

const has = (program) => spawnSync("sh", ["-c", `command -v ${program}`]).status === 0;
const run = (program, ...args) => execFileSync(program, args, { stdio: "inherit" });

function stop(message) {
  console.error(message);
  process.exit(1);
}

function install() {
  const wanted = { chromium: process.env.CHROMIUM, "redis-server": has("valkey-server"), strace: false };
  const missing = Object.keys(wanted).filter((program) => !wanted[program] && !has(program));
  if (missing.length > 0) {
    if (process.getuid() !== 0 || !has("apt-get")) stop(`The tests need these programs: ${missing.join(" ")}`);
    run("apt-get", "update", "-qq");
    run("apt-get", "install", "-qq", "--no-install-recommends", ...missing, "fonts-dejavu-core");
  }

  if (existsSync(join(TOOLS, "loader", "libvulkan.so.1"))) return;
  // Debian 12's own lavapipe is too old for the runtime.
  if (!has("micromamba")) stop("The tests need micromamba, to install conda-forge's mesa-lavapipe.");
  run(
    "micromamba",
    "create",
    "-yq",
    "-p",
    join(TOOLS, "lavapipe"),
    "-c",
    "conda-forge",
    "mesa-lavapipe",
    "libvulkan-loader",
  );
  mkdirSync(join(TOOLS, "loader"), { recursive: true });
  symlinkSync(join(TOOLS, "lavapipe", "lib", "libvulkan.so.1"), join(TOOLS, "loader", "libvulkan.so.1"));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) install();
