// Canvases of awkward sizes, and what the page itself shows of one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decodePng, mountView } from "./harness.mjs";
import { assertNear, call, flat, headOn, useSharedPage } from "./studio.mjs";

const open = useSharedPage();
const scene = { ...headOn({ quad: flat("quad", "#4080c0") }, 2), background: "#808080" };
const screenshot = async (page) => decodePng(await page.locator("canvas").screenshot());

test("the page shows colours encoded exactly once, also through a transparent canvas", async (t) => {
  const page = await open(t);
  await mountView(page, { scene });
  const picture = await screenshot(page);
  assert.deepEqual([picture.at(64, 64), picture.at(5, 5)].flat(), [64, 128, 192, 255, 128, 128, 128, 255]);
  await call(page, "update", { background: "transparent", objects: { quad: { material: { opacity: 0.5 } } } });
  await call(page, "ready");
  assertNear((await screenshot(page)).at(64, 64), [160, 192, 224, 255], 2, "over a white page");
});

test("a canvas that is hidden when it mounts draws and picks once it shows", async (t) => {
  const page = await open(t);
  await page.evaluate(() => (document.body.style.display = "none"));
  await mountView(page, { scene, width: 100, height: 60 });
  await page.evaluate(() => (document.body.style.display = ""));
  await page.waitForFunction(() => window.view.canvas.width === 100 && window.view.canvas.height === 60);
  assert.deepEqual((await screenshot(page)).at(50, 30), [64, 128, 192, 255]);
  assertNear((await call(page, "pick", 50, 30)).point, [0, 0, 0], 0.01);
});

test("a canvas past the texture limit is drawn smaller, and picks stay in CSS pixels", async (t) => {
  const page = await open(t);
  await mountView(page, { scene, width: 4096, height: 16, pixelRatio: 4 });
  assert.deepEqual(await page.evaluate(() => [window.view.canvas.width, window.view.canvas.height]), [8192, 32]);
  assertNear((await call(page, "pick", 2050, 8)).point, [0.25, 0, 0], 0.02);
});
