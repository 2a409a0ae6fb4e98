// Why each custom effect does not compile. The view says so once, and the editor may open later.
import { signal } from "@preact/signals";
import { valueAt } from "../state/json.ts";
import { errorHandlers, liveView, settings } from "../state/store.ts";
import { tool } from "./tool.ts";

export interface Fault {
  /** The text that it is about. */
  source: unknown;
  line: number | undefined;
  message: string;
}

const PREFIX = "customEffects.";
const faults = signal<ReadonlyMap<string, Fault>>(new Map());

/** Undefined for a built-in effect. */
export const customSource = (id: string): string | undefined =>
  valueAt(settings.value, ["customEffects", id]) as string | undefined;

export function faultOf(id: string): Fault | undefined {
  const fault = faults.value.get(id);
  return fault && fault.source === customSource(id) ? fault : undefined;
}

errorHandlers.add(({ path, line, message }) => {
  if (!path?.startsWith(PREFIX)) return false;
  const id = path.slice(PREFIX.length);
  // From the view: while a scene opens, its errors come before the signals follow it.
  const source = valueAt(liveView().setting("customEffects"), [id]);
  const cause = message.slice(message.indexOf(": ", path.length) + 2);
  faults.value = new Map(faults.value).set(id, { source, line, message: cause });
  return tool.value?.name === "code" && tool.value.path.at(-1) === id;
});
