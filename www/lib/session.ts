// One loaded scene: its core, and the fetches and compiles that the core is waiting for.
import type { DecodedImage } from "./assets/bitmap.ts";
import type { Decoded } from "./assets/index.ts";
import { toCoreImage } from "./core-image.ts";
import type { AssetKey, AssetKind, CoreEvent } from "./core-types.ts";
import { ShaderyardError } from "./error.ts";
import { Core } from "./generated/core.js";
import type { LiveMap } from "./maps/live.ts";
import { ASSET_PREFIX, MAP_PREFIX } from "./references.ts";
import { cleanUp, type Connection, guarded, toError } from "./runtime.ts";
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

/** A model or an image that the core has asked for and still names. */
interface AssetRequest extends AssetKey {
  /** Aborted when the core releases it. */
  controller: AbortController;
  /** For a painted map. */
  map?: Promise<LiveMap>;
  /** The images that came with it, for exports. */
  images?: DecodedImage[];
}

/** An event that is ready for listeners. */
interface ViewEvent {
  type: "view";
  detail: [type: string, detail: unknown];
}

const idOf = ({ kind, source }: AssetKey): string => `${kind}:${source}`;

export class Session {
  readonly #core: Core;
  readonly host: SessionHost;
  /** A link is a stranger's input: it keeps what it can, and fetches little. */
  readonly #fromLink: boolean;
  readonly #requests = new Map<string, AssetRequest>();
  readonly #tasks = new Set<Promise<void>>();
  /** Events wait here until the scene is shown. */
  #held: [string, unknown][] | null = [];
  #queue: (CoreEvent | ViewEvent)[] = [];
  #failure?: ShaderyardError;
  #disposed = false;

  constructor(sceneJson: string, fromLink: boolean, time: number, host: SessionHost) {
    this.#core = guarded(() => new Core(sceneJson, fromLink, time));
    this.#fromLink = fromLink;
    this.host = host;
    this.flush();
  }

  /** Calls the core. Whoever changes it calls `flush` afterward. */
  use<T>(call: (core: Core) => T): T {
    if (this.#disposed) throw new ShaderyardError("disposed", "This view has been disposed of. Mount a new one.");
    return guarded(() => call(this.#core));
  }

  /** A copy of one of the document's entries. */
  setting<Key extends Exclude<keyof Scene, "objects">>(key: Key): Scene[Key] {
    const json = this.use((core) => core.setting(String(key)));
    return json && JSON.parse(json);
  }

  /** Acts on the core's events, after `first` if that is given. A listener may call back in; the order holds. */
  flush(first?: [string, unknown]): void {
    if (this.#disposed) return;
    if (first) this.#queue.push({ type: "view", detail: first });
    this.#queue = this.#queue.concat(this.use((core) => core.take_events()));
    for (let event; !this.#disposed && (event = this.#queue.shift());) this.#handle(event);
  }

  #handle(event: CoreEvent | ViewEvent): void {
    switch (event.type) {
      case "want":
        return this.#request(event.detail);
      case "release":
        this.#requests.get(idOf(event.detail))?.controller.abort();
        return void this.#requests.delete(idOf(event.detail));
      case "maps":
        return this.#repaintAll();
      case "compile":
        return this.#track(this.#compile(event.detail.id, event.detail.revision));
      case "warning":
      case "error":
        return this.emit(event.type, toError(event.detail));
      case "change": {
        const { patch, inverse, source } = event.detail;
        return this.emit("change", { patch: JSON.parse(patch), inverse: JSON.parse(inverse), source });
      }
      case "view":
        return this.emit(...event.detail);
      default:
        return this.emit(event.type, event.detail);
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
    const bases = Object.values(this.setting("maps") ?? {}).map(({ base }) => String(base));
    const named = Array.from(this.#requests.values(), ({ source }) => source);
    const sources = [...named, ...bases].filter((source) => source.startsWith(ASSET_PREFIX));
    const names = new Set(sources.map((source) => source.slice(ASSET_PREFIX.length)));
    return [...names].filter((name) => !this.host.assets.has(name));
  }

  /** The images that came with a model of the scene. */
  imagesOf(model: string): DecodedImage[] {
    return this.#requests.get(idOf({ kind: "model", source: model }))?.images ?? [];
  }

  /** Shows a new or replaced asset wherever the scene names it. */
  supply(name: string, decoded: Decoded): void {
    for (const kind of ["model", "image"] as const) {
      const request = this.#requests.get(idOf({ kind, source: ASSET_PREFIX + name }));
      if (request) this.#provide(request, decoded);
    }
    this.#repaintAll();
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    for (const { controller } of this.#requests.values()) controller.abort();
    cleanUp(() => this.#core.free());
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

  #request(key: AssetKey): void {
    const { kind, source } = key;
    const request: AssetRequest = { kind, source, controller: new AbortController() };
    this.#requests.set(idOf(key), request);
    const { signal } = request.controller;
    if (kind === "image" && source.startsWith(MAP_PREFIX)) {
      const name = source.slice(MAP_PREFIX.length);
      request.map = import("./maps/live.ts").then(({ LiveMap }) => new LiveMap(this, name, signal));
      return this.#repaint(request);
    }
    if (!source.startsWith(ASSET_PREFIX)) return this.#track(this.#await(request, this.fetch(kind, source, signal)));
    const name = source.slice(ASSET_PREFIX.length);
    const decoded = this.host.assets.get(name);
    const missing = `The ${kind} "${name}" is missing. Supply the file under that name, with addAsset.`;
    try {
      if (decoded) this.#provide(request, decoded);
      else this.emit("warning", new ShaderyardError("asset", missing));
    } catch (error) {
      this.fail(error as ShaderyardError);
    }
  }

  #repaint(request: AssetRequest): void {
    const redrawn = request.map?.then((map) => map.redraw());
    if (redrawn) this.#track(this.#await(request, redrawn));
  }

  #repaintAll(): void {
    for (const request of this.#requests.values()) this.#repaint(request);
  }

  /** Fetches and decodes a URL, as far as this scene is trusted. */
  async fetch(kind: AssetKind, source: string, signal?: AbortSignal): Promise<Decoded> {
    const { decode } = await import("./assets/index.ts");
    const { allowOrigin } = this.host;
    const emit = (type: string, detail: unknown) => this.emit(type, detail);
    return decode(source, { kind, signal, emit, fromLink: this.#fromLink, allowOrigin });
  }

  /** Provides what is coming, unless it has been released by then. */
  async #await(request: AssetRequest, coming: Promise<Decoded | undefined>): Promise<void> {
    const { signal } = request.controller;
    try {
      const decoded = await coming;
      if (decoded && !signal.aborted) this.#provide(request, decoded);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  #provide(request: AssetRequest, { images, model }: Decoded): void {
    const { kind, source } = request;
    if ((kind === "model") !== !!model) {
      const found = model ? "a model" : "an image";
      throw new ShaderyardError("asset", `"${source}" is ${found}. Name another ${kind} here.`);
    }
    this.use((core) => {
      if (model) core.provide_model(source, model.description, model.bytes, images.map(toCoreImage));
      else core.provide_image(source, toCoreImage(images[0]));
    });
    request.images = images;
    this.host.invalidate();
    this.flush();
  }

  async #compile(id: string, revision: number): Promise<void> {
    const { toShaderError } = await import("./shader-error.ts");
    // Typing outruns the compiler. A source that has been replaced is neither tried nor reported.
    const isLatest = () => !this.#disposed && this.use((core) => core.awaits_compile(revision));
    const failure = await this.host.withGpu(async ({ gpu }) =>
      isLatest() ? this.use((core) => core.try_compile(gpu, revision)) : null,
    );
    if (!isLatest()) return;
    if (failure) throw toShaderError(id, failure);
    this.use((core) => core.compiled(revision));
    this.host.invalidate();
    this.flush();
  }
}
