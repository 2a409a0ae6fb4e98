// The public face of a mounted canvas.
import { AssetStore } from "./assets/store.ts";
import { Engine } from "./engine.ts";
import { ShaderyardError } from "./error.ts";
import type { BuiltInEffects, Camera } from "./generated/effects.ts";
import { listenToKeys } from "./keyboard.ts";
import { Picker } from "./picker.ts";
import { listenToPointer, Steering } from "./pointer.ts";
import { loadPreset } from "./presets/index.ts";
import { type Connection, connect } from "./runtime.ts";
import { Session } from "./session.ts";
import { fromTape, toTape } from "./tape.ts";
import type * as T from "./types.ts";

type Listener<Type> = Type extends keyof T.ViewEvents
  ? (event: T.ViewEvents[Type]) => void
  : EventListenerOrEventListenerObject | null;

/** Draws a scene on a canvas. Resolves once the first complete frame is drawn. */
export function mount(canvas: T.Canvas, options: T.MountOptions = {}): Promise<View> {
  return View.mount(canvas, options);
}

async function readSource({ scene, preset, link }: T.SceneSource, minimum = 0): Promise<T.Scene> {
  const given = [scene, preset, link].filter((source) => source !== undefined).length;
  if (given > 1 || given < minimum) {
    throw new ShaderyardError("invalid-scene", "Give one of scene, preset and link, as in { scene }.");
  }
  if (link !== undefined) return (await import("./link.ts")).decodeLink(link);
  // A copy, as the caller may change it before it is loaded.
  return preset === undefined ? fromTape(toTape(scene ?? {}), 0) : loadPreset(preset);
}

export class View extends EventTarget {
  readonly #engine: Engine;
  readonly #picker: Picker;
  readonly #steering: Steering;
  readonly #life = new AbortController();
  readonly #allowOrigin: T.MountOptions["allowOrigin"];
  #assets: AssetStore;
  /** Cancels the load that is under way, when a later one overtakes it. */
  #currentLoad?: AbortController;
  #incoming?: Session;
  #loading?: Promise<unknown>;
  #debug: T.DebugView | null = null;
  /** Someone listens for changes. Until then no inverse patch is sent across. */
  #watched = false;
  #failure?: ShaderyardError;

  /** @internal */
  static async mount(canvas: T.Canvas, options: T.MountOptions): Promise<View> {
    const { signal, assets } = options;
    signal?.throwIfAborted();
    if (!canvas?.getContext) throw new ShaderyardError("unsupported", "mount needs a canvas as its first argument.");
    const [, scene] = await Promise.all([connect(options.wasm), readSource(options)]);
    // The device may have been lost while the scene was read.
    const connection = await connect();
    signal?.throwIfAborted();
    const view = new View(canvas, connection, options);
    const life = view.#life.signal;
    signal?.addEventListener("abort", () => view.dispose(), { signal: life });
    try {
      view.configure(options);
      await view.#load(Promise.resolve(scene), options.link !== undefined, { assets });
      view.#session();
      if (view.#engine.fault?.code === "limit") throw view.#engine.fault;
    } catch (error) {
      view.dispose();
      throw signal?.aborted ? signal.reason : error;
    }
    const { element } = view.#engine.surface;
    if (element) for (const listen of [listenToPointer, listenToKeys]) listen(element, view.#steering, life);
    return view;
  }

  /** For the tools that load on demand. @internal */
  static sessionOf(view: View): Session {
    return view.#session();
  }

  private constructor(canvas: T.Canvas, connection: Connection, options: T.MountOptions) {
    super();
    const stop = this.#life.signal;
    this.#engine = new Engine(canvas, connection, stop, {
      emit: (type, detail) => this.#emit(type, detail),
      drawn: () => this.#picker.drawn(),
      fail: (error) => this.#fail(error),
    });
    this.#picker = new Picker(this.#engine, this, stop);
    this.#steering = new Steering(this, this.#engine, this.#picker);
    this.#allowOrigin = options.allowOrigin;
    this.#assets = new AssetStore({
      allowOrigin: options.allowOrigin,
      emit: (type, detail) => this.#emit(type, detail),
      supply: (store, name, decoded) => {
        for (const session of [this.#engine.session, this.#incoming]) {
          if (session?.host.assets === store.decoded) session.supply(name, decoded);
        }
      },
    });
    const prefersStill = this.#engine.surface.element && matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#engine.paused = options.paused ?? !!prefersStill;
    for (const [type, listener] of Object.entries(options.on ?? {}))
      this.addEventListener(type, listener as EventListener);
  }

  override addEventListener<Type extends keyof T.ViewEvents | (string & {})>(
    type: Type,
    listener: Listener<Type>,
    options?: boolean | AddEventListenerOptions,
  ): void {
    this.#watched ||= type === "change";
    super.addEventListener(type, listener as EventListener, options);
  }

  override removeEventListener<Type extends keyof T.ViewEvents | (string & {})>(
    type: Type,
    listener: Listener<Type>,
    options?: boolean | EventListenerOptions,
  ): void {
    super.removeEventListener(type, listener as EventListener, options);
  }

  get canvas(): T.Canvas {
    return this.#engine.surface.canvas;
  }

  /** A copy of the document. */
  get scene(): T.Scene {
    return this.#ask("scene");
  }

  get objectNames(): string[] {
    return this.#ask("objectNames");
  }

  /** A copy of one object of the document. */
  object(name: string): T.SceneObject {
    return this.#ask("object", name);
  }

  /** A copy of one of the document's other entries. */
  setting<Key extends Exclude<keyof T.Scene, "objects">>(key: Key): T.Scene[Key] {
    return this.#ask<T.Scene[Key] | null>("setting", key) ?? undefined;
  }

  /** The live camera, also where the document has none. */
  get camera(): Required<Camera> {
    return this.#ask("camera");
  }

  /** Applies a JSON merge patch, whole or not at all. */
  update(patch: T.ScenePatch): void {
    this.#engine.catchUp();
    const inverse = this.#ask("update", patch, this.#watched);
    this.#engine.retry();
    const change = this.#watched && { patch: fromTape(toTape(patch), 0), inverse, source: "api" };
    this.#session().flush(change ? ["change", change] : undefined);
  }

  /** Sets some of an effect's values on an object, adding the effect if need be. `null` removes it. */
  setEffect<Id extends keyof BuiltInEffects | (string & {})>(
    object: string,
    effect: Id,
    values: T.Patch<T.EffectValues<Id>> | null = {} as T.Patch<T.EffectValues<Id>>,
  ): void {
    this.#ask("object", object);
    this.update({ objects: { [object]: { effects: { [effect]: values } } } } as T.ScenePatch);
  }

  /** Replaces the scene, and with `assets` the assets too. On failure the old ones stay. The latest call wins. */
  async load(source: T.SceneSource, options: T.LoadOptions = {}): Promise<void> {
    this.#session();
    options.signal?.throwIfAborted();
    await (this.#loading = this.#load(readSource({ ...source }, 1), source?.link !== undefined, options));
  }

  async #load(read: Promise<T.Scene>, fromLink: boolean, options: T.LoadOptions): Promise<void> {
    const engine = this.#engine;
    this.#currentLoad?.abort();
    const overtaken = (this.#currentLoad = new AbortController()).signal;
    const signal = AbortSignal.any([this.#life.signal, overtaken, options.signal ?? overtaken]);
    let assets: AssetStore | undefined;
    let next: Session | undefined;
    const cancel = () => {
      next?.dispose();
      assets?.dispose();
      if (this.#incoming === next) this.#incoming = undefined;
    };
    signal.addEventListener("abort", cancel);
    try {
      const scene = await read;
      signal.throwIfAborted();
      if (options.assets) assets = await this.#assets.replacement({ ...options, signal });
      signal.throwIfAborted();
      next = this.#incoming = new Session(scene, fromLink, engine.session ? this.time : 0, {
        assets: (assets ?? this.#assets).decoded,
        allowOrigin: this.#allowOrigin,
        withGpu: (work) => engine.surely(work),
        emit: (type, detail) => this.#emit(type, detail),
        invalidate: () => engine.invalidate(),
      });
      await next.settled();
      signal.throwIfAborted();
    } catch (error) {
      cancel();
      options.signal?.throwIfAborted();
      if (signal.aborted) return;
      throw error;
    } finally {
      signal.removeEventListener("abort", cancel);
    }
    this.#incoming = undefined;
    if (assets) {
      this.#assets.dispose();
      this.#assets = assets;
    }
    const [time, hovered, selected] = engine.session ? [this.time, this.hovered, this.selection.length] : [0];
    const behind = time - next.use((core) => core.time());
    if (behind < 0) next.ask("seek", time);
    else next.use((core) => core.advance(behind, 0, true));
    next.ask("debug", this.#debug);
    engine.show(next);
    if (hovered) this.#emit("hover", null);
    if (selected) this.#emit("select", []);
    next.show();
    await engine.present();
  }

  /** Decodes a model or an image for `asset:NAME`, in place of any earlier one of that name. */
  async addAsset(name: string, source: T.AssetSource, options?: T.AssetOptions): Promise<T.ModelInfo | undefined> {
    this.#session();
    return this.#assets.add(name, source, options);
  }

  /** What was given to `addAsset` under this name. */
  getAsset(name: string): T.AssetSource | undefined {
    return this.#assets.source(name);
  }

  /** The assets that the scene names and nobody has supplied. */
  get missingAssets(): string[] {
    return this.#session().missingAssets;
  }

  /** Resolves when all that the scene names is loaded and drawn. */
  async ready(): Promise<void> {
    await Promise.allSettled([this.#loading, this.#assets.settled()]);
    await this.#session().settled();
    await this.#engine.present();
  }

  get paused(): boolean {
    return this.#engine.paused;
  }

  play(): void {
    this.#setPaused(false);
  }

  pause(): void {
    this.#setPaused(true);
  }

  /** Scene time, in seconds. */
  get time(): number {
    this.#engine.catchUp();
    return this.#session().use((core) => core.time());
  }

  /** Sets the clock, sets each phase to rate × seconds, and clears trails, markers and offsets. */
  seek(seconds: number): void {
    this.#order("seek", seconds);
  }

  /** Advances the clock and submits one frame. */
  step(seconds = 1 / 60): void {
    this.#session();
    this.#engine.step(seconds);
  }

  /** What is at a point, in CSS pixels from the canvas's top left. */
  async pick(x: number, y: number): Promise<T.Hit | null> {
    return this.#ask("hit", await this.#picker.read([x, y]));
  }

  /** Where a point, or the middle of an object or a part, is on the canvas, in CSS pixels. */
  project(target: T.Vec3 | { object: string; part?: string }): { x: number; y: number; visible: boolean } {
    this.#session().use((core) => core.resize(...this.#engine.surface.size));
    return this.#ask("project", target);
  }

  /** An object's live transform, its bounds in the world, and its model's parts and clips. */
  inspect(object: string): T.Inspection {
    const found = this.#ask<T.Inspection>("inspect", object);
    return { ...found, parts: [...new Set(found.parts)] };
  }

  /** Drives an object to a point over the ground; `null` stops it. */
  moveTo(object: string, point: T.Vec3 | null): void {
    this.#order("moveTo", object, point);
  }

  /** The ground's height, or `null` where there is none. */
  heightAt(x: number, z: number): number | null {
    return this.#ask("heightAt", x, z);
  }

  get hovered(): T.Hit | null {
    return this.#ask("hovered");
  }

  get selection(): string[] {
    return this.#ask("selection");
  }

  select(names: readonly string[] | string | null): void {
    this.#order("select", [names ?? []].flat());
  }

  /** Plays an object's `marker` at a point. Selected objects with a `driveSpeed` drive there. */
  spawnMarker(object: string, point: T.Vec3): void {
    this.#order("spawnMarker", object, point);
  }

  /** Shows what a surface is made of in place of its colour. It is not part of the document. */
  get debug(): T.DebugView | null {
    return this.#debug;
  }

  set debug(view: T.DebugView | null) {
    this.#order("debug", view);
    this.#debug = view ?? null;
  }

  /** A PNG of the present moment. */
  async snapshot(options: T.PictureOptions = {}): Promise<Blob> {
    return this.#engine.surely(async (connection) => {
      const picture = await this.#engine.capture(options, connection).convertToBlob();
      // A lost device gives a blank picture and no error. Once it has answered, its loss is known.
      await connection.device.queue.onSubmittedWorkDone();
      return picture;
    });
  }

  /** The present moment on a canvas, which the next capture or snapshot draws over. */
  async capture(options: T.PictureOptions = {}): Promise<OffscreenCanvas> {
    return this.#engine.capture(options, await this.#engine.connected);
  }

  /** As last drawn. */
  get stats(): T.Stats {
    return { ...this.#engine.stats };
  }

  /** Changes the mount options that are given, also as `undefined`. */
  configure(settings: T.ViewSettings): void {
    const { pixelRatio } = settings;
    if (pixelRatio !== undefined && !(pixelRatio > 0 && pixelRatio < Infinity)) {
      throw new ShaderyardError("invalid-scene", "Expected a number above 0.", "pixelRatio");
    }
    if ("controls" in settings) this.#steering.controls = settings.controls;
    if ("quality" in settings) this.#engine.quality = settings.quality;
    this.#engine.surface.takeTouches(this.#steering.controls !== false);
    if ("pixelRatio" in settings) this.#engine.surface.pixelRatio = pixelRatio;
    this.#engine.invalidate();
  }

  /** True once an `error` event has ended the view. */
  get failed(): boolean {
    return !!this.#failure;
  }

  /** Frees everything. Safe to call twice. */
  dispose(): void {
    this.#life.abort(
      this.#failure ?? new ShaderyardError("disposed", "This view has been disposed of. Mount a new one."),
    );
    this.#assets.dispose(this.#life.signal.reason);
  }

  #session(): Session {
    this.#life.signal.throwIfAborted();
    return this.#engine.session;
  }

  #ask<Answer>(...command: unknown[]): Answer {
    return this.#session().ask(...command);
  }

  /** A command that changes the picture. */
  #order(...command: unknown[]): void {
    this.#engine.catchUp();
    this.#ask(...command);
    this.#engine.invalidate();
    this.#session().flush();
  }

  #setPaused(paused: boolean): void {
    if (paused === this.paused) return;
    this.#engine.catchUp();
    this.#engine.paused = paused;
    this.#engine.invalidate();
    this.#emit(paused ? "pause" : "play", null);
  }

  #emit(type: string, detail: unknown): void {
    if (!this.#life.signal.aborted) this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  #fail(error: ShaderyardError): void {
    if (this.#life.signal.aborted) return;
    this.#failure = error;
    this.#emit("error", error);
    this.dispose();
  }
}
