import type { View } from "shaderyard";

/** Half the side of the square that a new object is given. */
const CLEARANCE = 1.1;
/** Anything wider is ground or water, to be stood on. */
const WIDEST_OBSTACLE = 8;
/** Enough for any scene laid out by hand. In a larger one an overlap is better than a wait. */
const MOST_OBSTACLES = 3000;
const RINGS = 12;
/** Eighths of a turn from the camera's side, where nothing will hide the object. */
const DIRECTIONS = [0, 1, -1, 2, -2, 3, -3, 4];

/** The free place on the ground that is nearest to the middle of the picture, as x and z. */
export function freePlace(live: View): [number, number] {
  const obstacles = live.objectNames
    .slice(0, MOST_OBSTACLES)
    .map((name) => live.inspect(name).bounds)
    .filter(({ min, max }) => max[1] - min[1] > 0.01 && max[0] - min[0] < WIDEST_OBSTACLE);
  const isFree = (x: number, z: number): boolean =>
    obstacles.every(({ min, max }) => Math.max(min[0] - x, x - max[0], min[2] - z, z - max[2]) > CLEARANCE);
  const { target, yaw } = live.camera;
  for (let ring = 0; ring < RINGS; ring++) {
    for (const eighths of DIRECTIONS) {
      const angle = ((yaw + eighths * 45) * Math.PI) / 180;
      const [x, z] = [target[0] + Math.sin(angle) * ring * CLEARANCE, target[2] + Math.cos(angle) * ring * CLEARANCE];
      if (isFree(x, z)) return [x, z];
    }
  }
  return [target[0], target[2]];
}
