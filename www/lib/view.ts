// The public face of a mounted canvas.
import { AssetStore } from "./assets/store.ts";
import { Engine } from "./engine.ts";
import { ShaderyardError } from "./error.ts";
import type { Core } from "./generated/core.js";
import type { BuiltInEffects, Camera } from "./generated/effects.ts";
import { toJson } from "./json.ts";
import { listenToKeys } from "./keyboard.ts";
import { Picker } from "./picker.ts";
import { listenToPointer } from "./pointer.ts";
import { loadPreset } from "./presets/index.ts";
import { type Connection, connect } from "./runtime.ts";
import { Session } from "./session.ts";
import { Steering } from "./steering.ts";
import type * as T from "./types.ts";

type Listener<Type> = Type extends keyof T.ViewEvents
  ? (event: T.ViewEvents[Type]) => void
  : EventListenerOrEventListenerObject | null;

/** Draws a scene on a canvas. Resolves once the first complete frame is drawn. */
export function mount(canvas: T.Canvas, options: T.MountOptions = {}): Promise<View> {
  return View.mount(canvas, options);
}

/** The core refuses NaN with a message. A value of another type could make its bindings throw. */
const toNumber = (value: unknown): number => (typeof value === "number" ? value : NaN);

/** The scene as JSON, taken at once, as the caller may go on to change it. */
async function readSource({ scene, preset, link }: T.SceneSource, minimum = 0): Promise<string> {
  const given = [scene, preset, link].filter((source) => source !== undefined).length;
  if (given > 1 || given < minimum) {
    throw new ShaderyardError("invalid-scene", "Give one of scene, preset and link, as in { scene }.");
  }
  if (link !== undefined) return toJson(await (await import("./link.ts")).decodeLink(link));
  return toJson(preset === undefined ? (scene ?? {}) : await loadPreset(preset));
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

  /** For the brush: the matrix from CSS pixels to rays. @internal */
  static pixelRaysOf(view: View): Float32Array {
    return view.#use((core) => (core.resize(...view.#engine.surface.size), core.pixel_rays()));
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
    this.#steering = new Steering(this.#engine, this.#picker);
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
    return JSON.parse(this.#use((core) => core.document()));
  }

  get objectNames(): string[] {
    return JSON.parse(this.#use((core) => core.object_names()));
  }

  /** A copy of one object of the document. */
  object(name: string): T.SceneObject {
    return JSON.parse(this.#use((core) => core.object(String(name))));
  }

  /** A copy of one of the document's other entries. */
  setting<Key extends Exclude<keyof T.Scene, "objects">>(key: Key): T.Scene[Key] {
    return this.#session().setting(key);
  }

  /** The live camera, also where the document has none. */
  get camera(): Required<Camera> {
    return JSON.parse(this.#use((core) => core.camera()));
  }

  /** The live camera, moved so that an object fills the view. Patch it into `camera` to go there. */
  cameraFor(object: string): Required<Camera> {
    this.#session();
    this.#engine.measure();
    return JSON.parse(this.#use((core) => core.camera_for(String(object))));
  }

  /** Applies a JSON merge patch, whole or not at all. */
  update(patch: T.ScenePatch): void {
    this.#engine.catchUp();
    const json = toJson(patch);
    const inverse = this.#use((core) => core.update(json, this.#watched));
    this.#engine.retry();
    const change = inverse && { patch: JSON.parse(json), inverse: JSON.parse(inverse), source: "api" };
    this.#session().flush(change ? ["change", change] : undefined);
  }

  /** Sets some of an effect's values on an object, adding the effect if need be. `null` removes it. */
  setEffect<Id extends keyof BuiltInEffects | (string & {})>(
    object: string,
    effect: Id,
    values: T.Patch<T.EffectValues<Id>> | null = {} as T.Patch<T.EffectValues<Id>>,
  ): void {
    this.#use((core) => core.check_object(String(object)));
    this.update({ objects: { [object]: { effects: { [effect]: values } } } } as T.ScenePatch);
  }

  /** Replaces the scene, and with `assets` the assets too. On failure the old ones stay. The latest call wins. */
  async load(source: T.SceneSource, options: T.LoadOptions = {}): Promise<void> {
    this.#session();
    options.signal?.throwIfAborted();
    await (this.#loading = this.#load(readSource({ ...source }, 1), source?.link !== undefined, options));
  }

  async #load(read: Promise<string>, fromLink: boolean, options: T.LoadOptions): Promise<void> {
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
        withGpu: (work) => engine.retryOnDeviceLoss(work),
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
    if (behind < 0) next.use((core) => core.seek(time));
    else next.use((core) => core.advance(behind, 0, true));
    next.use((core) => core.set_debug_view(this.#debug));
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
    this.#engine.setPaused(false);
  }

  pause(): void {
    this.#engine.setPaused(true);
  }

  /** Scene time, in seconds. */
  get time(): number {
    this.#engine.catchUp();
    return this.#use((core) => core.time());
  }

  /** Sets the clock, sets each phase to rate × seconds, and clears trails, markers and offsets. */
  seek(seconds: number): void {
    this.#change((core) => core.seek(toNumber(seconds)));
  }

  /** Advances the clock and submits one frame. */
  step(seconds = 1 / 60): void {
    this.#session();
    this.#engine.step(toNumber(seconds));
  }

  /** What is at a point, in CSS pixels from the canvas's top left. */
  async pick(x: number, y: number): Promise<T.Hit | null> {
    const pixel = await this.#picker.read([toNumber(x), toNumber(y)]);
    return this.#use((core) => core.hit(pixel));
  }

  /** Where a point, or the middle of an object or a part, is on the canvas, in CSS pixels. */
  project(target: T.Vec3 | { object: string; part?: string }): { x: number; y: number; visible: boolean } {
    this.#use((core) => core.resize(...this.#engine.surface.size));
    if (!(target instanceof Object && "object" in target)) {
      const point = toJson(target);
      return this.#use((core) => core.project_point(point));
    }
    const { object, part } = target;
    return this.#use((core) => core.project_object(String(object), part == null ? undefined : String(part)));
  }

  /** An object's live transform, its bounds in the world, and its model's parts and clips. */
  inspect(object: string): T.Inspection {
    return this.#use((core) => core.inspect(String(object)));
  }

  /** Drives an object to a point over the ground; `null` stops it. */
  moveTo(object: string, point: T.Vec3 | null): void {
    const json = point == null ? undefined : toJson(point);
    this.#change((core) => core.move_to(String(object), json));
  }

  /** The ground's height, or `null` where there is none. */
  heightAt(x: number, z: number): number | null {
    return this.#use((core) => core.height_at(toNumber(x), toNumber(z))) ?? null;
  }

  get hovered(): T.Hit | null {
    return this.#use((core) => core.hovered());
  }

  get selection(): string[] {
    return this.#use((core) => core.selection());
  }

  select(names: readonly string[] | string | null): void {
    this.#change((core) => core.select([names ?? []].flat().map(String)));
  }

  /** Plays an object's `marker` at a point. Selected objects with a `driveSpeed` drive there. */
  spawnMarker(object: string, point: T.Vec3): void {
    const json = toJson(point);
    this.#change((core) => core.spawn_marker(String(object), json));
  }

  /** Shows what a surface is made of in place of its colour. It is not part of the document. */
  get debug(): T.DebugView | null {
    return this.#debug;
  }

  set debug(view: T.DebugView | null) {
    this.#change((core) => core.set_debug_view(view == null ? null : String(view)));
    this.#debug = view ?? null;
  }

  /** A PNG of the present moment. */
  async snapshot(options: T.PictureOptions = {}): Promise<Blob> {
    return this.#engine.capture(options, (canvas) => canvas.convertToBlob());
  }

  /** The present moment on a canvas, which the next capture or snapshot draws over. */
  async capture(options: T.PictureOptions = {}): Promise<OffscreenCanvas> {
    return this.#engine.capture(options, (canvas) => canvas);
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

  #use<Result>(call: (core: Core) => Result): Result {
    return this.#session().use(call);
  }

  /** A call that changes the picture. */
  #change(call: (core: Core) => void): void {
    this.#engine.catchUp();
    this.#use(call);
    this.#engine.invalidate();
    this.#session().flush();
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
