import type { Scene } from "../types.ts";

// Short, dense grass. Select the tank and click the ground: it leaves a trail.
export default {
  camera: { target: [0, 0.3, 0], yaw: 35, pitch: 27, distance: 9.5 },
  sun: { azimuth: 110, elevation: 40 },
  objects: {
    lawn: {
      model: "plane",
      scale: 400,
      material: { color: "#3c5a20", roughness: 1 },
      effects: {
        grass: {
          density: 900,
          width: 0.02,
          height: 0.24,
          heightRandom: 0.06,
          forward: 0.12,
          taper: 0.6,
          segments: 2,
          bendRandom: 0.25,
          clumping: 0.4,
          topColor: "#7fb83e",
          bottomColor: "#2c6418",
          dryColor: "#a8c452",
          dryness: 0.3,
          occlusion: 0.55,
          windStrength: 0.4,
          windScale: 0.02,
          regrow: 8,
        },
        marker: { color: "#ffffff" },
      },
    },
    tank: {
      model: "tank",
      position: [-1, 0, 0],
      rotation: [0, 80, 0],
      driveSpeed: 3,
      effects: {
        teamColor: { color: "#d33a2c" },
        scroll: { parts: ["tracks"], follow: true },
        outline: { when: "active" },
      },
    },
    ball: { model: "sphere", position: [2.8, 0.45, 1.2], scale: 0.9, material: { color: "#f4f0e6", roughness: 0.35 } },
  },
} satisfies Scene;
