// Draws a view's scene when something has changed, and at no other time.
import type { DrawStats } from "./core-types.ts";
import { ShaderyardError } from "./error.ts";
import type { Gpu } from "./generated/core.js";
import { MAX_TEXTURE_SIDE } from "./generated/limits.ts";
import { RenderTarget, type Size } from "./render-target.ts";
import { type Connection, connect, type Watcher, watchers, withErrorScope } from "./runtime.ts";
import type { Session } from "./session.ts";
import { Surface } from "./surface.ts";
import type { Canvas, PictureOptions, Stats, ViewSettings } from "./types.ts";

/** After a long gap, such as a hidden tab, the clock moves on by this many seconds at most. */
const MAX_STEP_SECONDS = 0.25;
/** A scene that loses the device this often within a minute is probably the cause, and is stopped. */
const MAX_LOSSES = 3;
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
  /** Settles when the GPU has accepted or refused the latest work. */
  #gpuChecked?: Promise<void>;
  #offscreen?: RenderTarget<OffscreenCanvas>;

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
      this.#offscreen?.release();
    });
  }

  /** Takes a scene in place of the present one. */
  show(session: Session): void {
    this.session?.dispose();
    this.session = session;
    this.#attach();
    this.measure();
    session.use((core) => core.frame_objects());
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

  setPaused(paused: boolean): void {
    if (paused === this.paused) return;
    this.catchUp();
    this.paused = paused;
    this.invalidate();
    this.#host.emit(paused ? "pause" : "play", null);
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
      const elapsed = last && Math.min((now - last) / 1000, MAX_STEP_SECONDS);
      // A single change is drawn sharp.
      const adapts = this.quality !== "full" && this.surface.element;
      const nextScale = () => session.use((core) => core.next_scale(now - last, this.stats.frameMs));
      const scale = !adapts ? 1 : last ? nextScale() : this.#scale;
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
      const { gpu } = connection;
      const draw = () => this.#draw(gpu, surface.target, surface.pixels(scale), false, scale);
      // An error scope costs CPU time, and a frame seldom takes new memory unless the scene or its size has changed.
      const stats = this.#dirty || scale !== this.#scale ? this.ownGpuWork(gpu, draw) : draw();
      this.#scale = scale;
      this.#drawnAt = start;
      this.stats = { ...this.stats, ...stats, frameMs: this.stats.frameMs || performance.now() - start };
      this.#dirty = false;
      void this.#time(gpu, start);
    }
    session.flush(["frame", { time: session.use((core) => core.time()), dt: seconds }]);
    if (!this.#stop.aborted) this.#host.drawn();
  }

  #draw(gpu: Gpu, target: RenderTarget, pixels: Size, transparent: boolean, detail = 1): DrawStats | null {
    const canvas = target.prepare(gpu, pixels);
    return this.session.use((core) => core.draw(canvas, pixels[1] / this.surface.size[1], transparent, detail));
  }

  /** Runs work whose errors on the GPU are this view's. */
  ownGpuWork<T>(gpu: Gpu, work: () => T): T {
    const { session } = this;
    const { result, error } = withErrorScope(gpu, work);
    this.#gpuChecked = error.then((fault) => (fault && session === this.session ? this.gpuError(fault) : undefined));
    return result;
  }

  async #time(gpu: Gpu, start: number): Promise<void> {
    if (this.#timing) return;
    this.#timing = true;
    await gpu.idle();
    this.#timing = false;
    this.stats.frameMs = performance.now() - start;
    // Only now, so that a new scene's first frame does not wait for it.
    if (this.#connection && !this.#stop.aborted) this.#orFail(() => this.session.use((core) => core.warm()));
  }

  /** Does work that needs the GPU, and again if the device was lost before it was done. */
  async retryOnDeviceLoss<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    // At once where it can, as the caller may go on to change the scene.
    const connection = this.#connection ?? (await this.connected);
    const result = work(connection);
    // Work on a lost device may fail a moment before the loss is announced, or seem to succeed.
    await result.catch((error) => error instanceof ShaderyardError || Promise.race([connection.lost, sleep(500)]));
    if (connection !== this.#connection && !this.#stop.aborted) return this.retryOnDeviceLoss(work);
    return result.catch((error) => {
      this.#stop.throwIfAborted();
      throw error instanceof ShaderyardError ? error : (this.fault ?? new ShaderyardError("internal", `${error}`));
    });
  }

  /** Draws what has changed, also off screen, and waits for the GPU. */
  present(): Promise<void> {
    return this.retryOnDeviceLoss(async ({ gpu }) => {
      if (this.#stop.aborted) return;
      if (this.#dirty) this.step(0);
      this.#schedule();
      await Promise.all([gpu.idle(), this.#gpuChecked]);
    });
  }

  /** Draws the present moment at full quality, and gives `read` a canvas that the next capture uses again. */
  capture<T>(options: PictureOptions, read: (canvas: OffscreenCanvas) => T | Promise<T>): Promise<T> {
    return this.retryOnDeviceLoss(async ({ gpu }) => {
      const pixels = this.#pictureSize(options);
      const target = (this.#offscreen ??= new RenderTarget(new OffscreenCanvas(1, 1)));
      this.session.use((core) => core.advance(0, 0, this.paused));
      const { error } = withErrorScope(gpu, () => this.#draw(gpu, target, pixels, !!options.transparent));
      const picture = Promise.resolve(read(target.canvas));
      // A lost device gives a blank picture and no error. Once it has answered, its loss is known.
      const [fault] = await Promise.all([error, gpu.idle(), picture.catch(() => {})]);
      if (!fault) return picture;
      const lacksMemory = fault.code === "limit" || this.fault?.code === "limit";
      // What the GPU could not make must not be used for the view's own frames.
      target.release();
      if (!this.#stop.aborted) this.#attach();
      this.invalidate();
      const tooLarge = `The GPU has too little memory for a picture of ${pixels.join(" × ")} px. Ask for a smaller one.`;
      throw lacksMemory ? new ShaderyardError("limit", tooLarge) : fault;
    });
  }

  #pictureSize({ width, height }: PictureOptions): Size {
    this.surface.measure();
    const [ownWidth, ownHeight] = this.surface.pixels();
    width ??= height ? (height * ownWidth) / ownHeight : ownWidth;
    height ??= (width * ownHeight) / ownWidth;
    const pixels = [width, height].map(Math.round) as Size;
    if (pixels.every((side) => side >= 1 && side <= MAX_TEXTURE_SIDE)) return pixels;
    const message = `A picture may be 1 to ${MAX_TEXTURE_SIDE} px a side. Ask for a size within that.`;
    throw new ShaderyardError("limit", message);
  }

  lost(): void {
    this.#connection = undefined;
    this.#losses = [...this.#losses.filter((time) => time > Date.now() - 60_000), Date.now()];
    this.connected = this.#reconnect();
    this.connected.catch((error: ShaderyardError) => this.#host.fail(error));
  }

  async #reconnect(): Promise<Connection> {
    if (this.#losses.length > MAX_LOSSES) {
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
