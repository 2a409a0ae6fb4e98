// Draws a view's scene when something has changed, and at no other time.
import { ShaderyardError } from "./error.ts";
import { type Connection, connect, type Watcher, watchers } from "./runtime.ts";
import type { Session } from "./session.ts";
import { type Canvas, configure, MAX_SIDE, Surface } from "./surface.ts";
import type { PictureOptions, Stats } from "./types.ts";

/** After a long gap, such as a hidden tab, the clock moves on by this many seconds at most. */
const LONGEST_STEP = 0.25;
/** A scene that loses the device this often within a minute is probably the cause, and is stopped. */
const MOST_LOSSES = 3;

export interface EngineHost {
  emit(type: string, detail: unknown): void;
  drawn(): void;
  /** It cannot go on. */
  fail(error: ShaderyardError): void;
}

export class Engine implements Watcher {
  readonly surface: Surface;
  session!: Session;
  paused = false;
  stats: Stats = { frameMs: 0, draws: 0, triangles: 0, blades: 0, gpuBytes: 0 };
  /** Pending while the device is being replaced. */
  connected: Promise<Connection>;
  #connection?: Connection;
  readonly #host: EngineHost;
  readonly #stop: AbortSignal;
  #dirty = false;
  #request = 0;
  /** When the last frame of the present run of frames began. */
  #lastTick = 0;
  #timing = false;
  #losses: number[] = [];
  #reported?: string;
  #offscreen?: OffscreenCanvas;

  constructor(canvas: Canvas, connection: Connection, stop: AbortSignal, host: EngineHost) {
    this.surface = new Surface(canvas, stop, () => this.invalidate());
    this.#connection = connection;
    this.connected = Promise.resolve(connection);
    this.#host = host;
    this.#stop = stop;
    watchers.add(this);
    stop.addEventListener("abort", () => {
      watchers.delete(this);
      cancelAnimationFrame(this.#request);
      this.session?.dispose();
      this.#offscreen?.getContext("webgpu")?.unconfigure();
    });
  }

  /** Takes a scene in place of the present one. */
  show(session: Session): void {
    this.session?.dispose();
    this.session = session;
    this.#reported = undefined;
    const gpu = this.#connection?.gpu;
    if (gpu) session.use((core) => core.attach(gpu));
    this.measure();
    session.ask("frameObjects");
    this.invalidate();
  }

  /** Brings the core's idea of the canvas up to date, for picks and projections. */
  measure(): void {
    this.surface.measure();
    this.session.use((core) => core.resize(...this.surface.size));
  }

  invalidate(): void {
    this.#dirty = true;
    this.#schedule();
  }

  #schedule(): void {
    if (this.session && !this.#stop.aborted) this.#request ||= requestAnimationFrame((now) => this.#tick(now));
  }

  /** The clock of a scene in which nothing moves runs without frames. This catches it up. */
  #idleSince = 0;

  catchUp(): void {
    if (!this.#idleSince) return;
    const now = performance.now();
    if (!this.paused) this.session.use((core) => core.advance((now - this.#idleSince) / 1000, 0, false));
    this.#idleSince = now;
  }

  #tick(now: number): void {
    this.#request = 0;
    const elapsed = this.#lastTick ? Math.min((now - this.#lastTick) / 1000, LONGEST_STEP) : 1 / 60;
    this.#lastTick = 0;
    const isMoving = () => !this.#stop.aborted && this.session.use((core) => core.is_moving(this.paused));
    if (!this.surface.isVisible || !this.#connection || !(this.#dirty || isMoving())) return;
    this.#idleSince = 0;
    this.step(this.paused ? 0 : elapsed, elapsed);
    if (isMoving() || this.#dirty) {
      this.#lastTick = now;
      this.#schedule();
    } else this.#idleSince = performance.now();
  }

  /** Moves the clock and the camera on, and submits a frame. */
  step(seconds: number, realSeconds = seconds): void {
    const start = performance.now();
    const { session, surface } = this;
    session.use((core) => core.advance(seconds, realSeconds, this.paused));
    const connection = this.#connection;
    if (connection) {
      const pixels = surface.pixels();
      const [draws, triangles, blades, gpuBytes] = this.#draw(surface.texture(connection, pixels), pixels, false);
      this.stats = { frameMs: this.stats.frameMs || performance.now() - start, draws, triangles, blades, gpuBytes };
      this.#dirty = false;
      void this.#time(connection.device, start);
    }
    session.flush(["frame", { time: session.use((core) => core.time()), dt: seconds }]);
    if (!this.#stop.aborted) this.#host.drawn();
  }

  #draw(texture: GPUTexture, [width, height]: [number, number], transparent: boolean): Float64Array {
    const ratio = height / this.surface.size[1];
    return this.session.use((core) => core.draw(texture, width, height, ratio, transparent, 1));
  }

  async #time(device: GPUDevice, start: number): Promise<void> {
    if (this.#timing) return;
    this.#timing = true;
    await device.queue.onSubmittedWorkDone().catch(() => {});
    this.#timing = false;
    this.stats.frameMs = performance.now() - start;
    // Only now, so that a new scene's first frame does not wait for it.
    if (this.#connection && !this.#stop.aborted) this.session.use((core) => core.warm());
  }

  /** Draws what has changed, also off screen, and waits for the GPU. */
  async present(): Promise<void> {
    const { device } = await this.connected;
    if (this.#stop.aborted) return;
    if (this.#dirty) this.step(0);
    this.#schedule();
    await device.queue.onSubmittedWorkDone().catch(() => {});
  }

  /** The present moment at full quality, on a canvas that the next capture uses again. */
  capture({ width, height, transparent = false }: PictureOptions, connection: Connection): OffscreenCanvas {
    this.surface.measure();
    const [ownWidth, ownHeight] = this.surface.pixels();
    width ??= height ? (height * ownWidth) / ownHeight : ownWidth;
    height ??= (width * ownHeight) / ownWidth;
    const pixels = [width, height].map(Math.round) as [number, number];
    if (!pixels.every((side) => side >= 1 && side <= MAX_SIDE)) {
      throw new ShaderyardError("limit", `A picture may be 1 to ${MAX_SIDE} px a side. Ask for a size within that.`);
    }
    const canvas = Object.assign((this.#offscreen ??= new OffscreenCanvas(1, 1)), {
      width: pixels[0],
      height: pixels[1],
    });
    this.session.use((core) => core.advance(0, 0, this.paused));
    this.#draw(configure(canvas, connection).getCurrentTexture(), pixels, transparent);
    return canvas;
  }

  lost(): void {
    this.#connection = undefined;
    this.#losses = [...this.#losses.filter((time) => time > Date.now() - 60_000), Date.now()];
    const message = "The GPU keeps failing on this scene, so it was stopped. Simplify it, or reload the page.";
    const fatal = new ShaderyardError("device-lost", message);
    this.connected = (this.#losses.length > MOST_LOSSES ? Promise.reject(fatal) : connect()).then(
      (connection) => {
        if (this.#stop.aborted) return connection;
        this.#connection = connection;
        this.session?.use((core) => core.attach(connection.gpu));
        this.invalidate();
        return connection;
      },
      () => Promise.reject(fatal),
    );
    this.connected.catch((error: ShaderyardError) => this.#host.fail(error));
  }

  crashed(error: ShaderyardError): void {
    this.#host.fail(error);
  }

  /** Once: every later frame would say the same. */
  gpuError(error: ShaderyardError): void {
    if (this.#reported) return;
    this.#reported = error.message;
    this.#host.emit("error", error);
  }
}
