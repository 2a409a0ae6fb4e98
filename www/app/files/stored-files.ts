// Files that come out of My scenes.
import type { Scene } from "shaderyard";
import { findFiles } from "../state/library.ts";
import { reportUnlessCancelled } from "../state/notices.ts";
import { readInScratchView } from "./read.ts";
import { namedAssets } from "./scene-files.ts";
import { type AssetSource, fingerprintOf, type SceneFiles } from "./sources.ts";

/** The very files that a link's sender had. A name alone proves nothing: any scene may have a skin.png. */
export async function filesByFingerprint(scene: Scene, fingerprints: string[]): Promise<SceneFiles> {
  const files = new Map<string, AssetSource>();
  if (fingerprints.length === 0) return files;
  for (const { name, source } of await findFiles(namedAssets(scene))) {
    if (!files.has(name) && fingerprints.includes(await fingerprintOf(name, source))) files.set(name, source);
  }
  return files;
}

/** Version 0.1.0 stored a dropped folder or .zip whole. This leaves each model just the files that it uses. */
export async function withoutUnusedSideFiles(files: SceneFiles): Promise<SceneFiles> {
  const trimmed = new Map(files);
  for (const [name, source] of files) {
    if (source instanceof Blob && !/\.zip( \d+)?$/i.test(name)) continue;
    trimmed.set(name, (await readInScratchView(name, source).catch(reportUnlessCancelled))?.source ?? source);
  }
  return trimmed;
}
