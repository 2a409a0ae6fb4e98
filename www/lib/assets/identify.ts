// Tells what a file is by its first bytes, since names and content types lie.
/* oxlint-disable no-control-regex -- signatures are binary */
import { ShaderyardError } from "../error.ts";

/** Matched against the first bytes, one character a byte. */
const SIGNATURES = {
  GLB: /^glTF/,
  ZIP: /^PK[\x03\x05]/,
  PNG: /^\x89PNG/,
  JPEG: /^\xff\xd8\xff/,
  WebP: /^RIFF.{4}WEBP/s,
  AVIF: /^.{4}ftypavi[fs]/s,
  GIF: /^GIF8[79]a/,
  BMP: /^BM.{4}\0{4}/s,
  KTX2: /^\xabKTX 20/,
  JSON: /^(\xef\xbb\xbf)?\s*\{/,
  SVG: /^[^]{0,3}\s*(<[?!][^]*)?<svg/,
  Collada: /<COLLADA/,
  HTML: /^(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|h1|meta|script|title|!--|\?xml)/i,
  LFS: /^version https:\/\/git-lfs/,
  FBX: /^(Kaydara FBX|; FBX)/,
  Blender: /^BLENDER/,
  PLY: /^ply\s/,
  STL: /^solid\s/,
  USD: /^(PXR-USDC|#usda)/,
  DDS: /^DDS /,
  KTX: /^\xabKTX 11/,
  TIFF: /^(II\*\0|MM\0\*)/,
  PSD: /^8BPS/,
  EXR: /^v\/1\x01/,
  HDR: /^#\?(RADIANCE|RGBE)/,
  HEIC: /^.{4}ftyp(hei|mif1)/s,
  TGA: /^.[\0\x01][\x01-\x03\x09-\x0b].{13}[\x08\x0f\x10\x18\x20]/s,
};
/** For the formats that have no signature, or whose signature says too little. */
const BY_NAME = { FBX: /\.fbx$/i, Blender: /\.blend$/i, STL: /\.stl$/i, USD: /\.usdz$/i, TGA: /\.tga$/i };

export type Format = keyof typeof SIGNATURES | "OBJ" | "empty" | "unknown";

export const IMAGE_FORMATS: Format[] = ["PNG", "JPEG", "WebP", "AVIF", "GIF", "BMP", "KTX2"];
export const MODEL_FORMATS: Format[] = ["GLB", "JSON", "OBJ", "ZIP"];
const OTHER_MODELS: Format[] = ["FBX", "Blender", "Collada", "PLY", "STL", "USD"];

export async function identify(blob: Blob, name: string): Promise<Format> {
  if (blob.size === 0) return "empty";
  const head = String.fromCharCode(...new Uint8Array(await blob.slice(0, 4096).arrayBuffer()));
  const match = (patterns: Record<string, RegExp>, text: string) =>
    Object.keys(patterns).find((format) => patterns[format].test(text)) as Format | undefined;
  const [signed, named] = [match(SIGNATURES, head), match(BY_NAME, name)];
  if (signed) return signed === "ZIP" ? (named ?? signed) : signed;
  return named ?? (/\.obj$/i.test(name) || /^\s*(v\s+-?[\d.]|mtllib\s)/m.test(head) ? "OBJ" : "unknown");
}

/** The error for a file whose format is not the one wanted. */
export function wrongFormat(name: string, format: Format, wanted: "model" | "image" | "file"): ShaderyardError {
  const [model, image] = ["glTF 2.0 (.glb) or OBJ", "PNG, JPEG, WebP or KTX2"];
  const remedy = { model, image, file: `${model}, or as ${image}` }[wanted];
  const fixed: Partial<Record<Format, string>> = {
    empty: "is empty. Download or export it again.",
    HTML: `is an HTML page, not the ${wanted}. Check the address: it must lead to the file itself.`,
    LFS: `is a Git LFS pointer, not the ${wanted}. Run "git lfs pull", or download the file itself.`,
    unknown: `is in no format that can be read. Export it as ${remedy}.`,
  };
  const isModel = MODEL_FORMATS.includes(format) || OTHER_MODELS.includes(format);
  const cause =
    MODEL_FORMATS.includes(format) || IMAGE_FORMATS.includes(format)
      ? `is ${isModel ? `a model, not an image` : `an image, not a model`}. Use a file in ${remedy} here.`
      : `is in the ${format} format, which cannot be read. Export it as ${isModel ? model : image}.`;
  return new ShaderyardError("asset", `"${name}" ${fixed[format] ?? cause}`);
}
