// The importer's side on the page: it finds and fetches files, and leaves all reading of them to the worker.
import type { DecodedImage } from "../assets/bitmap.ts";
import { fileName } from "../assets/fetch.ts";
import { identify, MODEL_FORMATS, wrongFormat } from "../assets/identify.ts";
import type { ImageFile } from "../assets/image.ts";
import { lazyWasm, pngWasm } from "../assets/lazy-wasm.ts";
import { ShaderyardError } from "../error.ts";
import { archivedName, Folder } from "./folder.ts";
import { type BakedModel, MAX_MODEL_BYTES, TOO_LARGE } from "./jobs.ts";
import { Maps } from "./maps.ts";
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
/** The share of the work that is done when only the images are left. */
const BAKED = 0.8;

const importerWasm = lazyWasm(() => new URL("../generated/import_bg.wasm", import.meta.url));
const transcoderWasm = lazyWasm(() => new URL("../generated/texture_bg.wasm", import.meta.url));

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
  const maps = new Maps(name, sides, (file) => decodeInWorker(file, signal));
  let baked, images;
  do {
    while ("needs" in (baked = await bake())) await sides.supply(baked.needs);
    images = await maps.read(baked.images, (share) => onProgress(BAKED + (1 - BAKED) * share));
  } while (!images);

  const { description, bytes, info } = baked;
  const warnings = [...baked.warnings, ...sides.warnings()];
  const [other] = folder.others;
  if (other) warnings.push(`It came with other models, such as "${fileName(other)}". Add each on its own.`);
  return { description, bytes, images, info, used: sides.used, warnings: warnings.map((text) => `"${name}": ${text}`) };
}

export function decodeInWorker(image: ImageFile, signal: AbortSignal): Promise<DecodedImage> {
  const { file, name, format, width, isPngWithAlpha } = image;
  const run = { name, signal };
  if (isPngWithAlpha)
    return runJob(
      "png",
      pngWasm().then((wasm) => ({ wasm, file })),
      run,
    );
  if (format === "KTX2")
    return runJob(
      "ktx2",
      transcoderWasm().then((wasm) => ({ wasm, file, width })),
      run,
    );
  return runJob("image", { file }, run);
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
