// What nobody tuned for, through the public API: every preset, and inputs from small to large.
// node sweep.mjs [--small] [--pictures DIR] [--character FILE.glb] [SECTION...]
import { mkdirSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { decodeLink, encodeLink, getPresets } from "../../dist/lib/index.js";
import { walker } from "../browser/models.mjs";
import { Canvas, gpu, time } from "./host.mjs";
import { median, row, table } from "./report.mjs";
import { crowd } from "./scenes.mjs";
import { open } from "./shaderyard.mjs";

const options = { small: { type: "boolean" }, pictures: { type: "string" }, character: { type: "string" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [width, height] = values.small ? [320, 180] : [1920, 1080];
const effort = values.small ? { batch: 1, rounds: 1 } : { batch: 10, rounds: 9 };
const COUNTS = values.small ? [100, 1000] : [100, 1000, 10_000, 99_999];

let memory;
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...args) => {
  const made = await instantiate(...args);
  memory ??= Object.values(made.instance?.exports ?? {}).find((item) => item instanceof WebAssembly.Memory);
  return made;
};

const ms = (value) => `${value.toPrecision(value < 100 ? 2 : 3).replace(/.*e.*/, () => value.toFixed())} ms`;
const mb = (bytes) => `${(bytes / 2 ** 20).toFixed()} MB`;

async function elapsed(work, times = 1) {
  const samples = [];
  for (let round = 0; round < times; round++) {
    const start = performance.now();
    await work(round);
    samples.push(performance.now() - start);
  }
  return median(samples);
}

/** Mounts, measures frames that each begin with `edit`, and prints a row. */
async function frames(name, source, { size = [width, height], edit } = {}) {
  const canvas = new Canvas(...size);
  const view = await open(canvas, source);
  const edits = [];
  const draw = () => {
    const start = performance.now();
    edit?.(view, edits.length);
    edits.push(performance.now() - start);
    view.step(1 / 60);
  };
  // Edits run a while first, as they would in a game, until the engine has optimised their code.
  const rounds = effort.rounds * (edit && !values.small ? 3 : 1);
  const { frame, cpu } = await time(canvas, draw, { ...effort, rounds });
  row(
    name,
    ms(frame),
    edit ? `${ms(cpu)}, \`update\` ${ms(median(edits))}` : ms(cpu),
    view.stats.draws,
    mb(view.stats.gpuBytes),
  );
  if (values.pictures) await canvas.save(`${values.pictures}/${name.replaceAll(/\W+/g, "-")}.png`);
  view.dispose();
}

/** The crowd with `change` merged into its first `count` units. */
function crowdWith(total, count, change) {
  const scene = crowd({ count: total });
  for (let i = 0; i < count; i++) Object.assign(scene.objects[`u${i}`], change);
  return scene;
}

const SECTIONS = {
  async sizes() {
    table("Objects", "Mount", "One update and its frame, CPU", "Pick", "Link out and in", "GPU memory", "Wasm memory");
    (await open(new Canvas(width, height), { scene: crowd({ count: 400 }) })).dispose();
    for (const count of COUNTS) {
      const scene = crowd({ count });
      let view;
      const mounted = await elapsed(async () => (view = await open(new Canvas(width, height), { scene })));
      const slide = (round) => view.setEffect("u50", "shimmer", { glow: round / 50 });
      let round = 0;
      const { cpu } = await time(view.canvas, () => (slide(round++), view.step(0)), effort);
      const pick = await elapsed(() => view.pick(width / 2, height / 2), 9);
      const link = await elapsed(async () => decodeLink(await encodeLink(scene)));
      row(count + 1, ms(mounted), ms(cpu), ms(pick), ms(link), mb(view.stats.gpuBytes), mb(memory.buffer.byteLength));
      view.dispose();
    }
  },

  async patches() {
    table("Objects", "Load", "Move all", "Recolour all", "Read the scene");
    const view = await open(new Canvas(width, height), {});
    for (const count of COUNTS) {
      const scene = crowd({ count });
      const forAll = (change) => ({
        objects: Object.fromEntries(Array.from({ length: count }, (_, i) => [`u${i}`, change(i)])),
      });
      const moves = [0, 1, 2].map((round) => forAll((i) => ({ position: [(i % 316) + round / 7, 0.5, i / 316] })));
      const colours = ["#f00", "#0f0", "#00f"].map((color) => forAll(() => ({ material: { color } })));
      const loaded = await elapsed(() => view.load({ scene }), 3);
      const moved = await elapsed((round) => view.update(moves[round]), 3);
      const recoloured = await elapsed((round) => view.update(colours[round]), 3);
      row(count + 1, ms(loaded), ms(moved), ms(recoloured), ms(await elapsed(() => view.scene, 3)));
    }
    view.dispose();
  },

  async loads() {
    table("Load", "Frame", "CPU", "Draws", "GPU memory");
    const patches = Array.from({ length: 16 }, (_, frame) => {
      const place = (i) => ({ position: [(i % 32) - 16, 0.5 + Math.sin(frame / 2.5 + i), i / 32 - 16] });
      return { objects: Object.fromEntries(Array.from({ length: 1000 }, (_, i) => [`u${i}`, place(i)])) };
    });
    const moved = (view, frame) => view.update(patches[frame % patches.length]);
    await frames("1,000 objects moved each frame", { scene: crowd({ count: 1000 }) }, { edit: moved });
    await frames("1,000 of 10,000 moved", { scene: crowd({ count: 10_000 }) }, { edit: moved });
    await frames("1,000 outlines", { scene: crowdWith(1000, 1000, { effects: { outline: {} } }) });
    await frames("1,000 see-through objects", { scene: crowdWith(1000, 1000, { material: { opacity: 0.5 } }) });
    const hero = new Blob([values.character ? readFileSync(values.character) : walker().glb()]);
    const cast = crowdWith(500, 500, { model: "asset:hero", fit: 1.4, animation: {}, material: {}, effects: {} });
    await frames("500 animated characters", { scene: cast, assets: { hero } });
    const orbit = (view, frame) => view.update({ camera: { yaw: frame } });
    await frames("skirmish, orbiting", { preset: "skirmish" }, { edit: orbit });
    await frames("skirmish at twice the width", { preset: "skirmish" }, { size: [width * 2, height * 2] });
  },

  async presets() {
    table("Preset", "Frame", "CPU", "Draws", "GPU memory");
    const names = Object.keys(await getPresets());
    for (const preset of names) await frames(preset, { preset });
    const view = await open(new Canvas(width, height), {});
    const switched = await elapsed((round) => view.load({ preset: names[round] }), names.length);
    console.log(`\nSwitching to a preset seen before, until it is drawn: ${ms(switched)}`);
    view.dispose();
  },

  async views() {
    const views = [];
    const mounted = await elapsed(async () => {
      while (views.length < 20) views.push(await open(new Canvas(384, 216), { preset: "treads" }));
    });
    const { frame, cpu } = await time(views[0].canvas, () => views.forEach((view) => view.step(1 / 60)), effort);
    const bytes = mb(views.reduce((sum, view) => sum + view.stats.gpuBytes, 0));
    console.log(
      `\nTwenty views of 384 × 216: ${ms(mounted)} to mount, ${ms(frame)} a frame, ${ms(cpu)} of CPU, ${bytes}`,
    );
    for (const view of views) view.dispose();
  },
};

if (values.pictures) mkdirSync(values.pictures, { recursive: true });
console.log(`${(await gpu.requestAdapter()).info.device}, ${width} × ${height}, 4× MSAA`);
for (const [name, run] of Object.entries(SECTIONS))
  if (positionals.length === 0 || positionals.includes(name)) await run();
process.exit(0);
