// Decodes a model's maps. One that cannot be read is left out, and the model is then baked again without it.
import { type DecodedImage, textureSize } from "../assets/bitmap.ts";
import { type ImageFile, inspectImage } from "../assets/image.ts";
import { ShaderyardError } from "../error.ts";
import { MAX_GPU_BYTES } from "../generated/limits.ts";
import type { BakedImage, ImageSource } from "./jobs.ts";
import type { SideFiles } from "./sides.ts";

/** A scene's 2 GB of GPU memory, at four bytes a pixel and a third more for the mip levels. */
const MAX_PIXELS = (MAX_GPU_BYTES / 4) * 0.75;

const sourcesOf = (image: BakedImage): ImageSource[] =>
  "uri" in image ? [image] : [image.metallic, image.roughness].flatMap((uri) => (uri === null ? [] : { uri }));

export class Maps {
  readonly #decoded = new Map<string, DecodedImage>();
  readonly #name: string;
  readonly #sides: SideFiles;
  readonly #decode: (file: ImageFile) => Promise<DecodedImage>;

  constructor(name: string, sides: SideFiles, decode: (file: ImageFile) => Promise<DecodedImage>) {
    this.#name = name;
    this.#sides = sides;
    this.#decode = decode;
  }

  /** Undefined where one was left out. `onProgress` is told the share that is done. */
  async read(images: BakedImage[], onProgress: (share: number) => void): Promise<DecodedImage[] | undefined> {
    const sources = new Map(images.flatMap(sourcesOf).map((source) => [source.uri, source]));
    const inspect = async (source: ImageSource) =>
      "bytes" in source ? inspectImage(new Blob([source.bytes]), source.name) : this.#sides.image(source.uri);
    const files = new Map<string, ImageFile>();
    await this.#forEach(sources, async (uri, source) => files.set(uri, await inspect(source)));
    const sizes = [...files.values()].map(({ width, height }) => textureSize(width, height));
    if (sizes.reduce((pixels, [width, height]) => pixels + width * height, 0) > MAX_PIXELS) {
      const cause = "Its images decode to more than 2 GB, the limit for a scene's GPU memory";
      throw new ShaderyardError("limit", `"${this.#name}": ${cause}. Scale them down.`);
    }

    let done = 0;
    await this.#forEach(files, async (uri, file) => {
      if (!this.#decoded.has(uri)) this.#decoded.set(uri, await this.#decode(file));
      onProgress(done++ / files.size);
    });
    if ([...sources.keys()].some((uri) => !this.#decoded.has(uri))) return undefined;
    const find = (uri: string | null) => (uri === null ? undefined : this.#decoded.get(uri));
    return Promise.all(
      images.map((image) => ("uri" in image ? find(image.uri)! : pack(find(image.metallic), find(image.roughness)))),
    );
  }

  async #forEach<Item>(items: Map<string, Item>, work: (uri: string, item: Item) => Promise<unknown>): Promise<void> {
    await Promise.all(
      [...items].map(([uri, item]) => work(uri, item).catch((error) => this.#sides.leaveOut(uri, error))),
    );
  }
}

/** Two grey maps in glTF's layout: roughness in G, metallic in B. A channel without a map is full. */
async function pack(metallic?: DecodedImage, roughness?: DecodedImage): Promise<DecodedImage> {
  const largest = (side: "width" | "height") => Math.max(metallic?.pixels[side] ?? 1, roughness?.pixels[side] ?? 1);
  const [width, height] = [largest("width"), largest("height")];
  const channel = async (color: string, map?: DecodedImage) => {
    const context = new OffscreenCanvas(width, height).getContext("2d")!;
    context.fillStyle = color;
    context.fillRect(0, 0, width, height);
    context.globalCompositeOperation = "multiply";
    if (map) context.drawImage(await createImageBitmap(map.pixels), 0, 0, width, height);
    return context;
  };
  const [green, blue] = [await channel("#0f0", roughness), await channel("#00f", metallic)];
  green.globalCompositeOperation = "lighter";
  green.drawImage(blue.canvas, 0, 0);
  return { pixels: green.canvas.transferToImageBitmap(), alphaVaries: false };
}
