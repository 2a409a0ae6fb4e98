// Pixels of an unlit quad that fills the view, against the effects' formulas worked out here.
import assert from "node:assert/strict";
import { test } from "node:test";
import { difference, mountView, pixels } from "./harness.mjs";
import { assertNear, assertPicture, call, frac, headOn, image, linearOf, mix } from "./studio.mjs";
import { pixelsAt, pixelsWith, toLinear, useSharedPage } from "./studio.mjs";

const open = useSharedPage();
const MONTH = 30 * 86_400;
const wave = (turns) => 150 + 80 * Math.sin(2 * Math.PI * turns);
/** Smooth, tileable, and different along each axis. */
const plaid = image(8, (u, v) => [wave(u), wave(v), wave(u + v + 0.3)]);

function mountQuad(page, material, effects, rest = {}) {
  const quad = { model: "quad", material: { unlit: true, ...material }, effects, ...rest };
  return mountView(page, { scene: headOn({ quad }), width: 48, height: 48 });
}

test("an unlit surface shows colour × map + emission, and the background its colour, exactly", async (t) => {
  const page = await open(t);
  await mountQuad(page, { map: plaid.url, color: "#ffc080", emissive: "#102040", tiling: [2, 1], offset: [0.1, 0.3] });
  const [tint, glow] = ["#ffc080", "#102040"].map(linearOf);
  const formula = (u, v) => tint.map((part, at) => part * plaid.color(u * 2 + 0.1, v + 0.3)[at] + glow[at]);
  assertPicture(await pixels(page), formula, "material");
  for (const bytes of [
    [1, 2, 3],
    [10, 11, 128],
    [200, 254, 255],
  ]) {
    const color = Buffer.from(bytes).toString("hex");
    const quad = { scale: 0.5, material: { color, map: null, emissive: null } };
    await call(page, "update", { background: color, objects: { quad } });
    assert.equal(
      (await pixels(page)).count((pixel) => pixel.join() === [...bytes, 255].join()),
      48 * 48,
      color,
    );
  }
});

test("shimmer", async (t) => {
  const page = await open(t);
  const own = { speed: -2.5, frequency: 9, axis: [0.6, -1, 0], sharpness: 3, glow: 0.25, color: "#ff8020" };
  const defaults = { speed: 4, frequency: 1, axis: [1, 0, 0], sharpness: 1, glow: 1, color: "#ffffff" };
  const base = linearOf("#304060");
  for (const values of [{}, own]) {
    // Model space is after `fit`, which here doubles the quad and stands it on y = 0, and before the transform.
    await mountQuad(page, { color: "#304060" }, { shimmer: values }, { fit: 2, scale: 0.5, position: [0, -0.5, 0] });
    const { speed, frequency, axis, sharpness, glow, color } = { ...defaults, ...values };
    for (const time of [0, 0.4, 7.3]) {
      const formula = (u, v) => {
        const along = (u * 2 - 1) * axis[0] + (2 - v * 2) * axis[1];
        const k = Math.max(Math.cos(speed * time - frequency * along), 0) ** sharpness;
        return mix(base, linearOf(color), k).map((part, at) => part + linearOf(color)[at] * k * glow);
      };
      assertPicture(await pixelsAt(page, time), formula, `at ${time} s`);
    }
  }
});

test("scroll", async (t) => {
  const page = await open(t);
  for (const speed of [undefined, [-0.37, 1.21]]) {
    await mountQuad(page, { map: plaid.url }, { scroll: { speed } });
    const [du, dv] = speed ?? [0, 0.5];
    for (const time of [0, 0.7, MONTH + 0.7]) {
      assertPicture(await pixelsAt(page, time), (u, v) => plaid.color(u + du * time, v + dv * time), `at ${time} s`);
    }
  }
  const before = await pixels(page);
  const after = await pixelsWith(page, { quad: { effects: { scroll: { speed: [0.3, 0] } } } });
  assert.equal(difference(before, after, 1), 0, "a change of speed makes no jump");
  await call(page, "step", 1);
  const reached = (MONTH + 0.7) * -0.37 + 0.3;
  assertPicture(await pixels(page), (u, v) => plaid.color(u + reached, v + (MONTH + 0.7) * 1.21), "carried on");
  assertPicture(await pixelsAt(page, 2), (u, v) => plaid.color(u + 0.6, v), "after a seek");
});

test("teamColor, from every source", async (t) => {
  const page = await open(t);
  const team = linearOf("#2c6fd3");
  const masked = image(8, (u, v) => [wave(u), wave(v), 90, Math.min(Math.max(wave(u - v) * 3 - 320, 0), 255)]);
  const grey = image(8, (u, v) => Array(3).fill(u < 0.5 ? 0 : v * 255));
  const shaded = (base) => team.map((part) => part * Math.max(...base.slice(0, 3)));
  const byAlpha = (u, v) => mix(team, masked.color(u, v), masked.color(u, v)[3]);
  await mountQuad(page, { map: masked.url }, { teamColor: { color: "#2c6fd3", mask: grey.url } });
  const draw = (teamColor, material = {}) => pixelsWith(page, { quad: { material, effects: { teamColor } } });

  assertPicture(await pixels(page), byAlpha, "auto, with alpha");
  assertPicture(await draw({ source: "alpha" }), byAlpha, "alpha");
  const inverted = (u, v) => mix(team, masked.color(u, v), 1 - masked.color(u, v)[3]);
  assertPicture(await draw({ invert: true }), inverted, "inverted");
  const byMask = (u, v) => mix(team, masked.color(u, v), grey.data(u, v)[0]);
  assertPicture(await draw({ source: "mask", invert: false }), byMask, "mask");
  assertPicture(await draw({ source: "all" }), (u, v) => shaded(masked.color(u, v)), "all");
  const faded = (u, v) => byAlpha(u, v).map((part) => part / 2);
  assertPicture(await draw({ source: "alpha" }, { opacity: 0.5 }), faded, "alpha is then not opacity");
  const opaque = await draw({ source: "auto" }, { map: plaid.url, opacity: null });
  assertPicture(opaque, (u, v) => shaded(plaid.color(u, v)), "auto, without alpha");

  // The key, the key in shade, a colour near it, and one far from it.
  const stripes = [
    [255, 0, 255],
    [128, 0, 128],
    [255, 0, 215],
    [60, 200, 40],
  ];
  const keyed = image(16, (u) => stripes[Math.floor(u * 4)]);
  for (const [tolerance, replaced] of [
    [0.25, 3],
    [0.02, 2],
  ]) {
    const picture = await draw({ source: "hue", key: "#f0f", tolerance }, { map: keyed.url });
    stripes.forEach((stripe, index) => {
      const expected = index < replaced ? shaded(stripe.map(toLinear)) : stripe.map(toLinear);
      assertNear(
        picture
          .at(index * 12 + 6, 24)
          .slice(0, 3)
          .map(toLinear),
        expected,
        0.01,
        `hue, stripe ${index}`,
      );
    });
  }
});

const current = image(4, (u, v) => [wave(v) - 20, wave(u) - 40, 200, 100 + 12 * Math.sin(2 * Math.PI * (u + v))]);
const FLOW = { jump: [0.25, 0.25], tiling: 1, speed: 1, strength: 1, offset: 0, noise: 1 };

/** Σ w × read(uv'), and the current. */
function flowing(values, time, [u, v], read) {
  const { jump, tiling, speed, strength, offset, noise, flipY } = { ...FLOW, ...values };
  const [r, g, , n] = current.data(u, v);
  const velocity = [(2 * r - 1) * strength, (2 * g - 1) * strength * (flipY ? 1 : -1)];
  const tau = speed * time + noise * n;
  const layers = [0, 0.5].map((phi) => {
    const p = frac(tau + phi);
    const uv = [u, v].map((at, axis) => (at - velocity[axis] * (p + offset)) * tiling + phi + (tau - p) * jump[axis]);
    return read(...uv).map((part) => part * (1 - Math.abs(1 - 2 * p)));
  });
  return { sum: layers[0].map((part, at) => part + layers[1][at]), velocity };
}

test("flow's albedo", async (t) => {
  const page = await open(t);
  const own = { jump: [0.24, -0.2], tiling: 1.5, speed: -0.6, strength: 0.4, offset: -0.5, noise: 0.5, flipY: true };
  for (const values of [{}, own]) {
    await mountQuad(page, { map: plaid.url }, { flow: { flowMap: current.url, ...values } });
    for (const time of [0, 0.35, 11.8]) {
      const formula = (...uv) => flowing(values, time, uv, plaid.color).sum;
      assertPicture(await pixelsAt(page, time), formula, `at ${time} s`, 3);
    }
  }
});

test("flow's normal", async (t) => {
  const page = await open(t);
  const slopes = image(8, (u, v) => [0, wave(v), 128, wave(u)]);
  const values = { strength: 0.5, heightScale: 0.5, heightModulated: 2 };
  await mountQuad(page, {}, { flow: { flowMap: current.url, derivativeMap: slopes.url, ...values } });
  await page.evaluate(() => (window.view.debug = "normals"));
  for (const speedFromBlue of [false, true]) {
    await call(page, "setEffect", "quad", "flow", { speedFromBlue });
    const formula = (...uv) => {
      const { sum, velocity } = flowing(values, 0.3, uv, slopes.data);
      const height = 0.5 + 2 * (speedFromBlue ? current.data(...uv)[2] * 0.5 : Math.hypot(...velocity));
      const normal = [-height * (2 * sum[3] - 1), -height * (2 * sum[1] - 1), 1];
      return normal.map((part) => (part / Math.hypot(...normal) / 2 + 0.5) ** 2.2);
    };
    assertPicture(await pixelsAt(page, 0.3), formula, `speedFromBlue ${speedFromBlue}`, 3);
  }
});

test("flow repeats after the article's loop lengths and no sooner, and never pulses", async (t) => {
  const page = await open(t);
  await mountQuad(page, { map: plaid.url }, { flow: { flowMap: current.url } });
  // Each with the longest times that divide its loop.
  const loops = [
    [[0, 0], 1, [0.25]],
    [[0.25, 0.25], 4, [2]],
    [[0.25, 0.1], 20, [10, 4]],
    [[6 / 25, 5 / 24], 600, [300, 200, 120]],
  ];
  for (const [jump, loop, sooner] of loops) {
    await call(page, "setEffect", "quad", "flow", { jump });
    const first = await pixelsAt(page, 0.2);
    assert.equal(difference(first, await pixelsAt(page, 0.2 + loop), 1), 0, `${loop} s`);
    for (const time of sooner) assert.ok(difference(first, await pixelsAt(page, 0.2 + time)) > 0.5, `${time} s`);
  }
  await call(page, "update", { objects: { quad: { material: { map: image(2, () => [150, 90, 200]).url } } } });
  for (const time of [0, 0.13, 0.25, 0.5, 0.81]) {
    assertPicture(await pixelsAt(page, time), () => linearOf("#965ac8"), `at ${time} s`, 1);
  }
});
