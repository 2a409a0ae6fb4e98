// JSON values as they cross to and from the core. `src/web/tape.rs` gives the layout and the reason.
import { ShaderyardError } from "./error.ts";

export type Tape = [numbers: Float64Array, text: string];

const [NULL, BOOL, NUMBER, TEXT, LIST, MAP] = [0, 1, 2, 3, 4, 5];
const MAX_DEPTH = 32;
/** No scene of 32 MB has more values, and a longer tape would only fill the core's memory. */
const MAX_LENGTH = 32 * 2 ** 20;

export function toTape(root: unknown): Tape {
  let numbers = new Float64Array(64);
  let length = 0;
  let text = "";
  const push = (number: number): void => {
    if (length === numbers.length) {
      const written = numbers;
      (numbers = new Float64Array(length * 2)).set(written);
    }
    numbers[length++] = number;
  };
  const tagged = (tag: number, number: number): void => (push(tag), push(number));
  const write = (value: unknown, depth: number): void => {
    if (depth > MAX_DEPTH || length > MAX_LENGTH || text.length > MAX_LENGTH * 1.5) {
      throw new ShaderyardError("limit", `A scene may be 32 MB and nest ${MAX_DEPTH} levels deep at most.`);
    }
    if (value == null) tagged(NULL, 0);
    else if (typeof value === "number") tagged(NUMBER, value);
    else if (typeof value === "boolean") tagged(BOOL, +value);
    else if (typeof value === "string") {
      tagged(TEXT, value.length);
      text += value + " ";
    } else if (Array.isArray(value) || ArrayBuffer.isView(value)) {
      tagged(LIST, (value as unknown[]).length);
      for (const item of value as unknown[]) write(item, depth + 1);
    } else if (value.constructor === Object || Object.prototype.toString.call(value) === "[object Object]") {
      tagged(MAP, 0);
      const count = length - 1;
      for (const key of Object.keys(value)) {
        const entry = (value as Record<string, unknown>)[key];
        if (entry === undefined) continue;
        numbers[count]++;
        push(key.length);
        text += key + " ";
        write(entry, depth + 1);
      }
    } else if (value instanceof URL) write(value.href, depth);
    // Nothing takes NaN, so the core names the place and says what belongs there.
    else tagged(NUMBER, NaN);
  };
  write(root, 0);
  return [numbers.subarray(0, length), text];
}

/** `start` is 1 for a tape from the core, whose text begins with a separator. */
export function fromTape<T>([numbers, text]: Tape, start = 1): T {
  let at = 0;
  const cut = (length: number) => text.slice(start, (start += length + 1) - 1);
  const read = (): unknown => {
    const tag = numbers[at++];
    const number = numbers[at++];
    if (tag === NUMBER) return number;
    if (tag === TEXT) return cut(number);
    if (tag < LIST) return tag === BOOL ? number > 0 : null;
    const items = [];
    for (let left = number; left > 0; left--) items.push(tag === LIST ? read() : [cut(numbers[at++]), read()]);
    // Unlike an assignment, this keeps a key named "__proto__".
    return tag === LIST ? items : Object.fromEntries(items as [string, unknown][]);
  };
  return read() as T;
}
