import { computed } from "@preact/signals";
import type { ModelInfo } from "shaderyard";
import { assetRevision, currentName, currentObject, ifPresent } from "../state/store.ts";

type ModelContents = Pick<ModelInfo, "parts" | "partTree" | "animations" | "missingFiles">;

const NOTHING: ModelContents = { parts: [], partTree: [], animations: [], missingFiles: [] };
const currentModel = computed(() => currentObject.value?.model);

/** What the current object's model holds. */
export const inspection = computed<ModelContents>(() => {
  void [currentModel.value, assetRevision.value];
  const name = currentName.value;
  return (name === null ? null : ifPresent((live) => live.inspect(name))) ?? NOTHING;
});
