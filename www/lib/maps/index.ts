// The tools for painting and for taking work to an engine. Each is fetched when it is first called.
import type * as Brushes from "./brush.ts";
import type * as Exports from "./export.ts";

export type { Brush, BrushTarget, Obstacles, StrokeOptions } from "./brush.ts";

/** A brush that turns pointer positions over an object into strokes for the document's `maps`. */
export const createBrush: typeof Brushes.createBrush = async (...args) =>
  (await import("./brush.ts")).createBrush(...args);

/** The outlines of what stands in an object's flat water. `direction` is the current's, in the world. */
export const findObstacles: typeof Brushes.findObstacles = async (...args) =>
  (await import("./brush.ts")).findObstacles(...args);

/** A PNG of what an image slot's text names. With `flow`, it has a flow map's noise in alpha. */
export const exportMap: typeof Exports.exportMap = async (...args) => (await import("./export.ts")).exportMap(...args);

/** A PNG of an object's colour map, with its team mask in alpha. */
export const exportTeamMap: typeof Exports.exportTeamMap = async (...args) =>
  (await import("./export.ts")).exportTeamMap(...args);

/** An effect's WGSL with these values as its defaults. */
export const tunedSource = async (source: string, values: object): Promise<string> =>
  (await import("../describe.ts")).tunedSource(source, values);
