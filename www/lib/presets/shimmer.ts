import type { Scene, SceneObject, Vec3 } from "../types.ts";

const pickup = (model: string, position: Vec3, turn: number, color: string, speed: number): SceneObject => ({
  model,
  position,
  rotation: [0, turn, 0],
  effects: { shimmer: { color, speed, frequency: 6, axis: [1, 1, 0], sharpness: 10, glow: 0.8 } },
});

export default {
  camera: { target: [0, 0.36, 0], yaw: 0, pitch: 22, distance: 5.6, fov: 30 },
  background: "#2c3452",
  sun: { azimuth: 35, elevation: 45 },
  objects: {
    potion: pickup("potion", [-1.45, 0, 0.5], 0, "#ffb8e0", 2.2),
    coin: pickup("coin", [-0.9, 0.12, -0.8], 25, "#fff3c4", 2.6),
    gem: pickup("gem", [-0.05, 0.1, 0.9], 10, "#d6fbff", 3.1),
    key: pickup("key", [0.7, 0.12, -0.8], -15, "#fff3c4", 3.8),
    crate: pickup("crate", [1.35, 0, 0.5], 20, "#ffe2a8", 2.9),
    floor: {
      model: "plane",
      scale: 200,
      pickable: false,
      material: { color: "#2c3452", roughness: 1 },
    },
  },
} satisfies Scene;
