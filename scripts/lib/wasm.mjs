// Rust to www/lib/generated, by wasm-pack.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { WASM_TARGET } from "./setup.mjs";
import { output, root, run, say } from "./shell.mjs";

const generated = join(root, "www/lib/generated");

/** The Cargo features of src/web. Each becomes one wasm file: the core, and the modules that it loads on first use. */
export const wasmTargets = ["core", "import", "paint", "png", "texture"];

/** wasm-pack runs wasm-opt even when nothing has changed, so a build is skipped when this has not. */
function digestOfInputs(profile) {
  const filesIn = (folder) =>
    readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
  const settings = ["Cargo.toml", "Cargo.lock", "scripts/lib/wasm.mjs"].map((path) => join(root, path));
  const hash = createHash("sha256")
    .update(profile)
    .update(output("rustc", ["--version"]));
  for (const path of [...settings, ...[".cargo", "shaders", "src"].flatMap(filesIn)]) hash.update(readFileSync(path));
  return hash.digest("hex");
}

/** Panic messages name source files. Those of the workspace are relative already; the others must not name the machine. */
function pathRemapping() {
  const registry = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry/src");
  const flags = [
    `--remap-path-prefix=${homedir()}=~`,
    ...readdirSync(registry).map((name) => `--remap-path-prefix=${join(registry, name)}=crates`),
  ];
  return ["--config", `target.${WASM_TARGET}.rustflags=${JSON.stringify(flags)}`];
}

/** @param {string} name one of `wasmTargets` @param {{ quick: boolean }} options */
export function buildWasm(name, { quick }) {
  const profile = quick ? "quick" : name === "core" ? "release" : "module";
  const stamp = join(generated, `${name}.stamp`);
  const digest = digestOfInputs(profile);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;

  say(`Building the ${name} wasm (${profile} profile)`);
  rmSync(stamp, { force: true });
  // The registry's folder must exist before its name can be remapped.
  run("cargo", ["fetch", "--quiet", "--target", WASM_TARGET]);
  const naming = ["--target", "web", "--out-dir", generated, "--out-name", name, "--no-pack"];
  const optimising = profile === "release" ? ["--release"] : ["--profile", profile, ...(quick ? ["--no-opt"] : [])];
  const cargo = ["--features", name, ...pathRemapping()];
  run("wasm-pack", ["--quiet", "build", "src/web", "--mode", "no-install", ...naming, ...optimising, "--", ...cargo]);
  writeFileSync(stamp, digest);
}
