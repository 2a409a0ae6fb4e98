import type { ShaderyardError } from "./error.ts";
import type { BuiltInEffects, BuiltInImage, BuiltInModel, Camera, Material, Sun } from "./generated/effects.ts";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type Vec2 = readonly [number, number];
export type Vec3 = readonly [number, number, number];
/** sRGB hex: three or six digits, with or without `#`. */
export type Color = string;
/** A URL, or `asset:NAME`. The intersection keeps built-in names in an editor's suggestions. */
export type Source = string & {};

export type When = "always" | "hover" | "selected" | "active" | "hoverPart" | "never";

/** What every effect takes beside its own parameters. */
export interface Applied {
  when?: When;
  /** The node or material names that it applies to; all by default. */
  parts?: readonly string[];
}

export type EffectValues<Id extends string> = Applied &
  (Id extends keyof BuiltInEffects ? BuiltInEffects[Id] : Record<string, unknown>);

export type Effects = { [Id in keyof BuiltInEffects]?: EffectValues<Id> } & { [custom: string]: object | undefined };

export interface Part {
  material?: Material;
  effects?: Effects;
  visible?: boolean;
  /** An unpickable object lets picks through. */
  pickable?: boolean;
  /** For screen readers. */
  label?: string;
}

export interface SceneObject extends Part {
  model: BuiltInModel | Source;
  position?: Vec3;
  /** Euler XYZ, in degrees. */
  rotation?: Vec3;
  scale?: number | Vec3;
  /** Centres the model on its base and makes its longest side this long. */
  fit?: number;
  animation?: string | { clip?: string; speed?: number; loop?: boolean };
  /** Above 0: while selected, it drives to each new marker at this many metres a second. */
  driveSpeed?: number;
  /** By node or material name. These override the object's. */
  parts?: Record<string, Part>;
}

export interface Scene {
  version?: 1;
  camera?: Camera;
  background?: "sky" | "transparent" | (Color & {});
  sun?: Sun;
  objects?: Record<string, SceneObject>;
  /** WGSL source by id. */
  customEffects?: Record<string, string>;
  /** Painted and computed images, which any image slot names as `map:NAME`. */
  maps?: Record<string, PaintedMap>;
}

export interface PaintedMap {
  kind: "flow" | "mask";
  /** What lies under the strokes: an image, a mask's grey from 0 to 1, or a current along u and v. */
  base?: BuiltInImage | Source | number | Vec2;
  /** From a `Brush`, by id. Shorter ids are drawn first, then in order of text. */
  strokes?: Record<string, string>;
  /** From `findObstacles`: outlines that the base's current goes round. */
  obstacles?: string;
  /** The metres that u spans over those that v does, for `obstacles`. */
  aspect?: number;
  /** Green means down the image, as for a `flow` with `flipY`. */
  flipY?: boolean;
}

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

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

export interface ModelInfo {
  triangles: number;
  bounds: Bounds;
  parts: string[];
  animations: string[];
}

export interface Inspection extends ModelInfo {
  position: Vec3;
  rotation: Vec3;
  scale: Vec3;
  /** Whether the model has a colour map of its own. */
  textured: boolean;
}

export interface Hit {
  object: string;
  /** The nearest named node. */
  part: string | null;
  material: string | null;
  point: Vec3;
  normal: Vec3;
  uv: Vec2;
}

export interface Stats {
  /** From the start of a frame until the GPU had finished it. */
  frameMs: number;
  draws: number;
  triangles: number;
  blades: number;
  gpuBytes: number;
}

export type DebugView = "wireframe" | "uv" | "normals" | "mask" | "flow" | "detail" | "nonFinite";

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

export interface Param {
  name: string;
  type: "number" | "integer" | "vec2" | "vec3" | "color" | "boolean" | "choice" | "image";
  help: string;
  default: number | number[] | string | boolean | null;
  /** A slider's ends: a suggestion. */
  range?: [number, number];
  /** Hard limits. */
  min?: number;
  max?: number;
  unit?: string;
  choices?: string[];
  /** It accumulates: changing it makes no jump. */
  rate?: boolean;
}

export interface Schema {
  title: string;
  description: string;
  source: string;
  kind: "surface" | "grass" | "marker" | "outline";
  /** It shows only on a surface that has a map. */
  needsMap: boolean;
  params: Param[];
}
