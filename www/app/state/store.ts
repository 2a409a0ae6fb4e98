// The view's document is the only state. These signals mirror the small parts of it that are on screen,
// so that a change costs the same in a scene of any size.
import { batch, computed, signal } from "@preact/signals";
import type { Scene, SceneObject, ScenePatch, ShaderyardError, View } from "shaderyard";
import type { SceneEntry } from "./database.ts";
import { type Json, type Path, patchAt, recordAt, valueAt } from "./json.ts";
import { report } from "./notices.ts";
import { UndoStack } from "./undo.ts";

/** Which scene is open. It is also `history.state`, so a reload or Back finds the scene in the library. */
export interface Identity extends Pick<SceneEntry, "id" | "title" | "preset" | "isShared"> {
  /** The id under which this tab's version goes on if another tab has changed the scene too. */
  copyId?: string;
}

export const identity = signal<Identity | null>(null);
/** Null until the first frame, and for good without WebGPU. */
export const view = signal<View | null>(null);
/** The document without its objects: camera, sun, background, customEffects and so on. */
export const settings = signal<Json>({});
export const objectNames = signal<readonly string[]>([]);
/** The object in the editor, and the part of it that edits go to (null for the whole object). */
export const currentName = signal<string | null>(null);
export const currentPart = signal<string | null>(null);
/** Counts changes to the current object, and loads. */
const objectRevision = signal(0);
/** Counts assets that arrive, which changes what `view.inspect` and `view.missingAssets` say. */
export const assetRevision = signal(0);

/** True while the view loads another scene, so that it may or may not hold the one that the signals describe. */
export const isSwitching = signal(false);

/** Asks the view about an object that it may have lost to a load or a failure a moment ago. */
export function ifPresent<Answer>(ask: (live: View) => Answer): Answer | null {
  try {
    return ask(liveView());
  } catch {
    return null;
  }
}

export const currentObject = computed<SceneObject | null>(() => {
  void objectRevision.value;
  const name = currentName.value;
  return name === null ? null : ifPresent((live) => live.object(name));
});

/** Where in the document the editor's material and effects live. */
export const currentPath = computed<Path>(() => {
  const object = ["objects", currentName.value ?? ""];
  return currentPart.value === null ? object : [...object, "parts", currentPart.value];
});

/** The view, for code that can only run once there is one. */
export function liveView(): View {
  const live = view.peek();
  if (!live) throw new Error("The scene is not running yet. Wait for it to appear, then try again.");
  return live;
}

/** A tool that shows some of the view's errors in its own place returns true for those, and no notice appears. */
export const errorHandlers = new Set<(error: ShaderyardError) => boolean>();

export const undoStack = new UndoStack((inverse) => liveView().update(inverse as ScenePatch));
let openGroup: unknown;

/**
 * Applies a merge patch as an undo step, or shows why it was refused. Patches in a row with the same `group`
 * (any value; a new object for each drag works well) are one step.
 */
export function patch(change: Json, group?: unknown): boolean {
  if (isSwitching.peek()) return false;
  openGroup = group;
  try {
    liveView().update(change as ScenePatch);
    return true;
  } catch (error) {
    report(error);
    return false;
  } finally {
    openGroup = undefined;
  }
}

/** Sets one value of the document; null removes it. */
export const setValue = (path: Path, value: unknown, group?: unknown): boolean => patch(patchAt(path, value), group);

/** Opens an object in the editor. */
export function showObject(name: string | null): void {
  if (name === currentName.peek()) return;
  batch(() => {
    currentName.value = name;
    currentPart.value = null;
  });
}

/** The object with the most tuning on it, or on its `subject` effect: that is what the scene is about. */
function mostTuned(objects: Json, names: readonly string[], subject?: string): string | null {
  const path = subject ? ["effects", subject] : ["effects"];
  const weight = (name: string): number => JSON.stringify(valueAt(objects, [name, ...path]))?.length ?? 0;
  return names.slice(0, 200).sort((a, b) => weight(b) - weight(a))[0] ?? null;
}

/** Starts over from a scene that the view has just loaded. */
export function adoptScene(scene: Scene, subject?: string): void {
  const { objects = {}, ...rest } = scene;
  batch(() => {
    settings.value = rest;
    objectNames.value = liveView().objectNames;
    currentName.value = mostTuned(objects, objectNames.value, subject);
    currentPart.value = null;
    objectRevision.value++;
    assetRevision.value++;
    undoStack.clear();
  });
}

function mirror(live: View, change: Json, inverse: Json): void {
  const { objects, ...rest } = change;
  const keys = Object.keys(rest) as Exclude<keyof Scene, "objects">[];
  const current = Object.fromEntries(keys.map((key) => [key, live.setting(key)]));
  if (keys.length > 0) settings.value = { ...settings.value, ...current };
  if (objects === undefined) return;
  const changed = Object.keys(recordAt(change, ["objects"]));
  const isAdded = (name: string): boolean => valueAt(inverse, ["objects", name]) === null;
  const isRemoved = (name: string): boolean => valueAt(objects, [name]) === null;
  const name = currentName.value;
  if (objects === null || inverse.objects === null || changed.some((each) => isAdded(each) || isRemoved(each))) {
    const place = name === null ? 0 : objectNames.value.indexOf(name);
    const names = (objectNames.value = live.objectNames);
    const added = changed.find(isAdded);
    if (added !== undefined) showObject(added);
    else if (name === null || !names.includes(name)) showObject(names[Math.min(place, names.length - 1)] ?? null);
  }
  if (name !== null && changed.includes(name)) objectRevision.value++;
  // A new model's parts and clips are known only once it has loaded.
  if (changed.some((each) => valueAt(objects, [each, "model"]))) live.ready().then(() => assetRevision.value++, report);
}

/** Makes the signals follow `live`. */
export function attachView(live: View): void {
  live.addEventListener("change", ({ detail }) =>
    batch(() => {
      // Orbiting and driving are play: undo passes over them.
      if (detail.source === "api") undoStack.record(detail.patch as Json, detail.inverse as Json, openGroup);
      mirror(live, detail.patch as Json, detail.inverse as Json);
    }),
  );
  live.addEventListener("select", ({ detail }) => {
    const last = detail.at(-1);
    if (last !== undefined) showObject(last);
  });
  // A click on ground that has a marker selects nothing. With nobody to give the order to, it means "edit this".
  live.addEventListener("pick", ({ detail, defaultPrevented }) => {
    if (detail && !defaultPrevented && live.selection.length === 0) showObject(detail.object);
  });
  view.value = live;
}
