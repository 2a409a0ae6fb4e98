import type { Bounds, View } from "shaderyard";

/** Half the side of the smallest square that a new object is given. */
const CLEARANCE = 1.1;
/** Anything wider is ground or water, to be stood on. */
const MAX_OBSTACLE_WIDTH = 8;
/** Enough for any scene laid out by hand. In a larger one an overlap is better than a wait. */
const MAX_OBSTACLES = 3000;
const RINGS = 12;
/** Eighths of a turn from the camera's side, where nothing will hide the object. */
const DIRECTIONS = [0, 1, -1, 2, -2, 3, -3, 4];

/** The free place on the ground that is nearest to the middle of the picture, as x and z, for an object this wide. */
export function freePlace(live: View, width = 0): [number, number] {
  const clearance = Math.max(CLEARANCE, width * 0.55);
  const obstacles = live.objectNames
    .slice(0, MAX_OBSTACLES)
    .map((name) => live.inspect(name).bounds)
    .filter(({ min, max }) => max[1] - min[1] > 0.01 && max[0] - min[0] < MAX_OBSTACLE_WIDTH);
  const isFree = (x: number, z: number): boolean =>
    obstacles.every(({ min, max }) => Math.max(min[0] - x, x - max[0], min[2] - z, z - max[2]) > clearance);
  const { target, yaw } = live.camera;
  for (let ring = 0; ring < RINGS; ring++) {
    for (const eighths of DIRECTIONS) {
      const angle = ((yaw + eighths * 45) * Math.PI) / 180;
      const [x, z] = [target[0] + Math.sin(angle) * ring * clearance, target[2] + Math.cos(angle) * ring * clearance];
      if (isFree(x, z)) return [x, z];
    }
  }
  return [target[0], target[2]];
}

export const longestSide = ({ min, max }: Bounds): number =>
  Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);

/** How far along x a copy of an object must go to stand clear of it, of its earlier copies and of other things. */
export function freeOffset(live: View, name: string): number {
  const own = live.inspect(name).bounds;
  const stem = name.replace(/ \d+$/, "");
  const isInRow = ({ min, max }: Bounds): boolean =>
    [1, 2].every((axis) => min[axis]! <= own.max[axis]! && max[axis]! >= own.min[axis]!);
  const isGround = (other: Bounds): boolean => longestSide(other) > 3 * longestSide(own);
  const obstacles = live.objectNames
    .filter((other, index) => index < MAX_OBSTACLES || other.startsWith(stem))
    .map((other) => live.inspect(other).bounds)
    .filter((other) => isInRow(other) && !isGround(other))
    .sort((a, b) => a.min[0] - b.min[0]);
  const gap = Math.max(longestSide(own) / 10, 0.01);
  let offset = 0;
  for (const { min, max } of obstacles) {
    if (min[0] <= own.max[0] + offset && max[0] >= own.min[0] + offset) offset = max[0] + gap - own.min[0];
  }
  return offset;
}
