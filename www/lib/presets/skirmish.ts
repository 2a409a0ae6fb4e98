import type { Scene, SceneObject, Vec3 } from "../types.ts";
import { prop } from "./prop.ts";

// The front page. Its link should stay under 2,000 characters, so numbers are short and settings repeat.
const [BLUE, RED] = ["#2f7be0", "#e0452f"];
const outline = { when: "active", color: "#fff", occluded: "show" } as const;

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
    effects: { shimmer: { speed: 2.4, frequency: 5, axis: [1, 1, 0], sharpness: 8, glow: 0.6 }, outline },
  });

// Clicks pass through it to the ground.
const scenery = (model: string, position: Vec3, scale: number): SceneObject => ({
  ...prop(model, ...position, scale),
  pickable: false,
});

const marker = { color: "#fff", size: 1.3 };

export default {
  camera: { target: [0, 0.7, 1.2], yaw: 0, pitch: 30, distance: 22, fov: 32 },
  sun: { azimuth: 58, elevation: 36, color: "#fff4e2" },
  objects: {
    "blue tank": tank(BLUE, [-3.2, 0.37, 5.6], 62),
    "red tank": tank(RED, [5.6, 0.29, -1.4], -52),
    "red reserve": tank(RED, [2.4, 0.32, -6.4], -30),
    "blue scout": worker(BLUE, [0, 0.31, 7.8], 30),
    "blue cook": worker(BLUE, [-8.4, 0.39, 0.4], 50),
    "red scout": worker(RED, [6.6, 0.07, 2], -40),
    "red miner": worker(RED, [8.2, 0.39, -5.6], -10),
    gem: { ...pickup("gem", [1.1, 0.75, 1.6], 0), material: { color: "#e45cff" } },
    coin: pickup("coin", [-6, 0.88, 7], 30),
    potion: pickup("potion", [8.6, 0.51, 0.2], 0),
    crate: pickup("crate", [-7.2, 0.49, 4], 30),
    campfire: scenery("logs", [-6.4, 0.44, 1.4], 1.3),
    flames: {
      model: "quad",
      position: [-6.4, 1.59, 1.4],
      scale: [1.6, 2.2, 1],
      pickable: false,
      effects: { fire: { billboard: true, soot: 1 } },
    },
    islet: scenery("rock", [1.2, -0.9, 1.6], 2.4),
    "rock 1": scenery("rock", [-5.4, -0.6, -4], 1.6),
    "rock 2": scenery("rock", [10.4, 0.41, -4.6], 1.6),
    "rock 3": scenery("rock", [5.4, -0.7, 6], 1.6),
    "oak 1": scenery("tree", [-11, 0.3, -2.6], 1.1),
    "oak 2": scenery("tree", [8.4, 0.6, -10], 1.1),
    "oak 3": scenery("tree", [-15, 0.31, -13], 1.3),
    "pine 1": scenery("pine", [-12.4, 0.24, -8], 1.1),
    "pine 2": scenery("pine", [13, 0.49, -7], 1.3),
    "pine 3": scenery("pine", [0.6, 0.27, -12], 0.9),
    "pine 4": scenery("pine", [4, 0.46, -15], 1.1),
    "pine 5": scenery("pine", [14, 0.64, -14], 1.3),
    land: {
      model: "valley",
      scale: [56, 40, 56],
      effects: {
        grass: {
          mask: "banks",
          density: 160,
          height: 0.3,
          heightRandom: 0.12,
          width: 0.045,
          forward: 0.2,
          dryness: 0.3,
          windStrength: 1,
          regrow: 8,
        },
        marker,
      },
    },
    river: {
      model: "plane",
      scale: 56,
      effects: {
        flow: { flowMap: "river", tiling: 12, speed: 0.6, strength: 0.03, offset: -0.5, heightModulated: 10 },
        water: { color: "#08688f", tint: "#80e8dc", density: 1.4, foam: 0.16 },
        marker,
      },
    },
  },
} satisfies Scene;
