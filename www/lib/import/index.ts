// The importer's side on the page: it finds and fetches files, and leaves all reading of them to the worker.
import { type DecodedImage, textureSize } from "../assets/bitmap.ts";
import { fileName } from "../assets/fetch.ts";
import { identify, MODEL_FORMATS, wrongFormat } from "../assets/identify.ts";
import { type ImageFile, inspectImage } from "../assets/image.ts";
import { ShaderyardError } from "../error.ts";
import { MAX_GPU_BYTES } from "../generated/limits.ts";
import { archivedName, Folder } from "./folder.ts";
import { type BakedModel, MAX_MODEL_BYTES, TOO_LARGE } from "./jobs.ts";
import { SideFiles } from "./sides.ts";
import { runJob, warmUp } from "./workers.ts";

export interface ModelSource {
  name: string;
  files: Map<string, Blob>;
  /** Where the model came from, if its side files are to be fetched from beside it. */
  url?: string;
  fetchFile: (url: string) => Promise<Blob>;
  signal: AbortSignal;
  /** Told the share of the work that is done. */
  onProgress: (share: number) => void;
}

export type ImportedModel = Omit<BakedModel, "images"> & {
  images: DecodedImage[];
  /** The model's own file and the side files that it asked for, by path. */
  used: Map<string, Blob>;
};

/** Download sites put an archive of the model inside an archive of extras. */
const MAX_ARCHIVE_DEPTH = 2;
/** A scene's 2 GB of GPU memory, at four bytes a pixel and a third more for the mip levels. */
const MAX_PIXELS = (MAX_GPU_BYTES / 4) * 0.75;
/** The share of the work that is done when only the images are left. */
const BAKED = 0.8;

const importerWasm = lazyWasm(() => new URL("../generated/import_bg.wasm", import.meta.url));
const transcoderWasm = lazyWasm(() => new URL("../generated/texture_bg.wasm", import.meta.url));

function lazyWasm(url: () => URL): () => Promise<WebAssembly.Module> {
  let compiled: Promise<WebAssembly.Module> | undefined;
  return () =>
    (compiled ??= fetch(url())
      // Browsers keep the optimised code of a streamed module for the next visit, but stream only this type.
      .then(async (response) =>
        response.headers.get("content-type") === "application/wasm"
          ? WebAssembly.compileStreaming(response)
          : WebAssembly.compile(await response.arrayBuffer()),
      )
      .catch((error: Error) => {
        compiled = undefined;
        throw new ShaderyardError("asset", `${url()} did not load (${error.message}). Check that it is served.`);
      }));
}

/** Gets ready for a model that is on its way. */
export async function prepare(): Promise<void> {
  warmUp();
  await importerWasm();
}

export async function importModel(source: ModelSource): Promise<ImportedModel> {
  const { signal, onProgress } = source;
  const { name, folder, obj, archived } = await unpack(source);
  const sides = new SideFiles({ name, folder, obj, url: archived ? undefined : source.url }, source.fetchFile);
  const bake = () => {
    const input = importerWasm().then((wasm) => ({ wasm, file: folder.file, obj, sideFiles: sides.answers }));
    return runJob("model", input, { name, signal, onProgress });
  };
  let baked;
  while ("needs" in (baked = await bake())) await sides.supply(baked.needs);

  const inspected = baked.images.map((image) =>
    "uri" in image ? sides.image(image.uri) : inspectImage(new Blob([image.bytes]), `${name}: ${image.name}`),
  );
  const files = await Promise.all(inspected);
  const sizes = files.map(({ width, height }) => textureSize(width, height));
  if (sizes.reduce((pixels, [width, height]) => pixels + width * height, 0) > MAX_PIXELS) {
    const cause = "Its images decode to more than 2 GB, the limit for a scene's GPU memory";
    throw new ShaderyardError("limit", `"${name}": ${cause}. Scale them down.`);
  }
  let done = 0;
  const decode = async (file: ImageFile) => {
    const image = await decodeInWorker(file, signal);
    onProgress(BAKED + ((1 - BAKED) * done++) / files.length);
    return image;
  };
  const images = await Promise.all(files.map(decode));

  const { description, bytes, info, warnings } = baked;
  const [other] = folder.others;
  if (other) warnings.push(`It came with other models, such as "${fileName(other)}". Add each on its own.`);
  return { description, bytes, images, info, used: sides.used, warnings: warnings.map((text) => `"${name}": ${text}`) };
}

export function decodeInWorker({ file, name, format, width }: ImageFile, signal: AbortSignal): Promise<DecodedImage> {
  const input = { file, width };
  const loaded = format === "KTX2" ? transcoderWasm().then((transcoder) => ({ ...input, transcoder })) : input;
  return runJob("image", loaded, { name, signal });
}

/** Finds the model among the files, inside archives if need be. */
async function unpack({ name, files, signal }: ModelSource) {
  for (let depth = 0; depth <= MAX_ARCHIVE_DEPTH; depth++) {
    const folder = new Folder(name, files);
    name = fileName(folder.entry) || name;
    const format = await identify(folder.file, name);
    if (!MODEL_FORMATS.includes(format)) throw wrongFormat(name, format, "model");
    if (folder.file.size > MAX_MODEL_BYTES) throw new ShaderyardError("limit", `"${name}": ${TOO_LARGE}`);
    if (format !== "ZIP") return { name, folder, obj: format === "OBJ", archived: depth > 0 };
    const { entries } = await runJob("unzip", { file: folder.file }, { name, signal });
    files = new Map(entries.map(([path, blob]) => [archivedName(path), blob]));
  }
  throw new ShaderyardError("asset", `"${name}" lies in too many archives. Unpack it, and add the model itself.`);
}
