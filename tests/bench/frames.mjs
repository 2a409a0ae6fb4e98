// Frame times beside three.js, in one run on whatever GPU Dawn finds.
// node frames.mjs [--small] [--pictures DIR] [--only shaderyard] [WORKLOAD_PREFIX...]
import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { blockError, Canvas, gpu, time } from "./host.mjs";
import { row, table } from "./report.mjs";
import * as scenes from "./scenes.mjs";
import { open } from "./shaderyard.mjs";
import * as three from "./three-scenes.mjs";

const options = { small: { type: "boolean" }, pictures: { type: "string" }, only: { type: "string" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [width, height] = values.small ? [640, 360] : [1920, 1080];
const effort = values.small ? { batch: 1, rounds: 3 } : { batch: 10, rounds: 9 };
const measured = new Map();

/** Each variant is measured once, however many rows use it. */
async function measure(name, start) {
  if (measured.has(name)) return measured.get(name);
  const canvas = new Canvas(width, height);
  const { draw, rewind, dispose } = await start(canvas);
  const result = await time(canvas, draw, effort);
  rewind?.();
  result.pixels = await canvas.pixels();
  if (values.pictures) await canvas.save(`${values.pictures}/${name.replaceAll(" ", "-")}.png`);
  dispose();
  measured.set(name, result);
  return result;
}

const ours = (name, scene) =>
  measure(`${name} shaderyard`, async (canvas) => {
    const view = await open(canvas, { scene });
    return { draw: () => view.step(1 / 60), rewind: () => (view.seek(1), view.step(0)), dispose: () => view.dispose() };
  });

const theirs = (name, build, settings) =>
  values.only
    ? { frame: NaN, cpu: NaN }
    : measure(`${name} three`, async (canvas) => ({
        draw: await build(canvas, settings),
        dispose: () => canvas.device.destroy(),
      }));

function compare(name, own, peer, target, note = "") {
  const ratio = peer / own;
  const verdict = target ? `${target}×${ratio < target ? ", missed" : ""}` : "";
  row(name, `${own.toFixed(3)} ms`, `${peer.toFixed(3)} ms`, `${ratio.toFixed(1)}×`, verdict, note);
}

/** The mean deviation of brightness inside 8 × 8 blocks. */
function contrast(pixels) {
  let total = 0;
  for (let top = 0; top + 8 <= height; top += 8) {
    for (let left = 0; left < width; left += 8) {
      let [sum, squares] = [0, 0];
      for (let i = 0; i < 64; i++) {
        const at = ((top + (i >> 3)) * width + left + (i & 7)) * 4;
        const level = (pixels[at] + pixels[at + 1] + pixels[at + 2]) / 3;
        sum += level;
        squares += level * level;
      }
      total += Math.sqrt(Math.max(squares / 64 - (sum / 64) ** 2, 0));
    }
  }
  return total;
}

async function field(name, density, target) {
  const own = await ours(name, scenes.field({ density }));
  const whole = await ours(`${name} whole`, scenes.field({ density, lod: 0 }));
  const error = blockError(own.pixels, whole.pixels, width, height).toFixed(2);
  const change = ((contrast(own.pixels) / contrast(whole.pixels) - 1) * 100).toFixed(0);
  const tuned = await theirs(`${name} tuned`, three.field, { density, tuned: true });
  const harder = { density, tuned: true, fullWithin: 10, falloff: 1.6, middle: 20 };
  const thinned = await theirs(`${name} thinned`, three.field, harder);
  const note = `lod 0: ${whole.frame.toFixed(1)} ms, block error ${error}, contrast ${change}%`;
  compare(`${name}, tuned`, own.frame, tuned.frame, target, note);
  compare(`${name}, thinned`, own.frame, thinned.frame, 2);
}

const crowd = (count, outline) =>
  ours(`crowd-${count}${outline ? ` ${outline}px` : ""}`, scenes.crowd({ count, outline }));

const WORKLOADS = {
  async empty() {
    compare("empty", (await ours("empty", scenes.empty())).frame, (await theirs("empty", three.empty)).frame);
  },
  "field-1m": () => field("field-1m", 100, 2),
  "field-4m": () => field("field-4m", 400, 2.5),
  async "crowd-10k"() {
    const [own, peer] = [
      await crowd(10_000),
      await theirs("crowd-10000", three.crowd, { count: 10_000, instanced: true }),
    ];
    compare("crowd-10k", own.frame, peer.frame, 2);
    const [few, many] = [await crowd(100), await crowd(99_999)].map(({ cpu }) => cpu.toFixed(3));
    compare("crowd-10k, CPU", own.cpu, peer.cpu, 2, `${few} ms with 100 objects, ${many} ms with 100,000`);
  },
  async outline() {
    const plain = await theirs("crowd-100", three.crowd, { count: 100 });
    const outlined = await theirs("crowd-100 outlined", three.crowd, { count: 100, outlined: true });
    for (const count of [100, 10_000]) {
      for (const pixels of [4, 32]) {
        const added = (await crowd(count, pixels)).frame - (await crowd(count)).frame;
        compare(`outline, ${pixels} px, among ${count}`, added, outlined.frame - plain.frame, pixels === 4 ? 4 : 2);
      }
    }
  },
  async pond() {
    compare("pond", (await ours("pond", scenes.pond())).frame, (await theirs("pond", three.pond)).frame, 2);
  },
};

if (values.pictures) mkdirSync(values.pictures, { recursive: true });
console.log(`${(await gpu.requestAdapter()).info.device}, ${width} × ${height}, 4× MSAA`);
table("Workload", "Shaderyard", "three.js", "Ratio", "Target", "Notes");
for (const [name, run] of Object.entries(WORKLOADS)) {
  if (positionals.length === 0 || positionals.some((prefix) => name.startsWith(prefix))) await run();
}
process.exit(0);
