import type { Scene } from "../types.ts";

// A lens, a prism and a moulded pane, each with something behind it to bend.
export default {
  camera: { target: [0, 0.7, 0], yaw: 10, pitch: 24, distance: 6.6, fov: 40 },
  background: "#18202e",
  sun: { azimuth: -50, elevation: 50 },
  objects: {
    ball: {
      model: "sphere",
      position: [0, 0.95, 0.7],
      scale: 1.9,
      effects: { refraction: { dispersion: 0.2, castShadow: true } },
    },
    gem: {
      model: "gem",
      position: [2.2, 0, 0.3],
      scale: 2.1,
      effects: { refraction: { strength: 1.3, tint: "#ffd8e8", dispersion: 0.5, castShadow: true } },
    },
    pane: {
      model: "box",
      position: [-2.3, 1, 0.3],
      rotation: [0, 24, 0],
      scale: [1.8, 2, 0.16],
      material: { normalMap: "stoneNormal", tiling: [0.5, 0.55], normalScale: 1.6 },
      effects: { refraction: { strength: 0.5, tint: "#b8ecf0", reflection: 1.5 } },
    },
    floor: {
      model: "plane",
      scale: 8,
      position: [0, 0, -1],
      material: { map: "checker", tiling: [2, 2], roughness: 0.9 },
    },
    worker: { model: "worker", position: [-2.9, 0, -1], rotation: [0, 30, 0], effects: { teamColor: {} } },
    potion: { model: "potion", position: [-0.2, 0, -1.6], scale: 1.8 },
    coin: { model: "coin", position: [1.7, 0, -1.9], rotation: [0, -15, 0], scale: 1.8 },
  },
} satisfies Scene;
