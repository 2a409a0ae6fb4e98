import init, { describe } from "./generated/schema.js";
import { onDemand } from "./on-demand.ts";
import { type Fault, toError } from "./runtime.ts";
import type { Schema } from "./types.ts";

const load = onDemand(init, () => new URL("./generated/schema_bg.wasm", import.meta.url));

export async function describeEffect(source: string): Promise<Schema> {
  await load();
  const described: Schema | { fault: Fault } = JSON.parse(describe(source, true));
  if ("fault" in described) throw toError(described.fault);
  return { ...described, source };
}
