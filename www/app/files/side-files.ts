// Maps and material libraries that a model names, and that did not come with it.
import { dismiss, notices, notifyWithUndo, report } from "../state/notices.ts";
import { liveView, undoStack } from "../state/store.ts";
import { inTurn } from "./jobs.ts";
import { chooseFiles } from "./pick.ts";
import { importFile, sceneFiles, setFile } from "./scene-files.ts";
import { ASSET_PREFIX, baseName, type FileSet } from "./sources.ts";

/** The file's own name. glTF escapes it, and an OBJ may hold a path from Windows. */
export function sideFileName(uri: string): string {
  const name = baseName(uri.replaceAll("\\", "/"));
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

const folded = (name: string): string => name.normalize().toUpperCase();
const isNamed = (uri: string, path: string): boolean => folded(sideFileName(uri)) === folded(baseName(path));

/** Reads the model `asset` again, with `files` by the URIs that it names them by. Call it during a turn. */
async function addSideFiles(asset: string, files: FileSet): Promise<void> {
  const previous = sceneFiles.value.get(asset);
  if (!previous) return;
  const own = previous instanceof Blob ? { [(previous as File).name || asset]: previous } : previous;
  const [entry] = Object.keys(own);
  const folder = entry.slice(0, -baseName(entry).length);
  const names = [...files.keys()].map(sideFileName);
  const warnings = notices.value.filter(({ kind, text }) => kind === "warning" && names.some((n) => text.includes(n)));
  warnings.forEach(dismiss);
  await importFile(asset, { ...own, ...Object.fromEntries([...files].map(([uri, file]) => [folder + uri, file])) });
  // The importer has said why, if it could not read them.
  const stillMissing = lackingModels().get(asset) ?? [];
  const taken = [...files.keys()].filter((uri) => !stillMissing.includes(uri)).map(sideFileName);
  if (taken.length === 0) return;
  notifyWithUndo(
    `Supplied ${taken.join(", ")} to ${asset}.`,
    undoStack.offerLast(() => setFile(asset, previous)),
  );
}

/** What each of the scene's own models lacks. */
function lackingModels(): Map<string, string[]> {
  const live = liveView();
  const missing = new Map<string, string[]>();
  for (const [name, { model }] of Object.entries(live.scene.objects ?? {})) {
    const asset = model?.startsWith(ASSET_PREFIX) && model.slice(ASSET_PREFIX.length);
    if (asset && sceneFiles.value.has(asset) && !missing.has(asset))
      missing.set(asset, live.inspect(name).missingFiles);
  }
  return missing;
}

/** Gives each model the files that it lacks, by name, and returns the others. Call it during a turn. */
export async function supplyModels(files: FileSet): Promise<FileSet> {
  const others = new Map(files);
  // A material library brings the names of more files.
  for (const kind of [/\.mtl$/i, /(?<!\.mtl)$/i]) {
    for (const [asset, uris] of lackingModels()) {
      const wanted = new Map<string, Blob>();
      for (const uri of uris.filter((uri) => kind.test(uri))) {
        const path = [...files.keys()].find((path) => isNamed(uri, path));
        if (path === undefined) continue;
        wanted.set(uri, files.get(path)!);
        others.delete(path);
      }
      if (wanted.size > 0) await addSideFiles(asset, wanted);
    }
  }
  return others;
}

/** Asks for the file that a model names `uri`. One file may have any name; several go by theirs. */
export async function chooseSideFile(asset: string, uri: string): Promise<void> {
  const files = await chooseFiles({ multiple: true });
  const [first] = files.values();
  if (!first) return;
  await inTurn<[], unknown>(() =>
    files.size > 1 ? supplyModels(files) : addSideFiles(asset, new Map([[uri, first]])),
  ).catch(report);
}
