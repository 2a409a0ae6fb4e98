// Mounts the built package on a canvas of host.mjs.
import { readFileSync } from "node:fs";
import { Worker as Thread } from "node:worker_threads";
import { mount } from "../../dist/lib/index.js";

const wasm = readFileSync(process.env.SHADERYARD_WASM ?? new URL("../../dist/lib/core_bg.wasm", import.meta.url));

// What the importer needs of a browser.
const WORKER_SCOPE = `const { parentPort, workerData } = require("node:worker_threads");
Object.assign(globalThis, { onmessage: null, postMessage: (data) => parentPort.postMessage(data) });
const script = require("node:fs").readFileSync(new URL(workerData), "base64");
const started = import("data:text/javascript;base64," + script);
parentPort.on("message", (data) => started.then(() => onmessage({ data })));`;
Object.assign(globalThis, {
  location: new URL(import.meta.url),
  fetch: async (url) => new Response(readFileSync(new URL(url)), { headers: { "Content-Type": "application/wasm" } }),
  Worker: class extends Thread {
    constructor(url) {
      super(WORKER_SCOPE, { eval: true, workerData: String(url) });
      this.on("message", (data) => this.onmessage?.({ data }));
    }
  },
});

function fail({ detail }) {
  throw detail;
}

/** A paused view at full quality, one second in. `source` is what `mount` takes. */
export async function open(canvas, source) {
  const view = await mount(canvas, { ...source, wasm, paused: true, quality: "full", on: { error: fail } });
  view.seek(1);
  return view;
}
