import type { Scene } from "../types.ts";

export default {
  camera: { target: [0, 1, 0.2], yaw: 48, pitch: 11, distance: 6.2, fov: 32 },
  sun: { azimuth: 105, elevation: 34 },
  objects: {
    tank: {
      model: "tank",
      effects: { teamColor: { color: "#e0452f" }, scroll: { parts: ["tracks"], speed: [0, 0.5] } },
    },
    // The ground slides by at the belts' own metre a second: one tile is 5 m.
    ground: {
      model: "plane",
      scale: 400,
      pickable: false,
      material: { map: "stone", normalMap: "stoneNormal", color: "#ffeed6", tiling: [80, 80], roughness: 0.85 },
      effects: { scroll: { speed: [0, 0.2] } },
    },
  },
} satisfies Scene;
