import type { Scene } from "../types.ts";
import { prop } from "./prop.ts";

// A burning tank in the desert: the haze bends the flames and all that lies behind them.
export default {
  camera: { target: [0, 1.7, 0], yaw: 25, pitch: 9, distance: 7 },
  sun: { azimuth: -55, elevation: 26 },
  objects: {
    haze: {
      model: "quad",
      position: [0, 2.8, 0],
      scale: [4.5, 5.5, 1],
      pickable: false,
      effects: { refraction: { mode: "haze", billboard: true, scale: 14, speed: 3 } },
    },
    flames: {
      model: "quad",
      position: [0.3, 2.4, -0.3],
      scale: [2.8, 3.4, 1],
      effects: { fire: { billboard: true, soot: 1, scale: 5 } },
    },
    tank: {
      model: "tank",
      position: [0, -0.1, 0],
      rotation: [0, -30, 5],
      effects: { teamColor: { color: "#8a7440" } },
    },
    sand: { model: "plane", scale: 600, material: { map: "sand", tiling: [110, 110], roughness: 1 } },
    dunes: { model: "terrain", position: [-40, -1, -130], scale: [220, 420, 160], material: { color: "#dcb884" } },
    ...Object.fromEntries(
      [-9, -6.5, -4, -1.5, 1].map((x, index) => [
        `pillar${index + 1}`,
        {
          model: "box",
          position: [x, 0, -7],
          scale: [0.9, [7, 10, 11, 10, 5][index], 0.9],
          material: { color: "#f0cf9c", map: "stone", normalMap: "stoneNormal", tiling: [0.4, 4] },
        },
      ]),
    ),
    crate: prop("crate", 2.6, 0, 0.2),
    rock: { ...prop("rock", -3.4, -0.1, 1.4, 1.2), material: { color: "#b88a60" } },
  },
} satisfies Scene;
