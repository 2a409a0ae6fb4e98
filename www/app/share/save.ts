// Saves the scene as a file. The code that writes pages loads on first use.
import { signal } from "@preact/signals";
import { report } from "../state/notices.ts";
import { download, sceneTitle } from "./download.ts";
import { sceneAsSeen, sceneFile } from "./scene-file.ts";

export type SceneFormat = "html" | "zip" | "json";

/** The format that is being written. */
export const savingFormat = signal<SceneFormat | null>(null);

export async function saveScene(format: SceneFormat): Promise<void> {
  if (savingFormat.value === format) return;
  savingFormat.value = format;
  try {
    const [title, scene] = [sceneTitle(), sceneAsSeen()];
    if (format === "json") return download(sceneFile(scene), format);
    const { writeHtml, writeZip } = await import("./pages.ts");
    download(await (format === "html" ? writeHtml : writeZip)(title, scene), format, title);
  } catch (error) {
    report(error);
  } finally {
    if (savingFormat.value === format) savingFormat.value = null;
  }
}
