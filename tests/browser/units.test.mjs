// What a strategy game asks for: treads, markers and orders.
import assert from "node:assert/strict";
import { test } from "node:test";
import { difference, mountView, pixels } from "./harness.mjs";
import { assertNear, call, flat, frac, headOn, image, middleOf, near, pixelsAt, read } from "./studio.mjs";
import { takeEvents, toLinear, useSharedPage, where } from "./studio.mjs";

const open = useSharedPage();

/** Red and green tell v, with no seam. */
const dial = image(64, (_, v) =>
  [Math.cos, Math.sin].map((wave) => 255 * (0.5 + 0.45 * wave(2 * Math.PI * v)) ** (1 / 2.2)).concat(0),
);

/** A tank's tracks alone, seen from below. */
function mountTracks(page) {
  const parts = { tracks: { visible: true, material: { map: dial.url, normalMap: "none" } } };
  const effects = { scroll: { parts: ["tracks"], follow: true } };
  const tank = flat("tank", "#fff", { visible: false, driveSpeed: 1, parts, effects });
  return mountView(page, { scene: headOn({ tank }, 4, { pitch: -90 }), width: 192, height: 192 });
}

/** Which place on the belt, from 0 to 1 along its picture, touches the ground at each of some spots. */
async function beltAt(page, spots) {
  const picture = await pixels(page);
  const places = await Promise.all(spots.map(([x, z]) => call(page, "project", [x, 0, z])));
  return places.map(({ x, y }) => {
    const [red, green] = picture.at(x, y).map((byte) => toLinear(byte) - 0.5);
    assert.ok(Math.hypot(red, green) > 0.3 && Math.hypot(red, green) < 0.6, "the belt is there");
    return Math.atan2(green, red) / (2 * Math.PI);
  });
}

const shifts = (before, after) => after.map((v, index) => frac(v - before[index] + 0.5) - 0.5);
const SIDES = [
  [-0.86, 0.1],
  [0.86, 0.1],
];

test("treads stand still with the tank, and grip the ground forward and in reverse", async (t) => {
  const page = await open(t);
  await mountTracks(page);
  const [still, gripping] = [await pixels(page), await beltAt(page, SIDES)];
  await call(page, "step", 0.7);
  assert.equal(difference(still, await pixels(page), 0), 0);

  await call(page, "moveTo", "tank", [0, 0, 0.6]);
  for (let step = 0; step < 3; step++) {
    await call(page, "step", 0.25);
    assertNear(shifts(gripping, await beltAt(page, SIDES)), [0, 0], 0.02, "forward");
  }
  assert.deepEqual(await takeEvents(page, "arrive"), [{ object: "tank" }]);
  await call(page, "update", { objects: { tank: { position: [0, 0, -0.5] } } });
  assertNear(shifts(gripping, await beltAt(page, SIDES)), [0, 0], 0.02, "in reverse");
  await call(page, "seek", 0);
  assertNear(shifts(gripping, await beltAt(page, SIDES)).map(Math.abs), [0.25, 0.25], 0.02, "a seek clears the offset");
});

test("treads run against each other in a turn on the spot, and neither slips", async (t) => {
  const page = await open(t);
  await mountTracks(page);
  const before = await beltAt(page, [
    [-0.86, 0],
    [0.86, 0],
  ]);
  const turn = 0.5;
  await call(page, "update", { objects: { tank: { rotation: [0, (turn * 180) / Math.PI, 0] } } });
  const [x, z] = [0.86 * Math.cos(turn), -0.86 * Math.sin(turn)];
  // The −X side goes forward along its arc, and half a picture passes for each metre.
  const passed = 0.86 * turn * 0.5;
  assertNear(
    shifts(
      before,
      await beltAt(page, [
        [-x, -z],
        [x, z],
      ]),
    ),
    [passed, -passed],
    0.02,
  );
});

const GREEN = (pixel) => pixel[1] > 100;
/** A metre is 32 px. */
function mountGround(page, marker, ground = {}, camera = { pitch: 90 }) {
  const objects = { ground: flat("plane", "#000", { scale: 9, effects: { marker }, ...ground }) };
  return mountView(page, { scene: headOn(objects, 4, camera) });
}

test("a marker shows from its first moment, closes in on its point, and ends", async (t) => {
  const page = await open(t);
  await mountGround(page, {});
  for (const start of [0, 0.3, 0.7, 1.1, 86_400.9]) {
    await call(page, "seek", start);
    await call(page, "spawnMarker", "ground", [0.5, 0, -0.25]);
    const reaches = [];
    for (const seconds of [0, 0.2, 0.2]) {
      await call(page, "step", seconds);
      const ink = where(await pixels(page), GREEN);
      assertNear(middleOf(ink), [80, 56], 1, `spawned at ${start} s`);
      reaches.push(Math.max(...ink.map(([x, y]) => Math.hypot(x - 80, y - 56))));
    }
    // An arrow's base starts 2 arrows of 0.6 m away, and slides that far in 0.8 s.
    assertNear(reaches, [38.4, 28.8, 19.2], 3);
    await call(page, "step", 0.41);
    assert.equal((await pixels(page)).count(GREEN), 0);
  }
});

test("a marker's arrows follow the sine arch, on the surface's own axes", async (t) => {
  const page = await open(t);
  // One white strip a metre long, seen along its width, on a wall whose normal is +X.
  const marker = {
    arrows: 2,
    size: 1,
    height: 0.8,
    period: 2,
    length: 2,
    duration: 1,
    map: image(2, () => [255, 255, 255]).url,
  };
  await mountGround(page, marker, { rotation: [0, 0, -90] }, { pitch: 88 });
  await call(page, "update", { camera: { pitch: 3 } });
  await call(page, "spawnMarker", "ground", [0, 0, 0]);
  await call(page, "update", { camera: { yaw: 0, pitch: 0 } });
  await call(page, "step", 0.25);
  const ink = where(await pixels(page), (pixel) => pixel[1] > 0);
  assert.ok(ink.length > 10);
  for (const [x, y] of ink) {
    const z = 2 - Math.abs(y - 64) / 32;
    assert.ok(z > 0.45 && z < 1.55, `${z}`);
    assertNear((x - 64) / 32, 0.8 * Math.sin((Math.PI * z) / 2), 0.06);
  }
});

test("markers have their own ages, are one draw, and let picks through", async (t) => {
  const page = await open(t);
  await mountGround(page, { size: 0.4 });
  const drawsAfter = async (seconds) => (await call(page, "step", seconds), (await read(page, "stats")).draws);
  await call(page, "spawnMarker", "ground", [-1, 0, 0]);
  const forOne = await drawsAfter(0.4);
  await call(page, "spawnMarker", "ground", [1, 0, 0]);
  assert.equal(await drawsAfter(0.1), forOne);
  const ink = where(await pixels(page), GREEN);
  const reach = (centre) =>
    Math.max(...ink.filter(([x]) => Math.abs(x - centre) < 32).map(([x, y]) => Math.hypot(x - centre, y - 64)));
  assert.ok(reach(96) > reach(32) * 1.8);
  assertNear((await call(page, "pick", ...ink[0])).point[1], 0, 0.01);
  assert.equal((await pixelsAt(page, 0.5)).count(GREEN), 0);
});

test("a click selects a tank, a click on the ground sends it there, and the document follows", async (t) => {
  const page = await open(t);
  const objects = {
    ground: flat("terrain", "#000", { scale: 20, effects: { marker: {} } }),
    tank: flat("box", "#f00", { position: [-4, 2, 0], driveSpeed: 4 }),
  };
  await mountView(page, { scene: headOn(objects, 16, { pitch: 90 }) });
  await page.mouse.click(32, 64);
  await page.waitForFunction(() => window.view.selection.length > 0);
  await page.mouse.click(96, 32);
  await page.waitForFunction(() => window.events.filter(({ type }) => type === "pick").length === 2);
  await call(page, "step", 1.5);
  const { position } = await call(page, "inspect", "tank");
  assert.ok(position[0] > -3 && position[0] < 3, "it is on its way");
  assert.deepEqual((await read(page, "scene")).objects.tank, objects.tank);

  await call(page, "step", 3);
  assert.deepEqual(await takeEvents(page, "arrive"), [{ object: "tank" }]);
  const [x, y, z] = (await read(page, "scene")).objects.tank.position;
  assertNear([x, y, z], [4, (await call(page, "heightAt", x, z)) + 0.5, -4], 0.02);
  assertNear(middleOf(where(await pixels(page), near(255, 0, 0))), [96, 32], 1);
  assert.deepEqual(await read(page, "selection"), ["tank"]);
});
