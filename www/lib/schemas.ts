// Parameter schemas, for tools that build controls. An embed never loads them.
import type { Schema } from "./types.ts";

export interface Settings {
  material: Schema;
  sun: Schema;
  camera: Schema;
  /** The built-in names. */
  models: string[];
  images: string[];
  /** What a surface effect's hooks can read and call: `shaders/api/hooks.wgsl`. */
  hooks: string;
}

const catalogue = async () => structuredClone((await import("./generated/catalogue.json")).default) as unknown;

/** The built-in effects by id, in the order in which they apply. */
export async function getEffects(): Promise<Record<string, Schema>> {
  return ((await catalogue()) as { effects: Record<string, Schema> }).effects;
}

export async function getSettings(): Promise<Settings> {
  return ((await catalogue()) as { settings: Settings }).settings;
}

/** The schema of a custom effect's source. A fault in it throws a `shader` error with its `line`. */
export async function describeEffect(source: string): Promise<Schema> {
  return (await import("./describe.ts")).describeEffect(source);
}
