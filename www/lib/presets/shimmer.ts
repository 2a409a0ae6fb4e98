import type { Scene, SceneObject, Vec3 } from "../types.ts";

const pickup = (model: string, position: Vec3, turn: number, color: string, speed: number): SceneObject => ({
  model,
  position,
  rotation: [0, turn, 0],
  effects: { shimmer: { color, speed, frequency: 4, axis: [1, 0.7, 0], sharpness: 8, glow: 0.7 } },
});

export default {
  camera: { target: [0, 0.42, 0], yaw: 0, pitch: 15, distance: 6, fov: 30 },
  background: "#171c2b",
  sun: { azimuth: 35, elevation: 45 },
  objects: {
    potion: pickup("potion", [-1.9, 0, 0.1], 0, "#ffb8e0", 3),
    coin: pickup("coin", [-1, 0.08, 0.3], 25, "#fff3c4", 3.2),
    gem: pickup("gem", [0, 0.12, 0.5], 10, "#d6fbff", 2.8),
    key: pickup("key", [0.85, 0.08, 0.3], -15, "#fff3c4", 3.4),
    crate: pickup("crate", [1.8, 0, 0], 20, "#ffe2a8", 2.6),
    floor: {
      model: "plane",
      scale: 200,
      pickable: false,
      material: { map: "stone", normalMap: "stoneNormal", color: "#5b6685", tiling: [60, 60] },
    },
  },
} satisfies Scene;
