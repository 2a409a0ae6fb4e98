// What a frame costs, counted at WebGPU's door; and batches and shadows as patches change them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { difference, mountView, pixels } from "./harness.mjs";
import { assertNear, call, flat, headOn, middleOf, near, pixelsWith, read, useSharedPage, where } from "./studio.mjs";

const open = useSharedPage({
  init: () => {
    window.counts = { draws: 0, compiles: 0, allocations: 0, bytes: 0 };
    const count = (prototype, names, key, amount = () => 1) => {
      for (const name of names) {
        const original = prototype[name];
        prototype[name] = function (...args) {
          window.counts[key] += amount(...args);
          return original.apply(this, args);
        };
      }
    };
    const pipelines = ["Render", "Compute"].flatMap((kind) => [`create${kind}Pipeline`, `create${kind}PipelineAsync`]);
    count(GPURenderPassEncoder.prototype, ["draw", "drawIndexed"], "draws");
    count(GPUDevice.prototype, ["createShaderModule", ...pipelines], "compiles");
    count(GPUDevice.prototype, ["createTexture", "createBuffer"], "allocations");
    count(GPUQueue.prototype, ["writeBuffer"], "bytes", (_buffer, _at, data, _from, size) => size ?? data.byteLength);
  },
});

/** What some work adds to the counts. */
async function cost(page, work) {
  const counts = () => page.evaluate(() => window.counts);
  const before = await counts();
  await work();
  return Object.fromEntries(Object.entries(await counts()).map(([key, count]) => [key, count - before[key]]));
}

const crowd = (count, object) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [index, object(index)]));
const hex = (number) => number.toString(16).padStart(6, "0");

test("1,000 workers in 1,000 colours take as many draws as one, and an idle frame uploads only the camera", async (t) => {
  const page = await open(t);
  const worker = (index) => ({
    model: "worker",
    position: [(index % 40) - 20, Math.floor(index / 40) - 12, 0],
    effects: { teamColor: { color: hex(index * 16_001) }, shimmer: { when: "hover" } },
  });
  const costs = [];
  for (const count of [1, 1000]) {
    await mountView(page, { scene: headOn(crowd(count, worker), 44), width: 64, height: 64 });
    costs.push({ ...(await cost(page, () => call(page, "step", 0.1))), stated: (await read(page, "stats")).draws });
  }
  assert.deepEqual(costs[1], costs[0]);
  assert.ok(costs[0].draws === 1 && costs[0].stated === 1 && costs[0].bytes <= 512, JSON.stringify(costs[0]));
  const { triangles } = await call(page, "inspect", "0");
  assert.equal((await read(page, "stats")).triangles, triangles * 1000);
});

test("a slider, a hover and a click create no pipeline", async (t) => {
  const page = await open(t);
  const effects = { teamColor: {}, shimmer: { when: "selected" }, outline: { when: "hover" } };
  const objects = { ground: { model: "plane", scale: 9, effects: { marker: {} } }, unit: { model: "box", effects } };
  await mountView(page, { scene: { camera: { distance: 4 }, objects } });
  await call(page, "ready");
  const { compiles } = await cost(page, async () => {
    const plain = await pixels(page);
    await page.mouse.click(64, 60);
    await page.waitForFunction(() => window.view.hovered && window.view.selection.length > 0);
    assert.ok(difference(plain, await pixels(page)) > 0.03);
    await call(page, "spawnMarker", "ground", [1, 0, 1]);
    const changed = {
      teamColor: { color: "#00f", source: "hue" },
      shimmer: { speed: 0 },
      outline: { width: 40, glow: 1 },
    };
    await pixelsWith(page, { unit: { scale: 2, material: { roughness: 0, unlit: true }, effects: changed } });
    await pixelsWith(page, { unit: { effects: { outline: { mode: "hull" } } } });
    await call(page, "update", { sun: { elevation: 5 }, camera: { distance: 40 } });
    await call(page, "ready");
  });
  assert.equal(compiles, 0);
  await page.mouse.move(400, 400);
});

test("as a batch grows and shrinks, each object stays where it is, in its colour", async (t) => {
  const page = await open(t);
  const color = (index) => [index % 256, 255 - (index % 200), 40 + (index >> 8) * 100];
  const cell = (index) => [(index % 25) - 12, 12 - Math.floor(index / 25), 0];
  const tile = (index) => flat("quad", Buffer.from(color(index)).toString("hex"), { position: cell(index) });
  await mountView(page, { scene: headOn({}, 25), width: 100, height: 100 });
  const rules = [
    (i) => i < 3,
    (i) => i < 65,
    (i) => i < 600,
    (i) => i % 7 === 3,
    (i) => i > 500,
    () => false,
    (i) => i % 2,
  ];
  let shows = () => false;
  for (const next of rules) {
    const changes = crowd(625, (index) =>
      !next(index) === !shows(index) ? undefined : next(index) ? tile(index) : null,
    );
    const picture = await pixelsWith(page, changes);
    shows = next;
    const seen = crowd(625, (index) => picture.at((index % 25) * 4 + 2, Math.floor(index / 25) * 4 + 2).slice(0, 3));
    assert.deepEqual(
      seen,
      crowd(625, (index) => (shows(index) ? color(index) : [0, 0, 0])),
      `${next}`,
    );
  }
});

test("see-through things blend in linear light, far ones first, also on a transparent canvas", async (t) => {
  const page = await open(t);
  const pane = (color, x, z) => ({
    model: "quad",
    position: [x, 0, z],
    material: { color, unlit: true, opacity: 0.5 },
  });
  await mountView(page, { scene: headOn({ front: pane("#f00", -0.25, 1), back: pane("#00f", 0.25, 0) }, 2) });
  assertNear((await pixels(page)).at(64, 64), [188, 0, 137, 255], 2);
  assertNear((await pixelsWith(page, { back: { position: [0.25, 0, 2] } })).at(64, 64), [137, 0, 188, 255], 2);
  await call(page, "update", { background: "transparent", objects: { front: { material: { color: "#808080" } } } });
  const picture = await pixels(page);
  assertNear(picture.at(24, 64), [128, 128, 128, 128], 3);
  assert.deepEqual(picture.at(2, 2), [0, 0, 0, 0]);
});

/** From above, a metre is 16 px. The sun is 45° up on the +X side, so a shadow falls its caster's height toward −X. */
const courtyard = (camera) => ({
  ...headOn({ ground: { model: "plane", scale: 8 }, ball: flat("sphere", "#f00", { position: [1, 2, 0] }) }, 8, {
    pitch: 90,
    ...camera,
  }),
  sun: { azimuth: 90, elevation: 45 },
});
const shadowOf = (picture) =>
  where(picture, ([red, green]) => green > 30 && red < 200 && green < picture.at(120, 120)[1] - 25);

test("a shadow lies where the sun puts it, follows its caster, and leaves the rest evenly lit", async (t) => {
  const page = await open(t);
  await mountView(page, { scene: courtyard() });
  const picture = await pixels(page);
  const shadow = shadowOf(picture);
  assertNear(middleOf(shadow), [48, 64], 1);
  assertNear(shadow.length, Math.PI * 8 * 8 * Math.SQRT2, 35, "its area");
  assert.ok(picture.count(near(...picture.at(120, 120))) > 128 * 128 - 650, "acne");
  assertNear(middleOf(shadowOf(await pixelsWith(page, { ball: { position: [1, 3, 2] } }))), [32, 96], 1);
  await call(page, "update", { sun: { azimuth: 0 } });
  assertNear(middleOf(shadowOf(await pixels(page))), [80, 48], 1);
  assert.deepEqual(shadowOf(await pixelsWith(page, { ball: { visible: false } })), []);
  await call(page, "update", { sun: { shadows: false }, objects: { ball: { visible: true } } });
  assert.deepEqual(shadowOf(await pixels(page)), []);
});

test("a caster out of view still shades, and its shadow holds still as the camera moves", async (t) => {
  const page = await open(t);
  const scene = courtyard({ distance: 8, fov: (Math.atan(0.125) * 360) / Math.PI, target: [-1, 0, 0] });
  scene.objects.ground.scale = 400;
  await mountView(page, { scene });
  const before = await pixels(page);
  assert.ok(shadowOf(before).length > 3000);
  // Here a metre is 64 px, and the camera moves by 3 of them.
  await call(page, "update", { camera: { target: [-1 + 3 / 64, 0, 0] } });
  const after = await pixels(page);
  const moved = where(after, () => true).filter(
    ([x, y]) => x < 125 && Math.abs(after.at(x, y)[1] - before.at(x + 3, y)[1]) > 3,
  );
  assert.deepEqual(moved, []);
});
