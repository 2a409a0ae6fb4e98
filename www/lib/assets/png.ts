// PNGs with alpha, without the browser's decoder: Safari multiplies their colour by alpha whatever it is asked.
// This runs on the page and in the import worker.
import { MAX_TEXTURE_SIDE } from "../generated/limits.ts";
import { decode, initSync } from "../generated/png.js";
import { type DecodedImage, toPixels } from "./bitmap.ts";

export async function decodePng(wasm: WebAssembly.Module, file: Blob): Promise<DecodedImage> {
  initSync({ module: wasm });
  const decoded = decode(new Uint8Array(await file.arrayBuffer()), MAX_TEXTURE_SIDE);
  if (!decoded) throw new Error("It does not decode as PNG");
  return toPixels(new ImageData(...decoded));
}
