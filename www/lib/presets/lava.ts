import type { Scene, SceneObject, Vec3 } from "../types.ts";

const basalt = (position: Vec3, turn: number, scale: Vec3): SceneObject => ({
  model: "rock",
  position,
  rotation: [0, turn, 0],
  scale,
  material: { color: "#554a4e" },
});

export default {
  camera: { target: [0, 0, 0], yaw: 14, pitch: 30, distance: 12, fov: 40 },
  background: "#1a0d0c",
  sun: { azimuth: -60, elevation: 25, color: "#ffb48c", intensity: 0.9, ambient: 0.6 },
  objects: {
    lava: {
      model: "plane",
      scale: 40,
      material: { map: "lava", emissiveMap: "lava", emissive: "#fff", emissiveStrength: 1.3, roughness: 0.8 },
      effects: { flow: { flowMap: "river", tiling: 7, speed: 0.15, strength: 0.04, offset: -0.5, heightScale: 1 } },
    },
    banks: {
      model: "valley",
      position: [0, -0.2, 0],
      scale: [40, 70, 40],
      material: { color: "#4a3660", map: "stone", normalMap: "stoneNormal", tiling: [9, 9] },
    },
    spire: basalt([-5, 0, -0.5], 20, [2, 4.5, 2]),
    boulder: basalt([4.6, 0, -1.2], 140, [2.2, 2.6, 2.2]),
    island: basalt([0.4, -0.1, 0.8], 80, [1.1, 1, 1.1]),
  },
} satisfies Scene;
