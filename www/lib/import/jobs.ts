// What the page and the import worker say to each other.

export interface ModelInfo {
  triangles: number;
  bounds: { min: [number, number, number]; max: [number, number, number] };
  parts: string[];
  animations: string[];
}

/** A side file that a model asks for. */
export interface Need {
  uri: string;
  image: boolean;
  optional: boolean;
}

export interface BakedModel {
  description: unknown;
  bytes: Uint8Array;
  images: ({ uri: string } | { name: string; blob: Blob })[];
  info: ModelInfo;
  warnings: string[];
}

export interface Jobs {
  model: {
    /** A side file is `null` where it is optional and missing. */
    input: { wasm: WebAssembly.Module; file: Blob; obj: boolean; sideFiles: Map<string, Blob | null> };
    output: BakedModel | { needs: Need[] };
  };
  texture: { input: { wasm: WebAssembly.Module; file: Blob }; output: { bytes: Uint8Array<ArrayBuffer> } };
  unzip: { input: { file: Blob }; output: { files: Map<string, Blob> } };
}

/** The message gives the cause and the remedy, but not the file. */
export interface Refusal {
  code: "asset" | "limit";
  message: string;
}

export type Reply<Output> = { progress: number } | Refusal | { output: Output };

export const MAX_MODEL_BYTES = 512 * 2 ** 20;
export const TOO_LARGE = "It takes more than 512 MB, the limit for a model. Simplify it or split it up.";
