// Grass in views that it was not tuned for, against `lod: 0`; and what a square kilometre costs.
// node grass.mjs [--small]
import { blockError, Canvas, gpu, time } from "./host.mjs";
import { row, table } from "./report.mjs";
import { field } from "./scenes.mjs";
import { open } from "./shaderyard.mjs";

const small = process.argv.includes("--small");
const [width, height] = small ? [640, 360] : [1920, 1080];
const effort = small ? { batch: 1, rounds: 3 } : { batch: 10, rounds: 5 };

const source = () => ({ scene: field({ density: 100 }) });
const VIEWS = [
  { name: "from above", camera: { target: [0, 0, 0], pitch: 80, distance: 40 } },
  { name: "inside the grass", camera: { target: [0, 0.35, 30], pitch: 0, distance: 2 } },
  { name: "moving camera", move: (frame) => ({ target: [0, 0, 30 - frame * 0.1], yaw: frame * 0.5 }) },
  { name: "ball", preset: "grass-ball", object: "ball" },
];

async function measure({ camera = {}, move, preset, object = "ground" }, lod) {
  const canvas = new Canvas(width, height);
  const view = await open(canvas, preset ? { preset } : source());
  view.update({ camera });
  view.setEffect(object, "grass", { lod });
  let count = 0;
  const draw = () => {
    if (move) view.update({ camera: move(count++) });
    view.step(1 / 60);
  };
  const timing = await time(canvas, draw, effort);
  const result = { ...timing, blades: view.stats.blades, pixels: await canvas.pixels() };
  view.dispose();
  return result;
}

/** From `mount` until the GPU has drawn the first frame, with the shaders already compiled. */
async function start(scale) {
  const { scene } = source();
  scene.objects.ground.scale = scale;
  const canvas = new Canvas(width, height);
  const before = performance.now();
  const view = await open(canvas, { scene });
  await canvas.device.queue.onSubmittedWorkDone();
  const took = performance.now() - before;
  const { frame } = await time(canvas, () => view.step(1 / 60), effort);
  const megabytes = view.stats.gpuBytes / 1e6;
  view.dispose();
  row(`${scale} m`, `${took.toFixed(0)} ms`, `${frame.toFixed(2)} ms`, `${megabytes.toFixed(0)} MB`);
}

console.log(`${(await gpu.requestAdapter()).info.device}, ${width} × ${height}, 4× MSAA`);
table("View", "Frame", "CPU", "Blades", "With lod 0", "Block error");
for (const view of VIEWS) {
  const [own, whole] = [await measure(view, 1), await measure(view, 0)];
  const [frame, cpu, reference] = [own.frame, own.cpu, whole.frame].map((ms) => `${ms.toFixed(2)} ms`);
  row(view.name, frame, cpu, own.blades, reference, blockError(own.pixels, whole.pixels, width, height).toFixed(2));
}
table("Field", "Start", "Frame", "GPU memory");
for (const scale of [100, 1000]) await start(scale);
process.exit(0);
