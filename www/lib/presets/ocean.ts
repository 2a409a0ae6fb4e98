import type { Scene } from "../types.ts";

export default {
  camera: { target: [0, 1, 0], yaw: 20, pitch: 11, distance: 20 },
  sun: { azimuth: 175, elevation: 25 },
  objects: {
    sea: {
      model: "plane",
      scale: 80,
      effects: {
        water: {
          endless: true,
          waves: 0.85,
          wavelength: 18,
          color: "#04405c",
          density: 0.5,
          foam: 1.2,
          rippleSize: 8,
          ripples: 0.7,
          tint: "#60e0d0",
        },
      },
    },
    stack: { model: "rock", position: [-8, -2, -5], rotation: [0, 40, 0], scale: [6, 11, 6] },
    skerry: { model: "rock", position: [-4, -1.6, 1], rotation: [0, 160, 0], scale: 4 },
  },
} satisfies Scene;
