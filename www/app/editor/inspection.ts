import { computed } from "@preact/signals";
import { assetRevision, currentName, currentObject, view } from "../state/store.ts";

const currentModel = computed(() => currentObject.value?.model);

/** The names of the current object's parts and clips. */
export const inspection = computed<{ parts: readonly string[]; clips: readonly string[] }>(() => {
  void [currentModel.value, assetRevision.value];
  const found = currentName.value === null ? undefined : view.value?.inspect(currentName.value);
  return { parts: found?.parts ?? [], clips: found?.animations ?? [] };
});
