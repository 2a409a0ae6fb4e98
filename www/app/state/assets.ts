// The user's own models and images, which the document names as `asset:NAME`.
import { signal } from "@preact/signals";
import type { Scene } from "shaderyard";
import { freeName } from "./json.ts";
import { assetRevision, liveView } from "./store.ts";

/** One file, or a model with its side files by path. */
export type AssetSource = Blob | Record<string, Blob>;

export const ASSET_PREFIX = "asset:";
export const MODEL_FILE = /\.(glb|gltf|obj)$/i;
export const IMAGE_FILE = /\.(png|jpe?g|webp|avif|gif|bmp|ktx2)$/i;

/** Also for "stone.png 2", the second file of that name. */
export const isImageName = (name: string): boolean => IMAGE_FILE.test(name.replace(/ \d+$/, ""));

/** The files that were opened for this scene, whether or not it uses them now. */
export const assetNames = signal<readonly string[]>([]);
export const importing = signal<{ name: string; fraction?: number; cancel: () => void } | null>(null);

export function namedAssets(scene: Scene): string[] {
  const names = new Set<string>();
  const visit = (value: unknown): void => {
    if (typeof value === "string" && value.startsWith(ASSET_PREFIX)) names.add(value.slice(ASSET_PREFIX.length));
    else if (typeof value === "object" && value !== null) Object.values(value).forEach(visit);
  };
  visit([scene.objects, scene.maps]);
  return [...names];
}

/** The files that `scene` names and the view has. */
export function filesOf(scene: Scene): Map<string, AssetSource> {
  const files = new Map<string, AssetSource>();
  for (const name of namedAssets(scene)) {
    const source = liveView().getAsset(name) as AssetSource | undefined;
    if (source) files.set(name, source);
  }
  return files;
}

/** Decodes a file as `asset:name`, with a progress bar and a way to cancel. */
export async function addAsset(name: string, source: AssetSource): Promise<void> {
  const controller = new AbortController();
  importing.value = { name, cancel: () => controller.abort() };
  try {
    await liveView().addAsset(name, source, { signal: controller.signal });
    assetNames.value = [...new Set([...assetNames.value, name])];
    assetRevision.value++;
  } finally {
    if (importing.value?.name === name) importing.value = null;
  }
}

/** Adds a file under a name that replaces none of the scene's, and gives the document's way to name it. */
export async function addNewAsset(fileName: string, source: AssetSource): Promise<string> {
  const name = liveView().missingAssets.includes(fileName) ? fileName : freeName(fileName, assetNames.value);
  await addAsset(name, source);
  return ASSET_PREFIX + name;
}

/** The browser's file dialog. Gives no files if it is cancelled. */
export function chooseFiles(options: { accept?: string; multiple?: boolean } = {}): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}
