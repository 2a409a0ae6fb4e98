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
}

const MAX_SIDE = 16_384;
/** A JPEG's size comes after its metadata, which may hold thumbnails and depth maps. */
const HEADER_BYTES = [2 ** 12, 2 ** 18, 2 ** 24];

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
    return { file, name, format, width, height };
  }
  throw damaged(name);
}

/** Firefox shows as much of a cut-off PNG as there is, and says nothing. */
async function hasEnd(png: Blob): Promise<boolean> {
  return (await png.slice(-12).text()).includes("IEND") || (await png.text()).includes("IEND");
}

function measure(head: ArrayBuffer, format: Format): { width: number; height: number } | undefined {
  const offset = ({ KTX2: 20, BMP: 18 } as Record<string, number>)[format];
  if (!offset) return imageDimensionsFromData(new Uint8Array(head));
  if (head.byteLength < offset + 8) return undefined;
  // A BMP's height is negative where its rows run from the top.
  const [width, height] = [...new Int32Array(head.slice(offset, offset + 8))].map(Math.abs);
  return { width, height };
}
