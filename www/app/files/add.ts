// Adds the user's models and images to the open scene. Call these during a turn, unless they take one themselves.
import { signal } from "@preact/signals";
import type { ModelInfo } from "shaderyard";
import { freeName } from "../state/json.ts";
import { notify, notifyWithUndo, report } from "../state/notices.ts";
import { addModelObject, frameObject } from "../state/objects.ts";
import { currentName, currentPath, liveView, setValue, undoStack } from "../state/store.ts";
import { forgetRefusals } from "../state/trust.ts";
import { inTurn } from "./jobs.ts";
import { chooseFiles } from "./pick.ts";
import { importFile, namedAssets, sceneFiles, setFile } from "./scene-files.ts";
import { ASSET_PREFIX, type AssetSource, baseName, type FileSet, sourceOf, stem } from "./sources.ts";

type Answer = "replace" | "keepBoth" | "cancel";

export const replaceQuestion = signal<{ name: string; answer: (answer: Answer) => void } | null>(null);

async function askToReplace(name: string): Promise<boolean> {
  const answer = await new Promise<Answer>((resolve) => (replaceQuestion.value = { name, answer: resolve }));
  replaceQuestion.value = null;
  if (answer === "cancel") throw new DOMException("The user cancelled it.", "AbortError");
  return answer === "replace";
}

/** Puts a file where the scene has, or lacks, one of that name. */
async function fillFile(name: string, source: AssetSource, step?: unknown): Promise<ModelInfo | undefined> {
  const previous = sceneFiles.value.get(name);
  forgetRefusals();
  const info = await importFile(name, source, step);
  const offer = undoStack.offerLast(() => setFile(name, previous));
  notifyWithUndo(`${previous ? "Replaced" : "Supplied"} ${name}.`, offer);
  return info;
}

interface AddedFile {
  asset: string;
  /** False for a file that took the place of another, or of a missing one. */
  isNew: boolean;
  info?: ModelInfo;
}

async function addFile(path: string, source: AssetSource, step: unknown): Promise<AddedFile> {
  const name = baseName(path);
  const { missingAssets } = liveView();
  if (missingAssets.includes(name) || (sceneFiles.value.has(name) && (await askToReplace(name)))) {
    return { asset: ASSET_PREFIX + name, isNew: false, info: await fillFile(name, source, step) };
  }
  const free = freeName(name, [...sceneFiles.value.keys(), ...missingAssets]);
  forgetRefusals();
  return { asset: ASSET_PREFIX + free, isNew: true, info: await importFile(free, source, step) };
}

export async function addModel(path: string, files: FileSet): Promise<void> {
  const step = {};
  const { asset, isNew, info } = await addFile(path, sourceOf(files), step);
  const isShown = !isNew && namedAssets(liveView().scene).includes(asset.slice(ASSET_PREFIX.length));
  const name = isShown ? null : addModelObject(stem(path), asset, info?.bounds, step);
  if (name !== null) frameObject(name, step);
}

/** Makes an image the current object's colour map. Returns whether there is such an object. */
export function setColorMap(title: string, image: string, step?: unknown): boolean {
  if (currentName.value === null || !setValue([...currentPath.value, "material", "map"], image, step)) return false;
  notify(`${title} is now the colour map of “${currentName.value}”.`);
  return true;
}

export async function addImages(files: FileSet): Promise<void> {
  for (const [path, file] of files) {
    const step = {};
    const { asset, isNew } = await addFile(path, sourceOf(new Map([[path, file]])), step);
    if (!isNew || (files.size === 1 && setColorMap(baseName(path), asset, step))) continue;
    notify(`${baseName(path)} is now offered in every texture slot.`);
  }
}

/** Takes a turn to add the first of `files`, and tells a texture slot what to name. */
export function addImageToSlot(files: FileSet, fill: (image: string, step: unknown) => void): void {
  const [first] = files;
  const step = {};
  if (!first) return;
  inTurn(async () => fill((await addFile(first[0], sourceOf(new Map([first])), step)).asset, step)).catch(report);
}

/** Takes a turn to supply or replace the file `name`. */
export function supplyFile(name: string, source: AssetSource): void {
  inTurn(() => fillFile(name, source)).catch(report);
}

/** Asks for the file to supply or replace `name` with. Its own name does not matter. */
export async function chooseFileFor(name: string): Promise<void> {
  const files = await chooseFiles({ multiple: true });
  if (files.size > 0) supplyFile(name, sourceOf(files));
}

export function removeFile(name: string): void {
  const source = sceneFiles.value.get(name);
  setFile(name, undefined);
  const restore = (): void => setFile(freeName(name, sceneFiles.value.keys()), source);
  notifyWithUndo(`Removed ${name}.`, undoStack.offerLast(restore));
}
