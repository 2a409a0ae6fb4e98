import type { Scene } from "../types.ts";

// Three orders: move, attack and gather. As beacons they play before anyone has clicked.
export default {
  camera: { target: [0.2, 0.3, -1.4], yaw: 0, pitch: 32, distance: 12, fov: 35 },
  sun: { azimuth: -55, elevation: 42 },
  objects: {
    ground: {
      model: "plane",
      scale: 400,
      material: { map: "stone", normalMap: "stoneNormal", color: "#8f9bb0", tiling: [50, 50], roughness: 0.9 },
      effects: { marker: { beacon: true, size: 1.3 } },
    },
    tank: {
      model: "tank",
      position: [-3.7, 0, -3.6],
      rotation: [0, 52, 0],
      driveSpeed: 4,
      effects: {
        teamColor: { color: "#2f7be0" },
        scroll: { parts: ["tracks"], follow: true },
        outline: { when: "active", color: "#fff" },
      },
    },
    enemy: {
      model: "worker",
      position: [3.2, 0, -4.4],
      rotation: [0, -30, 0],
      effects: {
        teamColor: { color: "#e0452f" },
        marker: { beacon: true, color: "#ff5240", arrows: 3, size: 1.1, height: 1.2, duration: 0.78 },
      },
    },
    coin: {
      model: "coin",
      position: [3, 0, 1],
      effects: { marker: { beacon: true, color: "#ffd23c", arrows: 8, period: 2.6, length: 2.6, duration: 0.85 } },
    },
  },
} satisfies Scene;
