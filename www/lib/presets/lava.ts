import type { Scene, SceneObject, Vec3 } from "../types.ts";

const basalt = (position: Vec3, turn: number, scale: Vec3): SceneObject => ({
  model: "rock",
  position,
  rotation: [0, turn, 0],
  scale,
  material: { color: "#4b5060", emissive: "#1a0400" },
});

export default {
  camera: { target: [0, 0.3, 0], yaw: 14, pitch: 29, distance: 12, fov: 38 },
  background: "#2a0d08",
  sun: { azimuth: -55, elevation: 16, color: "#ffb088", intensity: 1.3, ambient: 0.5 },
  objects: {
    lava: {
      model: "plane",
      scale: 90,
      material: {
        color: "#a66",
        map: "lava",
        emissiveMap: "lava",
        emissive: "#fff",
        emissiveStrength: 1.5,
        roughness: 1,
      },
      effects: { flow: { tiling: 10, speed: 0.16, strength: 0.012, offset: -0.5, noise: 2, heightScale: 1.5 } },
    },
    spire: basalt([-4.4, -0.3, -1.5], 20, [2.4, 4.8, 2.4]),
    ledge: basalt([-5, -0.3, 0.6], 200, [3.4, 1.6, 3]),
    crag: basalt([3.6, -0.3, -6], 140, [4, 4.4, 3.4]),
    boulder: basalt([5.4, -0.2, -1], 60, [2, 1.8, 2]),
    island: basalt([0.8, -0.2, 1], 0, [2.2, 1.2, 2]),
    gem: {
      model: "gem",
      position: [0.65, 0.75, 1],
      scale: 1.2,
      material: { emissive: "#0a6a80" },
      effects: { shimmer: { speed: 3, frequency: 5, axis: [1, 1, 0], sharpness: 10 } },
    },
  },
} satisfies Scene;
