import type { Scene } from "../types.ts";

// Most blades are stalks with an ear; the rest are their leaves.
export default {
  camera: { target: [0, 0.95, 0], yaw: 10, pitch: 8, distance: 4, fov: 42 },
  sun: { azimuth: 135, elevation: 22 },
  objects: {
    field: {
      model: "plane",
      scale: 600,
      material: { color: "#6b5028", roughness: 1 },
      effects: {
        grass: {
          translucency: 0.3,
          ears: 0.6,
          density: 300,
          width: 0.015,
          height: 0.8,
          heightRandom: 0.25,
          forward: 0.2,
          curve: 4,
          taper: 0.7,
          segments: 7,
          bendRandom: 0.07,
          clumping: 0.55,
          topColor: "#c4ac5c",
          bottomColor: "#6e5a20",
          dryColor: "#e8c67c",
          dryness: 0.4,
          glow: 0.4,
          sheen: 0.5,
          occlusion: 0.8,
          windStrength: 0.45,
          windSpeed: [-0.03, 0.012],
          windBias: [0.12, 0],
          lod: 0.7,
          flex: 0.6,
          regrow: 10,
        },
      },
    },
  },
} satisfies Scene;
