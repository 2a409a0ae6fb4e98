// Written by tests/typescript.rs from the core's Rust types. Edit those, not this file.
import type { BuiltInEffects, BuiltInImage, BuiltInModel, Camera, Material, Sun } from "./generated/effects.ts";
import type { Color, Source, Vec2, Vec3 } from "./values.ts";

export type EffectValues<Id extends string> = Applied &
  (Id extends keyof BuiltInEffects ? BuiltInEffects[Id] : Record<string, unknown>);

export type Effects = { [Id in keyof BuiltInEffects]?: EffectValues<Id> } & { [custom: string]: object | undefined };

/**
 * One JSON document is all the saved state.
 */
export type Scene = { version?: 1, objects?: Record<string, SceneObject>,
/**
 * WGSL source by id.
 */
customEffects?: Record<string, string>,
/**
 * Painted and computed images, which any image slot names as `map:NAME`.
 */
maps?: Record<string, PaintedMap>, camera?: Camera, background?: "sky" | "transparent" | (Color & {}), sun?: Sun, };

export type SceneObject = { model: BuiltInModel | Source, scale?: number | Vec3,
/**
 * Centres the model on its base and makes its longest side this long.
 */
fit?: number, animation?: ClipChoice,
/**
 * Above 0: while selected, it drives to each new marker at this many metres a second.
 */
driveSpeed?: number,
/**
 * By node or material name. These override the object's.
 */
parts?: Record<string, Part>, position?: Vec3,
/**
 * Euler XYZ, in degrees.
 */
rotation?: Vec3, material?: Material, effects?: Effects, visible?: boolean,
/**
 * An unpickable object lets picks through.
 */
pickable?: boolean,
/**
 * For screen readers.
 */
label?: string, };

/**
 * What an object sets for all of its model, or for one part of it.
 */
export type Part = { material?: Material, effects?: Effects, visible?: boolean,
/**
 * An unpickable object lets picks through.
 */
pickable?: boolean,
/**
 * For screen readers.
 */
label?: string, };

/**
 * What every effect takes beside its own parameters.
 */
export type Applied = { when?: When,
/**
 * The node or material names that it applies to; all by default.
 */
parts?: readonly string[], };

/**
 * When an effect shows.
 */
export type When = "always" | "hover" | "selected" | "active" | "hoverPart" | "never";

/**
 * A clip's name, or a clip with how to play it.
 */
export type ClipChoice = string | ClipSettings;

export type ClipSettings = {
/**
 * The first by default.
 */
clip?: string, speed?: number, loop?: boolean, };

export type PaintedMap = { kind: MapKind,
/**
 * What lies under the strokes: an image, a mask's grey from 0 to 1, or a current along u and v.
 */
base?: BuiltInImage | Source | number | Vec2,
/**
 * From a `Brush`, by id. Shorter ids are drawn first, then in order of text.
 */
strokes?: Record<string, string>,
/**
 * From `findObstacles`: outlines that the base's current goes round.
 */
obstacles?: string,
/**
 * The metres that u spans over those that v does, for `obstacles`.
 */
aspect?: number,
/**
 * Green means down the image, as for a `flow` with `flipY`.
 */
flipY?: boolean, };

export type MapKind = "flow" | "mask";

/**
 * An effect's description and parameters.
 */
export type Schema = { title: string, description: string, source: string, kind: EffectKind,
/**
 * It shows only on a surface that has a map.
 */
needsMap: boolean, params: Array<Param>, };

/**
 * Every kind but `surface` is drawn by a feature of its own.
 */
export type EffectKind = "surface" | "grass" | "marker" | "outline";

export type Param = { name: string, type: ParamType, help: string, default: number | number[] | string | boolean | null,
/**
 * A slider's ends: a suggestion.
 */
range?: [number, number],
/**
 * Lower values are refused.
 */
min?: number,
/**
 * Higher values are refused.
 */
max?: number, unit?: string, choices?: Array<string>,
/**
 * It accumulates: changing it makes no jump.
 */
rate?: boolean, };

export type ParamType = "number" | "integer" | "vec2" | "vec3" | "color" | "boolean" | "choice" | "image";

/**
 * An axis-aligned box.
 */
export type Bounds = { min: Vec3, max: Vec3, };

export type ModelInfo = { triangles: number, bounds: Bounds,
/**
 * The node and material names that `parts` may use.
 */
parts: Array<string>, animations: Array<string>,
/**
 * The nodes of `parts`, each followed by those below it, and then the materials.
 */
partTree: Array<PartInfo>,
/**
 * The point of the file that is the model's origin. It is zero unless the file lies too far out to be drawn there.
 */
origin: [number, number, number],
/**
 * The maps and material libraries that it is shown without, as the file spells them.
 */
missingFiles: Array<string>, };

export type PartInfo = { name: string, kind: PartKind,
/**
 * How many parts are above it.
 */
depth: number, };

export type PartKind = "group" | "mesh" | "bone" | "material";

export type Inspection = { position: Vec3, rotation: Vec3, scale: Vec3,
/**
 * Whether the model has a colour map of its own.
 */
textured: boolean, triangles: number, bounds: Bounds,
/**
 * The node and material names that `parts` may use.
 */
parts: Array<string>, animations: Array<string>,
/**
 * The nodes of `parts`, each followed by those below it, and then the materials.
 */
partTree: Array<PartInfo>,
/**
 * The point of the file that is the model's origin. It is zero unless the file lies too far out to be drawn there.
 */
origin: [number, number, number],
/**
 * The maps and material libraries that it is shown without, as the file spells them.
 */
missingFiles: Array<string>, };

/**
 * A place on the canvas, in CSS pixels.
 */
export type Projection = { x: number, y: number,
/**
 * It is inside the view, hidden or not.
 */
visible: boolean, };

/**
 * A primitive that shows, with the object's `parts` taken into account.
 */
export type PrimitiveInfo = { index: number,
/**
 * The names that address it, weakest first.
 */
names: Array<string>, triangles: number, pickable: boolean,
/**
 * Its model's colour map: a built-in name, or the number of an image that came with the model.
 */
ownMap: string | number | null,
/**
 * As JSON: the `material` that the document sets for it, and the values of the `effects` that apply to it.
 */
settings: string, };

export type Hit = { object: string,
/**
 * The nearest named node.
 */
part: string | null, material: string | null, point: Vec3, normal: Vec3, uv: Vec2, };

export type CoreEvent = { "type": "hover", "detail": Hit | null } | { "type": "select", "detail": Array<string> } | { "type": "change", "detail": Change } | { "type": "arrive", "detail": { object: string, } } | { "type": "warning", "detail": ErrorReport } | { "type": "error", "detail": ErrorReport } | { "type": "want", "detail": AssetKey } | { "type": "release", "detail": AssetKey } | { "type": "maps" } | { "type": "compile", "detail": { id: string, revision: number, } };

/**
 * A change to the document that the world itself has made. The patches are JSON text.
 */
export type Change = { patch: string, inverse: string, source: ChangeSource, };

export type ChangeSource = "camera" | "drive";

export type AssetKey = { kind: AssetKind, source: string, };

export type AssetKind = "model" | "image";

/**
 * Shows what a surface is made of, in place of its colour.
 */
export type DebugView = "wireframe" | "uv" | "normals" | "mask" | "flow" | "detail" | "nonFinite";

/**
 * Of all passes of a frame.
 */
export type DrawStats = { draws: number, triangles: number, blades: number, gpuBytes: number, };

export type CompileFailure = {
/**
 * The compiler's first error, then its notes. Empty where only the pipeline was refused.
 */
messages: Array<CompilerMessage>,
/**
 * Why the device refused it.
 */
reason: string,
/**
 * The shader starts with this many lines of the effect's own.
 */
effectLines: number, };

export type CompilerMessage = { text: string, line: number | null, };

export type GpuError = { "type": "outOfMemory" } | { "type": "refused", reason: string, };

/**
 * An error as the page gets it.
 */
export type ErrorReport = { code: CoreErrorCode, message: string, path: string, line: number | null, };

export type CoreErrorCode = "invalid-scene" | "invalid-link" | "shader" | "limit";
