import type { Scene } from "../types.ts";
import { prop } from "./prop.ts";

const crag = (x: number, y: number, z: number, scale: Parameters<typeof prop>[4]) => ({
  ...prop("rock", x, y, z, scale),
  material: { color: "#b09c84" },
});

export default {
  camera: { target: [0, 1.5, 0], yaw: 20, pitch: 9, distance: 20 },
  sun: { azimuth: 172, elevation: 27 },
  objects: {
    sea: {
      model: "plane",
      scale: 80,
      effects: {
        water: {
          endless: true,
          waves: 0.85,
          wavelength: 18,
          color: "#03486a",
          density: 0.5,
          foam: 1.2,
          rippleSize: 6,
          ripples: 0.55,
          tint: "#60e0d0",
        },
      },
    },
    island: crag(-13, -3, -14, [11, 11, 10]),
    stack: crag(-6.5, -3, -9, [4, 10, 4]),
    skerry: crag(-5, -1.7, 2, 4),
    pine1: prop("pine", -13.5, 3.4, -14, 1.1),
    pine2: prop("pine", -11.6, 3.2, -13, 0.8),
  },
} satisfies Scene;
