// Rust to www/lib/generated: cargo, then wasm-bindgen, then wasm-opt.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { WASM_TARGET } from "./setup.mjs";
import { fail, root, run, say } from "./shell.mjs";

const generated = join(root, "www/lib/generated");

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
  const trim = quick ? [] : ["--remove-name-section", "--remove-producers-section"];
  const naming = ["--out-dir", generated, "--out-name", name];
  run("wasm-bindgen", [compiled, "--target", "web", ...naming, ...trim]);
  if (isCore) askForDefaultLimits(join(generated, "core.js"));
  if (!quick) run("wasm-opt", [wasm, isCore ? "-Oz" : "-O2", "--output", wasm]);
  writeFileSync(stamp, digest);
}

/**
 * One cargo call a package: built together, their features would unify and put the renderer into every module.
 * @param {string} crate @param {string} profile @returns {string} the path of the wasm
 */
function compile(crate, profile) {
  // Panic messages name source files. Those of the workspace are relative already; the others must not name the machine.
  const registry = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry/src");
  const flags = [`--remap-path-prefix=${homedir()}=~`, `--remap-path-prefix=${registry}=crates`];
  const config = `target.${WASM_TARGET}.rustflags=${JSON.stringify(flags)}`;
  // Beside an rlib, a cdylib gets no link-time optimisation.
  const library = ["--package", crate, "--lib", "--crate-type", "cdylib"];
  run("cargo", ["rustc", ...library, "--target", WASM_TARGET, "--profile", profile, "--config", config]);
  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  return join(target, WASM_TARGET, profile, `${crate.replaceAll("-", "_")}.wasm`);
}

/**
 * wgpu names every limit that it knows when it asks for a device, and a browser rejects a name that is new to it.
 * The renderer needs only the default limits, so it asks for nothing.
 * @param {string} glue
 */
function askForDefaultLimits(glue) {
  const source = readFileSync(glue, "utf8");
  if (!source.includes("requestDevice")) return;
  const call = /\.requestDevice\((?:[^()]|\([^()]*\))+\)/g;
  const count = source.match(call)?.length ?? 0;
  if (count !== 1) fail(`Expected one requestDevice(descriptor) call in ${glue}, found ${count}. Has wgpu changed?`);
  writeFileSync(glue, source.replace(call, ".requestDevice()"));
}
