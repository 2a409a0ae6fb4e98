// Runs one job at a time. It is cancelled by being terminated.
import { unzipSync } from "fflate";
import { Importer, initSync as startImporter } from "../generated/import.js";
import { initSync as startTranscoder, transcode } from "../generated/texture.js";
import { type Jobs, MAX_MODEL_BYTES, type Refusal, type Reply, TOO_LARGE } from "./jobs.ts";

const DAMAGED = "The file is damaged or cut off. Download or export it again.";

const read = async (blob: Blob): Promise<Uint8Array<ArrayBuffer>> => new Uint8Array(await blob.arrayBuffer());
const reply = (message: Reply<object>, transfer: Transferable[] = []): void => postMessage(message, { transfer });

const handlers: { [Kind in keyof Jobs]: (input: Jobs[Kind]["input"]) => Promise<Jobs[Kind]["output"] | Refusal> } = {
  async model({ wasm, file, obj, sideFiles }) {
    startImporter({ module: wasm });
    const importer = new Importer(await read(file), obj);
    for (const [uri, blob] of sideFiles) importer.supply(uri, blob && (await read(blob)));
    let told = 0;
    const [text, bytes, ...embedded] = importer.run((progress: number) => {
      if (progress >= told + 0.02) reply({ progress: (told = progress) });
    });
    importer.free();
    const outcome = JSON.parse(text);
    for (const image of outcome.images ?? []) if (!image.uri) image.blob = new Blob([embedded.shift()]);
    return { ...outcome, bytes };
  },

  async texture({ wasm, file }) {
    startTranscoder({ module: wasm });
    const bytes = transcode(await read(file)) as Uint8Array<ArrayBuffer> | undefined;
    const message = "It is damaged, or is not an ETC1S or UASTC texture. Encode it as one of those, or as PNG.";
    return bytes ? { bytes } : { code: "asset", message };
  },

  async unzip({ file }) {
    const archive = await read(file);
    let size = 0;
    unzipSync(archive, { filter: ({ originalSize }) => ((size += originalSize), false) });
    if (size > MAX_MODEL_BYTES) return { code: "limit", message: TOO_LARGE };
    const entries = Object.entries(unzipSync(archive, { filter: ({ name }) => !name.endsWith("/") }));
    return { files: new Map(entries.map(([path, bytes]) => [path, new Blob([bytes as BlobPart])])) };
  },
};

onmessage = async ({ data: { kind, input } }: MessageEvent<{ kind: keyof Jobs; input: never }>) => {
  try {
    const output = await handlers[kind](input);
    if ("code" in output) reply({ code: output.code, message: output.message });
    else reply({ output }, "bytes" in output && output.bytes ? [output.bytes.buffer as ArrayBuffer] : []);
  } catch (error) {
    reply({ code: "asset", message: `${DAMAGED} (${(error as Error).message})` });
  }
};
