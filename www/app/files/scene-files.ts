// The open scene's own models and images, which its document names as `asset:NAME`.
import { signal } from "@preact/signals";
import { encodeLink, fileReferences, type LoadOptions, type ModelInfo, type Scene, type SceneSource } from "shaderyard";
import { report } from "../state/notices.ts";
import { assetRevision, identity, isSwitching, liveView, undoStack } from "../state/store.ts";
import { inTurn, withProgress } from "./jobs.ts";
import { readInto } from "./read.ts";
import type { AssetSource, SceneFiles } from "./sources.ts";

/** All that were added to this scene, whether or not it uses them now. They are saved with it. */
export const sceneFiles = signal<SceneFiles>(new Map());
/** What the view has been given. After an undo it is a moment behind. */
let decoded = new Map<string, AssetSource>();

export function namedAssets(scene: Scene): string[] {
  return [...new Set(fileReferences(scene).flatMap(({ asset }) => asset ?? []))];
}

/** Those of the open scene's files that `scene` names. Only these ever leave the browser. */
export function filesOf(scene: Scene, files: SceneFiles = sceneFiles.value): SceneFiles {
  const named = new Set(namedAssets(scene));
  return new Map([...files].filter(([name]) => named.has(name)));
}

/** A scene that came from a link keeps a link's limits on what it may fetch. */
export async function sourceFor(scene: Scene, isShared?: boolean): Promise<SceneSource> {
  return isShared ? { link: await encodeLink(scene) } : { scene };
}

/** Loads a scene with these files and no others. One that cannot be read is reported, and shows as missing. */
export async function loadWithFiles(source: SceneSource, files: SceneFiles, signal?: AbortSignal): Promise<void> {
  const onAssetError: LoadOptions["onAssetError"] = (_, error) => report(error);
  await liveView().load(source, { assets: Object.fromEntries(files), onAssetError, signal });
  decoded = new Map(files);
}

/** Gives the view what an undo or a removal has changed. */
async function updateView(): Promise<void> {
  const live = liveView();
  for (const [name, source] of sceneFiles.value) {
    if (decoded.get(name) === source) continue;
    await withProgress(name, () => live.addAsset(name, source));
    decoded.set(name, source);
  }
  if ([...decoded.keys()].some((name) => !sceneFiles.value.has(name))) {
    // Only a load takes an asset away from a view.
    const { selection } = live;
    isSwitching.value = true;
    try {
      await loadWithFiles(await sourceFor(live.scene, identity.value?.isShared), sceneFiles.value);
      live.select(selection);
    } finally {
      isSwitching.value = false;
    }
  }
  assetRevision.value++;
}

/** Sets one file, or with undefined removes it, as an undo step or a part of the step `group`. */
export function setFile(name: string, source: AssetSource | undefined, group?: unknown): void {
  const files = new Map(sceneFiles.value);
  const previous = files.get(name);
  if (source) files.set(name, source);
  else files.delete(name);
  sceneFiles.value = files;
  undoStack.recordAction(() => setFile(name, previous), group);
  inTurn(updateView).catch(report);
}

/** Reads `given` as `asset:name`, in place of any file of that name. Call it during a turn. */
export async function importFile(name: string, given: AssetSource, group?: unknown): Promise<ModelInfo | undefined> {
  const { source, info } = await readInto(liveView(), name, given).catch((error: unknown) => {
    // It was decoded, but its bytes could not be kept.
    if (liveView().getAsset(name) === given) {
      decoded.set(name, given);
      inTurn(updateView).catch(report);
    }
    throw error;
  });
  decoded.set(name, source);
  setFile(name, source, group);
  return info;
}
