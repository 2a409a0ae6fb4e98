// What the page and the import worker say to each other.
import type { DecodedImage } from "../assets/bitmap.ts";
import type { ModelInfo } from "../types.ts";

/** A side file that a model asks for. */
export interface Need {
  uri: string;
  image: boolean;
  optional: boolean;
}

/** A side file, or an image inside the model. */
export type ImageSource = { uri: string } | { uri: string; name: string; bytes: Uint8Array<ArrayBuffer> };
/** One image, or the side files that make one map together. */
export type BakedImage = ImageSource | { metallic: string | null; roughness: string | null };

export interface BakedModel {
  description: Uint8Array;
  bytes: Uint8Array;
  images: BakedImage[];
  info: ModelInfo;
  warnings: string[];
}

export interface Jobs {
  model: {
    /** A side file or an embedded image is `null` where the model must do without it. */
    input: { wasm: WebAssembly.Module; file: Blob; obj: boolean; sideFiles: Map<string, Blob | null> };
    output: BakedModel | { needs: Need[] };
  };
  image: { input: { file: Blob }; output: DecodedImage };
  png: { input: { wasm: WebAssembly.Module; file: Blob }; output: DecodedImage };
  ktx2: { input: { wasm: WebAssembly.Module; file: Blob; width: number }; output: DecodedImage };
  unzip: { input: { file: Blob }; output: { entries: [string, Blob][] } };
}

/** The message gives the cause and the remedy, but not the file. */
export interface Refusal {
  code: "asset" | "limit";
  message: string;
}

export type Reply<Output> = { progress: number } | Refusal | { output: Output };

export const MAX_MODEL_BYTES = 512 * 2 ** 20;
export const TOO_LARGE = "It takes more than 512 MB, the limit for a model. Simplify it or split it up.";
