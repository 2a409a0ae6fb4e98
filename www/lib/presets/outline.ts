import type { Scene } from "../types.ts";

export default {
  camera: { target: [0.35, 0.7, 0.3], yaw: 18, pitch: 20, distance: 9.8, fov: 30 },
  sun: { azimuth: 60, elevation: 42 },
  objects: {
    tank: {
      model: "tank",
      position: [0, 0, -0.6],
      rotation: [0, -22, 0],
      effects: { teamColor: { color: "#2f7be0" }, outline: { color: "#ffd23c", width: 4 } },
    },
    worker: {
      model: "worker",
      position: [-1.7, 0, 2.3],
      rotation: [0, 30, 0],
      effects: { outline: { mode: "hull", color: "#fff", thickness: 0.035 } },
    },
    gem: {
      model: "gem",
      position: [2.5, 0.15, 2],
      effects: { outline: { color: "#6ff3ff", width: 3, glow: 1 } },
    },
    scout: {
      model: "worker",
      position: [2.7, 0, -1.9],
      effects: { teamColor: {}, outline: { color: "#ff5240", occluded: "show" } },
    },
    rock: { model: "rock", position: [3, 0, -0.9], scale: 1.3, effects: { outline: { when: "hover" } } },
    crate: {
      model: "crate",
      position: [-3, 0, -1],
      rotation: [0, -15, 0],
      scale: 1.3,
      effects: { outline: { when: "hover" } },
    },
    ground: {
      model: "plane",
      scale: 400,
      pickable: false,
      material: { color: "#3d5566", roughness: 1 },
    },
  },
} satisfies Scene;
