import type { Scene } from "../types.ts";

// The values of Erik Roystan Ross's tutorial, with all that goes beyond it turned off.
export default {
  camera: { target: [0.3, -0.5, 0.8], yaw: 25, pitch: 26, distance: 12.5 },
  sun: { azimuth: 80, elevation: 50 },
  objects: {
    ground: {
      model: "plane",
      scale: 10,
      material: { color: "#2c4a1c", roughness: 1 },
      effects: {
        grass: {
          density: 75,
          width: 0.1,
          widthRandom: 0.04,
          height: 0.5,
          heightRandom: 0.3,
          forward: 0.38,
          curve: 2,
          bendRandom: 0.2,
          translucency: 0.5,
          windStrength: 1,
          windScale: 0.01,
          windSpeed: [0.05, 0.05],
          topColor: "#94d854",
          bottomColor: "#106012",
          clumping: 0,
          dryness: 0,
          flex: 0,
          glow: 0,
          sheen: 0,
          occlusion: 0,
        },
      },
    },
  },
} satisfies Scene;
