// Finds the browsers that the tests drive, and installs one that the machine lacks.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { attempt, condaPackages, provide, systemPackage } from "./install.mjs";
import { cache } from "./setup.mjs";
import { root, which } from "./shell.mjs";

const downloads = join(cache, "browsers");
const npmProgram = (name) => join(root, "node_modules/.bin", name);

/** A browser that did not come from the system's packages may lack the libraries that it links to. */
const ifItRuns = (path) => (path && existsSync(path) && attempt(path, ["--version"]) ? path : undefined);

/** Where the environment variable is set, it is the only source. */
function withOverride(variable, requirement) {
  const path = process.env[variable];
  if (!path) return requirement;
  const sources = [{ name: variable, find: () => (existsSync(path) ? path : undefined) }];
  return { ...requirement, remedy: `correct or unset ${variable}, as there is no file ${path}`, sources };
}

const chromium = () =>
  withOverride("CHROMIUM", {
    name: "Chromium",
    remedy: "install it (on Debian, `sudo apt-get install chromium`), or set CHROMIUM to its path",
    // conda-forge has no Chromium.
    sources: [
      systemPackage("chromium", () => which("chromium", "chromium-browser", "google-chrome")),
      {
        name: "Playwright's downloads",
        find: async () => ifItRuns((await import("playwright-core")).chromium.executablePath()),
        install: () => attempt(npmProgram("playwright-core"), ["install", "--no-shell", "chromium"]),
      },
    ],
  });

const firefox = () =>
  withOverride("FIREFOX", {
    name: "Firefox",
    remedy: "install it (on Debian, `sudo apt-get install firefox-esr`), or set FIREFOX to its path",
    sources: [
      systemPackage("firefox-esr", () => which("firefox-esr", "firefox")),
      condaPackages(["firefox"], (prefix) => ifItRuns(join(prefix, "bin/firefox"))),
      {
        name: "Mozilla's downloads",
        find: async () => {
          const { getInstalledBrowsers } = await import("@puppeteer/browsers");
          const installed = await getInstalledBrowsers({ cacheDir: downloads });
          return ifItRuns(installed.findLast(({ browser }) => browser === "firefox")?.executablePath);
        },
        install: () => attempt(npmProgram("browsers"), ["install", "firefox@stable", "--path", downloads]),
      },
    ],
  });

/** @returns {Promise<string>} */
export async function chromiumPath() {
  return (await provide(chromium()))[0];
}

/** @returns {Promise<string>} */
export async function firefoxPath() {
  return (await provide(firefox()))[0];
}

/** Provides both browsers, and names them in the environment so that no test file has to search again. */
export async function setUpBrowsers() {
  [process.env.CHROMIUM, process.env.FIREFOX] = await provide(chromium(), firefox());
}
