import type { Scene, SceneObject } from "../types.ts";

// Two hosts face each other. Each has two lines of five companies, and a company is a tank and 99 workers.
const HOSTS = [
  { side: -1, colors: ["#2f7be0", "#22b8cf", "#6a5ae0", "#35b45c"] },
  { side: 1, colors: ["#e0452f", "#f5b31b", "#f07a22", "#d6408b"] },
];
const [FILES, RANKS, SPACING] = [11, 9, 1.25];

const objects: Record<string, SceneObject> = {
  ground: {
    model: "plane",
    scale: 3000,
    material: { map: "sand", tiling: [120, 120], roughness: 0.95 },
    effects: { marker: { size: 1.5, color: "#19c94b" } },
  },
};
let count = 0;
for (const { side, colors } of HOSTS) {
  for (let company = 0; company < 10; company++) {
    const [front, middle] = [side * (company < 5 ? 3.5 : 20), ((company % 5) - 2) * 17];
    const effects = {
      teamColor: { color: colors[company % colors.length] },
      outline: { when: "active", color: "#fff", width: 2 },
    } as const;
    const unit = (model: string, back: number, across: number): SceneObject =>
      (objects[`${model} ${++count}`] = {
        model,
        position: [front + side * back, 0, middle + across],
        rotation: [0, -90 * side, 0],
        driveSpeed: 6,
        effects,
      });
    unit("tank", 0, 0).effects = { ...effects, scroll: { parts: ["tracks"], follow: true } };
    for (let place = 0; place < FILES * RANKS; place++) {
      unit("worker", 3 + Math.floor(place / FILES) * SPACING, ((place % FILES) - (FILES - 1) / 2) * SPACING);
    }
  }
}

export default {
  camera: { target: [-3, 0, 25], yaw: 24, pitch: 21, distance: 26, fov: 40 },
  sun: { azimuth: 75, elevation: 38 },
  objects,
} satisfies Scene;
