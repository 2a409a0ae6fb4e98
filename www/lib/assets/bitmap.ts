// Images to pixels, with their bytes untouched: a team mask lives under zero alpha, and data maps are not colours.
// This runs on the page and in the import worker.
import { MAX_TEXTURE_SIDE } from "../generated/limits.ts";

export interface DecodedImage {
  pixels: ImageBitmap | ImageData;
  alphaVaries: boolean;
}

const UNTOUCHED = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;

export const DAMAGED = "The file is damaged or cut off. Download or export it again.";

/** The size that an image has as a texture. */
export function textureSize(width: number, height: number): [number, number] {
  return [width, height].map((side) => Math.min(side, MAX_TEXTURE_SIDE)) as [number, number];
}

export async function toPixels(source: Blob | ImageData): Promise<DecodedImage> {
  if ("data" in source && Math.max(source.width, source.height) <= MAX_TEXTURE_SIDE) {
    // Safari premultiplies every bitmap, so only opaque pixels may become one.
    const { alphaVaries } = survey(source.data);
    if (alphaVaries || source.data[3] < 255) return { pixels: source, alphaVaries };
    return { pixels: await createImageBitmap(source, UNTOUCHED), alphaVaries };
  }
  let bitmap = await createImageBitmap(source, UNTOUCHED);
  const [width, height] = textureSize(bitmap.width, bitmap.height);
  if (width < bitmap.width || height < bitmap.height) {
    const whole = bitmap;
    bitmap = await createImageBitmap(whole, { ...UNTOUCHED, resizeWidth: width, resizeHeight: height });
    whole.close();
  }
  const bytes = await withAlpha(bitmap);
  const { alphaVaries, overAlpha } = survey(bytes);
  // Firefox premultiplies a bitmap on its way to the GPU, so colour that this would lose goes there as bytes.
  if (!overAlpha) return { pixels: bitmap, alphaVaries };
  bitmap.close();
  return { pixels: new ImageData(bytes, width), alphaVaries };
}

/** `overAlpha` is whether some colour exceeds its alpha. */
function survey(bytes: Uint8ClampedArray): { alphaVaries: boolean; overAlpha: boolean } {
  let [alphaVaries, overAlpha] = [false, false];
  for (let at = 0; at < bytes.length && !(alphaVaries && overAlpha); at += 4) {
    alphaVaries ||= bytes[at + 3] !== bytes[3];
    overAlpha ||= Math.max(bytes[at], bytes[at + 1], bytes[at + 2]) > bytes[at + 3];
  }
  return { alphaVaries, overAlpha };
}

/** Its RGBA bytes; none where it has no alpha. A video frame, unlike a canvas, gives them as they are. */
async function withAlpha(bitmap: ImageBitmap): Promise<Uint8ClampedArray<ArrayBuffer>> {
  const frame = new VideoFrame(bitmap, { timestamp: 0 });
  try {
    const format = frame.format === "BGRA" ? "BGRA" : "RGBA";
    if (frame.format?.endsWith("X")) return new Uint8ClampedArray();
    const bytes = new Uint8ClampedArray(bitmap.width * bitmap.height * 4);
    // Naming a format converts the frame, and premultiplies it on the way.
    await frame.copyTo(bytes, format === frame.format ? {} : { format });
    const words = new Uint32Array(bytes.buffer);
    for (let at = 0; format === "BGRA" && at < words.length; at++) {
      words[at] = (words[at] & 0xff00ff00) | ((words[at] >> 16) & 0xff) | ((words[at] & 0xff) << 16);
    }
    return bytes;
  } finally {
    frame.close();
  }
}
