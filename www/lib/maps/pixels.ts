// An image's exact bytes, by way of the GPU: built-in images are shaders, and a 2D canvas loses colour under zero alpha.
import type { Decoded } from "../assets/index.ts";
import { ShaderyardError } from "../error.ts";
import type { Session } from "../session.ts";
import { loadPaint, type Paint } from "./module.ts";

export type Pixels = Uint8Array<ArrayBuffer>;
/** A decoded file, or a built-in image's name. */
export type Picture = Decoded["images"][number] | string;
export type Size = [width: number, height: number];

export const NO_PIXELS: Pixels = new Uint8Array();
/** Not among the images that scenes can name. */
export const FLOW_NOISE = "stagger";

const FORMAT = "rgba8unorm";

/** What an image slot's text names. Undefined for an asset that is missing. */
export async function pictureOf(session: Session, source: string, signal?: AbortSignal): Promise<Picture | undefined> {
  if (!/[./:]/.test(source)) return source;
  const decoded = source.startsWith("asset:")
    ? session.host.assets.get(source.slice("asset:".length))
    : await session.fetch("image", source, signal);
  if (decoded?.model) throw new ShaderyardError("asset", `"${source}" is a model. Name an image here.`);
  return decoded?.images[0];
}

/** RGBA rows from the top, scaled to `size`. */
export async function readPixels(session: Session, picture: Picture, size: Size): Promise<Pixels> {
  const paint = await loadPaint();
  return session.host.withGpu(({ device }) => read(paint, device, picture, size));
}

async function read(paint: Paint, device: GPUDevice, picture: Picture, size: Size): Promise<Pixels> {
  const isBuiltIn = typeof picture === "string";
  const module = device.createShaderModule({ code: paint.image_shader(isBuiltIn ? picture : FLOW_NOISE) });
  const pipeline = device.createRenderPipeline({
    layout: "auto",
    vertex: { module },
    fragment: { module, entryPoint: isBuiltIn ? "fs" : "fs_halve", targets: [{ format: FORMAT }] },
  });
  const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const usage = RENDER_ATTACHMENT | TEXTURE_BINDING | COPY_SRC | COPY_DST;
  const texture = (extent: Size) => device.createTexture({ size: extent, format: FORMAT, usage });
  const [width, height] = size;
  const bytesPerRow = Math.ceil(width / 64) * 256;
  const buffer = device.createBuffer({
    size: bytesPerRow * height,
    usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
  });
  const target = texture(size);
  const made = [buffer, target];

  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }],
  });
  if (!isBuiltIn) {
    const [upload, ownWidth, ownHeight] = picture;
    const source = texture([ownWidth, ownHeight]);
    made.push(source);
    upload(device.queue, source);
    const filter = source.width === width && source.height === height ? "nearest" : "linear";
    const resources = [source.createView(), device.createSampler({ minFilter: filter, magFilter: filter })];
    const entries = resources.map((resource, binding) => ({ resource, binding }));
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  }
  pass.setPipeline(pipeline);
  pass.draw(3);
  pass.end();
  encoder.copyTextureToBuffer({ texture: target }, { buffer, bytesPerRow }, size);
  device.queue.submit([encoder.finish()]);

  try {
    await buffer.mapAsync(GPUMapMode.READ);
    const rows = new Uint8Array(buffer.getMappedRange());
    const pixels = new Uint8Array(width * height * 4);
    for (let y = 0; y < height; y++) pixels.set(rows.subarray(y * bytesPerRow).subarray(0, width * 4), y * width * 4);
    return pixels;
  } finally {
    for (const resource of made) resource.destroy();
  }
}
