// Every parameter of every effect, of the material and of the sun, taken from the schemas.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { mountView, root } from "./harness.mjs";
import { useSharedPage } from "./studio.mjs";

const open = useSharedPage();
const MONTH = 30 * 86_400;

/** Lit boxes on a patterned floor: something to stand before, behind and in the subject. */
const props = {
  floor: { model: "plane", scale: 6, position: [0, -0.5, 0], material: { map: "checker" } },
  post: { model: "box", scale: [0.25, 1.6, 0.25], position: [0.45, 0, 0.55], material: { map: "checker" } },
};
const ball = { model: "sphere", scale: 1.3, material: { map: "checker" } };
const sheet = { model: "plane", scale: 2.5, material: { map: "checker" } };

/** What an effect is shown on, and the values without which others of its parameters do nothing. */
const SETTINGS = {
  teamColor: [
    { ...ball, material: { map: "ripples" } },
    { key: "#8080ff", tolerance: 0.1, paint: "ripples" },
  ],
  flow: [sheet, { strength: 0.3, flowMap: "noise" }],
  grass: [
    { ...ball, scale: 0.8 },
    { density: 100, width: 0.06, windScale: 0.05, lod: 3 },
  ],
  water: [sheet, { waves: 0.3, wavelength: 2 }],
  fire: [{ model: "quad", scale: 1.6 }],
  refraction: [{ ...ball, rotation: [0, 90, 0] }],
  marker: [sheet, { size: 0.5 }],
  outline: [ball, { glow: 0.5 }],
};

/** Runs in the page. Gives it `bench`, which shows a scene with some values at a path and compares the pictures. */
function setUpBench() {
  const scratch = new OffscreenCanvas(64, 64).getContext("2d", { willReadFrequently: true });
  const nested = (path, value) => path.reduceRight((inner, key) => ({ [key]: inner }), value);
  window.bench = {
    set: (path, values) => window.view.update(nested(path, values)),
    async picture() {
      scratch.drawImage(await window.view.capture(), 0, 0);
      return scratch.getImageData(0, 0, 64, 64).data;
    },
    /** The mean difference of a channel, in bytes. */
    change: (a, b) => a.reduce((sum, byte, at) => sum + Math.abs(byte - b[at]), 0) / a.length,
    /** A while after a marker was spawned and the post was moved, which makes a trail. */
    async shot(path, values, seconds = 0.3) {
      const { view } = window;
      this.set(path, values);
      view.seek(1.4);
      if (path.includes("marker")) view.spawnMarker("subject", [0, 0, 0]);
      if (path.includes("grass")) {
        this.set(["objects", "post"], { position: [0, 0, 0.6] });
        view.step(0.1);
        this.set(["objects", "post"], { position: [0.55, 0, 0.35] });
      }
      if (["marker", "grass"].includes(path.at(-1))) view.step(seconds);
      return this.picture();
    },
  };
}

/** Runs in the page. Names the parameters that change nothing, and the values that give a colour that is not finite. */
async function survey({ path, params, base }) {
  const { bench, view } = window;
  const valueOf = (param, values) => values[param.name] ?? param.default;
  const others = (param) => {
    const value = valueOf(param, base);
    const spread = (number) => (Array.isArray(value) ? value.map((_, at) => (at === 1 ? number / 2 : number)) : number);
    if (param.type === "boolean") return [!value];
    if (param.type === "choice") return param.choices.filter((choice) => choice !== value);
    if (param.type === "color") return ["#20e0a0"];
    if (param.type === "image") return [value === "ripples" ? "track" : "checker"];
    return param.range.toReversed().map(spread);
  };
  const switches = params.filter(({ type }) => type === "choice" || type === "boolean");
  const contexts = [{}, ...switches.flatMap((param) => others(param).map((value) => ({ [param.name]: value })))];
  const cleared = Object.fromEntries(params.map(({ name }) => [name, null]));
  const shot = (values, seconds) => bench.shot(path, { ...cleared, ...base, ...values }, seconds);

  const idle = new Set(params);
  for (const [context, seconds] of [...contexts.map((context) => [context, 0.3]), [{}, 1.1]]) {
    if (idle.size === 0) break;
    const before = await shot(context, seconds);
    for (const param of idle) {
      for (const value of others(param)) {
        if (bench.change(before, await shot({ ...context, [param.name]: value }, seconds)) < 0.01) continue;
        idle.delete(param);
        break;
      }
    }
  }

  const nonFinite = [];
  view.debug = "nonFinite";
  const sliders = params.filter((param) => param.range);
  const endOf = (param, end) => ({ [param.name]: param.range[end] });
  const together = [0, 1].map((end) => Object.assign({}, ...sliders.map((param) => endOf(param, end))));
  const alone = sliders.flatMap((param) => [endOf(param, 0), endOf(param, 1)]);
  for (const context of contexts) {
    const isMode = params.some(({ name, type }) => type === "choice" && name in context);
    for (const values of [...together, ...(isMode || context === contexts[0] ? alone : [])]) {
      const data = await shot({ ...context, ...values });
      const isMarked = data.some((byte, at) => at % 4 === 0 && byte > 200 && data[at + 1] < 30 && data[at + 2] > 200);
      if (isMarked) nonFinite.push({ ...context, ...values });
    }
  }
  view.debug = null;
  await shot({});
  return { idle: [...idle].map(({ name }) => name), nonFinite };
}

/** Runs in the page. How much the picture changes in each of some short steps across a time. */
async function motion(time) {
  const { bench, view } = window;
  view.seek(0.4);
  if (view.object("subject").effects.marker) view.spawnMarker("subject", [0, 0, 0]);
  view.step(time - 0.4 - 2.5 / 60);
  const changes = [];
  for (let before = await bench.picture(); changes.length < 5;) {
    view.step(1 / 60);
    changes.push(bench.change(before, (before = await bench.picture())));
  }
  return changes;
}

/** Every image slot is filled from the start, so that changing one needs no new shader. */
const filled = (params, values) => ({
  ...Object.fromEntries(params.filter(({ type }) => type === "image").map((p) => [p.name, p.default ?? "vortices"])),
  ...values,
});

async function mountSubject(page, subject, rest) {
  const camera = { target: [0, 0, 0], yaw: 25, pitch: 30, distance: 3.2 };
  await mountView(page, { scene: { camera, objects: { ...props, subject }, ...rest }, width: 64, height: 64 });
  await page.evaluate(setUpBench);
}

const ids = Object.keys(JSON.parse(readFileSync(join(root, "www/lib/generated/catalogue.json"))).effects);
const CLEAN = { idle: [], nonFinite: [] };

for (const id of ids) {
  test(`${id}: each parameter counts, no slider's end breaks it, and it is smooth after a month`, async (t) => {
    const page = await open(t);
    const { params } = await page.evaluate(async (id) => (await window.shaderyard.getEffects())[id], id);
    const [object, values] = SETTINGS[id] ?? [ball];
    const [path, base] = [["objects", "subject", "effects", id], filled(params, values)];
    // Blades glow only against the sun.
    await mountSubject(
      page,
      { ...object, effects: { [id]: base } },
      { sun: id === "grass" ? { azimuth: -150, elevation: 10 } : {} },
    );
    assert.deepEqual(await page.evaluate(survey, { path, params, base }), CLEAN);

    const rates = params.filter((param) => param.rate);
    if (rates.length === 0 && id !== "marker") return;
    // At these rates every phase wraps on the month's last second.
    const running = id === "marker" ? { loop: true } : Object.fromEntries(rates.map(({ name }) => [name, 0.5]));
    for (const mode of params.find(({ name }) => name === "mode")?.choices ?? [undefined]) {
      if (id === "refraction" && mode === "glass") continue;
      await page.evaluate(([path, values]) => window.bench.set(path, values), [path, { ...running, mode }]);
      const changes = await page.evaluate(motion, MONTH);
      assert.ok(Math.min(...changes) > Math.max(...changes) / 3, `${mode ?? id} moves by ${changes}`);
    }
  });
}

test("the material's and the sun's parameters count too", async (t) => {
  const page = await open(t);
  const { material, sun } = await page.evaluate(() => window.shaderyard.getSettings());
  const values = { metallic: 0.5, emissive: "#444", opacity: 0.9, alphaCutoff: 0.1, normalMap: "stoneNormal" };
  const path = ["objects", "subject", "material"];
  // Each layout of the metallic map replaces the other.
  for (const isUnity of [true, false]) {
    const params = material.params.filter(({ name }) => (name === "metallicSmoothnessMap") === isUnity);
    const base = filled(params, isUnity ? {} : values);
    await mountSubject(page, { ...ball, material: base });
    assert.deepEqual(await page.evaluate(survey, { path, params, base }), CLEAN);
  }
  assert.deepEqual(await page.evaluate(survey, { path: ["sun"], params: sun.params, base: {} }), CLEAN);
});

test("the debug view does mark a colour that is not finite", async (t) => {
  const page = await open(t);
  const broken = `struct Params {
    /// @default 1 @range 0 1
    divisor: f32,
  }
  fn surface(s: ptr<function, Surface>, p: Params) { s.albedo /= p.divisor; }`;
  await mountSubject(page, { ...ball, effects: { broken: {} } }, { customEffects: { broken } });
  const { params } = await page.evaluate((source) => window.shaderyard.describeEffect(source), broken);
  const path = ["objects", "subject", "effects", "broken"];
  const { nonFinite } = await page.evaluate(survey, { path, params, base: {} });
  assert.deepEqual(nonFinite, [{ divisor: 0 }, { divisor: 0 }]);
});
