// Makes strokes and obstacles from what is in the scene. Putting them into the document is the caller's part.
import { ShaderyardError } from "../error.ts";
import type { Vec2, Vec3 } from "../types.ts";
import { View } from "../view.ts";
import { mainTexture, primitivesOf, surfaceOf } from "./meshes.ts";
import { loadPaint } from "./module.ts";

export interface BrushTarget {
  /** Node or material names; all by default. */
  parts?: readonly string[];
  /** Keeps to the parts that share the model's main colour map. */
  oneTexture?: boolean;
}

export interface StrokeOptions {
  /** `raise` paints white or combs the current; `lower` paints black or stills it; `erase` brings back the base. */
  tool: "lower" | "raise" | "erase";
  /** Across, in metres. */
  size: number;
  /** 0 to 1. */
  strength: number;
}

/** It knows the object as it stood when the brush was made. Places are CSS pixels from the canvas's top left. */
export interface Brush {
  /** About how many places on the surface share each point of the map. Above 1, paint shows in several. */
  readonly uvLayers: number;
  /** A name for each part that `oneTexture` left out. */
  readonly otherParts: string[];
  /** The brush's edge as it lies on the surface. Empty off the surface. */
  ring(x: number, y: number, size: number): Vec2[];
  /** Each gives the whole stroke so far, for a map's `strokes`; undefined until it has touched the surface. */
  begin(x: number, y: number, options: StrokeOptions): string | undefined;
  extend(x: number, y: number): string | undefined;
  dispose(): void;
}

export interface Obstacles {
  /** Entries for a flow map. `base` is there if a direction was given. */
  map: { obstacles: string; aspect: number; base?: Vec2 };
  /** The objects that stand in the water. */
  objects: string[];
}

const TOOLS = ["lower", "raise", "erase"];

export async function createBrush(view: View, object: string, target: BrushTarget = {}): Promise<Brush> {
  const paint = await loadPaint();
  const session = View.sessionOf(view);
  const all = primitivesOf(session, object, target.parts);
  const primitives = target.oneTexture ? mainTexture(all) : all;
  const own = new Set(primitives.flatMap(({ names }) => names));
  const others = all.flatMap(({ names }) => names.findLast((name) => !own.has(name)) ?? []);
  const brush = new paint.Brush(surfaceOf(paint, session, object, primitives));
  const uvLayers = brush.uv_layers();
  let isLive = true;
  const dispose = (): void => {
    if (isLive) brush.free();
    isLive = false;
  };
  if (!(uvLayers > 0)) {
    dispose();
    throw new ShaderyardError("asset", `"${object}" shows no surface with UVs. Make it visible, or unwrap its model.`);
  }
  const followCamera = (): void => {
    if (!isLive) throw new ShaderyardError("disposed", "This brush has been disposed of. Create a new one.");
    brush.set_camera(View.pixelRaysOf(view));
  };
  return {
    uvLayers,
    otherParts: [...new Set(others)],
    ring(x, y, size) {
      followCamera();
      const points = brush.ring(x, y, size / 2);
      return Array.from({ length: points.length / 3 }, (_, index) => {
        const place = view.project([points[index * 3], points[index * 3 + 1], points[index * 3 + 2]]);
        return [place.x, place.y];
      });
    },
    begin(x, y, { tool, size, strength }) {
      if (!(TOOLS.includes(tool) && size > 0 && size < 1e9 && strength >= 0 && strength <= 1)) {
        const message = `A stroke needs a tool (${TOOLS.join(", ")}), a size above 0 and a strength from 0 to 1.`;
        throw new ShaderyardError("invalid-scene", message);
      }
      followCamera();
      brush.begin(x, y, TOOLS.indexOf(tool), size / 2, strength);
      return brush.stroke();
    },
    extend(x, y) {
      followCamera();
      brush.extend(x, y);
      return brush.stroke();
    },
    dispose,
  };
}

export async function findObstacles(
  view: View,
  water: string,
  { direction, parts }: { direction?: Vec3; parts?: readonly string[] } = {},
): Promise<Obstacles> {
  const [paint] = await Promise.all([loadPaint(), view.ready()]);
  const session = View.sessionOf(view);
  const surface = (name: string, only?: readonly string[]) =>
    surfaceOf(paint, session, name, primitivesOf(session, name, only));
  const finder = paint.ObstacleFinder.of(surface(water, parts));
  if (!finder) {
    const message = "Flow around obstacles needs flat water with even UVs in 0..1, such as a plane. Comb this by hand.";
    throw new ShaderyardError("invalid-scene", message, `objects.${water}`);
  }
  try {
    const round = (value: number): number => Math.round(value * 1000) / 1000 + 0;
    const [u, v] = direction ? finder.direction(...direction) : [];
    if (direction && !u && !v)
      throw new ShaderyardError("invalid-scene", "Give a direction that runs along the water.");
    const { min, max } = view.inspect(water).bounds;
    const objects = view.objectNames.filter((name) => {
      const { bounds } = view.inspect(name);
      const isNear = min.every((low, axis) => bounds.max[axis] >= low && bounds.min[axis] <= max[axis] + 0.1);
      return name !== water && isNear && finder.add(surface(name));
    });
    const map = { obstacles: finder.outlines(), aspect: Math.max(round(finder.aspect()), 0.001) };
    return { map: direction ? { ...map, base: [round(u), round(v)] } : map, objects };
  } finally {
    finder.free();
  }
}
