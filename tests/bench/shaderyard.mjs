// Mounts the built package on a canvas of host.mjs.
import { readFileSync } from "node:fs";
import { mount } from "../../dist/lib/index.js";

const wasm = readFileSync(process.env.SHADERYARD_WASM ?? new URL("../../dist/lib/core_bg.wasm", import.meta.url));

function fail({ detail }) {
  throw detail;
}

/** A paused view at full quality, one second in. `source` is `{ scene }` or `{ preset }`. */
export async function open(canvas, source) {
  const view = await mount(canvas, { ...source, wasm, paused: true, quality: "full", on: { error: fail } });
  view.seek(1);
  return view;
}
