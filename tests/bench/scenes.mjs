// The workloads of three-scenes.mjs as scene documents: the peer's camera, sun, background and shadows, and defaults.

const degrees = (y, x) => (Math.atan2(y, x) * 180) / Math.PI;

function stage({ eye, target, shadows = true }, objects) {
  const [x, y, z] = eye.map((value, axis) => value - target[axis]);
  return {
    camera: { target, yaw: degrees(x, z), pitch: degrees(y, Math.hypot(x, z)), distance: Math.hypot(x, y, z) },
    background: "#9cc4e8",
    sun: { azimuth: degrees(40, 20), elevation: degrees(50, Math.hypot(40, 20)), shadows },
    objects,
  };
}

const floor = (size, color) => ({ model: "plane", scale: size, material: { color } });

function hue(turns) {
  const channel = (offset) => {
    const k = (offset + turns * 12) % 12;
    return 0.5 - 0.35 * Math.max(-1, Math.min(k - 3, 9 - k, 1));
  };
  return Buffer.from([0, 8, 4].map((offset) => Math.round(channel(offset) * 255))).toString("hex");
}

export const empty = () => stage({ eye: [0, 0, 5], target: [0, 0, 0], shadows: false }, {});

/** Unit `i` is named `u${i}`. `outline` is the width of the middle one's outline. */
export function crowd({ count, outline }) {
  const side = Math.ceil(Math.sqrt(count));
  const objects = {};
  for (let i = 0; i < count; i++) {
    objects[`u${i}`] = {
      model: "lowSphere",
      position: [((i % side) - (side - 1) / 2) * 1.5, 0.5, (Math.floor(i / side) - (side - 1) / 2) * 1.5],
      material: { color: hue((i * 0.618) % 1) },
      effects: { shimmer: { color: "#7c7c7c" } },
    };
  }
  if (outline) objects[`u${count >> 1}`].effects.outline = { width: outline, color: "#ffffff" };
  objects.floor = floor(side * 1.6, "#808080");
  return stage({ eye: [0, side * 1.2, side * 1.6], target: [0, 0, 0] }, objects);
}

export function pond() {
  const objects = { bed: { ...floor(60, "#a09070"), position: [0, -1, 0] } };
  for (let i = 0; i < 25; i++) {
    const position = [((i % 5) - 2) * 2, 0, (Math.floor(i / 5) - 2) * 2];
    objects[`ball${i}`] = { model: "sphere", position, material: { color: "#c07040" } };
  }
  objects.water = {
    model: "plane",
    scale: 60,
    effects: { flow: { tiling: 8, strength: 0.05, speed: 0.5 }, water: {} },
  };
  return stage({ eye: [0, 6, 8], target: [0, 0, 0], shadows: false }, objects);
}

export function field({ density, ...grass }) {
  const blades = { density, width: 0.04, widthRandom: 0, height: 0.5, heightRandom: 0.3, ...grass };
  const ground = { ...floor(100, "#2c4a1c"), effects: { grass: blades } };
  return stage({ eye: [0, 1.7, 45], target: [0, 0, 30] }, { ground });
}
