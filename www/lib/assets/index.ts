// Files and URLs to what the core takes. Loaded on first use: built-in models and images need none of it.
import type { AssetKind } from "../core-types.ts";
import { ShaderyardError } from "../error.ts";
import type { AssetOptions, AssetSource, ModelInfo } from "../types.ts";
import { type DecodedImage, toPixels } from "./bitmap.ts";
import { fetchFile, type FetchOptions } from "./fetch.ts";
import { IMAGE_FORMATS, identify, MODEL_FORMATS, wrongFormat } from "./identify.ts";
import { damaged, type ImageFile, inspectImage } from "./image.ts";
import { pngWasm } from "./lazy-wasm.ts";
import { Progress } from "./progress.ts";

/** An image, or a model with its images. */
export interface Decoded {
  images: DecodedImage[];
  model?: { description: Uint8Array; bytes: Uint8Array; info: ModelInfo };
}

export interface DecodeOptions extends AssetOptions, FetchOptions {
  /** What the slot takes; either, for `addAsset`. */
  kind?: AssetKind;
  /** For messages and progress. A URL is its own name. */
  name?: string;
  emit(type: "progress" | "warning", detail: unknown): void;
}

/** A PNG of up to this size decodes in less time than a worker takes to start. */
const MAX_PAGE_PIXELS = 512 * 512;

const importer = () =>
  import("../import/index.ts").catch((error: Error) => {
    throw new ShaderyardError("asset", `The importer did not load (${error.message}). Check that it is served.`);
  });

export async function decode(source: AssetSource, options: DecodeOptions): Promise<Decoded> {
  // Where one of a model's files fails, the work on the others stops.
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, options.signal ?? over.signal]);
  try {
    signal.throwIfAborted();
    // Some steps cannot be interrupted, such as a question to the visitor. The caller does not wait for those.
    const aborted = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    return await Promise.race([read(source, { ...options, signal }), aborted]);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof DOMException)) throw error;
    // A dropped file is read only now, and may have been moved or saved over since.
    throw new ShaderyardError("asset", `"${options.name}" could not be read (${error.name}). Add the file again.`);
  } finally {
    over.abort();
  }
}

async function read(source: AssetSource, options: DecodeOptions & { signal: AbortSignal }): Promise<Decoded> {
  const { kind, signal, emit } = options;
  const address = typeof source === "string" || source instanceof URL ? String(source) : undefined;
  const name = options.name ?? (address?.startsWith("data:") ? "The embedded file" : address!);
  const progress = new Progress((loaded, total) => signal.aborted || emit("progress", { name, loaded, total }));
  const download = (url: string) => fetchFile(url, options, progress.download());
  if (kind === "model" || /\.(glb|gltf|obj)(\?|$)/i.test(address ?? "")) {
    // It starts up while the model downloads. A failure shows when it is used.
    importer()
      .then(({ prepare }) => prepare())
      .catch(() => {});
  }
  const fetched = address === undefined ? undefined : await download(address);
  const files = fetched ? new Map([[fetched.name || name, fetched.blob]]) : byPath(source, name);
  if (!fetched?.url) for (const file of files.values()) progress.have(file.size);

  if (files.size === 1) {
    const [[path, file]] = files;
    const format = await identify(file, path);
    if (IMAGE_FORMATS.includes(format) && kind !== "model") {
      const images = [await decodeImage(await inspectImage(file, path), signal)];
      progress.work(1);
      options.onFile?.(path, file);
      return { images };
    }
    if (!MODEL_FORMATS.includes(format) || kind === "image") throw wrongFormat(path, format, kind ?? "file");
  }

  const { images, warnings, used, ...model } = await (
    await importer()
  ).importModel({
    name,
    files,
    url: fetched?.url,
    fetchFile: async (url) => (await download(url)).blob,
    signal,
    onProgress: (share) => progress.work(share),
  });
  progress.work(1);
  signal.throwIfAborted();
  for (const [path, file] of used) options.onFile?.(path, file);
  for (const warning of warnings) emit("warning", new ShaderyardError("asset", warning));
  return { model, images };
}

async function decodeImage(image: ImageFile, signal: AbortSignal): Promise<DecodedImage> {
  const { file, name, format, width, height, isPngWithAlpha } = image;
  const inWorker = async () => (await importer()).decodeInWorker(image, signal);
  const refuse = () => Promise.reject(damaged(name));
  if (format === "KTX2") return inWorker();
  if (!isPngWithAlpha) return toPixels(file).catch(refuse);
  const onPage = async () => {
    signal.throwIfAborted();
    const [wasm, { decodePng }] = await Promise.all([pngWasm(), import("./png.ts")]);
    return decodePng(wasm, file).catch(refuse);
  };
  // A page's policy may allow no worker.
  return width * height > MAX_PAGE_PIXELS ? inWorker().catch(onPage) : onPage();
}

function byPath(source: AssetSource, name: string): Map<string, Blob> {
  if (source instanceof Blob) return new Map([[(source as File).name || name, source]]);
  const files: [string, Blob][] =
    Symbol.iterator in Object(source)
      ? Array.from(source as Iterable<File>, (file) => [file?.webkitRelativePath || file?.name || name, file])
      : Object.entries(source ?? {});
  if (files.length > 0 && files.every(([, file]) => file instanceof Blob)) return new Map(files);
  throw new ShaderyardError("asset", `No file was given for "${name}". Give a Blob, a list of files or a URL.`);
}
