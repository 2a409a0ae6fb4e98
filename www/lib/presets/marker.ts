import type { Effects, Scene, SceneObject } from "../types.ts";

const pad = (x: number, z: number, marker: Effects["marker"]): SceneObject => ({
  model: "box",
  position: [x, 0.03, z],
  scale: [3.4, 0.12, 3.4],
  material: { color: "#39414f" },
  effects: { marker: { beacon: true, size: 0.8, ...marker } },
});

export default {
  camera: { target: [0, 0.3, -0.6], yaw: 14, pitch: 36, distance: 14, fov: 35 },
  sun: { azimuth: 70, elevation: 48 },
  objects: {
    ground: {
      model: "plane",
      scale: 400,
      material: { map: "sand", tiling: [40, 40], roughness: 0.95 },
      effects: { marker: { size: 0.8, color: "#19c94b" } },
    },
    move: pad(0, 1, { duration: 1.2 }),
    attack: pad(-4, 1, { color: "#ff5240", arrows: 3, duration: 0.9, height: 1.1 }),
    rally: pad(4, 1, { color: "#47c8ff", arrows: 8, size: 0.6, duration: 1.6, period: 2.8, length: 2.8 }),
    tank: {
      model: "tank",
      position: [-1.5, 0, -3.6],
      rotation: [0, 60, 0],
      driveSpeed: 4,
      effects: {
        teamColor: { color: "#2f7be0" },
        scroll: { parts: ["tracks"], follow: true },
        outline: { when: "active", color: "#fff" },
      },
    },
    rock: { model: "rock", position: [4, 0, -4], scale: 1.6, material: { color: "#b59a80" } },
  },
} satisfies Scene;
