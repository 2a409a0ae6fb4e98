// Orbit, pan and zoom, by mouse and by touch.
import assert from "node:assert/strict";
import { test } from "node:test";
import { mountView } from "./harness.mjs";
import { assertNear, call, flat, read, takeEvents, useSharedPage } from "./studio.mjs";

const open = useSharedPage({ hasTouch: true });
const START = { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 4, fov: 45 };
const scene = { camera: START, background: "#000", sun: { shadows: false }, objects: { box: flat("box", "#fff") } };

async function start(t, options) {
  const page = await open(t);
  await page.mouse.move(400, 400);
  await mountView(page, { scene, width: 200, height: 200, pixelRatio: 0.25, ...options });
  await page.evaluate(() => {
    document.body.style.height = "3000px";
    scrollTo(0, 0);
  });
  return page;
}

async function drag(page, [dx, dy], button = "left") {
  await page.mouse.move(100, 100);
  await page.mouse.down({ button });
  await page.mouse.move(100 + dx, 100 + dy, { steps: 4 });
  await page.mouse.up({ button });
}

/** Each finger goes from one point to another. */
async function swipe(page, ...fingers) {
  const session = await page.context().newCDPSession(page);
  for (let step = 0; step <= 8; step++) {
    const touchPoints = fingers.map(([[x0, y0], [x1, y1]], id) => ({
      id,
      x: x0 + ((x1 - x0) * step) / 8,
      y: y0 + ((y1 - y0) * step) / 8,
    }));
    await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await session.detach();
}

/** The document's camera once a gesture has come to rest, which is one change and no click. */
async function rested(page) {
  await page.waitForFunction(() => window.events.some(({ type }) => type === "change"));
  const events = await page.evaluate(() => window.events.splice(0).filter(({ type }) => type !== "hover"));
  assert.deepEqual(
    events.map(({ type }) => type),
    ["change"],
  );
  const { camera } = await read(page, "scene");
  assert.deepEqual(events[0].detail.patch, { camera });
  return camera;
}

test("a drag orbits, and its inverse puts the camera back", async (t) => {
  const page = await start(t);
  await page.evaluate(() => window.view.addEventListener("change", ({ detail }) => (window.undo ??= detail.inverse)));
  await drag(page, [-50, 20]);
  const { yaw, pitch, ...rest } = await rested(page);
  assert.ok(yaw > 30 && pitch > 10, "the box turns with the hand");
  assert.deepEqual({ ...rest, yaw: 0, pitch: 0 }, START);
  await page.evaluate(() => window.view.update(window.undo));
  assert.deepEqual(await read(page, "camera"), START);
});

test("a right drag pans, and the target stays under the pointer", async (t) => {
  const page = await start(t);
  await drag(page, [40, -30], "right");
  await rested(page);
  const { x, y } = await call(page, "project", [0, 0, 0]);
  assertNear([x, y], [140, 70], 0.5);
});

test("the wheel scrolls the page until the canvas has been pressed, and then zooms", async (t) => {
  const page = await start(t);
  await page.mouse.move(100, 100);
  await page.mouse.wheel(0, 30);
  await page.waitForFunction(() => scrollY === 30);
  await page.mouse.click(100, 100);
  await page.waitForFunction(() => window.view.selection.length > 0);
  await takeEvents(page);
  await page.mouse.wheel(0, 120);
  assert.ok((await rested(page)).distance > 4.3);
  assert.equal(await page.evaluate(() => scrollY), 30);
});

test("controls can be turned off, together or one by one, and clicks still work", async (t) => {
  const page = await start(t, { controls: { orbit: false } });
  await drag(page, [-50, 20]);
  await drag(page, [40, 0], "right");
  const camera = await rested(page);
  assert.deepEqual([camera.yaw, camera.pitch, camera.target[0] < 0], [0, 0, true]);

  await start(t, { controls: false });
  for (const button of ["left", "right"]) await drag(page, [-50, 20], button);
  await page.mouse.click(100, 100);
  await page.mouse.wheel(0, 30);
  await page.waitForFunction(() => scrollY === 30 && window.view.selection.length > 0);
  assert.deepEqual(await read(page, "camera"), START);
});

test("a press that wanders a little is still a click", async (t) => {
  const page = await start(t);
  await drag(page, [3, 2]);
  await page.waitForFunction(() => window.view.selection.length > 0);
  assert.deepEqual(await read(page, "camera"), START);
});

test("a tap selects without hovering, one finger orbits, and two pinch and pan", async (t) => {
  const page = await start(t);
  await page.touchscreen.tap(100, 100);
  await page.waitForFunction(() => window.view.selection.length > 0);
  assert.deepEqual([await takeEvents(page, "hover"), await read(page, "hovered")], [[], null]);

  await swipe(page, [
    [150, 100],
    [70, 100],
  ]);
  assert.ok((await rested(page)).yaw > 45);
  await swipe(
    page,
    [
      [80, 100],
      [40, 100],
    ],
    [
      [120, 100],
      [160, 100],
    ],
  );
  assertNear((await rested(page)).distance, 4 / 3, 0.1, "a pinch");
  await swipe(
    page,
    [
      [60, 80],
      [60, 130],
    ],
    [
      [140, 80],
      [140, 130],
    ],
  );
  await rested(page);
  const { x, y } = await call(page, "project", [0, 0, 0]);
  assertNear([x, y], [100, 150], 4, "a pan");
});

test("a vertical swipe scrolls the page", async (t) => {
  const page = await start(t);
  await swipe(page, [
    [100, 180],
    [100, 40],
  ]);
  await page.waitForFunction(() => scrollY > 50);
  await page.evaluate(() => window.view.step(1));
  assert.deepEqual([await read(page, "camera"), await read(page, "selection")], [START, []]);
});
