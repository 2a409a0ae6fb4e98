import type { Scene } from "../types.ts";

// The shadows have the same holes, and so do the outlines under the pointer.
const outline = { when: "hover", width: 2 } as const;

export default {
  camera: { target: [0, 0.5, 0], yaw: 15, pitch: 24, distance: 6.8, fov: 40 },
  background: "#161a24",
  sun: { azimuth: -60, elevation: 42 },
  objects: {
    tank: {
      model: "tank",
      rotation: [0, 50, 0],
      effects: { teamColor: { color: "#2c6fd3" }, dissolve: { amount: 0.08, speed: 0.12, scale: 1.8 }, outline },
    },
    worker: {
      model: "worker",
      position: [-2.5, 0, 0.8],
      rotation: [0, 35, 0],
      effects: { teamColor: {}, dissolve: { amount: 0.1, speed: 0.15, scale: 2.5, color: "#30c8ff" }, outline },
    },
    crate: {
      model: "crate",
      position: [2.6, 0, 0],
      rotation: [0, -20, 0],
      scale: 1.6,
      effects: { dissolve: { amount: 0.25, speed: 0.09, scale: 5, color: "#8cff40" }, outline },
    },
    floor: {
      model: "sphere",
      position: [0, -0.03, 0],
      scale: [7.6, 0.06, 5],
      material: { color: "#394058", roughness: 0.9 },
    },
  },
} satisfies Scene;
