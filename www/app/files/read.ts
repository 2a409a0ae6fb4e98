// Decodes a model or an image to learn which files it is made of.
import { type ModelInfo, mount, type View } from "shaderyard";
import { allowOrigin } from "../state/trust.ts";
import { showProgress, withProgress } from "./jobs.ts";
import { type AssetSource, copyOf, sourceOf } from "./sources.ts";

export interface ReadAsset {
  /** Copies of just the files that it uses. */
  source: AssetSource;
  /** Undefined for an image. */
  info?: ModelInfo;
}

/** Makes `given`, which may be a URL, the view's `asset:name`. */
export function readInto(view: View, name: string, given: AssetSource | string): Promise<ReadAsset> {
  return withProgress(name, async (signal) => {
    const used = new Map<string, Blob>();
    const info = await view.addAsset(name, given, { signal, onFile: (path, file) => used.set(path, file) });
    const copies = await copyOf(used);
    // A link zips a set of files, so a model that came zipped stays as small there.
    const wasZipped = given instanceof File && /\.zip$/i.test(given.name);
    return { source: wasZipped ? Object.fromEntries(copies) : sourceOf(copies), info };
  });
}

/** Reads a file in a view of its own, which leaves the open scene as it is. */
export async function readInScratchView(name: string, given: AssetSource | string): Promise<ReadAsset> {
  const view = await mount(new OffscreenCanvas(1, 1), { paused: true, allowOrigin, on: { progress: showProgress } });
  return readInto(view, name, given).finally(() => view.dispose());
}
