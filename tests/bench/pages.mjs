// Whole pages in Chromium, on its software GPU: the first frame beside three.js, then the element and the playground.
// Each figure is the median over fresh browsers, so no cache is warm.
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "rolldown";
import { launch, root } from "../browser/harness.mjs";
import { linkTo } from "../browser/playground.mjs";
import { median, row, table } from "./report.mjs";
import * as scenes from "./scenes.mjs";

const RUNS = 5;
const [WIDTH, HEIGHT] = [640, 360];

const input = join(root, "tests/bench/three-scenes.mjs");
const peer = (await build({ input, write: false, output: { minify: true } })).output[0].code;
const canvas = `<canvas width="${WIDTH}" height="${HEIGHT}"></canvas>`;
const page = (body, script) => `<!doctype html><body style="margin: 0">${body}<script type="module">${script}</script>`;

/** Runs in the page. */
function keepDevice() {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (...args) {
    return (window.device = await requestDevice.apply(this, args));
  };
  window.drawn = () => window.device.queue.onSubmittedWorkDone();
}

/** The medians of the figures that `measure` gives, each time on a new page in a new browser. */
async function cold(options, measure) {
  const samples = [];
  for (let run = 0; run < RUNS; run++) {
    const browser = await launch({ routes: { "/three.js": peer } });
    samples.push(await measure(await browser.open({ init: keepDevice, reducedMotion: "reduce", ...options })));
    await browser.close();
  }
  return samples[0].map((_, index) => median(samples.map((sample) => sample[index])));
}

const result = async (page) => (await page.waitForFunction(() => window.result)).jsonValue();
const firstFrame = async (script) =>
  (await cold({ routes: { "/": page(canvas, `${script}; window.result = [performance.now()];`) } }, result))[0];
const ms = (value) => `${value.toFixed()} ms`;

console.log(
  `Chromium on SwiftShader, ${WIDTH} × ${HEIGHT}. three.js is ${(gzipSync(peer).length / 1000).toFixed()} KB gzipped.`,
);
table("From navigation to the first frame", "Shaderyard", "three.js", "Ratio");
for (const [name, scene, call] of [
  [
    "crowd-100 with an outline",
    scenes.crowd({ count: 100, outline: 4 }),
    "crowd(canvas, { count: 100, outlined: true })",
  ],
  ["pond", scenes.pond(), "pond(canvas)"],
]) {
  const find = `const canvas = document.querySelector("canvas");`;
  const own = await firstFrame(
    `import { mount } from "/lib/index.js"; ${find} await mount(canvas, { scene: ${JSON.stringify(scene)}, quality: "full" })`,
  );
  const theirs = await firstFrame(`import * as three from "/three.js"; ${find} (await three.${call})(); await drawn()`);
  row(name, ms(own), ms(theirs), `${(theirs / own).toFixed(1)}×`);
}

table("Interface", "Step", "Time");
const tag = `<shader-yard preset="outline" style="display: block; width: ${WIDTH}px; height: ${HEIGHT}px"></shader-yard>`;
const script = `import "/lib/element.js";
  const element = document.querySelector("shader-yard");
  const next = (type) => new Promise((resolve) => element.addEventListener(type, resolve, { once: true }));
  await next("load");
  const loaded = performance.now();
  await new Promise((resolve) => setTimeout(resolve, 500));
  const { canvas } = element.view;
  const start = performance.now();
  canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: ${WIDTH / 2}, clientY: ${HEIGHT / 2} }));
  await next("hover");
  const hovered = performance.now();
  // A pick waits for the frames before it, such as the one that the hover asked for.
  await element.view.ready();
  await element.view.pick(10, 10);
  const again = performance.now();
  await element.view.pick(${WIDTH / 2}, ${HEIGHT / 2});
  window.result = [loaded, hovered - start, performance.now() - again];`;
const steps = await cold({ routes: { "/": page(tag, script) } }, result);
["first frame of `outline`", "first hover", "a later pick"].forEach((step, at) => row("Element", step, ms(steps[at])));

const moving = `import { mount } from "/lib/index.js";
  const view = await mount(new OffscreenCanvas(64, 64), { scene: ${JSON.stringify(scenes.crowd({ count: 1000 }))} });
  view.pause();
  const times = [];
  for (let frame = 0; frame < 12; frame++) {
    const place = (i) => ["u" + i, { position: [i % 32, Math.sin(frame + i), i / 32] }];
    const patch = { objects: Object.fromEntries(Array.from({ length: 1000 }, (_, i) => place(i))) };
    // One frame to thirty updates, as a software GPU would take the cores.
    const start = performance.now();
    for (let round = 0; round < 30; round++) view.update(patch);
    const updated = performance.now();
    view.step();
    times.push([(updated - start) / 30, performance.now() - updated]);
    await drawn();
  }
  window.result = [0, 1].map((at) => times.map((time) => time[at]).sort((a, b) => a - b)[6]);`;
const [update, frame] = await cold({ routes: { "/": page("", moving) } }, result);
row("API", "move 1,000 objects: `update`, then the frame's CPU", `${update.toFixed(1)} + ${frame.toFixed(1)} ms`);

for (const count of [100, 10_000]) {
  const path = `/site/${linkTo(scenes.crowd({ count }))}`;
  const [opened, slid] = await cold({ path, viewport: { width: 900, height: 600 } }, async (page) => {
    await page.locator(".stage:not(:has(.loading, .poster))").waitFor();
    const opened = await page.evaluate(() => performance.now());
    const slide = await page
      .locator("input[type=range]")
      .first()
      .evaluate(async (slider) => {
        const start = performance.now();
        for (let step = 0; step < 50; step++) {
          slider.value = String(Number(slider.min) + (slider.max - slider.min) * (step / 50));
          slider.dispatchEvent(new Event("input", { bubbles: true }));
          await Promise.resolve();
        }
        return (performance.now() - start) / 50;
      });
    return [opened, slide];
  });
  row("Playground", `open a link of ${count} objects`, ms(opened));
  row("Playground", `one move of a slider, among ${count}`, `${slid.toFixed(2)} ms`);
}
