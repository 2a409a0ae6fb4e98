// One loaded scene: its core, and the fetches and compiles that the core is waiting for.
import type { Decoded, Wanted } from "./assets/index.ts";
import type { Trial } from "./compile.ts";
import { ShaderyardError } from "./error.ts";
import { Core } from "./generated/core.js";
import type { LiveMap } from "./maps/live.ts";
import { type Connection, type Fault, guarded, toError } from "./runtime.ts";
import { fromTape, type Tape, toTape } from "./tape.ts";
import type { MountOptions, Scene } from "./types.ts";

export interface SessionHost {
  /** What `addAsset` has decoded, by name. */
  assets: Map<string, Decoded>;
  allowOrigin: MountOptions["allowOrigin"];
  withGpu<T>(work: (connection: Connection) => Promise<T>): Promise<T>;
  emit(type: string, detail: unknown): void;
  /** The picture has changed. */
  invalidate(): void;
}

const ASSET = "asset:";
const MAP = "image:map:";

export class Session {
  readonly #core: Core;
  readonly host: SessionHost;
  /** A link is a stranger's input: it keeps what it can, and fetches little. */
  readonly #fromLink: boolean;
  /** All that the core has asked for and still names, by `model:SOURCE` or `image:SOURCE`. */
  readonly #wanted = new Map<string, AbortController>();
  /** The painted maps among them. */
  readonly #maps = new Map<string, Promise<LiveMap>>();
  /** The images that came with each, for exports. */
  readonly images = new Map<string, Decoded["images"]>();
  readonly #tasks = new Set<Promise<void>>();
  /** Events wait here until the scene is shown. */
  #held: [string, unknown][] | null = [];
  #queue: [string, unknown][] = [];
  #failure?: ShaderyardError;
  #disposed = false;

  constructor(scene: Scene, fromLink: boolean, time: number, host: SessionHost) {
    const tape = toTape(scene);
    this.#core = guarded(() => new Core(...tape, fromLink, time));
    this.#fromLink = fromLink;
    this.host = host;
    this.flush();
  }

  /** Calls the core. Whoever changes it calls `flush` afterward. */
  use<T>(call: (core: Core) => T): T {
    if (this.#disposed) throw new ShaderyardError("disposed", "This view has been disposed of. Mount a new one.");
    return guarded(() => call(this.#core));
  }

  ask<T>(...command: unknown[]): T {
    const tape = toTape(command);
    return fromTape(this.use((core) => core.call(...tape)));
  }

  /** Acts on the core's events, after `first` if that is given. A listener may call back in; the order holds. */
  flush(first?: [string, unknown]): void {
    if (first) this.#queue.push(first);
    const tape = this.#disposed ? undefined : (this.use((core) => core.events()) as Tape | undefined);
    if (tape) this.#queue = this.#queue.concat(fromTape<[string, unknown][]>(tape));
    for (let event; !this.#disposed && (event = this.#queue.shift());) {
      const [type, detail] = event;
      if (type === "want") this.#want(detail as string);
      else if (type === "release") this.#release(detail as string);
      else if (type === "maps") this.#repaint();
      else if (type === "compile") this.#track(this.#compile(detail as Trial));
      else this.emit(type, type === "warning" || type === "error" ? toError(detail as Fault) : detail);
    }
  }

  /** Resolves when nothing is being fetched or compiled. Rejects if a scene that is loading cannot be shown. */
  async settled(): Promise<void> {
    while (this.#tasks.size > 0 && !this.#failure) await Promise.race(this.#tasks);
    if (this.#failure) throw this.#failure;
  }

  /** The scene is now the view's. */
  show(): void {
    const held = this.#held ?? [];
    this.#held = null;
    for (const [type, detail] of held) this.emit(type, detail);
  }

  get missingAssets(): string[] {
    const bases = Object.values(this.ask<Scene["maps"]>("setting", "maps") ?? {}).map(({ base }) => String(base));
    const named = [...this.#wanted.keys()].map((key) => split(key)[1]);
    const sources = [...named, ...bases].filter((source) => source.startsWith(ASSET));
    return [...new Set(sources.map((source) => source.slice(ASSET.length)))].filter((n) => !this.host.assets.has(n));
  }

  /** Shows a new or replaced asset wherever the scene names it. */
  supply(name: string, decoded: Decoded): void {
    for (const medium of ["model", "image"]) {
      const key = `${medium}:${ASSET}${name}`;
      if (this.#wanted.has(key)) this.#provide(key, decoded);
    }
    this.#repaint();
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    for (const controller of this.#wanted.values()) controller.abort();
    try {
      guarded(() => this.#core.free());
    } catch {
      // After a crash the core cannot be freed, and the views have been told.
    }
  }

  emit(type: string, detail: unknown): void {
    if (this.#held && type !== "progress") this.#held.push([type, detail]);
    else if (!this.#disposed) this.host.emit(type, detail);
  }

  #track(work: Promise<void>): void {
    const task = work.catch((error: ShaderyardError) => this.fail(error)).finally(() => this.#tasks.delete(task));
    this.#tasks.add(task);
  }

  /** A scene that is loading fails with its files. A link, and a broken effect, leave the rest to show. */
  fail(error: ShaderyardError): void {
    const lenient = error.code === "shader" || (this.#fromLink && error.code !== "limit");
    if (this.#held && !lenient) this.#failure ??= error;
    else this.emit(this.#held && error.code !== "shader" ? "warning" : "error", error);
  }

  #want(key: string): void {
    const controller = new AbortController();
    this.#wanted.set(key, controller);
    const { signal } = controller;
    const [medium, source] = split(key);
    if (key.startsWith(MAP)) {
      const map = import("./maps/live.ts").then(({ LiveMap }) => new LiveMap(this, key.slice(MAP.length), signal));
      this.#maps.set(key, map);
      return this.#repaint([key]);
    }
    if (!source.startsWith(ASSET)) return this.#track(this.#await(key, this.fetch(medium, source, signal)));
    const name = source.slice(ASSET.length);
    const decoded = this.host.assets.get(name);
    const missing = `The ${medium} "${name}" is missing. Supply the file under that name, with addAsset.`;
    try {
      if (decoded) this.#provide(key, decoded);
      else this.emit("warning", new ShaderyardError("asset", missing));
    } catch (error) {
      this.fail(error as ShaderyardError);
    }
  }

  #release(key: string): void {
    this.#wanted.get(key)?.abort();
    for (const table of [this.#wanted, this.#maps, this.images]) table.delete(key);
  }

  #repaint(keys: Iterable<string> = this.#maps.keys()): void {
    const redraw = async (key: string) => (await this.#maps.get(key))?.redraw();
    for (const key of keys) this.#track(this.#await(key, redraw(key)));
  }

  /** Fetches and decodes a URL, as far as this scene is trusted. */
  async fetch(medium: Wanted["medium"], source: string, signal?: AbortSignal): Promise<Decoded> {
    const { decode } = await import("./assets/index.ts");
    const { allowOrigin } = this.host;
    const emit = (type: string, detail: unknown) => this.emit(type, detail);
    return decode(source, { medium, signal, emit, fromLink: this.#fromLink, allowOrigin });
  }

  /** Provides what is coming, unless it has been released by then. */
  async #await(key: string, coming: Promise<Decoded | undefined>): Promise<void> {
    const { signal } = this.#wanted.get(key)!;
    try {
      const decoded = await coming;
      if (decoded && !signal.aborted) this.#provide(key, decoded);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  #provide(key: string, { images, model }: Decoded): void {
    const [medium, source] = split(key);
    if ((medium === "model") !== !!model) {
      throw new ShaderyardError(
        "asset",
        `"${source}" is ${model ? "a model" : "an image"}. Name another ${medium} here.`,
      );
    }
    const tape = toTape(model?.description);
    this.use((core) => {
      for (const image of images) core.add_image(...image);
      core.provide(key, ...tape, model?.bytes ?? new Uint8Array());
    });
    this.images.set(key, images);
    this.host.invalidate();
    this.flush();
  }

  async #compile(trial: Trial): Promise<void> {
    const { compile } = await import("./compile.ts");
    // Typing outruns the compiler. A source that has been replaced is neither tried nor reported.
    const isLatest = () => !this.#disposed && this.ask<boolean>("onTrial", trial.id, trial.ticket);
    const attempt = () => this.host.withGpu((connection) => compile(connection, trial));
    if (isLatest()) await attempt().catch((error: unknown) => isLatest() && Promise.reject(error));
    if (this.#disposed) return;
    this.ask("compiled", trial.id, trial.ticket);
    this.host.invalidate();
    this.flush();
  }
}

const split = (key: string) => [key.slice(0, 5) as "model" | "image", key.slice(6)] as const;
