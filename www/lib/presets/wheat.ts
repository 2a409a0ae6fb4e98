import type { Scene } from "../types.ts";

// Each blade is a card, cut from the built-in picture of a stalk.
export default {
  camera: { target: [0, 1, 0], yaw: 10, pitch: 9, distance: 4.5, fov: 42 },
  sun: { azimuth: 110, elevation: 22 },
  objects: {
    field: {
      model: "plane",
      scale: 600,
      material: { color: "#6b5028", roughness: 1 },
      effects: {
        grass: {
          bladeMap: "wheat",
          density: 170,
          width: 0.075,
          height: 1,
          heightRandom: 0.12,
          forward: 0.26,
          curve: 4,
          taper: 0,
          segments: 7,
          bendRandom: 0.07,
          clumping: 0.25,
          topColor: "#f2cc78",
          bottomColor: "#9a7a30",
          dryColor: "#e0a850",
          dryness: 0.4,
          glow: 0.5,
          sheen: 0.2,
          occlusion: 0.6,
          windStrength: 0.35,
          windSpeed: [-0.03, 0.012],
          windBias: [0.12, 0],
          flex: 0.8,
          regrow: 10,
        },
      },
    },
  },
} satisfies Scene;
