// Places in the page that tools fill, so that the page need not know them.
import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import type { Schema } from "shaderyard";
import type { Path } from "./state/json.ts";

export interface EffectActionProps {
  id: string;
  /** Missing for a custom effect that has never compiled. */
  schema: Schema | undefined;
  /** Where the effect's values are in the document. */
  path: Path;
}

/** Buttons on every effect's card. One that does not apply renders nothing. */
export const effectActions = signal<readonly ComponentType<EffectActionProps>[]>([]);
/** Buttons under the list in the "Add effect" dialog. */
export const addEffectActions = signal<readonly ComponentType<{ close: () => void }>[]>([]);
/** Drawn over the canvas, in a layer of the same size that lets the pointer through. */
export const stageOverlay = signal<ComponentType | null>(null);
/** A panel under the canvas, in the gallery's place. */
export const drawer = signal<ComponentType | null>(null);
