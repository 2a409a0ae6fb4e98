// One entry of the document's `maps`, kept drawn.
import type { Decoded } from "../assets/index.ts";
import { ShaderyardError } from "../error.ts";
import type { PaintedMap as Canvas } from "../generated/paint.js";
import { ASSET_PREFIX } from "../references.ts";
import type { Scene } from "../types.ts";
import { loadPaint } from "./module.ts";
import {
  type ImageHost,
  NO_PIXELS,
  type Picture,
  pictureOf,
  type Pixels,
  readFlowNoise,
  readPixels,
} from "./pixels.ts";

/** Shorter ids first, so that "10" follows "9". The document's own order does not survive undo. */
const inOrder = (a: string, b: string): number => a.length - b.length || (a < b ? -1 : 1);

/** The loaded scene, as far as its maps need it. */
interface MapHost extends ImageHost {
  setting(key: "maps"): Scene["maps"];
  emit(type: "warning" | "error", error: ShaderyardError): void;
  fail(error: ShaderyardError): void;
}

let noise: Pixels | undefined;

export class LiveMap {
  readonly #session: MapHost;
  readonly #name: string;
  readonly #signal: AbortSignal;
  #queue: Promise<unknown> = Promise.resolve();
  /** The entry as last seen, in JSON. */
  #seen?: string;
  #base: { source?: string; picture?: Picture; pixels: Pixels } = { pixels: NO_PIXELS };
  /** With all that it was made from but its strokes, in JSON. */
  #canvas?: { made: string; canvas: Canvas };

  /** It frees its memory when `signal` aborts. */
  constructor(session: MapHost, name: string, signal: AbortSignal) {
    [this.#session, this.#name, this.#signal] = [session, name, signal];
    signal.addEventListener("abort", () => this.#forget());
  }

  /** The image, if it has changed since the last call. */
  redraw(): Promise<Decoded | undefined> {
    const drawn = this.#queue.then(() => this.#draw());
    this.#queue = drawn.catch(() => {});
    return drawn;
  }

  async #draw(): Promise<Decoded | undefined> {
    const paint = await loadPaint();
    if (this.#signal.aborted) return undefined;
    const maps = this.#session.setting("maps") ?? {};
    const map = Object.hasOwn(maps, this.#name) ? maps[this.#name] : undefined;
    const source = typeof map?.base === "string" && map.base !== "none" ? map.base : undefined;
    // An asset may be supplied or replaced while the document stays as it is.
    const isAsset = source?.startsWith(ASSET_PREFIX);
    const isNewAsset = isAsset && (await pictureOf(this.#session, source!)) !== this.#base.picture;
    const text = JSON.stringify(map ?? null);
    if (text === this.#seen && !isNewAsset) return undefined;
    this.#seen = text;
    if (!map) return void this.#warn("This map is missing. Add it, or name another image.");

    const side = paint.map_side();
    if (source !== this.#base.source || isNewAsset) await this.#readBase(source, side);
    if (map.kind === "flow") noise ??= await readFlowNoise(this.#session, [side, side]);
    if (this.#signal.aborted) return undefined;

    const { strokes = {}, ...rest } = map;
    const { kind, base, obstacles, aspect = 1, flipY = false } = rest;
    const ids = Object.keys(strokes).sort(inOrder);
    const made = JSON.stringify(rest);
    if (this.#canvas?.made !== made) {
      this.#forget();
      const value = Float32Array.from(typeof base === "number" ? [base, base] : Array.isArray(base) ? base : []);
      const canvas = new paint.PaintedMap(this.#base.pixels, value, kind === "flow" ? noise! : NO_PIXELS, flipY);
      this.#canvas = { made, canvas };
      const refusal = kind === "flow" && obstacles !== undefined && canvas.avoid(obstacles, aspect);
      if (refusal === "limit") this.#overLimit("these outlines were", ".obstacles");
      else if (refusal)
        this.#warn("These outlines are damaged, and were left out. Compute the flow again.", ".obstacles");
    }
    const { canvas } = this.#canvas;
    const data = canvas.draw(ids.map((id) => strokes[id])) as Pixels;
    const [damaged, overLimit] = [canvas.newly_damaged(), canvas.first_over_limit()];
    if (damaged !== undefined) this.#warn("This stroke is damaged, and was left out.", `.strokes.${ids[damaged]}`);
    if (overLimit !== undefined) this.#overLimit(`stroke "${ids[overLimit]}" and those after it were`);
    const pixels = new ImageData(new Uint8ClampedArray(data.buffer), side);
    // Whether alpha varies goes by the kind and not by the strokes, or a stroke could change the shader.
    return { images: [{ pixels, alphaVaries: kind === "flow" }] };
  }

  async #readBase(source: string | undefined, side: number): Promise<void> {
    let picture: Picture | undefined;
    try {
      picture = source && (await pictureOf(this.#session, source, this.#signal));
      if (source && !picture) {
        this.#warn(`The image "${source.slice(ASSET_PREFIX.length)}" is missing. Supply it with addAsset.`, ".base");
      }
    } catch (error) {
      // The strokes still show.
      if (!this.#signal.aborted) this.#session.fail(error as ShaderyardError);
    }
    const pixels = picture ? await readPixels(this.#session, picture, [side, side]) : NO_PIXELS;
    this.#base = { source, picture, pixels };
    this.#forget();
  }

  #warn(message: string, place = ""): void {
    this.#session.emit("warning", new ShaderyardError("asset", message, `maps.${this.#name}${place}`));
  }

  /** The rest still shows, so that a scene which was edited past the limit loads again. */
  #overLimit(leftOut: string, place = ""): void {
    const message = `This is past the limit of paint and outlines for one map, so ${leftOut} left out. Use fewer or smaller strokes.`;
    this.#session.emit("error", new ShaderyardError("limit", message, `maps.${this.#name}${place}`));
  }

  #forget(): void {
    this.#canvas?.canvas.free();
    this.#canvas = undefined;
  }
}
