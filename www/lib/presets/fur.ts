import type { Scene } from "../types.ts";

// Fur is fine, dense grass.
export default {
  camera: { target: [0, 0.95, 0], yaw: 28, pitch: 12, distance: 3.7 },
  sun: { azimuth: 95, elevation: 32 },
  objects: {
    ring: {
      model: "torus",
      position: [0, 1.05, 0],
      rotation: [72, 0, 0],
      scale: 1.8,
      material: { color: "#7a3414", roughness: 1 },
      effects: {
        grass: {
          density: 26000,
          width: 0.004,
          height: 0.13,
          heightRandom: 0.04,
          forward: 0.11,
          segments: 4,
          bendRandom: 0.35,
          clumping: 0.8,
          topColor: "#f59a3c",
          bottomColor: "#a03c0c",
          dryColor: "#ffd9a0",
          dryness: 0.4,
          glow: 0.9,
          sheen: 0.25,
          occlusion: 0.7,
          windStrength: 0.5,
          windScale: 0.06,
          windSpeed: [0.06, 0.04],
          lod: 0.6,
          regrow: 2.5,
        },
      },
    },
    floor: { model: "plane", scale: 1000, material: { color: "#8f9aa6", roughness: 1 } },
  },
} satisfies Scene;
