import type { Scene } from "../types.ts";

// Most blades are stalks with an ear; the rest are their leaves.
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
          ears: 0.7,
          density: 260,
          width: 0.02,
          height: 0.8,
          heightRandom: 0.22,
          forward: 0.26,
          curve: 4,
          taper: 0.7,
          segments: 7,
          bendRandom: 0.07,
          clumping: 0.25,
          topColor: "#d8bc6a",
          bottomColor: "#9a7a30",
          dryColor: "#f2d08c",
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
