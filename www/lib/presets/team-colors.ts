import type { Scene, SceneObject } from "../types.ts";

const TEAMS = { red: "#e0452f", gold: "#f5b31b", green: "#35b45c", blue: "#2f7be0" };

const objects: Record<string, SceneObject> = {
  ground: {
    model: "plane",
    scale: 400,
    pickable: false,
    material: { map: "sand", tiling: [30, 30], roughness: 0.95 },
  },
};
for (const [index, [team, color]] of Object.entries(TEAMS).entries()) {
  const x = (index - 1.5) * 3.1;
  const effects = { teamColor: { color } };
  objects[`${team} tank`] = { model: "tank", position: [x, 0, -1.2], effects };
  objects[`${team} worker`] = { model: "worker", position: [x + 0.2, 0, 2.2], rotation: [0, 20, 0], effects };
}

export default {
  camera: { target: [1.1, 0.5, 0], yaw: 38, pitch: 23, distance: 15, fov: 30 },
  sun: { azimuth: 85, elevation: 36 },
  objects,
} satisfies Scene;
