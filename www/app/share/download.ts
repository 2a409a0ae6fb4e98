import { identity } from "../state/store.ts";

/** Time enough for the user to answer a "save as" dialog. */
const URL_LIFE_MS = 120_000;

export const sceneTitle = (): string => identity.value?.title ?? "Scene";

/** Saves a file under the scene's title, or under `name`. */
export function download(blob: Blob, extension: string, name = sceneTitle()): void {
  const stem =
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 80) ?? "scene";
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: `${stem}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}
