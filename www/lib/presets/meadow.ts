import type { Scene } from "../types.ts";

// Rolling hills against a low sun.
export default {
  camera: { target: [0, 3.2, 0], yaw: 20, pitch: 7, distance: 9, fov: 42 },
  sun: { azimuth: -178, elevation: 13 },
  objects: {
    hills: {
      model: "terrain",
      scale: [260, 300, 260],
      material: { color: "#33481c", roughness: 1 },
      effects: {
        grass: {
          density: 320,
          width: 0.02,
          widthRandom: 0.006,
          height: 0.62,
          heightRandom: 0.24,
          forward: 0.4,
          curve: 2.4,
          taper: 0.55,
          segments: 5,
          bendRandom: 0.15,
          clumping: 0.75,
          topColor: "#8fbc4a",
          bottomColor: "#24501a",
          dryColor: "#d4bf72",
          dryness: 0.3,
          glow: 0.9,
          sheen: 0.8,
          windStrength: 0.7,
          windScale: 0.008,
          windSpeed: [-0.028, 0.01],
          windBias: [0.16, -0.04],
          flex: 0.9,
        },
      },
    },
  },
} satisfies Scene;
