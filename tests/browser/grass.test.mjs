import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { field } from "../bench/scenes.mjs";
import { difference, mountView, pixels, useBrowser } from "./harness.mjs";

const browser = useBrowser();

/** White, still blades without looks, on black, so that a pixel is a blade or is not. */
const PLAIN = {
  topColor: "#fff",
  bottomColor: "#fff",
  dryness: 0,
  occlusion: 0,
  clumping: 0,
  heightRandom: 0,
  bendRandom: 0,
  windStrength: 0,
  lod: 0,
};
const BLACK = { color: "#000", unlit: true };
/** Shows 10 m, nearly without perspective. */
const FAR = { target: [0, 0, 0], yaw: 0, distance: 100, fov: 5.7248 };
const ABOVE = { ...FAR, pitch: 89.9 };
/** From above, each blade is a small mark. */
const MARKS = { height: 0.05, forward: 0.2, width: 0.08, density: 40, segments: 1 };

const isBlade = ([red]) => red > 60;

function lawn(camera, grass, ground = {}, objects = {}) {
  const effects = { grass: { ...PLAIN, ...grass } };
  return {
    camera,
    background: "#000",
    sun: { shadows: false },
    objects: { ground: { model: "plane", scale: 10, material: BLACK, effects, ...ground }, ...objects },
  };
}

async function open(t, scene, options) {
  const page = await browser.open(t);
  await mountView(page, { scene, ...options });
  return page;
}

async function after(page, action, argument) {
  await page.evaluate(action, argument);
  return pixels(page);
}

const withGrass = (page, values) => after(page, (values) => window.view.setEffect("ground", "grass", values), values);
const at = (page, time) => after(page, (time) => window.view.seek(time), time);

/** The mean red, 0 to 255, of a rectangle. */
function mean(picture, left, top, width, height) {
  let sum = 0;
  for (let y = top; y < top + height; y++) for (let x = left; x < left + width; x++) sum += picture.at(x, y)[0];
  return sum / (width * height);
}

const sixteenths = (picture) =>
  Array.from({ length: 16 }, (_, i) => mean(picture, (i % 4) * 32, (i >> 2) * 32, 32, 32));

test("blades are as dense on two huge triangles as on slivers, after scaling", async (t) => {
  const cuts = [-0.5, ...Array.from({ length: 5001 }, (_, i) => 0.5 * (i / 5000) ** 2)];
  const vertices = cuts.map((x) => `v ${x} 0 -2\nv ${x} 0 2\n`).join("");
  const faces = cuts.slice(1).map((_, i) => `f ${2 * i + 1} ${2 * i + 2} ${2 * i + 4} ${2 * i + 3}\n`);
  const page = await open(t, {});
  const picture = await after(
    page,
    async ([text, scene]) => {
      await window.view.addAsset("strips", new File([text], "strips.obj"));
      await window.view.load({ scene });
    },
    [vertices + faces.join(""), lawn(ABOVE, MARKS, { model: "asset:strips", scale: [10, 1, 2.5] })],
  );
  assert.equal(await page.evaluate(() => window.view.stats.blades), 4000);
  const levels = sixteenths(picture);
  const average = levels.reduce((sum, level) => sum + level) / 16;
  assert.ok(average > 10 && levels.every((level) => Math.abs(level / average - 1) < 0.2), `${levels}`);
});

test("blades grow on the chosen parts alone", async (t) => {
  const half = (name, x) => `o ${name}\nv ${x} 0 -5\nv ${x} 0 5\nv ${x + 5} 0 5\nv ${x + 5} 0 -5\nf -4 -3 -2 -1\n`;
  const page = await open(t, {});
  const picture = await after(
    page,
    async ([text, scene]) => {
      await window.view.addAsset("halves", new File([text], "halves.obj"));
      await window.view.load({ scene });
    },
    [
      half("left", -5) + half("right", 0),
      lawn(ABOVE, { ...MARKS, parts: ["right"] }, { model: "asset:halves", scale: 1 }),
    ],
  );
  assert.equal(mean(picture, 0, 0, 56, 128), 0);
  assert.ok(mean(picture, 72, 0, 56, 128) > 10);
});

test("blades have the stated height, and their roots stay fixed in the wind", async (t) => {
  const grass = { density: 0.4, height: 4, width: 0.4, forward: 0 };
  const page = await open(t, lawn({ ...FAR, pitch: 0 }, grass, { scale: [8, 1, 2] }), { width: 256, height: 256 });
  const still = await pixels(page);
  const tip = 128 - 4 * 25.6;
  assert.equal(mean(still, 0, 0, 256, Math.floor(tip - 2)), 0);
  assert.ok(mean(still, 0, Math.floor(tip + 3), 256, 6) > 0);

  await withGrass(page, { windStrength: 1 });
  const [early, late] = [await at(page, 1), await at(page, 2)];
  const moved = (y) => [...Array(256).keys()].filter((x) => isBlade(early.at(x, y)) !== isBlade(late.at(x, y))).length;
  const roots = [...Array(256).keys()].filter((x) => isBlade(early.at(x, 127))).length;
  assert.ok(roots > 20 && moved(127) * 6 < moved(80), `${roots} root pixels, ${moved(127)} and ${moved(80)} moved`);
});

test("more density adds blades, moves none and builds no pipeline", async (t) => {
  const page = await open(t, lawn(ABOVE, { ...MARKS, density: 10, clumping: 1 }));
  const sparse = await pixels(page);
  await page.evaluate(() => {
    for (const name of ["createShaderModule", "createRenderPipeline", "createComputePipeline"]) {
      GPUDevice.prototype[name] = () => console.error(`${name} was called`);
    }
  });
  const dense = await withGrass(page, { density: 37 });
  assert.ok(dense.count(isBlade) > sparse.count(isBlade) * 2);
  assert.ok(!sparse.data.some((level, index) => level > 80 && dense.data[index] < 40), "a blade has gone");
});

test("mask and maxSlope keep ground bare", async (t) => {
  const image = new PNG({ width: 64, height: 1 });
  image.data.fill(255).fill(0, 0, 128);
  const mask = `data:image/png;base64,${PNG.sync.write(image).toString("base64")}`;
  const page = await open(t, lawn(ABOVE, { ...MARKS, mask }));
  const masked = await pixels(page);
  assert.equal(mean(masked, 6, 0, 52, 128), 0);
  assert.ok(mean(masked, 70, 0, 52, 128) > 10);

  await mountView(page, { scene: lawn({ ...FAR, pitch: 0 }, { ...MARKS, maxSlope: 60 }, { model: "sphere" }) });
  const capped = await pixels(page);
  assert.ok(mean(capped, 44, 10, 40, 16) > 10);
  assert.equal(mean(capped, 0, 37, 128, 91), 0);
});

test("lawns share one wind, however they are turned", async (t) => {
  const wind = { density: 60, height: 1, width: 0.1, forward: 0, windStrength: 1, windScale: 0.004, flex: 0 };
  const page = await open(t, lawn(ABOVE, wind, { scale: 14 }));
  const straight = sixteenths(await pixels(page));
  const turn = () => window.view.update({ objects: { ground: { rotation: [0, 90, 0] } } });
  const turned = sixteenths(await after(page, turn));
  const later = sixteenths(await at(page, 2));
  const gap = (levels) => levels.reduce((sum, level, index) => sum + Math.abs(level - straight[index]), 0);
  assert.ok(gap(turned) * 3 < gap(later), `${gap(turned)} turned, ${gap(later)} later`);
});

for (const [model, scale, height] of [
  ["plane", 10, 0],
  ["sphere", 30, 15],
]) {
  test(`a trail forms on a ${model} and stands up again`, async (t) => {
    const roller = { model: "box", position: [-4, 0.2, 0], scale: [1, 1.4, 1.6], material: BLACK };
    const grass = { density: 25, height: 0.6, width: 0.1, forward: 0, segments: 1, regrow: 3 };
    const page = await open(t, lawn(ABOVE, grass, { model, scale, position: [0, -height, 0] }, { roller }));
    const middle = (picture) => mean(picture, 44, 58, 40, 12);
    const before = await pixels(page);
    const rolled = await after(page, () => {
      for (const x of [-2, 0, 2, 4]) {
        window.view.update({ objects: { roller: { position: [x, 0.2, 0] } } });
        window.view.step(0.05);
      }
    });
    // Seen from above, blades that lie down show more.
    assert.ok(middle(rolled) > middle(before) + 20, `${middle(before)} before, ${middle(rolled)} after`);
    assert.equal(mean(rolled, 0, 0, 128, 30), mean(before, 0, 0, 128, 30));
    const rising = await after(page, () => window.view.step(2));
    assert.ok(middle(rising) < middle(rolled) && middle(rising) > middle(before));
    assert.equal(middle(await after(page, () => window.view.step(1.1))), middle(before));
  });
}

test("the pointer and hundreds of objects push blades aside, and a seek clears their trails", async (t) => {
  const grass = { density: 60, height: 0.25, width: 0.05, forward: 0, segments: 1 };
  const page = await open(t, lawn(ABOVE, { ...grass, height: 1 }));
  const calm = await pixels(page);
  await page.mouse.move(30, 30);
  await page.waitForFunction(() => window.view.hovered);
  const touched = await pixels(page);
  assert.ok(mean(touched, 18, 18, 24, 24) > mean(calm, 18, 18, 24, 24) + 10);
  await page.mouse.move(400, 400);
  await page.waitForFunction(() => !window.view.hovered);
  assert.ok(difference(await pixels(page), calm) > 0.005);
  assert.equal(difference(await at(page, 0), calm), 0);

  const place = (i) => [(i % 20) * 0.5 - 4.75, 0.1, Math.floor(i / 20) * 0.5 - 4.75];
  const pebble = (_, i) => [`pebble${i}`, { model: "lowSphere", scale: 0.2, position: place(i), material: BLACK }];
  await mountView(page, { scene: lawn(ABOVE, grass, {}, Object.fromEntries(Array.from({ length: 400 }, pebble))) });
  const pushed = sixteenths(await pixels(page));
  const standing = sixteenths(await withGrass(page, { push: 0 }));
  assert.ok(pushed.every((level, index) => level > standing[index] + 3));
});

test("blades cast shadows on another object, also from outside the view", async (t) => {
  const floor = { model: "plane", scale: 40, position: [0, -0.05, 0] };
  const grass = { density: 10, height: 4, width: 0.4, forward: 0 };
  const scene = lawn({ ...ABOVE, distance: 12, fov: 45 }, grass, { scale: [1, 1, 12], position: [8, 0, 0] }, { floor });
  const page = await open(t, { ...scene, sun: { azimuth: 90, elevation: 20 } });
  const [shaded, bare] = [await pixels(page), await withGrass(page, { density: 0 })];
  assert.ok(mean(shaded, 100, 20, 28, 88) < mean(bare, 100, 20, 28, 88) - 20);
  assert.ok(Math.abs(mean(shaded, 0, 20, 10, 88) - mean(bare, 0, 20, 10, 88)) < 1);
});

const FIELD_CAMERA = { target: [0, 0, 0], yaw: 0, pitch: 25, distance: 4 };

test("no blade is missing at the edge of the view", async (t) => {
  const grass = { density: 8, height: 0.8, heightRandom: 0.3, width: 0.1, clumping: 1, windStrength: 2, lod: 1 };
  const page = await open(t, lawn(FIELD_CAMERA, grass, { scale: 30 }));
  const [narrow, wide] = [
    await pixels(page, { width: 64, height: 128 }),
    await pixels(page, { width: 320, height: 128 }),
  ];
  const middle = Array.from({ length: 128 }, (_, y) => wide.data.subarray((y * 320 + 128) * 4, (y * 320 + 192) * 4));
  assert.ok(narrow.count(isBlade) > 2000);
  assert.ok(difference(narrow, { width: 64, height: 128, data: Buffer.concat(middle) }, 60) < 0.003);
});

test("a square kilometre fills the blade buffer without holes, in little memory", async (t) => {
  const grass = { density: 0, height: 0.3, width: 1.5, segments: 1, lod: 1 };
  const camera = { ...FIELD_CAMERA, pitch: 50, distance: 110 };
  const page = await open(t, lawn(camera, grass, { scale: 1000 }), { width: 64, height: 64 });
  const picture = await withGrass(page, { density: 100 });
  const { blades, gpuBytes } = await page.evaluate(() => window.view.stats);
  assert.ok(blades > 290_000 && blades <= 300_000, `${blades} blades`);
  assert.ok(gpuBytes < 28e6, `${gpuBytes} bytes`);
  assert.ok(picture.count(isBlade) > 64 * 64 * 0.99);
});

test("blades follow an effect that moves vertices, also into view from outside it", async (t) => {
  // It reads the scene too, which growing must allow as drawing does.
  const lift = `struct Params {
      /// @default 12 @reach by
      by: f32,
    }
    fn vertex(v: ptr<function, Vertex>, p: Params) {
      v.position.y += p.by + min(scene_depth_at_uv(vec2f(0)) * shadow_sample(v.position, v.normal), 0.0);
    }`;
  const scene = (ground) => lawn({ ...FAR, pitch: 20 }, { density: 10, height: 1, width: 0.2 }, ground);
  const page = await open(t, scene({ scale: 6 }));
  const placed = await pixels(page);
  const lifted = await after(page, (patch) => window.view.update(patch), {
    customEffects: { lift },
    objects: { ground: { position: [0, -12, 0], effects: { lift: {} } } },
  });
  assert.ok(placed.count(isBlade) > 1000);
  assert.ok(difference(placed, lifted, 60) < 0.002, `${difference(placed, lifted, 60)}`);
});

test("from above, a field is within one level of lod 0 over 8 × 8 blocks", async (t) => {
  // The middle of the benchmark's view. A quarter of its height doubles the detail, which `lod: 2` takes back.
  const scene = field({ density: 100, lod: 2 });
  Object.assign(scene.camera, { target: [0, 0, 0], pitch: 80, distance: 40, fov: 11.91 });
  const page = await open(t, scene, { width: 272, height: 272 });
  const [own, whole] = [await pixels(page), await withGrass(page, { lod: 0 })];
  const sums = new Float64Array(34 * 34 * 4);
  own.data.forEach((level, at) => {
    const [x, y] = [(at >> 2) % 272, Math.floor((at >> 2) / 272)];
    sums[((y >> 3) * 34 + (x >> 3)) * 4 + (at % 4)] += (level - whole.data[at]) / 64;
  });
  const error = sums.reduce((total, sum) => total + Math.abs(sum), 0) / (34 * 34 * 3);
  assert.ok(error <= 1, `${error}`);
});
