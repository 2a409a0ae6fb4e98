// Builds everything, then runs the Rust tests and the browser tests. Takes the build's flags.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { chromiumPath, firefoxPath } from "./lib/browsers.mjs";
import { setUpRust } from "./lib/setup.mjs";
import { root, run, say } from "./lib/shell.mjs";

run("node", ["scripts/build.mjs", ...process.argv.slice(2)]);
setUpRust();
process.env.CHROMIUM = await chromiumPath();
process.env.FIREFOX = firefoxPath();

say("Running the Rust tests");
run("cargo", ["test", "--workspace", "--quiet"]);

say("Running the browser tests");
const files = readdirSync(join(root, "tests/browser")).filter((name) => name.endsWith(".test.mjs"));
// One file at a time: a software GPU takes every core.
run("node", [
  "--test",
  "--test-concurrency=1",
  "--test-reporter=spec",
  ...files.map((name) => `tests/browser/${name}`),
]);
