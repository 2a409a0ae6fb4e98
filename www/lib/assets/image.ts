// Images to bitmaps, with their bytes untouched: a team mask lives under zero alpha, and data maps are not colours.
import { ShaderyardError } from "../error.ts";
import { identify } from "./identify.ts";

export interface DecodedImage {
  bitmap: ImageBitmap;
  alphaVaries: boolean;
}

const MAX_SIDE = 16_384;
/** WebGPU's default limit. */
const MAX_TEXTURE_SIDE = 8192;
/** Alpha is judged on a copy this size. */
const PROBE_SIDE = 256;
const UNTOUCHED = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;

export async function decodeImage(file: Blob, name: string, signal?: AbortSignal): Promise<DecodedImage> {
  const isKtx2 = (await identify(file, name)) === "KTX2";
  const source = isKtx2 ? await (await import("../import/index.ts")).decodeKtx2(file, name, signal) : file;
  let bitmap = await createImageBitmap(source, UNTOUCHED).catch(() => {
    throw new ShaderyardError("asset", `"${name}" is damaged or cut short. Download or export it again.`);
  });
  const longest = Math.max(bitmap.width, bitmap.height);
  if (longest > MAX_SIDE) throw new ShaderyardError("limit", `"${name}" is past the limit of 16,384 px a side.`);
  if (longest > MAX_TEXTURE_SIDE) {
    const [resizeWidth, resizeHeight] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side / 2));
    bitmap = await createImageBitmap(bitmap, { ...UNTOUCHED, resizeWidth, resizeHeight });
  }
  return { bitmap, alphaVaries: alphaVaries(bitmap) };
}

function alphaVaries(bitmap: ImageBitmap): boolean {
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.min(side, PROBE_SIDE));
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
  context.drawImage(bitmap, 0, 0, width, height);
  const { data } = context.getImageData(0, 0, width, height);
  return data.some((value, index) => index % 4 === 3 && value !== data[3]);
}
