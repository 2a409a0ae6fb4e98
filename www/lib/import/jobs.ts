// What the page and the import worker say to each other.
import type { DecodedImage } from "../assets/bitmap.ts";
import type { ModelInfo } from "../types.ts";

/** A side file that a model asks for. */
export interface Need {
  uri: string;
  image: boolean;
  optional: boolean;
}

export interface BakedModel {
  description: Uint8Array;
  bytes: Uint8Array;
  images: ({ uri: string } | { name: string; bytes: Uint8Array<ArrayBuffer> })[];
  info: ModelInfo;
  warnings: string[];
}

export interface Jobs {
  model: {
    /** A side file is `null` where it is optional and missing. */
    input: { wasm: WebAssembly.Module; file: Blob; obj: boolean; sideFiles: Map<string, Blob | null> };
    output: BakedModel | { needs: Need[] };
  };
  /** A KTX2 file comes with the transcoder. */
  image: {
    input: { file: Blob; width: number; transcoder?: WebAssembly.Module };
    output: DecodedImage;
  };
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
