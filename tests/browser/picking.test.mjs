// Picks against the picture, and the events of a real mouse.
import assert from "node:assert/strict";
import { test } from "node:test";
import { difference, mountView, pixels } from "./harness.mjs";
import { assertNear, call, flat, headOn, image, near, read, takeEvents, useSharedPage } from "./studio.mjs";

const open = useSharedPage({
  // Holds back the GPU's answers while `window.held` is a list, as a slow browser does.
  init: () => {
    const { mapAsync } = GPUBuffer.prototype;
    window.answersDue = 0;
    GPUBuffer.prototype.mapAsync = async function (...args) {
      window.answersDue++;
      await mapAsync.apply(this, args);
      if (window.held) await new Promise((resolve) => window.held.push(resolve));
      window.answersDue--;
    };
  },
});

/** A metre is 32 px: `left` is at 32, 64 and `right` at 96, 64. */
const pair = (rest) =>
  headOn(
    {
      left: flat("quad", "#f00", { position: [-1, 0, 0] }),
      right: flat("quad", "#0f0", { position: [1, 0, 0] }),
      ...rest,
    },
    4,
  );

async function mountFresh(page, scene, options) {
  await page.mouse.move(400, 400);
  await mountView(page, { scene, ...options });
}

const settled = (page) => page.waitForFunction(() => window.answersDue === 0);
const hovering = (page, name) => page.waitForFunction((name) => (window.view.hovered?.object ?? null) === name, name);
const objectsOf = async (page, type) => (await takeEvents(page, type)).map((hit) => hit?.object ?? null);
const hold = (page) => page.evaluate(() => void (window.held = []));

/** Lets `count` answers go, the last first. */
async function release(page, count) {
  await page.waitForFunction((count) => window.held.length >= count, count);
  await page.evaluate(async () => {
    const answers = window.held.toReversed();
    window.held = null;
    for (const answer of answers) await new Promise((resolve) => setTimeout(resolve, 0, answer()));
  });
  await settled(page);
}

test("a pick names what the pixel shows: through holes, past the unpickable, at any pixel ratio", async (t) => {
  const page = await open(t);
  const holes = image(4, (u, v) => [255, 255, 255, u < 0.5 === v < 0.5 ? 255 : 0]).url;
  const objects = {
    red: flat("torus", "#f00", { scale: 3, rotation: [60, 0, 20] }),
    green: flat("box", "#0f0", { scale: [-1.5, 1, 1], position: [0.8, 0.6, 0], rotation: [20, 30, 0] }),
    blue: { model: "quad", scale: 2, position: [-0.7, -0.6, 2] },
    hidden: flat("quad", "#fff", { scale: 9, position: [0, 0, 4], visible: false }),
    clear: { model: "quad", scale: 9, position: [0, 0, 3], material: { opacity: 0, unlit: true } },
  };
  objects.blue.material = { color: "#00f", unlit: true, map: holes, alphaCutoff: 0.5 };
  await mountFresh(page, headOn(objects, 4), { width: 64, height: 48, pixelRatio: 2 });
  const picture = await pixels(page);
  await call(page, "update", {
    objects: { veil: flat("quad", "#fff", { scale: 9, position: [0, 0, 5], pickable: false }) },
  });
  const names = { "255,0,0": "red", "0,255,0": "green", "0,0,255": "blue", "0,0,0": null };
  const probes = [];
  for (let y = 3.5; y < 96; y += 7) {
    for (let x = 20.5; x < 110; x += 7) {
      const name = names[picture.at(x, y).slice(0, 3)];
      if (name !== undefined) probes.push({ x: x / 2, y: y / 2, name });
    }
  }
  const found = await page.evaluate(
    (probes) =>
      Promise.all(probes.map(async ({ x, y }) => ({ x, y, name: (await window.view.pick(x, y))?.object ?? null }))),
    probes,
  );
  assert.deepEqual(found, probes);
  assert.equal(new Set(probes.map(({ name }) => name)).size, 4);
  for (const x of [-1, 65, NaN]) assert.equal(await call(page, "pick", x, 24), null);
});

test("a hit has the point, normal, UV and part, and projects back to where it was picked", async (t) => {
  const page = await open(t);
  const objects = {
    ground: flat("plane", "#fff", { scale: 10 }),
    tank: flat("tank", "#fff", { position: [0, 0, -2] }),
  };
  await mountFresh(page, { camera: { yaw: 20, pitch: 40, distance: 12 }, sun: { shadows: false }, objects });
  const { x, y, visible } = await call(page, "project", [2, 0, 1]);
  const hit = await call(page, "pick", x, y);
  assert.deepEqual([visible, hit.object, hit.part, hit.material], [true, "ground", null, null]);
  assertNear(hit.point, [2, 0, 1], 0.01);
  assertNear(hit.normal, [0, 1, 0], 0.01);
  assertNear(hit.uv, [0.7, 0.6], 0.001);
  const turret = await call(page, "project", { object: "tank", part: "turret" });
  assert.equal((await call(page, "pick", turret.x, turret.y)).part, "turret");
});

test("a pick keeps the camera and the scene of its moment", async (t) => {
  const page = await open(t);
  await mountFresh(page, pair());
  const found = await page.evaluate(async () => {
    const { view } = window;
    const before = view.pick(32, 64);
    view.update({ camera: { target: [2, 0, 0] } });
    const after = view.pick(32, 64);
    const names = [(await before)?.object, (await after)?.object];
    const late = view.pick(32, 64);
    view.update({ objects: { right: null, heir: { model: "quad", position: [9, 9, 9] } } });
    return [...names, await late];
  });
  assert.deepEqual(found, ["left", "right", null]);
});

test("the mouse hovers, selects, adds, marks and clears", async (t) => {
  const page = await open(t);
  const ground = flat("quad", "#000", { position: [0, -1.5, 0], effects: { marker: {} } });
  await mountFresh(page, pair({ ground }));
  for (const [x, name] of [
    [30, "left"],
    [34, "left"],
    [96, "right"],
    [64, null],
  ]) {
    await page.mouse.move(x, 64);
    await settled(page);
    await hovering(page, name);
  }
  assert.deepEqual(await objectsOf(page, "hover"), ["left", "right", null]);

  const click = async (x, y, options) => {
    await page.mouse.click(x, y, options);
    await settled(page);
    return read(page, "selection");
  };
  await page.evaluate(() => {
    window.view.addEventListener("pick", ({ x, y, button, shiftKey, detail }) => {
      window.last = [x, y, button, shiftKey, detail?.object];
    });
  });
  assert.deepEqual(await click(32, 64), ["left"]);
  await page.keyboard.down("Shift");
  assert.deepEqual(await click(96, 60), ["left", "right"]);
  await page.keyboard.up("Shift");
  assert.deepEqual(await page.evaluate(() => window.last), [96, 60, 0, true, "right"]);
  assert.deepEqual(await click(32, 64, { button: "right" }), ["left", "right"]);
  assert.deepEqual(await page.evaluate(() => window.last), [32, 64, 2, false, "left"]);
  const unmarked = await pixels(page);
  assert.deepEqual(await click(64, 112), ["left", "right"]);
  assert.ok(difference(unmarked, await pixels(page)) > 0.005, "a marker shows");
  assert.deepEqual(await click(64, 10), []);
  assert.deepEqual(await takeEvents(page, "select"), [["left"], ["left", "right"], []]);

  await page.evaluate(() => window.view.addEventListener("pick", (event) => event.preventDefault()));
  assert.deepEqual(await click(32, 64), []);
});

test("late answers: clicks keep their order, the latest hover wins, and none outlives the pointer", async (t) => {
  const page = await open(t);
  await mountFresh(page, pair());
  await hold(page);
  for (const x of [32, 64, 96]) await page.mouse.click(x, 64);
  await release(page, 4);
  await hovering(page, "right");
  assert.deepEqual(await objectsOf(page, "pick"), ["left", null, "right"]);

  await page.mouse.move(400, 400);
  await hovering(page, null);
  await settled(page);
  await takeEvents(page, "hover");
  await hold(page);
  await page.mouse.move(32, 64);
  await page.waitForFunction(() => window.held.length > 0);
  await page.mouse.move(400, 400);
  await release(page, 1);
  assert.deepEqual(await objectsOf(page, "hover"), []);
});

test("a scene that moves under a still pointer is picked again", async (t) => {
  const page = await open(t);
  await mountFresh(page, pair());
  await page.mouse.move(32, 64);
  await hovering(page, "left");
  await call(page, "update", { camera: { target: [2, 0, 0] } });
  await hovering(page, "right");
  await call(page, "load", { scene: pair() });
  await hovering(page, "left");
  assert.deepEqual(await objectsOf(page, "hover"), ["left", "right", null, "left"]);
});

test("the pointer finds its object on a canvas that is padded, scaled and turned", async (t) => {
  const page = await open(t);
  await mountFresh(page, pair());
  const css = "; padding: 10px 0 0 40px; border: 6px solid; transform: translate(200px, 100px) scale(2) rotate(90deg)";
  await page.evaluate((css) => void (window.view.canvas.style.cssText += css), css);
  // The border box is 180 × 150, and `right` is 52 px right of its middle and 5 px below it.
  await page.mouse.click(290 - 2 * 5, 175 + 2 * 52);
  await settled(page);
  const [hit] = await takeEvents(page, "pick");
  assertNear(hit.point, [1, 0, 0], 0.03);
});

test("a hover effect that cuts its object away does not flicker", async (t) => {
  const page = await open(t);
  await mountFresh(page, pair());
  await call(page, "setEffect", "left", "dissolve", { when: "hover", amount: 1 });
  await page.mouse.move(32, 64);
  await hovering(page, "left");
  assert.equal((await pixels(page)).count(near(255, 0, 0)), 0);
  assert.equal((await call(page, "pick", 32, 64)).object, "left");
  assert.deepEqual(await objectsOf(page, "hover"), ["left"]);
});

test("two parts take their own colours and hover outlines", async (t) => {
  const page = await open(t);
  const part = (emissive, color) => ({ material: { emissive }, effects: { outline: { when: "hoverPart", color } } });
  const parts = { turret: part("#f00", "#ff0"), hull: part("#00f", "#0ff"), wheels: { pickable: false } };
  await mountFresh(page, headOn({ tank: flat("tank", "#000", { position: [0, -1, 0], parts }) }, 4, { yaw: 90 }));
  const colors = [near(255, 0, 0), near(0, 0, 255), near(255, 255, 0), near(0, 255, 255)];
  const shown = async () => {
    const picture = await pixels(page);
    return colors.map((color) => picture.count(color) > 100);
  };
  assert.deepEqual(await shown(), [true, true, false, false]);
  for (const [y, part, lines] of [
    [48, "turret", [true, false]],
    [65, "hull", [false, true]],
  ]) {
    await page.mouse.move(64, y);
    await page.waitForFunction((part) => window.view.hovered?.part === part, part);
    assert.deepEqual(await shown(), [true, true, ...lines]);
  }
  assert.notEqual((await call(page, "pick", 56, 86))?.part, "wheels");
  await call(page, "update", { objects: { tank: { parts: { turret: { visible: false } } } } });
  assert.deepEqual([(await shown())[0], await call(page, "pick", 64, 48)], [false, null]);
});
