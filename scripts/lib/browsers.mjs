// Finds the browsers that the tests drive, and downloads one that the machine lacks.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { cache } from "./setup.mjs";
import { output, root, run, say, which } from "./shell.mjs";

/** @returns {Promise<string>} the path of $CHROMIUM, the machine's Chromium, or Playwright's */
export async function chromiumPath() {
  const found = process.env.CHROMIUM ?? which("chromium", "chromium-browser", "google-chrome");
  if (found) return found;
  const { chromium } = await import("playwright-core");
  if (!existsSync(chromium.executablePath())) {
    say("Downloading Chromium for the tests (set CHROMIUM to use your own)");
    run(join(root, "node_modules/.bin/playwright-core"), ["install", "--no-shell", "chromium"]);
  }
  return chromium.executablePath();
}

/** @returns {string} the path of $FIREFOX, the machine's Firefox, or Puppeteer's */
export function firefoxPath() {
  const found = process.env.FIREFOX ?? which("firefox-esr", "firefox");
  if (found) return found;
  say("Fetching Firefox for the tests, unless it is cached (set FIREFOX to use your own)");
  const args = ["install", "firefox@stable", "--path", join(cache, "browsers"), "--format", "{{path}}"];
  return output(join(root, "node_modules/.bin/browsers"), args);
}
