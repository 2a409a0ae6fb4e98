import type { Scene } from "../types.ts";
import { prop } from "./prop.ts";

export default {
  camera: { target: [0, 0.8, 0], yaw: 20, pitch: 12, distance: 4 },
  background: "#0a0f20",
  // The sun is the only light, so a low orange one stands in for the fire, and the ground glows by itself.
  sun: { azimuth: 20, elevation: 9, color: "#ffa868", intensity: 0.5, ambient: 0.14, shadows: false },
  objects: {
    flames: {
      model: "quad",
      position: [0, 0.97, 0],
      scale: [1.25, 1.9, 1],
      effects: { fire: { billboard: true, soot: 0.6, sparks: 0.5 } },
    },
    haze: {
      model: "quad",
      position: [0, 1.8, 0],
      scale: [1.5, 2.4, 1],
      pickable: false,
      effects: { refraction: { mode: "haze", billboard: true, strength: 0.2, speed: 3 } },
    },
    logs: {
      model: "logs",
      parts: { logs: { material: { emissive: "#5a1c04" } }, stones: { material: { emissive: "#54280e" } } },
    },
    clearing: {
      model: "plane",
      position: [0, 0.01, 0],
      scale: 5.5,
      material: { color: "#3c4a28", emissive: "#ff8430", emissiveMap: "glow", emissiveStrength: 0.55, roughness: 1 },
    },
    ground: { model: "plane", scale: 300, material: { color: "#3c4a28", roughness: 1 } },
    crate: { ...prop("crate", 1.7, 0, -1) },
    rock: { ...prop("rock", -2, -0.1, -0.2) },
    pine1: prop("pine", -5.4, 0, -4.4, 1.1),
    pine2: prop("pine", -5, 0, -9.4, 1.3),
    pine3: prop("pine", 1.6, 0, -7, 1.2),
    pine4: prop("pine", -12, 0, -12, 1.2),
    pine5: prop("pine", -1, 0, -15, 1.2),
  },
} satisfies Scene;
