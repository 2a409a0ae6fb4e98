// Images to bitmaps, with their bytes untouched: a team mask lives under zero alpha, and data maps are not colours.
// This runs on the page and in the import worker.

export interface DecodedImage {
  bitmap: ImageBitmap;
  alphaVaries: boolean;
}

/** WebGPU's default limit. */
const MAX_TEXTURE_SIDE = 8192;
/** Alpha is judged on a copy this size. Its pixels are averages, so a small mask still shows. */
const PROBE_SIDE = 512;
const UNTOUCHED = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;

export const DAMAGED = "The file is damaged or cut off. Download or export it again.";

/** The size that an image has as a texture. */
export function textureSize(width: number, height: number): [number, number] {
  return [width, height].map((side) => Math.min(side, MAX_TEXTURE_SIDE)) as [number, number];
}

export async function toBitmap(source: Blob | ImageData, opaque: boolean): Promise<DecodedImage> {
  let bitmap = await createImageBitmap(source, UNTOUCHED);
  const [resizeWidth, resizeHeight] = textureSize(bitmap.width, bitmap.height);
  if (resizeWidth < bitmap.width || resizeHeight < bitmap.height) {
    const whole = bitmap;
    bitmap = await createImageBitmap(whole, { ...UNTOUCHED, resizeWidth, resizeHeight });
    whole.close();
  }
  return { bitmap, alphaVaries: !opaque && alphaVaries(bitmap) };
}

function alphaVaries(bitmap: ImageBitmap): boolean {
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.min(side, PROBE_SIDE));
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
  context.imageSmoothingQuality = "medium";
  context.drawImage(bitmap, 0, 0, width, height);
  const { data } = context.getImageData(0, 0, width, height);
  for (let at = 7; at < data.length; at += 4) if (data[at] !== data[3]) return true;
  return false;
}
