// Decides what dropped or chosen files are: a scene, an exported page, a model, or images.
import { parseScene } from "shaderyard";
import { addAsset, addNewAsset, type AssetSource, chooseFiles, IMAGE_FILE, MODEL_FILE } from "./assets.ts";
import { notify, report } from "./notices.ts";
import { addObject, frameObject } from "./objects.ts";
import { openScene } from "./open.ts";
import { touch } from "./session.ts";
import { currentName, currentPath, liveView, setValue } from "./store.ts";

/** Files by their path within what was dropped. */
export type FileSet = Map<string, File>;

/** About the size of the built-in tank, for which the effects' defaults are made. */
const FITTED_METRES = 2;

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const stem = (path: string): string => baseName(path).replace(/\.[^.]+$/, "");
const byName = (files: File[]): FileSet => new Map(files.map((file) => [file.webkitRelativePath || file.name, file]));

async function collect(entry: FileSystemEntry, files: FileSet): Promise<void> {
  if (entry.name.startsWith(".")) return;
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    files.set(entry.fullPath.slice(1), file);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A folder's entries come a hundred at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return;
    for (const child of some) await collect(child, files);
  }
}

/** The files of a drop, folders included. Call it during the event: the browser withdraws them afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<FileSet> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return byName([...transfer.files]);
  const files: FileSet = new Map();
  for (const entry of entries) await collect(entry, files);
  return files;
}

const sourceOf = (files: FileSet): AssetSource =>
  files.size === 1 ? [...files.values()][0]! : Object.fromEntries(files);

async function addModel(path: string, source: AssetSource): Promise<void> {
  const live = liveView();
  const wasMissing = live.missingAssets.includes(baseName(path));
  const model = await addNewAsset(baseName(path), source);
  if (wasMissing) return touch();
  const step = {};
  const name = addObject(stem(path), { model, fit: FITTED_METRES }, step);
  if (name === null) return;
  await live.ready();
  frameObject(name, step);
}

async function addImages(files: FileSet): Promise<void> {
  for (const [path, file] of files) {
    const wasMissing = liveView().missingAssets.includes(baseName(path));
    const image = await addNewAsset(baseName(path), file);
    if (wasMissing) touch();
    else if (files.size > 1 || currentName.value === null) notify(`${file.name} is now offered in every texture slot.`);
    else if (setValue([...currentPath.value, "material", "map"], image)) {
      notify(`${file.name} is now the colour map of “${currentName.value}”. Other texture slots offer it too.`);
    }
  }
}

async function route(files: FileSet): Promise<void> {
  const paths = [...files.keys()];
  const [first] = files;
  if (!first) return;
  const models = paths.filter((path) => MODEL_FILE.test(path));
  const scenePath = paths.find((path) => /\.json$/i.test(path));
  if (models.length > 0) {
    for (const model of models) {
      const own = new Map([...files].filter(([path]) => path === model || !models.includes(path)));
      await addModel(model, sourceOf(own));
    }
  } else if (scenePath !== undefined) {
    await openScene(stem(scenePath), await parseScene(await files.get(scenePath)!.text()));
  } else if (paths.every((path) => IMAGE_FILE.test(path))) {
    await addImages(files);
  } else {
    const page = /\.zip$/i.test(first[0]) && (await (await import("../share/zip.ts")).readPage(first[1]));
    // The importer takes a zipped model, and has the right words for any other kind of file.
    if (page) await openScene(page.title, page.scene, page.files);
    else await addModel(first[0], sourceOf(files));
  }
}

export const openFiles = (files: FileSet | Promise<FileSet>): Promise<void> =>
  Promise.resolve(files).then(route).catch(report);

export const chooseAndOpenFiles = (): Promise<void> => openFiles(chooseFiles({ multiple: true }).then(byName));

/** Asks for the file that a shared scene names but could not carry. Its own name does not matter. */
export async function supplyAsset(name: string): Promise<void> {
  const files = byName(await chooseFiles({ multiple: true }));
  if (files.size > 0) await addAsset(name, sourceOf(files)).then(() => touch(), report);
}
