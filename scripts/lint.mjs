// node scripts/lint.mjs [--fix] [js] [rust]: formatters, linters and the type checker. --fix only formats.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { WASM_TARGET, setUpPackages, setUpRust } from "./lib/setup.mjs";
import { root, run, say } from "./lib/shell.mjs";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { fix: { type: "boolean" } } });
const wanted = (language) => positionals.length === 0 || positionals.includes(language);
const check = values.fix ? [] : ["--check"];

if (wanted("js")) {
  setUpPackages();
  say("Formatting JavaScript, TypeScript, HTML and CSS");
  run("oxfmt", check);
  if (!values.fix) {
    say("Linting and type-checking them");
    run("oxlint", ["--deny-warnings"]);
    // The source imports types that the build generates.
    if (!existsSync(join(root, "www/lib/generated"))) run("node", ["scripts/build.mjs"]);
    run("tsc", []);
  }
}

if (wanted("rust")) {
  setUpRust();
  say("Formatting Rust");
  run("cargo", ["fmt", "--all", ...check]);
  if (!values.fix) {
    say("Linting Rust for this machine and for wasm");
    run("cargo", ["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"]);
    run("cargo", ["clippy", "--workspace", "--all-features", "--target", WASM_TARGET, "--", "--deny", "warnings"]);
  }
}
