// <shader-yard>: attributes and properties in, the view's events out.
import { Player, type PlayerEvents, type PlayerProps } from "./player/player.ts";
import type { MountOptions, Scene, View } from "./index.ts";

const SOURCES = ["preset", "link", "src"];
const TEXTS = [...SOURCES, "poster", "alt", "loading", "quality"];
type Options = Pick<MountOptions, "assets" | "controls" | "pixelRatio" | "wasm" | "allowOrigin">;
type EventMap = PlayerEvents & Omit<HTMLElementEventMap, keyof PlayerEvents>;

// A server has no HTMLElement, and importing this there must do nothing.
const Base = globalThis.HTMLElement ?? (Object as unknown as typeof HTMLElement);

export class ShaderYardElement extends Base {
  static observedAttributes = [...TEXTS, "paused"];

  /** The name of a preset. Of `preset`, `link`, `src` and `scene`, the one set last is shown. */
  declare preset: string | null;
  /** A permalink, or its fragment. */
  declare link: string | null;
  /** The URL of a scene file. */
  declare src: string | null;
  /** The URL of an image to show until the first frame, and where there is no WebGPU. */
  declare poster: string | null;
  /** What the picture shows, for screen readers. */
  declare alt: string | null;
  /** `"lazy"`, the default, loads nothing until the element nears the viewport. */
  declare loading: "lazy" | "eager" | null;
  declare quality: "auto" | "full" | null;

  declare addEventListener: Listen<AddEventListenerOptions> & HTMLElement["addEventListener"];
  declare removeEventListener: Listen<EventListenerOptions> & HTMLElement["removeEventListener"];

  static {
    for (const name of TEXTS) {
      Object.defineProperty(this.prototype, name, {
        get(this: HTMLElement) {
          return this.getAttribute(name);
        },
        set(this: HTMLElement, value: string | null | undefined) {
          if (value == null) this.removeAttribute(name);
          else this.setAttribute(name, value);
        },
      });
    }
  }

  #player?: Player;
  /** The sources that are set, oldest first. */
  readonly #sources = new Map<string, unknown>();
  #options: Options = {};

  /** The view, from its first frame until the element leaves the page. */
  get view(): View | null {
    return this.#player?.view ?? null;
  }

  /** A copy of the document. Setting it patches what differs from the scene that was set before. */
  get scene(): Scene | null {
    return this.view?.scene ?? (this.#sources.get("scene") as Scene | undefined) ?? null;
  }

  set scene(scene: Scene | null | undefined) {
    this.#setSource("scene", scene);
  }

  /** The options of `mount` that have no attribute. */
  get options(): Options {
    return this.#options;
  }

  set options(options: Options | null | undefined) {
    this.#options = options ?? {};
    this.#update();
  }

  get paused(): boolean {
    return this.hasAttribute("paused");
  }

  set paused(paused: boolean) {
    // Vue passes a bare attribute as "".
    this.toggleAttribute("paused", !!paused || (paused as unknown) === "");
  }

  /** @internal */
  connectedCallback(): void {
    // A property set before the element was defined hides its accessor.
    for (const name of [...TEXTS, "paused", "scene", "options"]) {
      const early = Object.getOwnPropertyDescriptor(this, name);
      if (early && Reflect.deleteProperty(this, name)) Reflect.set(this, name, early.value);
    }
    this.#player ??= new Player(this, (event) => this.dispatchEvent(event));
    this.#update();
  }

  /** @internal */
  disconnectedCallback(): void {
    // An element that is only being moved keeps its view.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#player?.dispose();
      this.#player = undefined;
    });
  }

  /** @internal */
  attributeChangedCallback(name: string, _previous: string | null, value: string | null): void {
    if (SOURCES.includes(name)) this.#setSource(name, value);
    else this.#update();
  }

  #setSource(name: string, value: unknown): void {
    this.#sources.delete(name);
    if (value) this.#sources.set(name, value);
    this.#update(name === "scene");
  }

  #update(sceneMayHaveChanged = false): void {
    const props: PlayerProps = {
      ...this.#options,
      ...Object.fromEntries([...this.#sources].slice(-1)),
      poster: this.poster ?? undefined,
      alt: this.alt ?? undefined,
      loading: this.loading ?? undefined,
      quality: this.quality ?? undefined,
      paused: this.paused || undefined,
    };
    this.#player?.update(props, sceneMayHaveChanged);
  }
}

type Listen<Settings> = <Type extends keyof EventMap>(
  type: Type,
  listener: (event: EventMap[Type]) => void,
  options?: boolean | Settings,
) => void;

declare global {
  interface HTMLElementTagNameMap {
    "shader-yard": ShaderYardElement;
  }
}

// Two copies of the package may meet on one page.
if (globalThis.customElements && !customElements.get("shader-yard")) {
  customElements.define("shader-yard", ShaderYardElement);
}
