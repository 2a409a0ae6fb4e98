// Chromium compiles every effect, every pair and all together, with every image slot filled, at the default limits.
import assert from "node:assert/strict";
import { test } from "node:test";
import { mountView, pixels, useBrowser } from "./harness.mjs";

const browser = useBrowser();

/** Runs in the page. `compiled` lists the fragment entry points that pipelines were made for, by shader. */
function countPipelines() {
  const { createRenderPipeline } = GPUDevice.prototype;
  window.compiled = new Map();
  GPUDevice.prototype.createRenderPipeline = function (descriptor) {
    window.device = this;
    const { vertex, fragment } = descriptor;
    compiled.set(vertex.module, [...(compiled.get(vertex.module) ?? []), fragment?.entryPoint]);
    return createRenderPipeline.call(this, descriptor);
  };
}

async function open(t) {
  const page = await browser.open(t, { init: countPipelines });
  const camera = { target: [0, 0, 0], distance: 3 };
  await mountView(page, { width: 32, height: 32, scene: { camera, background: "transparent", objects: {} } });
  const schemas = await page.evaluate(async () => [await shaderyard.getSettings(), await shaderyard.getEffects()]);
  const filled = ({ params }) =>
    Object.fromEntries(params.filter(({ type }) => type === "image").map(({ name }) => [name, "ripples"]));
  const stacking = Object.entries(schemas[1]).filter(([, { kind }]) => kind === "surface" || kind === "grass");
  return { page, material: filled(schemas[0].material), effects: stacking.map(([id, schema]) => [id, filled(schema)]) };
}

const show = (page, objects) =>
  page.evaluate(async (objects) => {
    view.update({ objects });
    await view.ready();
  }, objects);

test("each effect and each pair compiles", async (t) => {
  const { page, material, effects } = await open(t);
  const stacks = effects.flatMap((first, index) => effects.slice(index).map((second) => [first, second]));
  assert.ok(stacks.length >= 55);
  // Out of sight: the view still builds their pipelines, and a software GPU is spared the drawing.
  const object = (stack) => ({ model: "quad", position: [1e4, 0, 1e4], material, effects: Object.fromEntries(stack) });
  await show(page, Object.fromEntries(stacks.map((stack) => [stack.map(([id]) => id).join("+"), object(stack)])));
  await page.waitForFunction(
    (count) => [...compiled.values()].filter((entries) => entries.includes("fs_color")).length >= count,
    stacks.length,
  );
  await page.evaluate(() => device.queue.onSubmittedWorkDone());
});

test("all effects together draw, are outlined and are picked", async (t) => {
  const { page, material, effects } = await open(t);
  const all = { ...Object.fromEntries(effects), outline: {}, marker: {} };
  await show(page, { all: { model: "sphere", scale: 2, material, effects: all } });
  assert.ok((await pixels(page)).count(([, , , alpha]) => alpha > 0) > 50);
  await page.evaluate(() => view.pick(16, 16));
  const entries = await page.evaluate(() => [...compiled.values()].flat());
  for (const entry of ["fs_color", "fs_pick", "fs_mask"]) assert.ok(entries.includes(entry), entry);
});
