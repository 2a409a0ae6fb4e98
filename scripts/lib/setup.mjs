// Installs what the other scripts need. Each step looks first, so a second run is quick.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fail, output, prependPath, root, run, say, which } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "shaderyard");
/** The release that set-up installs where the machine has no Rust that builds for wasm. */
const RUST_VERSION = "1.96";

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

/** @param {string} prefix @param {string[]} packages */
function installFromConda(prefix, packages) {
  run("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...packages]);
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
    say(`Installing Rust ${RUST_VERSION} for wasm into ${toolchain}`);
    installFromConda(toolchain, [`rust=${RUST_VERSION}`, `rust-std-${WASM_TARGET}=${RUST_VERSION}`]);
    prependPath(join(toolchain, "bin"));
  } else if (which("rustup")) {
    say("Adding the wasm target to your Rust toolchain");
    run("rustup", ["target", "add", WASM_TARGET]);
  } else {
    fail("Building Shaderyard needs Rust. Install rustup (https://rustup.rs) or micromamba, and run this again.");
  }
}

/** Puts wasm-pack on PATH. */
export function setUpWasmPack() {
  if (which("wasm-pack")) return;
  const folder = join(cache, "wasm-pack");
  if (!existsSync(join(folder, "bin/wasm-pack"))) {
    say(`Installing wasm-pack into ${folder}`);
    if (which("micromamba")) installFromConda(folder, ["wasm-pack"]);
    else run("cargo", ["install", "wasm-pack", "--locked", "--debug", "--root", folder]);
  }
  // Last, so that a Rust which came with the package does not replace the one that builds for wasm.
  process.env.PATH += delimiter + join(folder, "bin");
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
