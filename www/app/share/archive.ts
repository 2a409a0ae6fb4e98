// A scene with its files, as both exports hold it:
//   scene.json   the document, which still says asset:NAME
//   page.json    the title, and which files are behind each asset
//   assets/      the user's files
import { unzipSync, zipSync } from "fflate";
import { parseScene, type Scene } from "shaderyard";
import { type AssetSource, baseName, type FileSet, type SceneFiles } from "../files/sources.ts";

/** `file` is the place in the archive. `path` is given for a model with side files, which finds them by it. */
interface StoredFile {
  file: string;
  path?: string;
}

interface Manifest {
  title: string;
  assets: { name: string; files: StoredFile[] }[];
}

const MANIFEST = "page.json";
const DOCUMENT = "scene.json";
/** The most that one model may be. */
const MAX_BYTES = 512 * 2 ** 20;

const isManifest = (path: string): boolean => baseName(path) === MANIFEST;

export const isArchive = (files: FileSet): boolean =>
  [MANIFEST, DOCUMENT].every((name) => [...files.keys()].some((path) => baseName(path) === name));

/** The same files always give the same archive, and so the same link. */
export async function zip(files: FileSet, level: 1 | 6 = 6): Promise<Blob> {
  const read = async ([path, file]: [string, Blob]) => [path, new Uint8Array(await file.arrayBuffer())];
  const entries = Object.fromEntries(await Promise.all([...files].map(read)));
  return new Blob([zipSync(entries, { level, mtime: new Date(2000, 0) })], { type: "application/zip" });
}

export function unzip(archive: Uint8Array, isWanted = (_path: string) => true): FileSet {
  let total = 0;
  const entries = unzipSync(archive, {
    filter({ name, originalSize }) {
      if (!isWanted(name) || /(^|\/)__MACOSX\/|\/$/.test(name)) return false;
      if ((total += originalSize) > MAX_BYTES) throw new Error("it unpacks to more than 512 MB");
      return true;
    },
  });
  return new Map(Object.entries(entries).map(([path, bytes]) => [path, new Blob([bytes])]));
}

/** `extras` go in beside the scene. */
export function writeArchive(
  title: string,
  scene: Blob,
  assets: SceneFiles,
  extras: FileSet = new Map(),
): Promise<Blob> {
  const entries = new Map<string, Blob>();
  const manifest: Manifest = { title, assets: [] };
  for (const [name, source] of assets) {
    const parts = source instanceof Blob ? [[undefined, source] as const] : Object.entries(source);
    const files = parts.map(([path, blob]) => {
      // Numbered, and in letters that every file system and host takes.
      const file = `assets/${entries.size}-${(path ?? name).replace(/[^\w.-]+/g, "_").slice(-60)}`;
      entries.set(file, blob);
      return { file, path };
    });
    manifest.assets.push({ name, files });
  }
  entries.set(DOCUMENT, scene).set(MANIFEST, new Blob([JSON.stringify(manifest, null, 2)]));
  // The lightest compression: models and images gain little from more, and it holds the page while it runs.
  return zip(new Map([...entries, ...extras]), 1);
}

/** Reads an archive's files, also from inside a folder. The result holds copies of their bytes. */
export async function readArchive(contents: FileSet): Promise<{ title: string; scene: Scene; files: SceneFiles }> {
  const folder = [...contents.keys()].find(isManifest)?.slice(0, -MANIFEST.length) ?? "";
  const find = (path: string): Blob => {
    // Files that were chosen one by one have lost their folders.
    const file = contents.get(folder + path) ?? contents.get(baseName(path));
    if (!file) throw new Error(`it lacks ${path}`);
    return file;
  };
  const manifest = JSON.parse(await find(MANIFEST).text()) as Manifest;
  const files = new Map<string, AssetSource>();
  for (const { name, files: stored } of manifest.assets) {
    const copy = async ({ file, path }: StoredFile) => [path, new File([await find(file).arrayBuffer()], path ?? name)];
    const parts = await Promise.all(stored.map(copy));
    files.set(name, stored[0]?.path === undefined ? parts[0]![1] : Object.fromEntries(parts));
  }
  return { title: String(manifest.title), scene: await parseScene(await find(DOCUMENT).text()), files };
}
