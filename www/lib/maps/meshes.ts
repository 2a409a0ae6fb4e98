// An object's meshes, from the core's memory to the paint module's.
import type { PrimitiveInfo } from "../core-types.ts";
import type { Surface } from "../generated/paint.js";
import type { Session } from "../session.ts";
import type { Paint } from "./module.ts";

/** The object's primitives that show, or those among them that have one of these names. */
export function primitivesOf(session: Session, object: string, parts?: readonly string[]): PrimitiveInfo[] {
  const all = session.use((core) => core.primitives(String(object)));
  return all.filter(({ names }) => !parts || names.some((name) => parts.includes(name)));
}

export function surfaceOf(paint: Paint, session: Session, object: string, primitives: PrimitiveInfo[]): Surface {
  const surface = new paint.Surface();
  const worldFromMesh = session.use((core) => core.world_from_mesh(object));
  for (const { index } of primitives) {
    const vertices = session.use((core) => core.mesh_vertices(object, index));
    const indices = session.use((core) => core.mesh_indices(object, index));
    surface.add(vertices, indices, worldFromMesh);
  }
  return surface;
}

/** Those that share the colour map which has the most triangles. Primitives with other maps reuse the same UVs. */
export function mainTexture<Primitive extends PrimitiveInfo>(primitives: Primitive[]): Primitive[] {
  const totals = new Map<PrimitiveInfo["ownMap"], number>();
  for (const { ownMap, triangles } of primitives) totals.set(ownMap, (totals.get(ownMap) ?? 0) + triangles);
  const [most] = [...totals].sort((a, b) => b[1] - a[1]);
  return primitives.filter(({ ownMap }) => ownMap === most[0]);
}
