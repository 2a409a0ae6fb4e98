import type { Scene } from "../types.ts";

// Rolling hills against a low sun.
export default {
  camera: { target: [99, 5.95, 90], yaw: 58, pitch: 7, distance: 5.5, fov: 42 },
  sun: { azimuth: -100, elevation: 11 },
  objects: {
    hills: {
      model: "terrain",
      scale: [300, 460, 300],
      material: { color: "#33481c", roughness: 1 },
      effects: {
        grass: {
          translucency: 0.3,
          occlusion: 0.8,
          ears: 0.03,
          density: 320,
          width: 0.018,
          widthRandom: 0.006,
          height: 0.62,
          heightRandom: 0.24,
          forward: 0.32,
          curve: 2.4,
          taper: 0.55,
          segments: 6,
          bendRandom: 0.15,
          clumping: 0.75,
          topColor: "#86ad48",
          bottomColor: "#24501a",
          dryColor: "#cdb878",
          dryness: 0.3,
          glow: 0.9,
          sheen: 0.8,
          windStrength: 0.7,
          windScale: 0.008,
          windSpeed: [-0.025, 0.018],
          windBias: [0.14, -0.1],
          lod: 0.7,
          flex: 0.9,
        },
      },
    },
  },
} satisfies Scene;
