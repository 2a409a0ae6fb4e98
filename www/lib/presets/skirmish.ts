import type { Scene, SceneObject, Vec3 } from "../types.ts";

// The front page. Its link should stay under 2,000 characters, so numbers are short and settings repeat.
const [BLUE, RED] = ["#2f7be0", "#e0452f"];
const outline = { when: "active", color: "#fff" } as const;

const place = (model: string, position: Vec3, turn: number, rest?: Partial<SceneObject>): SceneObject => ({
  model,
  position,
  rotation: [0, turn, 0],
  ...rest,
});

const tank = (color: string, position: Vec3, turn: number): SceneObject =>
  place("tank", position, turn, {
    driveSpeed: 4,
    effects: { teamColor: { color }, outline, scroll: { parts: ["tracks"], follow: true } },
  });

const worker = (color: string, position: Vec3, turn: number): SceneObject =>
  place("worker", position, turn, { driveSpeed: 3, effects: { teamColor: { color }, outline } });

const pickup = (model: string, position: Vec3, turn: number): SceneObject =>
  place(model, position, turn, {
    scale: 1.3,
    effects: { shimmer: { speed: 3, frequency: 3, sharpness: 8, glow: 0.6 }, outline },
  });

const scenery = (model: string, position: Vec3, turn: number, scale: number): SceneObject =>
  place(model, position, turn, { scale, pickable: false });

const marker = { color: "#fff36b", size: 1 };

export default {
  camera: { target: [0.4, 0.8, 1.2], yaw: 0, pitch: 27, distance: 21.5, fov: 32 },
  sun: { azimuth: -62, elevation: 30, color: "#fff2dd" },
  objects: {
    "blue tank": tank(BLUE, [-3.6, 0.37, 5.2], 62),
    "red tank": tank(RED, [5.6, 0.29, -1.6], -52),
    "red reserve": tank(RED, [3.4, 0.35, -7], -30),
    "blue scout": worker(BLUE, [-0.3, 0.31, 7.4], 30),
    "blue cook": worker(BLUE, [-9.4, 0.46, 1], 50),
    "red scout": worker(RED, [7.6, 0.27, 1.6], -40),
    "red miner": worker(RED, [9.6, 0.36, -3.6], -10),
    gem: pickup("gem", [1.2, 0.7, 1.6], 0),
    coin: pickup("coin", [-6.2, 0.86, 6.4], 0),
    potion: pickup("potion", [9.6, 0.51, 2.2], 0),
    crate: pickup("crate", [-8.4, 0.55, 4], 30),
    campfire: scenery("logs", [-7.6, 0.51, 1.8], 0, 1.3),
    flames: {
      model: "quad",
      position: [-7.6, 1.66, 1.8],
      scale: [1.6, 2.2, 1],
      pickable: false,
      effects: { fire: { billboard: true, soot: 0.8 } },
    },
    islet: scenery("rock", [1.2, -1, 1.6], 30, 2.4),
    "rock 1": scenery("rock", [-5.6, -0.5, -3], 0, 1.5),
    "rock 2": scenery("rock", [11.6, 0.42, -3], 60, 2),
    "rock 3": scenery("rock", [5.6, -0.7, 6], 30, 1.5),
    "oak 1": scenery("tree", [-12, 0.37, -2], 0, 1.3),
    "oak 2": scenery("tree", [8.6, 0.6, -10], 30, 1.3),
    "oak 3": scenery("tree", [-15, 0.31, -12], 60, 1.5),
    "pine 1": scenery("pine", [-12, 0.23, -7], 0, 1.3),
    "pine 2": scenery("pine", [12, 0.52, -8], 30, 1.5),
    "pine 3": scenery("pine", [1, 0.29, -14], 60, 1.1),
    "pine 4": scenery("pine", [5, 0.48, -16], 0, 1.3),
    "pine 5": scenery("pine", [16, 0.6, -13], 60, 1.3),
    land: {
      model: "valley",
      scale: [56, 40, 56],
      effects: {
        grass: { mask: "banks", density: 160, height: 0.3, heightRandom: 0.12, width: 0.045, forward: 0.2, regrow: 8 },
        marker,
      },
    },
    river: {
      model: "plane",
      scale: 56,
      effects: {
        flow: { flowMap: "river", tiling: 12, speed: 0.6, strength: 0.03, heightScale: 0.5 },
        water: { color: "#0b7f96", density: 1.8, foam: 0.1 },
        marker,
      },
    },
  },
} satisfies Scene;
