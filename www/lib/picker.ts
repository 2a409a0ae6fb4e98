// Picks come back from the GPU late. The latest hover wins, clicks keep their order, and stale answers are dropped.
import type { Engine } from "./engine.ts";
import type { Core } from "./generated/core.js";
import type { PickDetails } from "./types.ts";

/** Under a still pointer, a moving scene is picked again this often. */
const REPICK_MS = 80;

export type Point = [x: number, y: number];

/** What a pick found, in the form that the core's `hit`, `hover` and `click` take. */
export type PickedPixel = Uint8Array;
export const BACKGROUND: PickedPixel = new Uint8Array();

export class Picker {
  readonly #engine: Engine;
  readonly #target: EventTarget;
  #pointer: Point | null = null;
  #hovering = false;
  #stale = false;
  #timer?: ReturnType<typeof setTimeout>;
  #clicks: Promise<unknown> = Promise.resolve();

  constructor(engine: Engine, target: EventTarget, stop: AbortSignal) {
    this.#engine = engine;
    this.#target = target;
    stop.addEventListener("abort", () => {
      this.#pointer = null;
      clearTimeout(this.#timer);
    });
  }

  async read(point: Point): Promise<PickedPixel> {
    const engine = this.#engine;
    let { session } = engine;
    const pixel = await engine.retryOnDeviceLoss(async ({ gpu }) => {
      session = engine.session;
      engine.measure();
      const [width, height] = engine.surface.size;
      if (!(point[0] >= 0 && point[1] >= 0 && point[0] <= width && point[1] <= height)) return BACKGROUND;
      session.use((core) => core.advance(0, 0, engine.paused));
      return engine.ownGpuWork(gpu, () => session.use((core) => core.pick(...point)));
    });
    return session === engine.session ? pixel : this.read(point);
  }

  /** Hovers in the pointer's place. `null` ends that, unless the pointer has taken over. */
  point(pixel: PickedPixel | null): void {
    if (pixel) this.#pointer = null;
    if (!this.#pointer) this.#apply((core) => core.hover(pixel ?? BACKGROUND));
  }

  /** The pointer is at a point, or has left. */
  hover(point: Point | null): void {
    const wasOver = this.#pointer;
    this.#pointer = point;
    if (point) void this.#follow();
    else if (wasOver) this.#apply((core) => core.hover(BACKGROUND));
  }

  /** A frame was drawn, so something else may be under the pointer now. */
  drawn(): void {
    if (!this.#pointer || this.#timer) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      void this.#follow();
    }, REPICK_MS);
  }

  click(details: PickDetails): void {
    // The pick is drawn now, with this moment's camera. Only its answer queues.
    const pixel = this.read([details.x, details.y]);
    // A view that is gone or has failed has already said so.
    this.#clicks = Promise.all([pixel, this.#clicks])
      .then(([pixel]) => this.choose(pixel, details), noop)
      .catch(noop);
  }

  /** Fires `pick` and, unless that is prevented, does what a click does. */
  choose(pixel: PickedPixel, details: PickDetails): void {
    const detail = this.#engine.session.use((core) => core.hit(pixel));
    const event = Object.assign(new CustomEvent("pick", { detail, cancelable: true }), details);
    if (!this.#target.dispatchEvent(event) || details.button !== 0) return;
    this.#apply((core) => (core.click(pixel, details.shiftKey), true));
  }

  async #follow(): Promise<void> {
    this.#stale = true;
    if (this.#hovering) return;
    this.#hovering = true;
    try {
      while (this.#stale && this.#pointer) {
        this.#stale = false;
        const pixel = await this.read(this.#pointer);
        if (this.#pointer) this.#apply((core) => core.hover(pixel));
      }
    } catch {
      // A view that is gone or has failed has already said so.
    }
    this.#hovering = false;
  }

  /** `change` says whether the picture may have changed. */
  #apply(change: (core: Core) => boolean): void {
    const { session } = this.#engine;
    this.#engine.catchUp();
    if (session.use(change)) this.#engine.invalidate();
    session.flush();
  }
}

const noop = () => {};
