import type { DrawStats, Hit, Scene } from "./core-types.ts";
import type { ShaderyardError } from "./error.ts";

export type {
  Applied,
  Bounds,
  DebugView,
  Effects,
  EffectValues,
  Hit,
  Inspection,
  ModelInfo,
  PaintedMap,
  Param,
  Part,
  PartInfo,
  Scene,
  SceneObject,
  Schema,
  When,
} from "./core-types.ts";
export type * from "./values.ts";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** A JSON merge patch (RFC 7386): what is left out stays, and `null` removes. */
export type Patch<T> = T extends string | readonly unknown[]
  ? T
  : T extends object
    ? { [Key in keyof T]?: Patch<T[Key]> | null }
    : T;
export type ScenePatch = Patch<Scene>;

export type SceneSource = { scene?: Scene; preset?: string; link?: string };

/** One file; a model with its side files, as a list or by path; or a URL. */
export type AssetSource = Blob | Iterable<File> | Record<string, Blob> | string | URL;

export interface AssetOptions {
  /** Aborting it cancels the download and the decoding. */
  signal?: AbortSignal;
  /** Hears of each file that the asset is made of, the main one first. By these paths they are a source for it. */
  onFile?: (path: string, file: Blob) => void;
}

export interface LoadOptions {
  /** The new scene's files, in place of all earlier assets. Without it, the earlier ones stay. */
  assets?: Record<string, AssetSource>;
  /** With it, one of `assets` that cannot be read is left out. Without it, the load fails. */
  onAssetError?: (name: string, error: Error) => void;
  /** Aborting it cancels the load, and the old scene stays. */
  signal?: AbortSignal;
}

export interface Stats extends DrawStats {
  /** From the start of a frame until the GPU had finished it. */
  frameMs: number;
}

export interface PictureOptions {
  /** In pixels. With one side given, the other keeps the canvas's shape. */
  width?: number;
  height?: number;
  /** Leaves the background out. */
  transparent?: boolean;
}

export type PickDetails = Pick<MouseEvent, "x" | "y" | "button" | "shiftKey" | "ctrlKey" | "altKey" | "metaKey">;

export interface ViewEvents {
  hover: CustomEvent<Hit | null>;
  /** `preventDefault()` skips the selection and the marker. */
  pick: CustomEvent<Hit | null> & PickDetails;
  select: CustomEvent<string[]>;
  change: CustomEvent<{ patch: ScenePatch; inverse: ScenePatch; source: "api" | "camera" | "drive" }>;
  frame: CustomEvent<{ time: number; dt: number }>;
  arrive: CustomEvent<{ object: string }>;
  progress: CustomEvent<{ name: string; loaded: number; total: number }>;
  play: CustomEvent<null>;
  pause: CustomEvent<null>;
  warning: CustomEvent<ShaderyardError>;
  error: CustomEvent<ShaderyardError>;
}

/** The options that `configure` can change later. */
export interface ViewSettings {
  controls?: boolean | { orbit?: boolean; pan?: boolean; zoom?: boolean };
  /** Pixels to a CSS pixel; the screen's by default. */
  pixelRatio?: number;
  /** `"auto"` lowers resolution and grass density to hold the frame rate. */
  quality?: "auto" | "full";
}

export interface MountOptions extends SceneSource, ViewSettings {
  /** The files behind `asset:NAME`. */
  assets?: Record<string, AssetSource>;
  on?: { [Type in keyof ViewEvents]?: (event: ViewEvents[Type]) => void };
  /** By default, true for a visitor who prefers reduced motion. */
  paused?: boolean;
  /** The core's wasm, where it is not beside the package. */
  wasm?: string | URL | BufferSource;
  /** Aborting it cancels the mount, or later disposes of the view. */
  signal?: AbortSignal;
  /** Asked before a scene or an asset fetches from another origin. */
  allowOrigin?: (origin: string) => boolean | Promise<boolean>;
}
