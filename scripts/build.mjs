// node scripts/build.mjs [--quick] [--no-wasm] [TARGET...]
//   TARGET     core, import, paint, png, texture, lib or site; all of them by default
//   --quick    for development: no link-time optimisation, wasm-opt, minifying or type declarations
//   --no-wasm  keep what is in www/lib/generated
import { parseArgs } from "node:util";
import { setUpBindgen, setUpPackages, setUpRust, setUpWasmPack } from "./lib/setup.mjs";
import { fail, run } from "./lib/shell.mjs";
import { buildWasm, wasmTargets } from "./lib/wasm.mjs";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: "boolean", default: false }, "no-wasm": { type: "boolean", default: false } },
});
const allTargets = [...wasmTargets, "lib", "site"];
const targets = positionals.length > 0 ? positionals : allTargets;
const unknown = targets.find((name) => !allTargets.includes(name));
if (unknown) fail(`There is no target "${unknown}". Choose from ${allTargets.join(", ")}.`);

setUpPackages();
const wasms = options["no-wasm"] ? [] : wasmTargets.filter((name) => targets.includes(name));
if (wasms.length > 0) {
  setUpRust();
  setUpBindgen();
  setUpWasmPack();
}
for (const name of wasms) {
  buildWasm(name, options);
  if (name === "core") run("node", ["scripts/catalogue.mjs"]);
}

// The bundlers can be imported only now that the packages are installed.
const { buildLib, buildSite } = await import("./lib/bundle.mjs");
if (targets.includes("lib")) await buildLib(options);
if (targets.includes("site")) await buildSite(options);
