import type { Scene, SceneObject, Vec3 } from "../types.ts";

const wall = (position: Vec3, turn: number): SceneObject => ({
  model: "box",
  position,
  rotation: [0, turn, 0],
  scale: [8.6, 0.5, 0.6],
  material: { color: "#c9bca4", roughness: 0.9 },
});

export default {
  camera: { target: [0, -0.5, 0], yaw: 24, pitch: 38, distance: 11, fov: 35 },
  sun: { azimuth: -128, elevation: 50 },
  objects: {
    // The values of Jasper Flick's "Texture Distortion" tutorial.
    water: {
      model: "plane",
      scale: 8,
      material: { color: "#4e83a9", map: "water", roughness: 0.22 },
      effects: {
        flow: { jump: [6 / 25, 5 / 24], tiling: 3, speed: 0.5, strength: 0.1, heightScale: 0.1, heightModulated: 9 },
      },
    },
    north: wall([-0.3, 0, -4.3], 0),
    east: wall([4.3, 0, -0.3], 90),
    south: wall([0.3, 0, 4.3], 0),
    west: wall([-4.3, 0, 0.3], 90),
    paving: {
      model: "plane",
      position: [0, -0.1, 0],
      scale: 400,
      pickable: false,
      material: { map: "stone", normalMap: "stoneNormal", tiling: [90, 90], roughness: 0.9 },
    },
  },
} satisfies Scene;
