// Files and URLs to what the core takes. Loaded on first use: built-in models and images need none of it.
import { ShaderyardError } from "../error.ts";
import type { AssetSource, ModelInfo, MountOptions } from "../types.ts";
import { fetchFile } from "./fetch.ts";
import { IMAGE_FORMATS, identify, MODEL_FORMATS, wrongFormat } from "./identify.ts";
import { type DecodedImage, decodeImage } from "./image.ts";

/** An image, or a model with its images. */
export interface Decoded {
  images: DecodedImage[];
  model?: { description: unknown; bytes: Uint8Array; info: ModelInfo };
}

export interface Wanted {
  /** What the slot takes; either, for `addAsset`. */
  medium?: "model" | "image";
  /** For messages and progress. A URL is its own name. */
  name?: string;
  signal?: AbortSignal;
  emit(type: "progress" | "warning", detail: unknown): void;
  fromLink?: boolean;
  allowOrigin?: MountOptions["allowOrigin"];
}

export async function decode(source: AssetSource, wanted: Wanted): Promise<Decoded> {
  const { medium, signal, emit } = wanted;
  const address = typeof source === "string" || source instanceof URL ? String(source) : undefined;
  const name = wanted.name ?? (address?.startsWith("data:") ? "The embedded file" : address!);
  const onProgress = (loaded: number, total: number) => emit("progress", { name, loaded, total });
  const fetched = address === undefined ? undefined : await fetchFile(address, wanted, onProgress);
  const files = fetched ? { [fetched.name || name]: fetched.blob } : byPath(source, name);

  const entries = Object.entries(files);
  if (entries.length === 0) throw new ShaderyardError("asset", `No file was given for "${name}".`);
  if (entries.length === 1) {
    const [[path, file]] = entries;
    const format = await identify(file, path);
    if (IMAGE_FORMATS.includes(format) && medium !== "model")
      return { images: [await decodeImage(file, path, signal)] };
    if (!MODEL_FORMATS.includes(format) || medium === "image") throw wrongFormat(path, format, medium ?? "file");
  }

  const { importModel } = await import("../import/index.ts");
  const sideFile = async (url: string) => (await fetchFile(url, wanted)).blob;
  const { images, warnings, ...model } = await importModel({
    name,
    files,
    url: fetched?.url,
    fetchFile: sideFile,
    signal,
    onProgress,
  });
  const decoded = await Promise.all(images.map((image) => decodeImage(image as File, (image as File).name, signal)));
  for (const warning of warnings) emit("warning", new ShaderyardError("asset", warning));
  return { model, images: decoded };
}

function byPath(source: AssetSource, name: string): Record<string, Blob> {
  if (source instanceof Blob) return { [(source as File).name || name]: source };
  const files: [string, Blob][] =
    Symbol.iterator in Object(source)
      ? Array.from(source as Iterable<File>, (file) => [file.webkitRelativePath || file.name || name, file])
      : Object.entries(source ?? {});
  if (files.every(([, file]) => file instanceof Blob)) return Object.fromEntries(files);
  throw new ShaderyardError("asset", `Give "${name}" as a Blob, a list of files or a URL.`);
}
