// Outlines, measured against the exact distance to the object's silhouette. Lines are red or green, bodies blue.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { addAsset } from "./assets.mjs";
import { corpus, NEEDS_CORPUS } from "./corpus.mjs";
import { difference, mountView, pixels } from "./harness.mjs";
import {
  assertNear,
  call,
  flat,
  headOn,
  middleOf,
  near,
  pixelsWith,
  toLinear,
  useSharedPage,
  where,
} from "./studio.mjs";

const open = useSharedPage();
const [RED, GREEN] = [near(255, 0, 0), near(0, 255, 0)];
const lined = (model, outline, rest) =>
  flat(model, "#00f", { effects: { outline: { color: "#f00", ...outline } }, ...rest });
const restyle = (page, outline) => pixelsWith(page, { a: { effects: { outline } } });
/** A metre is 40 CSS pixels, and the origin is at 80, 80. */
const mountObjects = (page, objects, options) =>
  mountView(page, { scene: headOn(objects, 4), width: 160, height: 160, ...options });

/** How far a point lies outside the convex hull of some corners; negative inside. */
function distanceToHull(corners) {
  const side = ([ax, ay], [bx, by], [x, y]) =>
    ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / Math.hypot(bx - ax, by - ay);
  const pairs = corners.flatMap((a) => corners.filter((b) => b !== a).map((b) => [a, b]));
  const edges = pairs.filter(([a, b]) => corners.every((corner) => side(a, b, corner) <= 1e-6));
  return (point) => {
    const outside = Math.max(...edges.map(([a, b]) => side(a, b, point)));
    const toEdge = ([a, b]) => {
      const [edge, way] = [b, point].map((to) => [to[0] - a[0], to[1] - a[1]]);
      const along = Math.min(Math.max((edge[0] * way[0] + edge[1] * way[1]) / (edge[0] ** 2 + edge[1] ** 2), 0), 1);
      return Math.hypot(way[0] - edge[0] * along, way[1] - edge[1] * along);
    };
    return outside < 0 ? outside : Math.min(...edges.map(toEdge));
  };
}

/** The corners of a cube at the origin, in the picture's pixels. */
async function cubeCorners(page, side, pixelRatio = 1) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [1, 2, 4].map((bit) => (bits & bit ? side : -side) / 2));
  const places = await Promise.all(corners.map((corner) => call(page, "project", corner)));
  return places.map(({ x, y }) => [x * pixelRatio, y * pixelRatio]);
}

/** The line is solid from `inner` to `outer` and absent past them, within a pixel, and its ink adds up to its area. */
function assertBand(picture, inner, outer, label) {
  let [ink, area] = [0, 0];
  for (const place of where(picture, () => true)) {
    const [pixel, from, to] = [picture.at(...place), inner(place), outer(place)];
    if (from > 1 && to < -1) assert.ok(RED(pixel), `${label}: a gap at ${place}: ${pixel}`);
    if (from < -1 || to > 1) assert.equal(pixel[0], 0, `${label}: stray ink at ${place}`);
    ink += toLinear(pixel[0]);
    area += Math.min(Math.max(0.5 - to, 0), 1) - Math.min(Math.max(0.5 - from, 0), 1);
  }
  const perimeter = where(picture, () => true).filter((place) => Math.abs(outer(place)) < 0.5).length;
  assertNear(ink / perimeter, area / perimeter, 0.25, `${label}: the mean width`);
}

test("a box's line has no gaps and is as wide as it says, at any pixel ratio", async (t) => {
  const page = await open(t);
  for (const [pixelRatio, widths] of [
    [1, [0.5, 1, 2.5, 8, 64]],
    [2, [1, 5.25]],
    [1.5, [3]],
  ]) {
    const scene = headOn({ a: lined("box") }, 6, { yaw: 32, pitch: 21 });
    await mountView(page, { scene, width: 200 / pixelRatio, height: 200 / pixelRatio, pixelRatio });
    const distance = distanceToHull(await cubeCorners(page, 1, pixelRatio));
    for (const width of widths) {
      const outer = (place) => distance(place) - width * pixelRatio;
      assertBand(await restyle(page, { width }), distance, outer, `${width} px × ${pixelRatio}`);
    }
  }
  assert.equal(
    (await restyle(page, { width: 0 })).count((pixel) => pixel[0] > 0),
    0,
  );
});

test("a hull is the box swollen along its averaged normals, and stays closed", async (t) => {
  const page = await open(t);
  const scene = headOn({ a: lined("box", { mode: "hull", thickness: 0.3 }) }, 3, { yaw: 32, pitch: 21 });
  await mountView(page, { scene });
  const [inner, outer] = [await cubeCorners(page, 1), await cubeCorners(page, 1 + 0.6 / Math.sqrt(3))];
  assertBand(await pixels(page), distanceToHull(inner), distanceToHull(outer), "hull");
});

test("glow fades out beyond the line", async (t) => {
  const page = await open(t);
  await mountObjects(page, { a: lined("quad", { width: 4, glow: 1 }) });
  const picture = await pixels(page);
  const reds = Array.from({ length: 60 }, (_, step) => picture.at(100 + step, 80)[0]);
  assert.ok(reds[2] === 255 && reds[12] > 60 && reds[59] === 0, `${reds}`);
  assert.ok(
    reds.every((red, step) => !step || (red <= reds[step - 1] && reds[step - 1] - red < 40)),
    `${reds}`,
  );
  assert.deepEqual(picture.at(80, 80), [0, 0, 255, 255]);
});

test("behind something the line hides, dims or shows", async (t) => {
  const page = await open(t);
  const wall = flat("quad", "#000", { position: [2, 0, 2], scale: 4 });
  await mountObjects(page, { a: lined("box", { width: 6, thickness: 0.25 }), wall });
  for (const mode of ["screen", "hull"]) {
    for (const [occluded, share] of [
      ["hide", 0],
      ["dim", 0.3],
      ["show", 1],
    ]) {
      const picture = await restyle(page, { mode, occluded });
      assert.ok(RED(picture.at(57, 80)), `${mode}, ${occluded}: the open side`);
      assertNear(toLinear(picture.at(102, 80)[0]), share, 0.02, `${mode}, ${occluded}: the hidden side`);
      assert.equal(picture.at(78, 80)[0] + picture.at(82, 80)[0], 0, "the wall's edge is not the box's");
    }
  }
});

test("a hidden line stays off the thing in front, also where the object's edge still shows", async (t) => {
  const page = await open(t);
  const wall = flat("quad", "#0f0", { position: [1.6, 0, 2], scale: 2 });
  await mountObjects(page, { a: lined("box", { width: 16 }), wall });
  const picture = await pixels(page);
  assert.ok(RED(picture.at(102, 80)), "between the box and the wall");
  assert.ok(GREEN(picture.at(110, 80)), "on the wall");
});

test("the ground that an object stands on does not hide its line", async (t) => {
  const page = await open(t);
  const objects = {
    a: lined("box", { width: 10 }),
    ground: flat("plane", "#000", { position: [0, -0.5, 0], scale: 9 }),
  };
  for (const pitch of [8, 40]) {
    const camera = { yaw: 32, pitch, distance: 4, fov: 45 };
    await mountView(page, { scene: headOn(objects, 4, camera) });
    const distance = distanceToHull(await cubeCorners(page, 1));
    assertBand(await pixels(page), distance, (place) => distance(place) - 10, `from ${pitch}°`);
  }
});

test("neighbours keep their own colours and widths", async (t) => {
  const page = await open(t);
  const a = lined("quad", { width: 24 }, { position: [-0.9, 0, 0] });
  const b = lined("quad", { width: 2, color: "#0f0" }, { position: [0.9, 0, 0] });
  await mountObjects(page, { a, b });
  const across = (picture) => Array.from({ length: 160 }, (_, x) => picture.at(x, 80));
  const counts = (picture) => [RED, GREEN].map((color) => across(picture).filter(color).length);
  assert.deepEqual(counts(await pixels(page)), [48, 4]);
  // Now the thin line lies within the wide one's reach, and in front of it.
  const picture = await pixelsWith(page, { b: { position: [0.4, 0, 1] } });
  assert.deepEqual(counts(picture), [24 + 10, 4]);
  assert.deepEqual(picture.at(82, 80), [0, 0, 255, 255], "the nearer body is clear");
});

test("a wide line covers the edges of what is behind it, and a glow does not cut a neighbour's line", async (t) => {
  const page = await open(t);
  const b = lined("quad", { width: 3, color: "#0f0" }, { position: [1.2, 0, -1], rotation: [0, 0, 30] });
  await mountObjects(page, { a: lined("quad", { width: 30 }), b });
  const distance = distanceToHull([
    [60, 60],
    [100, 60],
    [60, 100],
    [100, 100],
  ]);
  const picture = await pixels(page);
  const holes = where(picture, (pixel) => !RED(pixel)).filter((place) => distance(place) > 1 && distance(place) < 28);
  assert.deepEqual(holes, []);
  const green = (picture) => picture.count((pixel) => pixel[1] > 250);
  const beside = green(await restyle(page, { width: 1 }));
  assertNear(green(await restyle(page, { glow: 0.5 })), beside, beside * 0.03);
});

test("a part that is set into another keeps its whole line", async (t) => {
  const page = await open(t);
  const tank = flat("tank", "#000", {
    position: [0, -1.5, 0],
    parts: { turret: { effects: { outline: { color: "#f00" } } } },
  });
  await mountView(page, { scene: headOn({ tank }, 3, { yaw: 35, pitch: 25 }) });
  const [hiding, showing] = [
    await pixels(page),
    await pixelsWith(page, {
      tank: { parts: { turret: { effects: { outline: { occluded: "show" } } } } },
    }),
  ];
  assert.ok(showing.count(RED) > 500);
  assert.equal(difference(hiding, showing, 60), 0);
});

test("a part's line lies on its object's, with no specks where the two run into each other", async (t) => {
  const page = await open(t);
  const tank = flat("tank", "#00f", { position: [0, -1, 0], effects: { outline: { color: "#f00" } } });
  const turret = (outline) => ({ tank: { parts: { turret: { effects: { outline } } } } });
  for (const yaw of [35, 160]) {
    await mountView(page, { scene: headOn({ tank }, 4, { yaw, pitch: 25 }) });
    const plain = await pixels(page);
    for (const glow of [0, 1]) {
      const picture = await pixelsWith(page, turret({ color: "#0f0", glow }));
      const specks = where(picture, ([red]) => red > 30).filter((place) => plain.at(...place)[0] === 0);
      assert.deepEqual(specks, [], `from ${yaw}°, with a glow of ${glow}`);
      assert.ok(picture.count(RED) > 200 && picture.count(GREEN) > 200);
    }
  }
});

test("a knight's line leaves no specks at the hilt of his glowing sword", NEEDS_CORPUS, async (t) => {
  const page = await open(t);
  await mountObjects(page, {});
  await addAsset(page, "knight", readFileSync(join(corpus, "models/kaykit-knight/Knight.glb")));
  const material = { color: "#000", emissive: "#00f", unlit: true };
  const knight = { model: "asset:knight", animation: "Idle", material, effects: { outline: { color: "#f00" } } };
  const parts = { "1H_Sword": { effects: { outline: { color: "#0f0", glow: 1 } } }, "2H_Sword": { visible: false } };
  for (const yaw of [-100, -60, -30]) {
    await call(page, "update", { camera: { target: [0, 1, 0], yaw, pitch: 15 }, objects: { knight: null } });
    const plain = await pixelsWith(page, { knight: { ...knight, parts: { "2H_Sword": parts["2H_Sword"] } } });
    const picture = await pixelsWith(page, { knight: { parts } });
    const specks = where(picture, ([red]) => red > 30).filter((place) => plain.at(...place)[0] === 0);
    assert.deepEqual(specks, [], `from ${yaw}°`);
    assert.ok(picture.count(GREEN) > 100);
  }
});

test("a glow reaches right up to a neighbour's line", async (t) => {
  const page = await open(t);
  await mountObjects(page, { a: lined("quad", { width: 1, glow: 1 }) });
  const alone = await pixels(page);
  const b = lined("quad", { width: 3, color: "#0f0" }, { position: [1.3, 0, 0] });
  const picture = await pixelsWith(page, { b });
  assert.ok(GREEN(picture.at(109, 80)) && alone.at(108, 80)[0] > 100);
  assertNear(picture.at(108, 80), alone.at(108, 80), 2);
});

test("a hull shows only round the silhouette", async (t) => {
  const page = await open(t);
  const a = { model: "tank", position: [0, -1, 0], material: { color: "#000", emissive: "#00f", unlit: true } };
  await mountView(page, { scene: headOn({ a }, 4, { yaw: 35, pitch: 25 }) });
  const plain = await pixels(page);
  const picture = await restyle(page, { mode: "hull", color: "#f00" });
  assert.ok(picture.count(RED) > 500);
  assert.equal(picture.count(near(0, 0, 255)), plain.count(near(0, 0, 255)));
});

test("one instance among thousands takes its own line", async (t) => {
  const page = await open(t);
  const quads = Array.from({ length: 2500 }, (_, index) => {
    const position = [(index % 50) - 24.5, Math.floor(index / 50) - 24.5, 0];
    return [index, lined("quad", { when: "selected", width: 2 }, { position, scale: 0.5 })];
  });
  await mountView(page, { scene: headOn(Object.fromEntries(quads), 50), width: 200, height: 200 });
  const plain = await pixels(page);
  await call(page, "setEffect", "2001", "outline", { color: "#0f0", width: 4 });
  await call(page, "select", ["1234", "2001"]);
  const picture = await pixels(page);
  for (const [object, color] of [
    ["1234", RED],
    ["2001", GREEN],
  ]) {
    const { x, y } = await call(page, "project", { object });
    assertNear(middleOf(where(picture, color)), [x, y], 0.6, object);
  }
  assert.ok(picture.count(GREEN) > picture.count(RED) * 2 && difference(plain, picture) < 0.005);
});

test("an object that the view cuts off gets no line along the view's edge", async (t) => {
  const page = await open(t);
  await mountObjects(page, { a: lined("quad", { width: 5 }, { position: [2, 0, 0], scale: [2, 9, 1] }) });
  assert.equal((await pixels(page)).count(RED), 5 * 160);
});
