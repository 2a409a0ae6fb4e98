// Scenes and arithmetic for tests that measure pictures.
import assert from "node:assert/strict";
import { after } from "node:test";
import { PNG } from "pngjs";
import { launch, pixels } from "./harness.mjs";

/**
 * One page for a whole test file, so that each shader is compiled once. `await open(t)` gives it, and fails the test
 * on any error of the page or of `window.view`. Takes `launch().open`'s options.
 */
export function useSharedPage(options) {
  let browser;
  let opened;
  after(() => browser?.close());
  return async (t) => {
    const page = await (opened ??= launch().then((launched) => (browser = launched).open(options)));
    t.after(async () => {
      const failures = await page.evaluate(() =>
        (window.events?.splice(0) ?? []).filter(({ type }) => type === "error").map(({ detail }) => detail.message),
      );
      assert.deepEqual([...page.errors.splice(0), ...failures], []);
    });
    return page;
  };
}

/** Calls a method of `window.view`. */
export const call = (page, method, ...args) =>
  page.evaluate(([method, args]) => window.view[method](...args), [method, args]);

/** Reads a property of `window.view`. */
export const read = (page, property) => page.evaluate((property) => window.view[property], property);

/** Takes the details of the events of a type that have collected since the last call. */
export const takeEvents = (page, type) =>
  page.evaluate(
    (type) => window.events.splice(0).flatMap((event) => (event.type === type ? [event.detail] : [])),
    type,
  );

/** The pixels after a seek. */
export async function pixelsAt(page, time) {
  await call(page, "seek", time);
  return pixels(page);
}

/** The pixels after a patch to some objects. */
export async function pixelsWith(page, objects) {
  await call(page, "update", { objects });
  return pixels(page);
}

/** An unlit object of one colour. */
export const flat = (model, color, rest = {}) => ({ model, material: { color, unlit: true }, ...rest });

/** Looks along −Z at a view `metres` high, on black, from so far that there is next to no perspective. */
export function headOn(objects, metres = 1, camera = {}) {
  const fov = (Math.atan(1 / 200) * 360) / Math.PI;
  return {
    camera: { target: [0, 0, 0], yaw: 0, pitch: 0, distance: metres * 100, fov, ...camera },
    background: "#000",
    sun: { shadows: false },
    objects,
  };
}

export const toLinear = (byte) => (byte <= 10.31475 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
export const toByte = (light) =>
  light <= 0.0031308 ? Math.max(light, 0) * 3294.6 : Math.min(1.055 * light ** (1 / 2.4) - 0.055, 1) * 255;
/** Of six hex digits after a `#`. */
export const linearOf = (hex) => [1, 3, 5].map((at) => toLinear(parseInt(hex.slice(at, at + 2), 16)));
export const mix = (a, b, share) => a.map((value, index) => value + (b[index] - value) * share);
export const frac = (value) => value - Math.floor(value);

/**
 * A square image whose bytes are `texel(u, v)`: its `url`, and what a GPU reads from it at any UV, as `color` in linear
 * light or as `data`.
 */
export function image(side, texel) {
  const png = new PNG({ width: side, height: side });
  for (let index = 0; index < side * side; index++) {
    const [r, g, b, a = 255] = texel(((index % side) + 0.5) / side, (Math.floor(index / side) + 0.5) / side);
    png.data.set([r, g, b, a].map(Math.round), index * 4);
  }
  const sampler = (decode) => (u, v) => {
    const [x, y] = [frac(u) * side + side - 0.5, frac(v) * side + side - 0.5];
    const at = (right, down) => {
      const start = (((Math.floor(y) + down) % side) * side + ((Math.floor(x) + right) % side)) * 4;
      return [...png.data.subarray(start, start + 4)].map((byte, channel) => (channel < 3 ? decode(byte) : byte / 255));
    };
    return mix(mix(at(0, 0), at(1, 0), frac(x)), mix(at(0, 1), at(1, 1), frac(x)), frac(y));
  };
  const url = `data:image/png;base64,${PNG.sync.write(png).toString("base64")}`;
  return { url, color: sampler(toLinear), data: sampler((byte) => byte / 255) };
}

/** Every pixel is within `tolerance` bytes of `formula(u, v)`, a colour in linear light. UV spans the picture. */
export function assertPicture(picture, formula, label, tolerance = 2) {
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) {
      const expected = formula((x + 0.5) / picture.width, (y + 0.5) / picture.height)
        .slice(0, 3)
        .map(toByte);
      const actual = picture.at(x, y);
      if (expected.every((byte, channel) => Math.abs(byte - actual[channel]) <= tolerance)) continue;
      assert.fail(`${label}: pixel ${x}, ${y} is ${actual}, not ${expected.map(Math.round)}`);
    }
  }
}

export function assertNear(actual, expected, tolerance, label = "") {
  const gap = Math.hypot(...[actual].flat().map((value, index) => value - [expected].flat()[index]));
  assert.ok(gap <= tolerance, `${label}: ${actual} is not within ${tolerance} of ${expected}`);
}

/** The `[x, y]` of the middle of each pixel that passes a test. */
export function where(picture, test) {
  const places = [];
  for (let y = 0.5; y < picture.height; y++) {
    for (let x = 0.5; x < picture.width; x++) if (test(picture.at(x, y))) places.push([x, y]);
  }
  return places;
}

export const middleOf = (places) =>
  [0, 1].map((axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length);

/** A test for pixels of about this colour. */
export const near =
  (...color) =>
  (pixel) =>
    color.every((byte, channel) => Math.abs(pixel[channel] - byte) <= 8);
