// Models and images that the document names by URL, which a link of any length can carry.
import { signal } from "@preact/signals";
import { fileReferences, type ModelInfo } from "shaderyard";
import { suitsLink } from "../share/link.ts";
import { notify, report } from "../state/notices.ts";
import { addModelObject, frameObject } from "../state/objects.ts";
import { identity, liveView, objectNames, patch } from "../state/store.ts";
import { trustOrigin } from "../state/trust.ts";
import { setColorMap } from "./add.ts";
import { inTurn } from "./jobs.ts";
import { readInScratchView } from "./read.ts";
import { setFile } from "./scene-files.ts";
import { baseName, stem } from "./sources.ts";

export interface UrlRequest {
  title: string;
  /** Throws to say what is wrong with the file, and the question then stays open. An image has no `info`. */
  use(url: URL, info?: ModelInfo): void;
}

export const urlRequest = signal<UrlRequest | null>(null);

/** Reads the file first, so that a wrong address never enters the document. */
export async function submitUrl(request: UrlRequest, text: string): Promise<void> {
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error("Type a whole address, starting with https://.");
  if (identity.value?.isShared && !suitsLink(url.href)) {
    throw new Error("A scene that came from a link takes only https:// addresses.");
  }
  trustOrigin(url.origin);
  await inTurn(async () => {
    const { info } = await readInScratchView(baseName(url.pathname), url.href);
    if (urlRequest.value === request) request.use(url, info);
  });
}

function expectKind(isModel: boolean, wantsModel: boolean): void {
  if (isModel === wantsModel) return;
  throw new Error(`That is the address of ${isModel ? "a model, not of an image" : "an image, not of a model"}.`);
}

async function addModelAt(url: URL, { bounds }: ModelInfo): Promise<void> {
  const [step, sceneId] = [{}, identity.value?.id];
  const wanted = stem(url.pathname).replaceAll("%20", " ") || "model";
  const name = addModelObject(wanted, url.href, bounds, step);
  await liveView().ready();
  if (name !== null && identity.value?.id === sceneId && objectNames.value.includes(name)) frameObject(name, step);
}

/** A model becomes a new object, and an image the current object's colour map. */
export function askForFileUrl(): void {
  urlRequest.value = {
    title: "Add a model or an image by URL",
    use(url, info) {
      if (info) addModelAt(url, info).catch(report);
      else if (!setColorMap(baseName(url.pathname), url.href)) throw new Error("Add an object for this image first.");
    },
  };
}

export function askForImageUrl(fill: (image: string) => void): void {
  urlRequest.value = {
    title: "Use an image by URL",
    use(url, info) {
      expectKind(info !== undefined, false);
      fill(url.href);
    },
  };
}

/** Names a URL wherever the document names the file `name`, and lets the file go. */
export function askToSwapForUrl(name: string): void {
  urlRequest.value = {
    title: `Swap ${name} for its URL`,
    use(url, info) {
      // The camera stays out of the patch, or undo would move it.
      const { camera: _, ...scene } = liveView().scene;
      const step = {};
      for (const { owner, key, asset } of fileReferences(scene)) {
        if (asset !== name) continue;
        expectKind(info !== undefined, key === "model");
        owner[key] = url.href;
      }
      if (!patch(scene, step)) return;
      setFile(name, undefined, step);
      notify(`${name} now comes from ${url.host}, so links and embeds show it.`);
    },
  };
}
