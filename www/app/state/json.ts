// Helpers for documents whose keys are users' text: `__proto__` and `constructor` are names like any other.

export type Json = Record<string, unknown>;
export type Path = readonly string[];

export const isRecord = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The value at `path`, following own keys only. */
export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const key of path) value = isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return value;
}

/** The object at `path`, or an empty one. */
export function recordAt(root: unknown, path: Path): Json {
  const value = valueAt(root, path);
  return isRecord(value) ? value : {};
}

/** A merge patch that sets `value` at `path`. */
export const patchAt = (path: Path, value: unknown): Json =>
  path.reduceRight((inner, key) => ({ [key]: inner }), value) as Json;

/** `wanted`, or the first of "wanted 2", "wanted 3"… that is free. */
export function freeName(wanted: string, taken: Iterable<string>): string {
  const names = new Set(taken);
  if (!names.has(wanted)) return wanted;
  const stem = wanted.replace(/ \d+$/, "");
  let number = 2;
  while (names.has(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}
