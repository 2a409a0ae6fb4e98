import type { Scene, SceneObject } from "../types.ts";

const TEAMS = { red: "#e0452f", gold: "#f5b31b", green: "#35b45c", blue: "#2f7be0" };

const objects: Record<string, SceneObject> = {
  ground: {
    model: "plane",
    scale: 400,
    pickable: false,
    material: { map: "stone", normalMap: "stoneNormal", tiling: [60, 60], roughness: 0.85 },
  },
};
for (const [index, [team, color]] of Object.entries(TEAMS).entries()) {
  const x = (index - 1.5) * 3.1;
  const effects = { teamColor: { color } };
  objects[`${team} tank`] = { model: "tank", position: [x, 0, -1.2], effects };
  objects[`${team} worker`] = { model: "worker", position: [x + 0.2, 0, 2.2], rotation: [0, 20, 0], effects };
}

export default {
  camera: { target: [0.5, 0.6, 0.2], yaw: 26, pitch: 22, distance: 15, fov: 30 },
  sun: { azimuth: 65, elevation: 42 },
  objects,
} satisfies Scene;
