// npm runs this before it packs the package, also when a user installs it from a git URL.
import { relative } from "node:path";
import { root, run } from "./lib/shell.mjs";
import { wasmTargets } from "./lib/wasm.mjs";

// It also runs after a plain `npm install` in the checkout, where nobody asked for a build.
const installing = ["install", "ci"].includes(process.env.npm_command);
const inCheckout = !relative(root, process.env.INIT_CWD ?? root).startsWith("..");
if (!(installing && inCheckout)) run("node", ["scripts/build.mjs", ...wasmTargets, "lib"]);
