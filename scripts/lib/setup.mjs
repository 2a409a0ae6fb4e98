// Installs what the other scripts need. Each step looks first, so a second run is quick.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fail, output, prependPath, root, run, say, which } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "shaderyard");
/** The release that set-up installs, and the one on which the unstable size flags are known to work. */
const TESTED_RUST = "1.96";

/** @param {string} lockFile @returns {Record<string, { version: string, optional?: boolean }>} */
function lockedPackages(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

export function setUpPackages() {
  const installed = lockedPackages("node_modules/.package-lock.json");
  const stale = Object.entries(lockedPackages("package-lock.json")).some(
    ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version,
  );
  if (stale) {
    say("Installing npm packages");
    // `npm pack --dry-run` hands its flag down to us.
    run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--no-dry-run"]);
  }
  prependPath(join(root, "node_modules/.bin"));
}

function hasWasmTarget() {
  return which("rustc") && existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]));
}

/** Puts a cargo that can build for wasm on PATH. */
export function setUpRust() {
  if (hasWasmTarget()) return;
  const toolchain = join(cache, "toolchain");
  if (existsSync(join(toolchain, "lib/rustlib", WASM_TARGET))) {
    prependPath(join(toolchain, "bin"));
  } else if (which("micromamba")) {
    say(`Installing Rust ${TESTED_RUST} for wasm into ${toolchain}`);
    const packages = [`rust=${TESTED_RUST}`, `rust-std-${WASM_TARGET}=${TESTED_RUST}`, `rust-src=${TESTED_RUST}`];
    run("micromamba", ["create", "--yes", "--quiet", "--prefix", toolchain, "--channel", "conda-forge", ...packages]);
    prependPath(join(toolchain, "bin"));
  } else if (which("rustup")) {
    say("Adding the wasm target to your Rust toolchain");
    run("rustup", ["target", "add", WASM_TARGET]);
    run("rustup", ["component", "add", "rust-src"]);
  } else {
    fail("Building Shaderyard needs Rust. Install rustup (https://rustup.rs) or micromamba, and run this again.");
  }
}

/** Whether the standard library can be compiled anew for size. Without that, the core is an eighth larger. */
export function canShrinkStd() {
  const sources = join(output("rustc", ["--print", "sysroot"]), "lib/rustlib/src/rust/library");
  return existsSync(sources) && output("rustc", ["--version"]).startsWith(`rustc ${TESTED_RUST}.`);
}

/** Puts the wasm-bindgen that matches Cargo.lock on PATH. */
export function setUpBindgen() {
  const [, version] = readFileSync(join(root, "Cargo.lock"), "utf8").match(/name = "wasm-bindgen"\s+version = "(.+)"/);
  if (which("wasm-bindgen") && output("wasm-bindgen", ["--version"]).endsWith(` ${version}`)) return;
  const folder = join(cache, `wasm-bindgen-${version}`);
  if (!existsSync(join(folder, "bin/wasm-bindgen"))) {
    say(`Compiling wasm-bindgen ${version} into ${folder} (once; a few minutes)`);
    // Unoptimised it compiles in a third of the time, and still takes only seconds to run.
    const flags = ["--locked", "--debug", "--bin", "wasm-bindgen", "--root", folder];
    run("cargo", ["install", `wasm-bindgen-cli@${version}`, ...flags]);
  }
  prependPath(join(folder, "bin"));
}
