// What differs between two sets of a player's options. A render makes new objects, so identity says too little.
import type { AssetSource, MountOptions } from "../types.ts";
import { difference } from "./merge-patch.ts";

type Options = Pick<MountOptions, "assets" | "controls" | "pixelRatio" | "quality">;

export function settingsDiffer(a: Options, b: Options): boolean {
  return !Object.is(a.pixelRatio, b.pixelRatio) || !!difference([a.controls, a.quality], [b.controls, b.quality]);
}

function isSameSource(a: unknown, b: unknown): boolean {
  if (a instanceof URL || b instanceof URL) return String(a) === String(b);
  const isGroup = (source: unknown): source is object => source instanceof Object && !(source instanceof Blob);
  if (a === b || !isGroup(a) || !isGroup(b)) return a === b;
  const [first, second] = [a, b].map((group) =>
    Symbol.iterator in group ? [...(group as Iterable<File>)] : Object.entries(group).flat(),
  );
  return first.length === second.length && first.every((item, at) => item === second[at]);
}

/** The assets that `next` adds or replaces. */
export function changedAssets(previous: Options, next: Options): [string, AssetSource][] {
  return Object.entries(next.assets ?? {}).filter(([name, source]) => !isSameSource(source, previous.assets?.[name]));
}

export function dropsAsset(previous: Options, next: Options): boolean {
  return Object.keys(previous.assets ?? {}).some((name) => !Object.hasOwn(next.assets ?? {}, name));
}
