// Decoded images, as the core takes them.
import type { DecodedImage } from "./assets/bitmap.ts";
import { Image } from "./generated/core.js";

/** The core takes the result over, so each use needs its own. The pixels are not copied. */
export function toCoreImage({ pixels, alphaVaries }: DecodedImage): Image {
  if (!("data" in pixels)) return Image.from_bitmap(pixels, alphaVaries);
  const { buffer, byteOffset, length } = pixels.data;
  return Image.from_bytes(new Uint8Array(buffer, byteOffset, length), pixels.width, pixels.height, alphaVaries);
}
