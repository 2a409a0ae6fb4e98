// The canvas: its size in CSS and real pixels, and whether anyone can see it.
import { MAX_TEXTURE_SIDE } from "./generated/limits.ts";
import { RenderTarget } from "./render-target.ts";
import type { Canvas } from "./types.ts";

/** React's StrictMode mounts a canvas twice, and the first teardown must leave the second alone. */
const claims = new WeakMap<Canvas, { count: number; restore(): void; touchIsOurs: boolean }>();

/** For keyboards and screen readers, where the page has not set its own. */
const ATTRIBUTES = {
  tabindex: "0",
  // Screen readers hand their keys on only to an application.
  role: "application",
  "aria-label": "3D view",
  "aria-description": "Arrows turn. Page Down steps through objects. Enter picks. Space pauses.",
};

/** Readies a page's canvas, and gives the way back. */
function adopt(canvas: HTMLCanvasElement): () => void {
  const added = Object.entries(ATTRIBUTES).filter(([name]) => !canvas.hasAttribute(name));
  for (const [name, value] of added) canvas.setAttribute(name, value);
  // The layout must not follow the drawing buffer, which would double an unstyled canvas for ever.
  const { width, height, style } = canvas;
  const { contain, containIntrinsicSize, aspectRatio } = style;
  const computed = getComputedStyle(canvas);
  if (/^(auto|$)/.test(computed.aspectRatio)) style.aspectRatio = `${width} / ${height}`;
  Object.assign(style, { contain: "size", containIntrinsicSize: `${width}px ${height}px` });
  return () => {
    for (const [name] of added) canvas.removeAttribute(name);
    Object.assign(style, { contain, containIntrinsicSize, aspectRatio });
    Object.assign(canvas, { width, height });
  };
}

export class Surface {
  readonly canvas: Canvas;
  readonly target: RenderTarget;
  /** The canvas, where it is part of a page. */
  readonly element?: HTMLCanvasElement;
  pixelRatio?: number;
  #onScreen = true;
  #size: [number, number] = [0, 0];
  readonly #stop: AbortSignal;
  readonly #changed: () => void;

  constructor(canvas: Canvas, stop: AbortSignal, changed: () => void) {
    this.canvas = canvas;
    this.target = new RenderTarget(canvas);
    this.#stop = stop;
    this.#changed = changed;
    const element = (this.element = "ownerDocument" in canvas ? canvas : undefined);
    const claim = claims.get(canvas) ?? {
      count: 0,
      restore: element ? adopt(element) : () => {},
      touchIsOurs: !!element && /^(auto|$)/.test(getComputedStyle(element).touchAction),
    };
    claims.set(canvas, claim);
    claim.count++;
    stop.addEventListener("abort", () => {
      if (--claim.count > 0) return;
      claims.delete(canvas);
      this.target.release();
      claim.restore();
      this.#touch("", claim);
    });
    if (element) this.#observe(element);
  }

  /** In CSS pixels. A hidden canvas keeps the size that it last had. */
  get size(): [number, number] {
    const { width, height } = this.canvas;
    const ratio = this.element ? 1 : (this.pixelRatio ?? 1);
    return this.#size[0] ? this.#size : [Math.max(width, 1) / ratio, Math.max(height, 1) / ratio];
  }

  get isVisible(): boolean {
    return this.#onScreen && !this.element?.ownerDocument.hidden;
  }

  /** A vertical swipe always scrolls the page, unless the page's own style says otherwise. */
  takeTouches(wanted: boolean): void {
    this.#touch(wanted ? "pan-y" : "");
  }

  #touch(action: string, claim = claims.get(this.canvas)): void {
    if (claim?.touchIsOurs) this.element!.style.touchAction = action;
  }

  /** The drawing buffer's size, at a fraction of full resolution. */
  pixels(scale = 1): [number, number] {
    const { element, size } = this;
    const ratio = this.pixelRatio ?? (element ? devicePixelRatio : 1);
    const fitting = Math.min(element ? ratio * scale : ratio, MAX_TEXTURE_SIDE / Math.max(...size));
    return size.map((side) => Math.max(1, Math.round(side * fitting))) as [number, number];
  }

  /** Reads the layout now. The observer reports only at the next paint. */
  measure(): void {
    const { element } = this;
    if (!element?.clientWidth) return;
    const style = getComputedStyle(element);
    const spare = (side: "Left" | "Right" | "Top" | "Bottom") =>
      style.boxSizing === "border-box"
        ? parseFloat(style[`padding${side}`]) + parseFloat(style[`border${side}Width`])
        : 0;
    const width = parseFloat(style.width) - spare("Left") - spare("Right");
    const height = parseFloat(style.height) - spare("Top") - spare("Bottom");
    if (!(width > 0 && height > 0) || (width === this.#size[0] && height === this.#size[1])) return;
    this.#size = [width, height];
    this.#changed();
  }

  #observe(element: HTMLCanvasElement): void {
    const resizes = new ResizeObserver(() => this.measure());
    const sightings = new IntersectionObserver((entries) => {
      const wasOnScreen = this.#onScreen;
      this.#onScreen = entries.at(-1)!.isIntersecting;
      if (!wasOnScreen) this.#changed();
    });
    for (const observer of [resizes, sightings]) {
      observer.observe(element);
      this.#stop.addEventListener("abort", () => observer.disconnect());
    }
    element.ownerDocument.addEventListener("visibilitychange", this.#changed, { signal: this.#stop });
    const watchRatio = () => {
      const changed = () => (watchRatio(), this.#changed());
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, {
        once: true,
        signal: this.#stop,
      });
    };
    watchRatio();
  }
}
