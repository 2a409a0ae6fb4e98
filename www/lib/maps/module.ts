// The paint module's wasm, fetched on first use.
import { ShaderyardError } from "../error.ts";
import init, * as paint from "../generated/paint.js";

export type Paint = typeof paint;

let loaded: Promise<unknown> | undefined;

export async function loadPaint(): Promise<Paint> {
  loaded ??= init({ module_or_path: new URL("../generated/paint_bg.wasm", import.meta.url) }).catch((error: Error) => {
    loaded = undefined;
    throw new ShaderyardError("asset", `The paint module did not load (${error.message}). Check that it is served.`);
  });
  await loaded;
  return paint;
}
