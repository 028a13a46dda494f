import { chromium } from "playwright-core";

/** Debian's Chromium, or the browser that `CHROMIUM` names. Its sandbox needs a user other than root. */
export const openBrowser = () =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", chromiumSandbox: false });
