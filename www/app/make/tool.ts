// The editor and the brush take turns in the drawer, each on one effect of one object.
import { batch, effect, signal, untracked } from "@preact/signals";
import type { ComponentType } from "preact";
import { drawer, stageOverlay } from "../slots.ts";
import { type Json, type Path, valueAt } from "../state/json.ts";
import { currentName, currentObject, isSwitching, view } from "../state/store.ts";

export interface Tool {
  name: "code" | "brush";
  /** Where the effect's values are in the document. */
  path: Path;
  Drawer: ComponentType;
  Overlay?: ComponentType;
  /** It stays open while this holds. */
  isWanted(): boolean;
}

export const tool = signal<Tool | null>(null);

export const isOpenOn = (name: Tool["name"], path: Path): boolean =>
  tool.value?.name === name && JSON.stringify(tool.value.path) === JSON.stringify(path);

/** The effect's values, while its object is the current one and has it. */
export const valuesAt = (path: Path): Json | undefined =>
  currentName.value === path[1] ? (valueAt(currentObject.value, path.slice(2)) as Json | undefined) : undefined;

export function openTool(next: Tool | null): void {
  batch(() => {
    tool.value = next;
    drawer.value = next?.Drawer ?? null;
    stageOverlay.value = next?.Overlay ?? null;
  });
  // On a phone the drawer is far above the card that opened it. Beside the scene, a new card may be far down.
  const reveal = (selector: string): void => document.querySelector(selector)?.scrollIntoView({ block: "nearest" });
  if (next) requestAnimationFrame(() => [".card:has(> .card-head [aria-pressed=true])", ".drawer"].forEach(reveal));
}

export const closeTool = (): void => openTool(null);

effect(() => {
  if (tool.value && (!view.value || isSwitching.value || !tool.value.isWanted())) untracked(closeTool);
});
