import type { SceneObject } from "../types.ts";

/** A piece of scenery, turned by an angle that its place gives, so that no two look alike. */
export function prop(model: string, x: number, y: number, z: number, scale: SceneObject["scale"] = 1): SceneObject {
  return { model, position: [x, y, z], rotation: [0, Math.round(x * 97 + z * 41) % 180, 0], scale };
}
