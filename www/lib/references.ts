// The one walk over a document that finds its models and images. It takes unchecked documents, and needs no wasm.
import type { Scene } from "./types.ts";

export const ASSET_PREFIX = "asset:";
export const MAP_PREFIX = "map:";

type Entries = Record<string, unknown>;

/** A place in a document that names a file. Assign to `owner[key]` to name another. */
export interface FileReference {
  owner: Entries;
  key: string;
  /** A URL, or `asset:NAME`. */
  source: string;
  /** The NAME of `asset:NAME`. */
  asset?: string;
}

export const isEntries = (value: unknown): value is Entries =>
  typeof value === "object" && !!value && !Array.isArray(value);

const children = (value: unknown): Entries[] => (isEntries(value) ? Object.values(value).filter(isEntries) : []);

/** Each map's base and object's model, and the values of materials and effects. A label is never a file. */
function* slots(scene: Scene): Generator<[owner: Entries, key: string]> {
  for (const map of children(scene.maps)) yield [map, "base"];
  for (const object of children(scene.objects)) {
    yield [object, "model"];
    for (const part of [object, ...children(object.parts)]) {
      for (const owner of [part.material, ...children(part.effects)].filter(isEntries)) {
        for (const key of Object.keys(owner)) yield [owner, key];
      }
    }
  }
}

/** Every place where a scene names a model or an image by its URL or as `asset:NAME`. */
export function fileReferences(scene: Scene): FileReference[] {
  const references: FileReference[] = [];
  for (const [owner, key] of slots(scene)) {
    const source = owner[key];
    // No built-in name, choice or colour has a dot, a slash or a colon.
    if (typeof source !== "string" || !/[./:]/.test(source) || source.startsWith(MAP_PREFIX)) continue;
    const asset = source.startsWith(ASSET_PREFIX) ? source.slice(ASSET_PREFIX.length) : undefined;
    references.push({ owner, key, source, asset });
  }
  return references;
}
