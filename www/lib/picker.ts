// Picks come back from the GPU late. The latest hover wins, clicks keep their order, and stale answers are dropped.
import type { Engine } from "./engine.ts";
import type { Hit, PickDetails } from "./types.ts";

/** Under a still pointer, a moving scene is picked again this often. */
const REPICK_MS = 80;

type Point = [x: number, y: number];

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

  /** What the GPU finds at a point, as the words that the core's `hit`, `hover` and `click` take. */
  async read(point: Point): Promise<number[]> {
    const engine = this.#engine;
    let { session } = engine;
    const words = await engine.surely(async () => {
      session = engine.session;
      engine.measure();
      const [width, height] = engine.surface.size;
      if (!(point[0] >= 0 && point[1] >= 0 && point[0] <= width && point[1] <= height)) return [];
      const buffer = session.use((core) => (core.advance(0, 0, engine.paused), core.pick(...point)));
      try {
        await buffer.mapAsync(GPUMapMode.READ);
        return [...new Uint32Array(buffer.getMappedRange())];
      } finally {
        buffer.destroy();
      }
    });
    return session === engine.session ? words : this.read(point);
  }

  /** Hovers over [object, part] in the pointer's place. `null` ends that, unless the pointer has taken over. */
  point(place: unknown[] | null): void {
    if (place) this.#pointer = null;
    if (!this.#pointer) this.#apply("hover", place ?? []);
  }

  /** The pointer is at a point, or has left. */
  hover(point: Point | null): void {
    const wasOver = this.#pointer;
    this.#pointer = point;
    if (point) void this.#follow();
    else if (wasOver) this.#apply("hover", []);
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
    const words = this.read([details.x, details.y]);
    // A view that is gone or has failed has already said so.
    this.#clicks = Promise.all([words, this.#clicks])
      .then(([words]) => this.choose(words, details), noop)
      .catch(noop);
  }

  /** Fires `pick` and, unless that is prevented, does what a click does. `place` is a pick's words, or [object, part]. */
  choose(place: unknown[], details: PickDetails): void {
    const detail = this.#engine.session.ask<Hit | null>("hit", place);
    const event = Object.assign(new CustomEvent("pick", { detail, cancelable: true }), details);
    if (this.#target.dispatchEvent(event) && details.button === 0) this.#apply("click", place, details.shiftKey);
  }

  async #follow(): Promise<void> {
    this.#stale = true;
    if (this.#hovering) return;
    this.#hovering = true;
    try {
      while (this.#stale && this.#pointer) {
        this.#stale = false;
        const words = await this.read(this.#pointer);
        if (this.#pointer) this.#apply("hover", words);
      }
    } catch {
      // A view that is gone or has failed has already said so.
    }
    this.#hovering = false;
  }

  #apply(...command: unknown[]): void {
    const { session } = this.#engine;
    this.#engine.catchUp();
    if (session.ask<boolean>(...command)) this.#engine.invalidate();
    session.flush();
  }
}

const noop = () => {};
