import type { Scene } from "../types.ts";
import { prop } from "./prop.ts";

export default {
  camera: { target: [0, 0.5, 0], yaw: 40, pitch: 15, distance: 8.5 },
  sun: { azimuth: -118, elevation: 33 },
  objects: {
    river: {
      model: "plane",
      scale: 40,
      effects: {
        flow: {
          flowMap: "river",
          tiling: 10,
          speed: 0.6,
          strength: 0.035,
          jump: [0.24, 0.208],
          offset: -0.5,
          heightScale: 0.25,
          heightModulated: 10,
        },
        water: { tint: "#80e8dc", foam: 0.16 },
      },
    },
    valley: {
      model: "valley",
      material: { normalMap: "stoneNormal", normalScale: 0.7, tiling: [230, 230] },
      scale: 40,
      effects: { grass: { mask: "banks", density: 170, width: 0.022, height: 0.34, heightRandom: 0.16 } },
    },
    boulder: prop("rock", -0.6, -0.7, -0.6, 1.9),
    rock1: prop("rock", 2.6, -0.6, 1.8, 1.2),
    rock2: prop("rock", -0.8, -0.25, 2.8, 1),
    rock3: prop("rock", 1.4, -0.3, -2.4, 1.3),
    rock4: prop("rock", -4, -0.6, -4.6, 1.5),
    tree1: prop("tree", -4.8, 0.1, -0.2, 0.9),
    tree2: prop("tree", 0.6, 0.1, -6.5, 1),
    pine1: prop("pine", -8.4, 0.1, -4.4, 1.1),
    pine2: prop("pine", -9.4, 0.1, -8.4, 1.3),
    hills: { model: "terrain", position: [-70, -1, -90], rotation: [0, 40, 0], scale: [320, 420, 170] },
    rock5: prop("rock", 2.6, -0.3, -13.5, 3.4),
    pine4: prop("pine", 4.4, 0.1, -10.5, 1),
    pine5: prop("pine", -15, 0.3, -3, 1.2),
    pine3: prop("pine", -1, 0.1, -11, 1.2),
  },
} satisfies Scene;
