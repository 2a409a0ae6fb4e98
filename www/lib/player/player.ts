// Keeps a view in step with declarative props. The custom element and the React component are thin shells round it.
// The rest of the package is imported only once the host nears the viewport.
import type { MountOptions, Scene, ShaderyardError, View, ViewEvents } from "../index.ts";
import { Chrome } from "./chrome.ts";
import { copy, difference } from "./merge-patch.ts";
import { changedAssets, dropsAsset, settingsDiffer } from "./options.ts";

export interface PlayerProps extends Omit<MountOptions, "on"> {
  /** The URL of a scene file. */
  src?: string;
  /** The URL of an image to show until the first frame, and where there is no WebGPU. */
  poster?: string;
  /** What the picture shows, for screen readers. */
  alt?: string;
  /** `"lazy"`, the default, loads nothing until the view nears the viewport. */
  loading?: "lazy" | "eager";
}

/** The view's events, and `load`, which follows the first frame of each scene. */
export type PlayerEvents = ViewEvents & { load: CustomEvent<View> };

type Source = Pick<PlayerProps, "scene" | "preset" | "link" | "src">;

const FORWARDED = "hover pick select change frame arrive progress play pause warning error".split(" ");
/** How near the viewport loading starts. `scrollMargin` is the same inside a scrolling box. */
const NEAR = { rootMargin: "200px", scrollMargin: "200px" };

/** The rest of the package, once some player has needed it. */
let library: typeof import("../index.ts") | undefined;

/** Whether `next` needs every file that `loading` does, so that waiting for those loses no time. */
function needsSameFiles(loading: Scene, next: Scene): boolean {
  if (!library) return false;
  const needed = new Set(library.fileReferences(next).map(({ source }) => source));
  return library.fileReferences(loading).every(({ source }) => needed.has(source));
}

export class Player {
  view: View | null = null;
  readonly #chrome: Chrome;
  readonly #dispatch: (event: Event) => void;
  readonly #observer: IntersectionObserver;
  #props: PlayerProps = {};
  #near = false;
  #lastError?: unknown;
  /** The message says which files a link came without. */
  #showsMissing = false;
  #wanted?: Source;
  #shown?: Source;
  #loading?: { source: Source; controller: AbortController };

  constructor(host: HTMLElement, dispatch: (event: Event) => void) {
    this.#dispatch = dispatch;
    this.#chrome = new Chrome(host);
    this.#chrome.button.onclick = () => (this.view?.paused ? this.view.play() : this.view?.pause());
    this.#observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) this.#approach();
    }, NEAR);
    this.#observer.observe(host);
  }

  /** `rereadScene` says that the scene may have been edited in place. Bad props are an `error` event. */
  update(props: PlayerProps, rereadScene = false): void {
    const previous = this.#props;
    this.#props = props;
    this.#chrome.describe(props.poster, props.alt, props.loading ?? "lazy");
    this.#applyOptions(previous);
    // Without a view, the mount has failed or is still waiting, and the new options may be what it lacked.
    const hasOtherAssets = changedAssets(previous, props).length > 0 || dropsAsset(previous, props);
    const mountsAgain = !this.view && (hasOtherAssets || (!this.#loading && settingsDiffer(previous, props)));
    if (mountsAgain) this.#stop();
    this.#orReport(() => {
      if (this.#readSource(previous, rereadScene) || mountsAgain) this.#showWanted();
    });
    if (props.loading === "eager") this.#approach();
  }

  dispose(): void {
    this.#observer.disconnect();
    this.#near = false;
    this.#stop();
  }

  #approach(): void {
    if (this.#near) return;
    this.#near = true;
    this.#observer.disconnect();
    this.#showWanted();
  }

  /** Returns whether the props ask for another scene than before. */
  #readSource(previous: PlayerProps, rereadScene: boolean): boolean {
    const props = this.#props;
    const kind = (["scene", "link", "src", "preset"] as const).find((key) => props[key]);
    if (!kind || (!rereadScene && props[kind] === previous[kind] && this.#wanted?.[kind])) return false;
    const source = { [kind]: copy(props[kind]) };
    if (!difference(this.#wanted, source)) return false;
    this.#wanted = source;
    return true;
  }

  #applyOptions(previous: PlayerProps): void {
    const { view } = this;
    if (!view) return;
    const { paused, controls, pixelRatio, quality } = this.#props;
    if (!paused !== !previous.paused) view[paused ? "pause" : "play"]();
    if (settingsDiffer(previous, this.#props)) this.#orReport(() => view.configure({ controls, pixelRatio, quality }));
    for (const [name, file] of changedAssets(previous, this.#props)) {
      view.addAsset(name, file).then(
        // The wanted scene may have failed on the file that this one replaces.
        () => this.#loading || this.#shown === this.#wanted || this.#showWanted(),
        (error) => this.view === view && this.#report(error),
      );
    }
  }

  #showWanted(): void {
    const source = this.#wanted;
    if (!this.#near || !source) return;
    // A scene that changes on every frame must not restart its own load. It is patched in afterwards.
    const loading = this.#loading?.source.scene;
    if (source.scene && loading && needsSameFiles(loading, source.scene)) return;
    if (source.scene && this.view && this.#shown?.scene && !this.#loading) this.#patch(this.view, source);
    else void this.#load(source);
  }

  #patch(view: View, source: Source): void {
    const previous = this.#shown;
    const patch = difference(previous?.scene, source.scene);
    // Set first: a `change` listener may bring the next scene.
    this.#shown = source;
    try {
      if (patch) view.update(patch);
    } catch (error) {
      this.#shown = previous;
      this.#report(error);
    }
  }

  async #load(source: Source): Promise<void> {
    // An overtaken load may still have replaced the scene.
    if (this.#loading) this.#shown = undefined;
    this.#loading?.controller.abort();
    const controller = new AbortController();
    this.#loading = { source, controller };
    const { signal } = controller;
    let failure: unknown;
    try {
      const { src, ...given } = source;
      const what = src ? { scene: await (await import("../link.ts")).fetchScene(src, signal) } : given;
      signal.throwIfAborted();
      await (this.view ? this.view.load(what, { signal }) : this.#mount(what, signal));
    } catch (error) {
      failure = error;
    }
    if (signal.aborted || this.#props.signal?.aborted) return;
    this.#loading = undefined;
    if (!failure) this.#shown = source;
    if (!this.view) this.#chrome.show(false, (failure as Error | undefined)?.message);
    this.#showMissingFiles();
    if (this.#wanted !== source) this.#showWanted();
    if (failure) this.#report(failure);
    else this.#dispatch(new CustomEvent("load", { detail: this.view }));
  }

  async #mount(source: Source, loading: AbortSignal): Promise<void> {
    const { mount } = (library ??= await import("../index.ts"));
    loading.throwIfAborted();
    const props = this.#props;
    const { assets, controls, pixelRatio, quality, wasm, allowOrigin } = props;
    const signal = props.signal ? AbortSignal.any([loading, props.signal]) : loading;
    const on = Object.fromEntries(FORWARDED.map((type) => [type, (event: Event) => this.#forward(event)]));
    // `paused: false` would override the visitor's wish for reduced motion.
    const paused = props.paused || undefined;
    const options = { assets, controls, pixelRatio, quality, wasm, allowOrigin, paused, signal, on };
    const view = await mount(this.#chrome.freshCanvas(), { ...source, ...options });
    if (loading.aborted) return view.dispose();
    this.view = view;
    signal.addEventListener("abort", () => this.view === view && this.#stop());
    this.#chrome.show(true);
    this.#chrome.button.hidden = !view.paused || !!paused;
    this.#labelButton();
    this.#applyOptions(props);
  }

  #forward(event: Event): void {
    const { type, detail, cancelable } = event as CustomEvent;
    if (type === "play" || type === "pause") this.#labelButton();
    if (type === "frame" && this.#showsMissing) this.#showMissingFiles();
    if (type === "error") this.#lastError = detail;
    if (type === "error" && this.view?.failed) {
      this.#stop();
      this.#chrome.show(false, (detail as ShaderyardError).message);
    }
    // An event cannot be dispatched twice at once. The spread carries a pick's position and keys over.
    const { isTrusted: _, ...extras } = event;
    const twin = Object.assign(new CustomEvent(type, { detail, cancelable }), extras);
    this.#dispatch(twin);
    if (twin.defaultPrevented) event.preventDefault();
  }

  #labelButton(): void {
    this.#chrome.button.textContent = this.view?.paused ? "Play" : "Pause";
  }

  /** A box stands in for a model that a link could not carry. Visitors are told why, until the page supplies it. */
  #showMissingFiles(): void {
    if (!this.view) return;
    const missing = this.#shown?.link ? this.view.missingAssets : [];
    this.#showsMissing = missing.length > 0;
    this.#chrome.show(true, this.#showsMissing ? `This scene came without ${missing.join(", ")}.` : "");
  }

  #orReport(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#report(error);
    }
  }

  #report(error: unknown): void {
    // A fault in mid-mount is both an event and a rejection, and superseded assets share one.
    if (error === this.#lastError) return;
    this.#lastError = error;
    this.#dispatch(new CustomEvent("error", { detail: error }));
  }

  #stop(): void {
    this.#loading?.controller.abort();
    this.view?.dispose();
    this.view = null;
    this.#loading = this.#shown = undefined;
    this.#chrome.show(false);
  }
}
