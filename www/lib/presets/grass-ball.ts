import type { Scene } from "../types.ts";

// Blades grow along the normal, so a ball is furry all round. The pointer parts them.
export default {
  camera: { target: [0, 1.9, 0], yaw: 20, pitch: 14, distance: 7 },
  sun: { azimuth: 75, elevation: 38 },
  objects: {
    ball: {
      model: "sphere",
      position: [0, 2.1, 0],
      scale: 3,
      material: { color: "#2a4a18", roughness: 1 },
      effects: {
        grass: {
          density: 1100,
          width: 0.028,
          widthRandom: 0.008,
          height: 0.36,
          heightRandom: 0.14,
          forward: 0.22,
          taper: 0.6,
          segments: 6,
          windScale: 0.025,
          windSpeed: [0.05, 0.03],
        },
      },
    },
    floor: { model: "plane", scale: 2000, material: { color: "#c4bca8", roughness: 1 } },
  },
} satisfies Scene;
