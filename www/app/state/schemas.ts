import { computed, effect, signal } from "@preact/signals";
import { describeEffect, getEffects, getSettings, type Schema } from "shaderyard";
import { recordAt, valueAt } from "./json.ts";
import { settings } from "./store.ts";

export const settingSchemas = signal<Awaited<ReturnType<typeof getSettings>> | null>(null);
export const builtInSchemas = signal<ReadonlyMap<string, Schema>>(new Map());
/** A custom effect that stops compiling keeps its last good schema, as the view keeps its last good look. */
const customSchemas = signal<ReadonlyMap<string, Schema>>(new Map());

/** Every effect that an object can take, in the order in which they apply. */
export const effectSchemas = computed(() => new Map([...builtInSchemas.value, ...customSchemas.value]));

const customSources = computed(() => valueAt(settings.value, ["customEffects"]));

async function describeCustom(sources: unknown): Promise<void> {
  const next = new Map<string, Schema>();
  for (const [id, source] of Object.entries(recordAt(sources, []))) {
    const last = customSchemas.peek().get(id);
    // The view reports a broken effect itself.
    const schema = await describeEffect(String(source)).catch(() => last);
    if (schema) next.set(id, schema);
  }
  if (sources === customSources.peek()) customSchemas.value = next;
}

export async function loadSchemas(): Promise<void> {
  const [effects, general] = await Promise.all([getEffects(), getSettings()]);
  builtInSchemas.value = new Map(Object.entries(effects));
  settingSchemas.value = general;
  effect(() => void describeCustom(customSources.value));
}

/** "windStrength" or "heat-haze" as "Wind strength" or "Heat haze". */
export function titleOf(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[-_]+/g, " ")
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}
