// An image's exact bytes, by way of the GPU: built-in images are shaders, and a 2D canvas loses colour under zero alpha.
import type { DecodedImage } from "../assets/bitmap.ts";
import type { Decoded } from "../assets/index.ts";
import { toCoreImage } from "../core-image.ts";
import { ShaderyardError } from "../error.ts";
import { Image } from "../generated/core.js";
import { ASSET_PREFIX } from "../references.ts";
import type { Size } from "../render-target.ts";
import { type Connection, guarded } from "../runtime.ts";

export type Pixels = Uint8Array<ArrayBuffer>;
/** A decoded file, or a built-in image's name. */
export type Picture = DecodedImage | string;

/** The loaded scene, as far as reading its images needs it. */
export interface ImageHost {
  host: {
    assets: Map<string, Decoded>;
    withGpu<T>(work: (connection: Connection) => Promise<T>): Promise<T>;
  };
  fetch(kind: "image", source: string, signal?: AbortSignal): Promise<Decoded>;
}

export const NO_PIXELS: Pixels = new Uint8Array();

/** What an image slot's text names. Undefined for an asset that is missing. */
export async function pictureOf(scene: ImageHost, source: string, signal?: AbortSignal): Promise<Picture | undefined> {
  if (!/[./:]/.test(source)) return source;
  const decoded = source.startsWith(ASSET_PREFIX)
    ? scene.host.assets.get(source.slice(ASSET_PREFIX.length))
    : await scene.fetch("image", source, signal);
  if (decoded?.model) throw new ShaderyardError("asset", `"${source}" is a model. Name an image here.`);
  return decoded?.images[0];
}

const read = (scene: ImageHost, image: () => Image, size: Size): Promise<Pixels> =>
  scene.host.withGpu(({ gpu }) => guarded(() => gpu.read_image(image(), ...size)));

/** RGBA rows from the top, scaled to `size`. */
export const readPixels = (scene: ImageHost, picture: Picture, size: Size): Promise<Pixels> =>
  read(scene, () => (typeof picture === "string" ? Image.built_in(picture)! : toCoreImage(picture)), size);

/** The noise that staggers a flow map's phases. */
export const readFlowNoise = (scene: ImageHost, size: Size): Promise<Pixels> => read(scene, Image.flow_noise, size);
