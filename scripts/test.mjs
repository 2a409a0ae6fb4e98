// Sets up and builds everything, then runs the Rust tests and the browser tests. Takes the build's flags.
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { setUpBrowsers } from "./lib/browsers.mjs";
import { setUpPackages, setUpRust } from "./lib/setup.mjs";
import { fail, root, run, say } from "./lib/shell.mjs";
import { vulkanEnvironment } from "./lib/vulkan.mjs";

const corpus = process.env.SHADERYARD_CORPUS;
if (corpus) {
  if (!existsSync(join(corpus, "expected.json")))
    fail(`SHADERYARD_CORPUS names ${corpus}, which has no expected.json.`);
  // Cargo runs each package's tests in that package's folder.
  process.env.SHADERYARD_CORPUS = resolve(corpus);
}

// The set-up comes first, so that what is missing is reported before the slow build.
setUpPackages();
await setUpBrowsers();
const vulkan = await vulkanEnvironment();
setUpRust();
run("node", ["scripts/build.mjs", ...process.argv.slice(2)]);

say("Running the Rust tests");
run("cargo", ["test", "--workspace", "--quiet", ...(corpus ? ["--", "--include-ignored"] : [])], vulkan);

say("Running the browser tests");
const files = readdirSync(join(root, "tests/browser")).filter((name) => name.endsWith(".test.mjs"));
// One file at a time: a software GPU takes every core.
run("node", [
  "--test",
  "--test-concurrency=1",
  "--test-reporter=spec",
  ...files.map((name) => `tests/browser/${name}`),
]);
