// Documents and patches cross to the core as JSON text.
import { ShaderyardError } from "./error.ts";
import { MAX_SCENE_BYTES, MAX_SCENE_DEPTH } from "./generated/limits.ts";

/** Stands for what JSON cannot hold. Nothing takes it, so the core names the place and says what belongs there. */
const INVALID = Number.MAX_VALUE;

const isRecord = (value: object): boolean =>
  value.constructor === Object || Object.prototype.toString.call(value) === "[object Object]";

/** Unlike `JSON.stringify`, it never turns NaN into the `null` that deletes a key, and never drops a value. */
export function toJson(root: unknown): string {
  // A replacer doubles the time that a patch takes here, so it is used only where it has work to do.
  return withoutLoneSurrogates(JSON.stringify(root ?? null, isPlainJson(root) ? undefined : replace));
}

function replace(_: string, value: unknown): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value : INVALID;
  if (value == null || typeof value === "string" || typeof value === "boolean") return value;
  if (Array.isArray(value) || isRecord(value)) return value;
  return ArrayBuffer.isView(value) ? Array.from(value as Float32Array) : INVALID;
}

/** Throws on a value that is too large or too deep, as one that holds itself is. */
function isPlainJson(root: unknown): boolean {
  // No more than the text's length.
  let length = 0;
  let isPlain = true;
  const visit = (value: unknown, depth: number): void => {
    length += 2 + (typeof value === "string" || ArrayBuffer.isView(value) ? (value as string).length : 0);
    if (length > MAX_SCENE_BYTES || depth > MAX_SCENE_DEPTH) {
      const limits = `${MAX_SCENE_BYTES / 2 ** 20} MB and nest ${MAX_SCENE_DEPTH} levels deep`;
      throw new ShaderyardError("limit", `A scene may be ${limits} at most.`);
    }
    if (typeof value === "number") isPlain &&= Number.isFinite(value);
    else if (value == null || typeof value === "string" || typeof value === "boolean") return;
    else if (Array.isArray(value)) for (const item of value) visit(item, depth + 1);
    else if (isRecord(value)) for (const key in value) visit(value[key as keyof object], depth + 1);
    else isPlain = false;
  };
  visit(root, 0);
  return isPlain;
}

/** Half of an emoji, as left by cutting a label short, is not text to Rust. It becomes U+FFFD. */
const withoutLoneSurrogates = (json: string): string =>
  json.replace(/\\(?:\\|ud[89a-f]..)/g, (escape) => (escape.length > 2 ? "\ufffd" : escape));
