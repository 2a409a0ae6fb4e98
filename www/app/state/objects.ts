// The editor's commands on objects.
import { freeName, type Json } from "./json.ts";
import { notify } from "./notices.ts";
import { currentName, currentObject, liveView, objectNames, patch, setValue, showObject, undoStack } from "./store.ts";

type Vector = [number, number, number];

/** Three decimals are a millimetre, and keep links short. */
export const tidy = (value: number): number => Math.round(value * 1000) / 1000;

export function selectObject(name: string): void {
  showObject(name);
  liveView().select([name]);
}

/** Adds an object on the ground at the middle of the picture, and gives its name. */
export function addObject(wanted: string, object: Json, group?: unknown): string | null {
  const live = liveView();
  const [x = 0, , z = 0] = live.camera.target ?? [];
  const name = freeName(wanted, objectNames.value);
  const ground = live.heightAt(x, z) ?? 0;
  const step = group ?? {};
  if (!setValue(["objects", name], { position: [x, ground, z].map(tidy), ...object }, step)) return null;
  // Plain shapes are centred on their origin, and would be half buried.
  const sunk = ground - (live.inspect(name)?.bounds.min[1] ?? ground);
  if (sunk > 0.01 && object.fit === undefined) {
    setValue(["objects", name, "position"], [x, ground + sunk, z].map(tidy), step);
  }
  selectObject(name);
  return name;
}

export function duplicateObject(): void {
  const [name, object] = [currentName.value, currentObject.value];
  if (name === null || !object) return;
  const bounds = liveView().inspect(name)?.bounds;
  const [x = 0, y = 0, z = 0] = object.position ?? [];
  const width = bounds ? bounds.max[0] - bounds.min[0] : 1;
  const copy = freeName(name, objectNames.value);
  if (setValue(["objects", copy], { ...object, position: [tidy(x + width * 1.1), y, z] })) selectObject(copy);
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
  const name = currentName.value;
  if (name === null || !setValue(["objects", name], null)) return;
  notify(`Deleted “${name}”.`, "info", { label: "Undo", run: () => undoStack.undo() });
}

/** Moves the camera so that the object fills the picture. */
export function frameObject(name = currentName.value, group?: unknown): void {
  const live = liveView();
  const bounds = name === null ? undefined : live.inspect(name)?.bounds;
  if (!bounds) return;
  const [low, high] = [bounds.min as Vector, bounds.max as Vector];
  const radius = Math.max(Math.hypot(high[0] - low[0], high[1] - low[1], high[2] - low[2]) / 2, 0.01);
  const { yaw = 30, pitch = 25, fov = 45 } = live.camera;
  const narrowness = Math.min(1, live.canvas.width / live.canvas.height);
  const halfAngle = Math.atan(Math.tan((fov * Math.PI) / 360) * narrowness);
  const target = low.map((value, axis) => tidy((value + high[axis]!) / 2));
  const distance = tidy((radius / Math.sin(halfAngle)) * 1.1);
  patch({ camera: { target, distance, yaw: tidy(yaw), pitch: tidy(pitch) } }, group);
}
