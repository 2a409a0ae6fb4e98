// Files that a link lacks and one of My scenes has.
import type { Scene } from "shaderyard";
import { findFiles } from "../state/library.ts";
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
