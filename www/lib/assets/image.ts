// What an image's header says. A few bytes can claim gigabytes, so this is checked before anything is decoded.
import { imageDimensionsFromData } from "image-dimensions";
import { ShaderyardError } from "../error.ts";
import { DAMAGED } from "./bitmap.ts";
import { type Format, IMAGE_FORMATS, identify, wrongFormat } from "./identify.ts";

export interface ImageFile {
  file: Blob;
  name: string;
  format: Format;
  width: number;
  height: number;
  isPngWithAlpha: boolean;
}

const MAX_SIDE = 16_384;
/** A JPEG's size comes after its metadata, which may hold thumbnails and depth maps. */
const HEADER_BYTES = [2 ** 12, 2 ** 18, 2 ** 24];
const COLOR_TYPE_OFFSET = 25;

export const damaged = (name: string) => new ShaderyardError("asset", `"${name}": ${DAMAGED}`);

export async function inspectImage(file: Blob, name: string): Promise<ImageFile> {
  const format = await identify(file, name);
  if (!IMAGE_FORMATS.includes(format)) throw wrongFormat(name, format, "image");
  for (const length of HEADER_BYTES) {
    const { width = 0, height = 0 } = measure(await file.slice(0, length).arrayBuffer(), format) ?? {};
    if (Math.max(width, height) > MAX_SIDE) {
      const limit = "and the limit for an image is 16,384 px a side. Scale it down.";
      throw new ShaderyardError("limit", `"${name}" is ${width} × ${height} px, ${limit}`);
    }
    if (!width || !height) continue;
    if (format === "PNG" && !(await hasEnd(file))) break;
    return { file, name, format, width, height, isPngWithAlpha: format === "PNG" && (await hasAlpha(file)) };
  }
  throw damaged(name);
}

/** Firefox shows as much of a cut-off PNG as there is, and says nothing. */
async function hasEnd(png: Blob): Promise<boolean> {
  return (await png.slice(-12).text()).includes("IEND") || (await png.text()).includes("IEND");
}

/** Alpha is a bit of the colour type, or a tRNS chunk before the pixels. */
async function hasAlpha(png: Blob): Promise<boolean> {
  const read = async (length: number) => new DataView(await png.slice(0, length).arrayBuffer());
  let head = await read(HEADER_BYTES[0]);
  if (head.byteLength > COLOR_TYPE_OFFSET && head.getUint8(COLOR_TYPE_OFFSET) & 4) return true;
  for (let chunk = 8; chunk + 8 <= png.size; chunk += 12 + head.getUint32(chunk)) {
    if (chunk + 8 > head.byteLength) head = await read(2 * chunk);
    const type = String.fromCharCode(...new Uint8Array(head.buffer, chunk + 4, 4));
    if (type === "tRNS" || type === "IDAT") return type === "tRNS";
  }
  return false;
}

function measure(head: ArrayBuffer, format: Format): { width: number; height: number } | undefined {
  const offset = ({ KTX2: 20, BMP: 18 } as Record<string, number>)[format];
  if (!offset) return imageDimensionsFromData(new Uint8Array(head));
  if (head.byteLength < offset + 8) return undefined;
  // A BMP's height is negative where its rows run from the top.
  const [width, height] = [...new Int32Array(head.slice(offset, offset + 8))].map(Math.abs);
  return { width, height };
}
