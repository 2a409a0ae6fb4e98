import type { Scene, SceneObject } from "../types.ts";
import { prop } from "./prop.ts";

const STONES = 16;

// A ring of blocks, which hides the corners of the quad inside it.
const ring = Array.from({ length: STONES }, (_, index): [string, SceneObject] => {
  const angle = (index / STONES) * 2 * Math.PI;
  const [x, y] = [Math.cos(angle) * 1.85, 2 + Math.sin(angle) * 1.85].map((value) => Number(value.toFixed(2)));
  return [
    `stone${index + 1}`,
    {
      model: "box",
      position: [x, y, 0],
      rotation: [0, 0, (index * 360) / STONES],
      scale: index % 2 ? [0.62, 0.8, 0.6] : [0.76, 0.66, 0.76],
      material: { color: "#8c88a0", map: "stone", normalMap: "stoneNormal", tiling: [0.3, 0.3], emissive: "#0c0620" },
    },
  ];
});

export default {
  camera: { target: [0, 1.2, 0], yaw: 22, pitch: 7, distance: 8.8 },
  sun: { azimuth: -60, elevation: 1, ambient: 0.8 },
  objects: {
    portal: {
      model: "quad",
      position: [0, 2, 0],
      scale: [3.2, 3.2, 1],
      material: { color: "#4808b0", emissive: "#5878ff", emissiveMap: "glow", emissiveStrength: 5, unlit: true },
      effects: { warp: { mode: "swirl", strength: 0.7, speed: 0.9 } },
    },
    ...Object.fromEntries(ring),
    pool: {
      model: "plane",
      scale: 60,
      effects: { water: { endless: true, color: "#102848", density: 1.5, ripples: 0.16, reflection: 1.6, foam: 0 } },
    },
    rock1: prop("rock", -2.3, -0.3, 0.2, 1.8),
    rock2: prop("rock", 2.2, -0.3, 0, 1.5),
    rock3: prop("rock", -7, -0.5, -6, [2.5, 5, 2.5]),
    rock4: prop("rock", 2, -0.5, -10, [2.5, 4, 2.5]),
  },
} satisfies Scene;
