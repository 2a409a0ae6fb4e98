// The built-in images, and what the showcase presets promise.
import assert from "node:assert/strict";
import { test } from "node:test";
import { difference, mountView, pixels, useBrowser } from "./harness.mjs";

const browser = useBrowser();
const update = (page, patch) => page.evaluate((changes) => window.view.update(changes), patch);
const presetOf = (page, name) => page.evaluate(async (key) => (await window.shaderyard.getPresets())[key], name);

test("built-in images tile, and the wind is as gentle as the tutorial's", async (t) => {
  const page = await browser.open(t);
  // The quad fills the picture, with the image's own edges crossing in the middle.
  const quad = { model: "quad", material: { unlit: true, offset: [0.5, 0.5] } };
  const scene = { camera: { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 0.5, fov: 90 }, objects: { quad } };
  await mountView(page, { scene, width: 128, height: 128 });
  const show = async (map) => {
    await update(page, { objects: { quad: { material: { map } } } });
    return pixels(page);
  };
  for (const map of ["noise", "water", "ripples", "lava", "stone", "stoneNormal", "sand", "vortices", "wind"]) {
    const picture = await show(map);
    for (const green of [(a, b) => picture.at(a, b)[1], (a, b) => picture.at(b, a)[1]]) {
      const step = (line) =>
        Array.from({ length: 128 }, (_, i) => Math.abs(green(line, i) - green(line - 1, i))).reduce((a, b) => a + b);
      assert.ok(step(64) > 0 && step(64) < 1.6 * Math.max(step(63), step(65)), `${map} has a seam`);
    }
  }
  const { data } = await show("wind");
  for (const channel of [0, 1]) {
    const gusts = Array.from({ length: 128 * 128 }, (_, i) => data[i * 4 + channel] / 127.5 - 1);
    const deviation = Math.sqrt(gusts.reduce((sum, gust) => sum + gust * gust, 0) / gusts.length);
    assert.ok(Math.abs(deviation - 0.115) < 0.007, `deviation ${deviation}`);
    assert.ok(gusts.every((gust) => Math.abs(gust) < 0.47));
  }
});

test("a team's colour shows on the tank's panels and never on its running gear", async (t) => {
  const page = await browser.open(t);
  await mountView(page, { scene: { background: "#000", objects: { tank: { model: "tank" } } } });
  const plain = await pixels(page);
  const paint = async (parts) => {
    await update(page, { objects: { tank: { effects: { teamColor: { color: "#00f", parts } } } } });
    return pixels(page);
  };
  assert.equal(difference(plain, await paint(["tracks", "wheels"])), 0);
  assert.ok(difference(plain, await paint(null)) > 0);
});

test("a beacon plays without a click, outlives seeks and other markers, and follows its object", async (t) => {
  const page = await browser.open(t);
  const marker = { beacon: true, loop: true, color: "#0f0" };
  const ground = { model: "plane", scale: 30, material: { color: "#000", unlit: true }, effects: { marker } };
  const camera = { target: [0, 0, 0], yaw: 0, pitch: 80, distance: 10 };
  await mountView(page, { scene: { camera, background: "#000", objects: { ground } } });
  const lit = async () => {
    const picture = await pixels(page);
    const anyGreen = (from) =>
      Array.from({ length: 42 * 128 }).some((_, i) => picture.at(from + (i % 42), Math.floor(i / 42))[1] > 100);
    return [0, 43, 86].map(anyGreen);
  };
  await page.evaluate(() => window.view.seek(80.2));
  assert.deepEqual(await lit(), [false, true, false]);
  await page.evaluate(() => window.view.spawnMarker("ground", [3, 0, 0]));
  assert.deepEqual(await lit(), [false, true, true]);
  await update(page, { objects: { ground: { position: [-3, 0, 0] } } });
  assert.deepEqual(await lit(), [true, false, true]);
  await update(page, { objects: { ground: { effects: { marker: { beacon: false } } } } });
  assert.deepEqual(await lit(), [false, false, true]);
});

test("the skirmish fits a short link, and its units stand on the land", async (t) => {
  const page = await browser.open(t);
  const scene = await presetOf(page, "skirmish");
  const link = await page.evaluate((skirmish) => window.shaderyard.encodeLink(skirmish), scene);
  assert.ok(link.length < 2000, `${link.length} characters`);

  await mountView(page, { scene: { objects: { land: { ...scene.objects.land, effects: {} } } }, width: 8, height: 8 });
  const units = Object.entries(scene.objects).filter(([, object]) => object.driveSpeed > 0);
  assert.ok(units.length >= 4);
  for (const [name, { position }] of units) {
    const height = await page.evaluate(([x, , z]) => window.view.heightAt(x, z), position);
    assert.ok(height > 0 && Math.abs(height - position[1]) < 0.03, `${name}: the land is at ${height}`);
  }
});

test("the army is 2,000 pickable units, each in a place of its own", async (t) => {
  const { objects } = await presetOf(await browser.open(t), "army");
  const units = Object.values(objects).filter((object) => object.effects.teamColor && object.pickable !== false);
  assert.equal(new Set(units.map((unit) => String(unit.position))).size, 2000);
});
