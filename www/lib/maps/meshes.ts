// An object's meshes, from the core's memory to the paint module's.
import type { Surface } from "../generated/paint.js";
import { loadCore } from "../runtime.ts";
import type { Session } from "../session.ts";
import { loadPaint, type Paint } from "./module.ts";

/** A primitive that shows. Its `map` is its model's own: a built-in name, or "#" and the number of an image. */
export interface Piece {
  /** Weakest first. */
  names: string[];
  map: string | null;
  triangles: number;
  addTo(surface: Surface): void;
}

type Row = [string[], string | null, number, number, number, number];

export interface MeshReader {
  paint: Paint;
  /** Use them at once: they point into the scene as it is now. */
  piecesOf(session: Session, object: string, parts?: readonly string[]): Piece[];
  surfaceOf(pieces: Piece[]): Surface;
}

export async function loadMeshReader(): Promise<MeshReader> {
  const [paint, core] = await Promise.all([loadPaint(), loadCore()]);
  // The build shortens the exports' names.
  const memory = Object.values(core as object).find((item) => item instanceof WebAssembly.Memory)!;
  return {
    paint,
    piecesOf(session, object, parts) {
      const [transform, rows] = session.ask<[number[], Row[]]>("meshes", object);
      const pieces = rows.map(([names, map, vertices, bytes, indices, count]): Piece => ({
        names,
        map,
        triangles: count / 3,
        addTo: (surface) =>
          surface.add(
            new Uint8Array(memory.buffer, vertices, bytes),
            new Uint32Array(memory.buffer, indices, count),
            Float32Array.from(transform),
          ),
      }));
      return pieces.filter(({ names }) => !parts || names.some((name) => parts.includes(name)));
    },
    surfaceOf(pieces) {
      const surface = new paint.Surface();
      for (const piece of pieces) piece.addTo(surface);
      return surface;
    },
  };
}

/** Those that share the colour map which has the most triangles. Pieces with other maps reuse the same UVs. */
export function mainTexture(pieces: Piece[]): Piece[] {
  const totals = new Map<string | null, number>();
  for (const { map, triangles } of pieces) totals.set(map, (totals.get(map) ?? 0) + triangles);
  const [most] = [...totals].sort((a, b) => b[1] - a[1]);
  return pieces.filter(({ map }) => map === most[0]);
}
