// Draws a view's scene when something has changed, and at no other time.
import { ShaderyardError } from "./error.ts";
import { type Connection, connect, type Watcher, watchers } from "./runtime.ts";
import type { Session } from "./session.ts";
import { configure, MAX_SIDE, Surface } from "./surface.ts";
import type { Canvas, PictureOptions, Stats, ViewSettings } from "./types.ts";

/** After a long gap, such as a hidden tab, the clock moves on by this many seconds at most. */
const LONGEST_STEP = 0.25;
/** A scene that loses the device this often within a minute is probably the cause, and is stopped. */
const MOST_LOSSES = 3;
/** After a reset, the browser may have no adapter for a moment. */
const RECONNECT_DELAYS_MS = [100, 500, 2000];
/** A pause this long in a drag counts as rest, and gets a sharp frame. */
const REST_MS = 200;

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
  quality: ViewSettings["quality"];
  /** What the GPU has refused, since the scene last changed. */
  fault?: ShaderyardError;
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
  /** The clock of a scene in which nothing moves runs without frames, from this time. */
  #idleSince = 0;
  /** The share of full resolution that the canvas shows, and since when. */
  #scale = 1;
  #drawnAt = 0;
  #timing = false;
  #losses: number[] = [];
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
    this.#attach();
    this.measure();
    session.ask("frameObjects");
    this.invalidate();
  }

  /** Starts the scene's GPU resources afresh. */
  #attach(): void {
    this.fault = undefined;
    const gpu = this.#connection?.gpu;
    if (gpu) this.session?.use((core) => core.attach(gpu));
  }

  /** The document has changed, so what did not fit the GPU may fit now. */
  retry(): void {
    if (this.fault?.code === "limit") this.#attach();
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
    if (!this.session || this.#stop.aborted) return;
    this.#request ||= requestAnimationFrame((now) => this.#orFail(() => this.#tick(now)));
  }

  /** For work that no caller is waiting on. */
  #orFail(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#host.fail(error instanceof ShaderyardError ? error : new ShaderyardError("internal", `${error}`));
    }
  }

  /** Moves the clock of a still scene on to now. */
  catchUp(): void {
    if (!this.#idleSince) return;
    const now = performance.now();
    if (!this.paused) this.session.use((core) => core.advance((now - this.#idleSince) / 1000, 0, false));
    this.#idleSince = now;
  }

  #tick(now: number): void {
    const { session } = this;
    const last = this.#lastTick;
    this.#request = this.#lastTick = 0;
    if (this.#stop.aborted || !this.surface.isVisible || !this.#connection) return;
    if (this.#dirty || session.use((core) => core.is_moving(this.paused))) {
      this.catchUp();
      this.#idleSince = 0;
      this.#lastTick = now;
      const elapsed = last && Math.min((now - last) / 1000, LONGEST_STEP);
      // A single change is drawn sharp.
      const adapts = this.quality !== "full" && this.surface.element;
      const scale = !adapts ? 1 : last ? +session.ask<number>("pace", now - last, this.stats.frameMs) : this.#scale;
      this.step(this.paused ? 0 : elapsed, elapsed || 1 / 60, scale);
    } else {
      this.#idleSince ||= last || now;
      if (this.#scale === 1) return;
      if (now - this.#drawnAt > REST_MS) this.step(0);
    }
    this.#schedule();
  }

  /** Moves the clock and the camera on, and submits a frame. */
  step(seconds: number, realSeconds = seconds, scale = 1): void {
    const start = performance.now();
    const { session, surface } = this;
    session.use((core) => core.advance(seconds, realSeconds, this.paused));
    const connection = this.#connection;
    if (connection) {
      const pixels = surface.pixels(scale);
      const texture = surface.texture(connection, pixels);
      const [draws, triangles, blades, gpuBytes] = this.#draw(texture, pixels, false, scale);
      this.#scale = scale;
      this.#drawnAt = start;
      this.stats = { frameMs: this.stats.frameMs || performance.now() - start, draws, triangles, blades, gpuBytes };
      this.#dirty = false;
      void this.#time(connection.device, start);
    }
    session.flush(["frame", { time: session.use((core) => core.time()), dt: seconds }]);
    if (!this.#stop.aborted) this.#host.drawn();
  }

  #draw(texture: GPUTexture, [width, height]: [number, number], transparent: boolean, detail = 1): Float64Array {
    const ratio = height / this.surface.size[1];
    return this.session.use((core) => core.draw(texture, width, height, ratio, transparent, detail));
  }

  async #time(device: GPUDevice, start: number): Promise<void> {
    if (this.#timing) return;
    this.#timing = true;
    await device.queue.onSubmittedWorkDone().catch(() => {});
    this.#timing = false;
    this.stats.frameMs = performance.now() - start;
    // Only now, so that a new scene's first frame does not wait for it.
    if (this.#connection && !this.#stop.aborted) this.#orFail(() => this.session.use((core) => core.warm()));
  }

  /** Does work that needs the GPU, and again if the device was lost before it was done. */
  async surely<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    // At once where it can, as the caller may go on to change the scene.
    const connection = this.#connection ?? (await this.connected);
    const result = work(connection);
    // Work on a lost device may fail a moment before the loss is announced, or seem to succeed.
    await result.catch(
      (error) => error instanceof ShaderyardError || Promise.race([connection.device.lost, sleep(500)]),
    );
    if (connection !== this.#connection && !this.#stop.aborted) return this.surely(work);
    return result.catch((error) => {
      this.#stop.throwIfAborted();
      throw error instanceof ShaderyardError ? error : (this.fault ?? new ShaderyardError("internal", `${error}`));
    });
  }

  /** Draws what has changed, also off screen, and waits for the GPU. */
  present(): Promise<void> {
    return this.surely(async ({ device }) => {
      if (this.#stop.aborted) return;
      if (this.#dirty) this.step(0);
      this.#schedule();
      await device.queue.onSubmittedWorkDone();
    });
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
    this.connected = this.#reconnect();
    this.connected.catch((error: ShaderyardError) => this.#host.fail(error));
  }

  async #reconnect(): Promise<Connection> {
    if (this.#losses.length > MOST_LOSSES) {
      const message = "The GPU keeps failing on this scene, so it was stopped. Simplify it, or reload the page.";
      throw new ShaderyardError("device-lost", message);
    }
    let attempt = connect();
    for (const delay of RECONNECT_DELAYS_MS) attempt = attempt.catch(() => sleep(delay).then(() => connect()));
    const connection = await attempt.catch(() => {
      throw new ShaderyardError("device-lost", "The GPU was lost and did not come back. Restart the browser.");
    });
    this.#connection = connection;
    if (!this.#stop.aborted) this.#attach();
    this.invalidate();
    return connection;
  }

  crashed(error: ShaderyardError): void {
    this.#host.fail(error);
  }

  /** Once: every later frame would say the same. */
  gpuError(error: ShaderyardError): void {
    if (this.fault) return;
    this.fault = error;
    this.#host.emit("error", error);
  }
}

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
