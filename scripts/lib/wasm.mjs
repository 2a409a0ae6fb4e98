// Rust to www/lib/generated: cargo, then wasm-bindgen, then wasm-opt.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { canShrinkStd, WASM_TARGET } from "./setup.mjs";
import { output, root, run, say } from "./shell.mjs";

const generated = join(root, "www/lib/generated");

/** What the core's glue carries for other programs and older browsers. A pattern that stops matching costs only bytes. */
const UNUSED_GLUE = [
  // The list of texture formats ends with the compressed ones, which the renderer never names.
  /, "bc1-rgba-unorm"[^\]]*/,
  /^ *console\.warn\(.*$/gm,
  /^if \(Symbol\.dispose\).*$/gm,
  // A response of any other type has failed by then.
  /const validResponse = .*\s+(?=if \()|(?<=if \()validResponse && /g,
  // Every browser with WebGPU has these.
  /typeof (Request|Response|URL) === 'function' && |if \(typeof WebAssembly\.instantiateStreaming === 'function'\) /g,
  /^if \(!\('encodeInto' in cachedTextEncoder\)\) \{[^]*?^\}/m,
  /\(typeof FinalizationRegistry === 'undefined'\)\s+\? .*\s+: /g,
  // runtime.ts loads the wasm once, and always says where it is.
  /(?<=^async function __wbg_init)\([^]*?^async function __wbg_init_once/m,
  /^ {4}if \(module_or_path === undefined\) \{[^]*?^ {4}\}/m,
];

/** The core, and the modules that it loads on demand. */
export const wasmTargets = [
  "core",
  ...readdirSync(join(root, "modules")).filter((name) => existsSync(join(root, "modules", name, "Cargo.toml"))),
];

/** @param {string} name one of `wasmTargets` @param {{ quick: boolean }} options */
export function buildWasm(name, { quick }) {
  const isCore = name === "core";
  const profile = quick ? "quick" : isCore ? "release" : "module";
  say(`Building the ${name} wasm (${profile} profile)`);
  const compiled = compile(isCore ? "shaderyard" : `shaderyard-${name}`, profile);

  const wasm = join(generated, `${name}_bg.wasm`);
  const stamp = join(generated, `${name}.stamp`);
  const inputs = createHash("sha256")
    .update(readFileSync(compiled))
    .update(readFileSync(new URL(import.meta.url)));
  const digest = inputs.digest("hex");
  if (existsSync(wasm) && existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;

  rmSync(stamp, { force: true });
  const trim = quick ? [] : ["--remove-producers-section"];
  const naming = ["--out-dir", generated, "--out-name", name];
  run("wasm-bindgen", [compiled, "--target", "web", ...naming, ...trim]);
  if (!quick && isCore) shrink(wasm, join(generated, "core.js"));
  else if (!quick) run("wasm-opt", [wasm, "-O2", "--strip-debug", "--output", wasm]);
  writeFileSync(stamp, digest);
}

/**
 * One cargo call a package: built together, their features would unify and put the renderer into every module.
 * @param {string} crate @param {string} profile @returns {string} the path of the wasm
 */
function compile(crate, profile) {
  // Panic messages name source files. Those of the workspace are relative already; the others must not name the machine.
  const registry = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry/src");
  const folders = existsSync(registry) ? readdirSync(registry).map((name) => join(registry, name)) : [];
  const flags = [
    `--remap-path-prefix=${homedir()}=~`,
    ...folders.map((folder) => `--remap-path-prefix=${folder}=crates`),
  ];
  const unstable = [];
  if (profile === "release" && canShrinkStd()) {
    // A panic then traps at once, and no code that formats its message is left. The quick profile keeps the messages.
    flags.push(
      "-Zunstable-options",
      "-Cpanic=immediate-abort",
      "-Zfmt-debug=none",
      "-Zlocation-detail=none",
      "-Ctarget-feature=-reference-types",
    );
    unstable.push("-Zbuild-std=std,panic_abort", "-Zbuild-std-features=optimize_for_size");
  } else if (profile === "release") {
    say("This Rust is not the tested release with rust-src, so the core will be about 20 KB larger");
  }
  const config = `target.${WASM_TARGET}.rustflags=${JSON.stringify(flags)}`;
  // Beside an rlib, a cdylib gets no link-time optimisation.
  const library = ["--package", crate, "--lib", "--crate-type", "cdylib"];
  run("cargo", ["rustc", ...library, "--target", WASM_TARGET, "--profile", profile, "--config", config, ...unstable], {
    RUSTC_BOOTSTRAP: unstable.length > 0 ? "1" : undefined,
  });
  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  return join(target, WASM_TARGET, profile, `${crate.replaceAll("-", "_")}.wasm`);
}

/**
 * Optimises the core for download. The imports' names end in hashes, which do not compress, so both sides get short ones.
 * Similar functions compress better side by side, and sorting them by name puts them so.
 * @param {string} wasm @param {string} glue
 */
function shrink(wasm, glue) {
  const options = ["--low-memory-unused", "--zero-filled-memory", "--skip-pass=local-cse"];
  const rewrites = ["--flatten", "--rereloop", "-Oz", "-Oz", "--gufa", "-Oz", "--reorder-functions-by-name"];
  const passes = [...options, ...rewrites, "--strip-debug", "--strip-target-features"];
  const minify = "--minify-imports-and-exports-and-modules";
  const { imports, exports } = JSON.parse(output("wasm-opt", [wasm, ...passes, minify, "--output", wasm]));
  const names = new Map([...imports.map((entry) => entry.slice(1)), ...exports, ["./core_bg.js", "a"]]);
  const mentions = /(?<=^ +)__wb\w+(?=: )|(?<=\bwasm\.)\w+|\.\/core_bg\.js/gm;
  const renamed = readFileSync(glue, "utf8").replace(mentions, (name) => names.get(name) ?? name);
  writeFileSync(
    glue,
    UNUSED_GLUE.reduce((source, pattern) => source.replace(pattern, ""), renamed),
  );
}
