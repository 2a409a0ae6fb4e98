// A canvas that the core draws on, kept configured for the present device and size.
import { ShaderyardError } from "./error.ts";
import { CanvasTarget, type Gpu } from "./generated/core.js";
import { cleanUp, guarded } from "./runtime.ts";
import type { Canvas } from "./types.ts";

export type Size = [width: number, height: number];

export class RenderTarget<Kind extends Canvas = Canvas> {
  readonly canvas: Kind;
  #current?: { gpu: Gpu; target: CanvasTarget };

  constructor(canvas: Kind) {
    this.canvas = canvas;
  }

  prepare(gpu: Gpu, [width, height]: Size): CanvasTarget {
    const { canvas } = this;
    const isNew = this.#current?.gpu !== gpu;
    if (isNew) {
      const target = guarded(() => CanvasTarget.create(gpu, canvas));
      if (!target)
        throw new ShaderyardError("unsupported", "This canvas already has another context. Use a new canvas.");
      this.#current?.target.free();
      this.#current = { gpu, target };
    }
    const { target } = this.#current!;
    if (isNew || canvas.width !== width || canvas.height !== height) guarded(() => target.configure(width, height));
    return target;
  }

  /** Lets go of the canvas's textures now, and not when it is collected. */
  release(): void {
    const target = this.#current?.target;
    this.#current = undefined;
    cleanUp(() => (target?.unconfigure(), target?.free()));
  }
}
