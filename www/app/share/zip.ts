// A scene as a complete static page, and back:
//   index.html, page.js   the page
//   scene.json            the document, which still says asset:NAME
//   page.json             the title, and which files are behind each asset
//   assets/, lib/         the user's files, and the package
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { parseScene, type Scene } from "shaderyard";
import { type AssetSource, filesOf } from "../state/assets.ts";
import { escapeHtml } from "./embed.ts";
import { siteUrl } from "./link.ts";
import pageHtml from "./page/page.html?raw";
import pageScript from "./page/page.js?raw";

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
/** The most that one model may be. */
const MOST_BYTES = 512 * 2 ** 20;

const bytesOf = async (source: Blob | Response): Promise<Uint8Array> => new Uint8Array(await source.arrayBuffer());

async function fetchOwn(path: string): Promise<Response> {
  const response = await fetch(siteUrl(path));
  if (!response.ok) throw new Error(`This site's ${path} could not be fetched. Reload the page and export again.`);
  return response;
}

/** The same files always give the same archive, and so the same link. */
export async function zipFiles(files: Record<string, Blob>): Promise<Blob> {
  const entries = await Promise.all(Object.entries(files).map(async ([path, file]) => [path, await bytesOf(file)]));
  return new Blob([zipSync(Object.fromEntries(entries), { mtime: new Date(2000, 0) })], { type: "application/zip" });
}

export async function writePage(title: string, scene: Scene): Promise<Blob> {
  const entries: Record<string, Uint8Array> = {};
  const manifest: Manifest = { title, assets: [] };
  for (const [name, source] of filesOf(scene)) {
    const files: StoredFile[] = [];
    const parts = source instanceof Blob ? [[undefined, source] as const] : Object.entries(source);
    for (const [path, blob] of parts) {
      // Numbered, and in letters that every file system and host takes.
      const file = `assets/${Object.keys(entries).length}-${(path ?? name).replace(/[^\w.-]+/g, "_").slice(-60)}`;
      entries[file] = await bytesOf(blob);
      files.push({ file, path });
    }
    manifest.assets.push({ name, files });
  }
  const library = (await (await fetchOwn("lib-files.json")).json()) as string[];
  await Promise.all(library.map(async (path) => (entries[path] = await bytesOf(await fetchOwn(path)))));
  entries["index.html"] = strToU8(pageHtml.replaceAll("TITLE", () => escapeHtml(title)));
  entries["page.js"] = strToU8(pageScript);
  entries["scene.json"] = strToU8(JSON.stringify(scene, null, 2));
  entries[MANIFEST] = strToU8(JSON.stringify(manifest, null, 2));
  // The lightest compression: models and images gain little from more, and it holds the page while it runs.
  return new Blob([zipSync(entries, { level: 1 })], { type: "application/zip" });
}

export interface Page {
  title: string;
  scene: Scene;
  files: Map<string, AssetSource>;
}

function unpack(archive: Uint8Array, isWanted: (path: string) => boolean): Map<string, Uint8Array<ArrayBuffer>> {
  let total = 0;
  const files = unzipSync(archive, {
    filter({ name, originalSize }) {
      if (!isWanted(name)) return false;
      if ((total += originalSize) > MOST_BYTES) throw new Error("it unpacks to more than 512 MB");
      return true;
    },
  });
  return new Map(Object.entries(files));
}

/** The page in a .zip, also one that was unpacked and zipped again inside a folder. Null for any other archive. */
export async function readPage(zip: File): Promise<Page | null> {
  try {
    const archive = await bytesOf(zip);
    const [found] = unpack(archive, (path) => path.split("/").at(-1) === MANIFEST);
    if (!found) return null;
    const folder = found[0].slice(0, -MANIFEST.length);
    const manifest = JSON.parse(strFromU8(found[1])) as Manifest;
    const contents = unpack(archive, (path) => !path.startsWith(`${folder}lib/`));
    const read = (path: string): Uint8Array<ArrayBuffer> => {
      const bytes = contents.get(folder + path);
      if (!bytes) throw new Error(`it lacks ${path}`);
      return bytes;
    };
    const sourceOf = (name: string, files: StoredFile[]): AssetSource =>
      files[0]?.path === undefined
        ? new File([read(files[0]!.file)], name)
        : Object.fromEntries(files.map(({ file, path }) => [path, new Blob([read(file)])]));
    return {
      title: String(manifest.title),
      scene: await parseScene(strFromU8(read("scene.json"))),
      files: new Map(manifest.assets.map(({ name, files }) => [name, sourceOf(name, files)])),
    };
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new Error(`${zip.name} cannot be read (${reason}). Download or export it again.`, { cause });
  }
}
