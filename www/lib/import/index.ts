// The importer's side on the page: it finds and fetches files, and leaves all reading of them to the worker.
import { IMAGE_FORMATS, identify, MODEL_FORMATS, wrongFormat } from "../assets/identify.ts";
import { ShaderyardError } from "../error.ts";
import { archivedName, fileName, Folder } from "./folder.ts";
import { MAX_MODEL_BYTES, type ModelInfo, type Need, TOO_LARGE } from "./jobs.ts";
import { runJob } from "./workers.ts";

export interface ModelSource {
  name: string;
  files: Record<string, Blob>;
  /** Where the model came from, if its side files are to be fetched from beside it. */
  url?: string;
  fetchFile: (url: string) => Promise<Blob>;
  signal?: AbortSignal;
  /** Counts the bytes of the model's files that have been worked through. */
  onProgress: (loaded: number, total: number) => void;
}

export interface ImportedModel {
  description: unknown;
  bytes: Uint8Array;
  images: (Blob | ImageData)[];
  info: ModelInfo;
  warnings: string[];
}

/** Download sites put an archive of the model inside an archive of extras. */
const MAX_ARCHIVE_DEPTH = 2;

const importerWasm = lazyWasm(() => new URL("../generated/import_bg.wasm", import.meta.url));
const transcoderWasm = lazyWasm(() => new URL("../generated/texture_bg.wasm", import.meta.url));

function lazyWasm(url: () => URL): () => Promise<WebAssembly.Module> {
  let compiled: Promise<WebAssembly.Module> | undefined;
  return () =>
    (compiled ??= fetch(url())
      .then((response) => response.arrayBuffer())
      .then((bytes) => WebAssembly.compile(bytes))
      .catch((error: Error) => {
        compiled = undefined;
        throw new ShaderyardError("asset", `${url()} did not load (${error.message}). Check that it is served.`);
      }));
}

export async function importModel(source: ModelSource): Promise<ImportedModel> {
  const { signal, onProgress } = source;
  let folder = new Folder(source.name, Object.entries(source.files));
  let [name, format] = await inspect(folder, source.name);
  let base = source.url;
  for (let depth = 0; format === "ZIP" && depth < MAX_ARCHIVE_DEPTH; depth++) {
    const { files } = await runJob("unzip", { file: folder.file }, { name, signal });
    folder = new Folder(
      name,
      [...files].map(([path, blob]) => [archivedName(path), blob]),
    );
    [name, format] = await inspect(folder, name);
    base = undefined;
  }
  if (format === "ZIP") throw wrongFormat(name, "unknown", "model");

  const obj = format === "OBJ";
  const sideFiles = new Map<string, Blob | null>();
  const images = new Map<string, Blob>();
  let total = folder.file.size;
  for (;;) {
    const input = importerWasm().then((wasm) => ({ wasm, file: folder.file, obj, sideFiles }));
    const report = (share: number) => onProgress(Math.floor(share * total), total);
    const outcome = await runJob("model", input, { name, signal, onProgress: report });
    if (!("needs" in outcome)) {
      const { description, bytes, info, warnings } = outcome;
      if (folder.others.length > 0) {
        warnings.push(`It came with other models, such as "${fileName(folder.others[0])}". Add each on its own.`);
      }
      const files = outcome.images.map((image) =>
        "uri" in image
          ? new File([images.get(image.uri)!], `${name}: ${image.uri}`)
          : new File([image.blob], `${name}: ${image.name}`),
      );
      report(1);
      return { description, bytes, images: files, info, warnings: warnings.map((text) => `"${name}": ${text}`) };
    }

    const missing: string[] = [];
    const supply = async (need: Need) => {
      const blob = await sideFile(need, folder, obj, { ...source, url: base }).catch((error: unknown) => {
        if (!(error instanceof ShaderyardError) || error.code !== "asset") throw error;
        if (need.optional) return undefined;
        throw new ShaderyardError("asset", `"${name}" needs a side file. ${error.message}`);
      });
      if (!blob && !need.optional) missing.push(`"${need.uri}"`);
      if (blob && need.image) images.set(need.uri, blob);
      else if (blob) total += blob.size;
      if (total > MAX_MODEL_BYTES) throw new ShaderyardError("limit", `"${name}": ${TOO_LARGE}`);
      // The importer needs to know of an image only that it is there.
      const onlyImage = need.image && !sideFiles.has(need.uri);
      sideFiles.set(need.uri, blob ? (onlyImage ? new Blob() : blob) : null);
    };
    await Promise.all(outcome.needs.map(supply));
    if (missing.length > 0) {
      const list =
        missing.sort().slice(0, 8).join(", ") + (missing.length > 8 ? ` and ${missing.length - 8} more` : "");
      const remedy = "Add the model together with its files (as a folder or a .zip), or export it as one .glb.";
      throw new ShaderyardError("asset", `"${name}" is missing side files: ${list}. ${remedy}`);
    }
  }
}

/** The name and format of the folder's model. */
async function inspect({ entry, file }: Folder, fallback: string) {
  const name = fileName(entry) || fallback;
  const format = await identify(file, name);
  if (!MODEL_FORMATS.includes(format)) throw wrongFormat(name, format, "model");
  if (file.size > MAX_MODEL_BYTES) throw new ShaderyardError("limit", `"${name}": ${TOO_LARGE}`);
  return [name, format] as const;
}

async function sideFile(need: Need, folder: Folder, obj: boolean, source: ModelSource): Promise<Blob | undefined> {
  const { uri } = need;
  // An OBJ holds paths, not URIs, and one that starts at the root of its author's disk is looked for beside it.
  const path = /^([a-z]:|[\\/])/i.test(uri) ? fileName(uri) : uri;
  const address = obj ? path.replace(/[%?#]/g, encodeURIComponent) : uri;
  const url = URL.canParse(address, source.url) ? new URL(address, source.url) : undefined;
  const found = folder.find(uri);
  const blob = (found !== folder.file && found) || (url?.host ? await source.fetchFile(url.href) : undefined);
  if (!blob) return undefined;
  const format = await identify(blob, uri);
  const wrong = need.image ? !IMAGE_FORMATS.includes(format) : format === "HTML" || format === "LFS";
  if (wrong) throw wrongFormat(uri, format, need.image ? "image" : "file");
  return blob;
}

/** The caller has checked the image's size, which the header gives. */
export async function decodeKtx2(file: Blob, name: string, signal?: AbortSignal): Promise<ImageData> {
  const input = transcoderWasm().then((wasm) => ({ wasm, file }));
  const { bytes } = await runJob("texture", input, { name, signal });
  const width = new DataView(await file.slice(20, 24).arrayBuffer()).getUint32(0, true);
  return new ImageData(new Uint8ClampedArray(bytes.buffer), width);
}
