import type { Scene } from "../types.ts";

export default {
  camera: { target: [0, 0, 0], yaw: 30, pitch: 28, distance: 14 },
  objects: {
    land: { model: "valley", scale: 40, effects: { marker: {} } },
    river: {
      model: "plane",
      scale: 40,
      effects: { flow: { flowMap: "river", tiling: 10, strength: 0.05 }, water: {} },
    },
    tank: { model: "tank", position: [-5, 0.3, 2], effects: { teamColor: {}, outline: {} } },
    rock: { model: "rock", position: [0, -0.3, 0] },
    worker: {
      model: "worker",
      position: [-3.5, 0.2, 4],
      effects: { teamColor: {}, outline: { mode: "hull", thickness: 0.04 } },
    },
    fire: { model: "quad", position: [4, 1.2, 2], scale: 2, effects: { fire: { billboard: true } } },
    glass: { model: "sphere", position: [2, 1.2, 5], scale: 2, effects: { refraction: {} } },
  },
} satisfies Scene;
