// The paint module's wasm, fetched on first use.
import init, * as paint from "../generated/paint.js";
import { onDemand } from "../on-demand.ts";

export type Paint = typeof paint;

const load = onDemand(init, () => new URL("../generated/paint_bg.wasm", import.meta.url));

export async function loadPaint(): Promise<Paint> {
  await load();
  return paint;
}
