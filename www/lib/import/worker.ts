// Runs one job at a time. It is cancelled by being terminated.
import { unzipSync } from "fflate";
import { DAMAGED, toPixels } from "../assets/bitmap.ts";
import { decodePng } from "../assets/png.ts";
import { Importer, initSync as startImporter } from "../generated/import.js";
import { initSync as startTranscoder, transcode } from "../generated/texture.js";
import { type BakedModel, type Jobs, MAX_MODEL_BYTES, type Refusal, type Reply, TOO_LARGE } from "./jobs.ts";

const read = async (blob: Blob): Promise<Uint8Array<ArrayBuffer>> => new Uint8Array(await blob.arrayBuffer());
const reply = (message: Reply<object>, transfer: Transferable[] = []): void => postMessage(message, { transfer });

const buffersOf = ({ bytes, images }: BakedModel): ArrayBuffer[] =>
  [bytes, ...images.flatMap((image) => ("bytes" in image ? [image.bytes] : []))].map(
    ({ buffer }) => buffer as ArrayBuffer,
  );

const handlers: { [Kind in keyof Jobs]: (input: Jobs[Kind]["input"]) => Promise<Jobs[Kind]["output"] | Refusal> } = {
  async model({ wasm, file, obj, sideFiles }) {
    startImporter({ module: wasm });
    const importer = new Importer(await read(file), obj);
    for (const [uri, blob] of sideFiles) importer.supply(uri, blob && (await read(blob)));
    let told = 0;
    const outcome = importer.run((progress: number) => {
      if (progress >= told + 0.02) reply({ progress: (told = progress) });
    });
    importer.free();
    return outcome;
  },

  image: ({ file }) => toPixels(file),

  png: ({ wasm, file }) => decodePng(wasm, file),

  async ktx2({ wasm, file, width }) {
    startTranscoder({ module: wasm });
    const pixels = transcode(await read(file));
    if (pixels) return toPixels(new ImageData(new Uint8ClampedArray(pixels.buffer as ArrayBuffer), width));
    return { code: "asset", message: "It is damaged, or not an ETC1S or UASTC texture. Encode it as one, or as PNG." };
  },

  async unzip({ file }) {
    const archive = await read(file);
    let size = 0;
    unzipSync(archive, { filter: (entry) => ((size += Math.max(entry.size, entry.originalSize)), false) });
    if (size > MAX_MODEL_BYTES) return { code: "limit", message: TOO_LARGE };
    const entries = Object.entries(unzipSync(archive, { filter: ({ name }) => !name.endsWith("/") }));
    return { entries: entries.map(([path, bytes]) => [path, new Blob([bytes as BlobPart])]) };
  },
};

onmessage = async ({ data: { kind, input } }: MessageEvent<{ kind: keyof Jobs; input: never }>) => {
  try {
    const output = await handlers[kind](input);
    if ("code" in output) reply({ code: output.code, message: output.message });
    else if ("pixels" in output)
      reply({ output }, ["data" in output.pixels ? output.pixels.data.buffer : output.pixels]);
    else reply({ output }, "info" in output ? buffersOf(output) : []);
  } catch (error) {
    reply({ code: "asset", message: `${DAMAGED} (${(error as Error).message})` });
  }
};
