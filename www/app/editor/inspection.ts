import { computed } from "@preact/signals";
import { assetRevision, currentName, currentObject, ifPresent } from "../state/store.ts";

const currentModel = computed(() => currentObject.value?.model);

/** The names of the current object's parts and clips. */
export const inspection = computed<{ parts: readonly string[]; clips: readonly string[] }>(() => {
  void [currentModel.value, assetRevision.value];
  const name = currentName.value;
  const found = name === null ? null : ifPresent((live) => live.inspect(name));
  return { parts: found?.parts ?? [], clips: found?.animations ?? [] };
});
