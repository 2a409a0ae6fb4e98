// Finds a scene among dropped files: in an export, zipped or not, or as a .json beside the files that it names.
import { type FileReference, fileReferences, parseScene, type Scene } from "shaderyard";
import { isArchive, readArchive, unzip } from "../share/archive.ts";
import { archiveInHtml } from "../share/html.ts";
import { freeName, isRecord } from "../state/json.ts";
import { messageOf, notify, reportUnlessCancelled } from "../state/notices.ts";
import { readInScratchView } from "./read.ts";
import { namedAssets } from "./scene-files.ts";
import {
  ASSET_PREFIX,
  type AssetSource,
  baseName,
  type FileSet,
  IMAGE_FILE,
  MODEL_FILE,
  type SceneFiles,
  sourceOf,
  stem,
} from "./sources.ts";

export interface FoundScene {
  title: string;
  scene: Scene;
  /** Takes the scene as the user has allowed it, and may point it at the files that came with it. */
  readFiles(scene: Scene): Promise<SceneFiles>;
}

const isJson = (path: string): boolean => /\.json$/i.test(path);

/** The contents of a .zip that has a .json, or of an exported .html. Any other files as they are. */
async function unpacked(files: FileSet): Promise<FileSet> {
  const [[path, file]] = files;
  if (files.size > 1) return files;
  if (/\.html?$/i.test(path)) return unzip(archiveInHtml(await file.text()));
  if (!/\.zip$/i.test(path)) return files;
  const bytes = new Uint8Array(await file.arrayBuffer());
  return unzip(bytes, isJson).size > 0 ? unzip(bytes) : files;
}

/** The dropped file that a relative URL or an asset's name means: by the end of its path, or else by its name. */
function pathFor(wanted: string, files: FileSet): string | undefined {
  const paths = [...files.keys()];
  const ending = `/${wanted.replace(/^(\.{0,2}\/)+/, "")}`;
  const spells = (path: string, end: string): boolean => [path, encodeURI(path)].some((it) => `/${it}`.endsWith(end));
  return paths.find((path) => spells(path, ending)) ?? paths.find((path) => spells(path, `/${baseName(wanted)}`));
}

async function filesBeside(scene: Scene, files: FileSet): Promise<SceneFiles> {
  const paths = new Map<string, string>();
  const taken = new Set(namedAssets(scene));
  const nameFor = ({ source, asset }: FileReference): string => {
    const path = asset === undefined && URL.canParse(source) ? undefined : pathFor(asset ?? source, files);
    if (path === undefined) return source;
    const name = asset ?? freeName(baseName(path), taken);
    taken.add(name);
    paths.set(name, path);
    return ASSET_PREFIX + name;
  };
  const renamed = new Map<string, string>();
  for (const reference of fileReferences(scene)) {
    if (!renamed.has(reference.source)) renamed.set(reference.source, nameFor(reference));
    reference.owner[reference.key] = renamed.get(reference.source);
  }

  const found = new Map<string, AssetSource>();
  const unused = new Set([...files.keys()].filter((path) => MODEL_FILE.test(path) || IMAGE_FILE.test(path)));
  for (const [name, path] of paths) {
    const isSideFile = (other: string): boolean => MODEL_FILE.test(path) && !MODEL_FILE.test(other);
    const given = sourceOf(new Map([...files].filter(([other]) => other === path || isSideFile(other))));
    // One bad file leaves the rest of the scene to open, and shows as missing.
    const read = await readInScratchView(name, given).catch(reportUnlessCancelled);
    if (read) found.set(name, read.source);
    for (const used of [path, ...Object.keys(read?.source ?? {})]) unused.delete(used);
  }
  const [first] = unused;
  const others = unused.size > 1 ? ` and ${unused.size - 1} more` : "";
  if (first) notify(`Left out ${baseName(first)}${others}, which the scene does not use.`);
  return found;
}

async function findExport(dropped: FileSet): Promise<[FileSet, FoundScene | null]> {
  try {
    const files = await unpacked(dropped);
    const page = isArchive(files) ? await readArchive(files) : null;
    return [files, page && { ...page, readFiles: async () => page.files }];
  } catch (cause) {
    const name = dropped.size === 1 ? baseName([...dropped.keys()][0]!) : "This export";
    throw new Error(`${name} cannot be read (${messageOf(cause)}). Download or export it again.`, { cause });
  }
}

/** Null if there is none. Models often come with a .json of some other kind. */
export async function findScene(dropped: FileSet): Promise<FoundScene | null> {
  const [files, exported] = await findExport(dropped);
  if (exported) return exported;
  const mayBeModel = files !== dropped || [...files.keys()].some((path) => MODEL_FILE.test(path));
  const candidates: [string, Scene][] = [];
  for (const [path, file] of [...files].filter(([path]) => isJson(path))) {
    const text = await file.text();
    if (!mayBeModel || text.includes('"objects"')) candidates.push([path, await parseScene(text)]);
  }
  const found = candidates.find(([, scene]) => isRecord(scene.objects)) ?? (mayBeModel ? undefined : candidates[0]);
  return found ? { title: stem(found[0]), scene: found[1], readFiles: (scene) => filesBeside(scene, files) } : null;
}
