// The editor's commands on objects.
import type { Bounds, Schema } from "shaderyard";
import { freeName, type Json, valueAt } from "./json.ts";
import { notify, notifyWithUndo } from "./notices.ts";
import { freeOffset, freePlace, longestSide } from "./placement.ts";
import {
  currentName,
  currentObject,
  currentPath,
  liveView,
  objectNames,
  patch,
  setValue,
  showObject,
  undoStack,
} from "./store.ts";

/** About the size of the built-in tank, for which the effects' defaults are made. */
const FITTED_METRES = 2;
/** From a coin to a house. A model outside these is more likely in other units than metres. */
const PLAUSIBLE_METRES = { min: 0.02, max: 25 };

/** Three decimals are a millimetre, and keep links short. */
export const tidy = (value: number): number => Math.round(value * 1000) / 1000;

export function selectObject(name: string): void {
  showObject(name);
  liveView().select([name]);
}

/** Adds an object on the ground near the middle of the picture, and gives its name. */
export function addObject(wanted: string, object: Json, group?: unknown): string | null {
  const live = liveView();
  const [x, z] = freePlace(live);
  const name = freeName(wanted, objectNames.value);
  const ground = live.heightAt(x, z) ?? 0;
  const step = group ?? {};
  if (!setValue(["objects", name], { position: [x, ground, z].map(tidy), ...object }, step)) return null;
  // Plain shapes are centred on their origin, and would be half buried.
  const sunk = ground - live.inspect(name).bounds.min[1];
  if (sunk > 0.01 && object.fit === undefined) {
    setValue(["objects", name, "position"], [x, ground + sunk, z].map(tidy), step);
  }
  selectObject(name);
  return name;
}

/** Adds one of the user's models. It keeps its size where that is plausible, so that a kit's pieces match. */
export function addModelObject(wanted: string, model: string, bounds?: Bounds, group?: unknown): string | null {
  const size = bounds ? longestSide(bounds) : 0;
  if (!bounds || size < PLAUSIBLE_METRES.min || size > PLAUSIBLE_METRES.max) {
    return addObject(wanted, { model, fit: FITTED_METRES }, group);
  }
  const [live, { min, max }] = [liveView(), bounds];
  const [x, z] = freePlace(live, Math.max(max[0] - min[0], max[2] - min[2]));
  // Its origin may be anywhere, so it is the middle of its base that goes there.
  const position = [x - (min[0] + max[0]) / 2, (live.heightAt(x, z) ?? 0) - min[1], z - (min[2] + max[2]) / 2];
  const name = freeName(wanted, objectNames.value);
  if (!setValue(["objects", name], { position: position.map(tidy), model }, group)) return null;
  selectObject(name);
  return name;
}

export function duplicateObject(): void {
  const [name, object] = [currentName.value, currentObject.value];
  if (name === null || !object) return;
  const [x = 0, y = 0, z = 0] = object.position ?? [];
  const position = [tidy(x + freeOffset(liveView(), name)), y, z];
  const copy = freeName(name, objectNames.value);
  if (setValue(["objects", copy], { ...object, position })) selectObject(copy);
}

export function renameObject(to: string): boolean {
  const from = currentName.value;
  if (from === null || to === from) return true;
  if (to === "" || objectNames.value.includes(to)) {
    notify(to === "" ? "An object needs a name." : `There is already an object named “${to}”.`, "warning");
    return false;
  }
  const wasSelected = liveView().selection.includes(from);
  const isRenamed = patch({ objects: { [from]: null, [to]: currentObject.value } });
  if (isRenamed && wasSelected) selectObject(to);
  return isRenamed;
}

export function deleteObject(): void {
  const [name, object] = [currentName.value, currentObject.value];
  if (name === null || !setValue(["objects", name], null)) return;
  // Another object may have taken its name by then.
  const restore = (): void => void setValue(["objects", freeName(name, objectNames.value)], object);
  notifyWithUndo(`Deleted “${name}”.`, undoStack.offerLast(restore));
}

/** Adds an effect to the current object or part, with whatever it needs to be seen at once. */
export function addEffect(id: string, { kind, needsMap }: Schema): void {
  const [name, object, path] = [currentName.value, currentObject.value, currentPath.value];
  if (name === null) return;
  const hasMap = [[], path.slice(2)].some((owner) => valueAt(object, [...owner, "material", "map"]) !== undefined);
  const isBare = needsMap && !hasMap && !liveView().inspect(name).textured;
  if (!setValue(path, { effects: { [id]: {} }, ...(isBare && { material: { map: "checker" } }) })) return;
  if (isBare) notify("This effect moves a texture, so the object was given one. Change it under Material.");
  if (kind === "marker") notify("Click the object to play the marker.");
}

/** Moves the camera so that the object fills the picture. */
export function frameObject(name = currentName.value, group?: unknown): void {
  if (name === null) return;
  const { target, distance, yaw, pitch } = liveView().cameraFor(name);
  patch({ camera: { target, distance, yaw, pitch } }, group);
}
