// The core's reader of effects, which needs no GPU.
import { describe_effect, tuned_source } from "./generated/core.js";
import { toJson } from "./json.ts";
import { guarded, loadCore } from "./runtime.ts";
import type { Schema } from "./types.ts";

export async function describeEffect(source: string): Promise<Schema> {
  await loadCore();
  return guarded(() => describe_effect(String(source), true));
}

export async function tunedSource(source: string, values: object): Promise<string> {
  const json = toJson(values);
  await loadCore();
  return guarded(() => tuned_source(String(source), json));
}
