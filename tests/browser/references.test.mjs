// Pictures against stored ones: each preset, and the version 1 scenes that every later release must open whole.
//
// `npm run references` redraws the presets' pictures; look at them before committing. It never replaces a version 1
// fixture, and writes one only where it is missing.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import pixelmatch from "pixelmatch";
import { getPresets } from "../../dist/lib/index.js";
import { decodePng, mountView, root, snapshot } from "./harness.mjs";
import { call, read, useSharedPage } from "./studio.mjs";

const UPDATE = process.argv.includes("--update");
const [PRESETS, V1] = ["presets", "v1"].map((folder) => join(root, "tests/fixtures", folder));
/** In pixels. Another CPU's or browser's rounding moves a few edges. */
const MOST_CHANGED = 100;

const open = useSharedPage();

function write(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}

/** Loads a scene at 1 s into the page's view. It may give no warning. */
async function show(page, source, size) {
  await mountView(page, size);
  await call(page, "seek", 1);
  await call(page, "load", source);
  assert.deepEqual(await page.evaluate(() => window.events.map(({ detail }) => detail.message)), []);
}

async function assertLooksLike(page, file, { replace }) {
  const png = await snapshot(page);
  if (UPDATE && (replace || !existsSync(file))) write(file, png);
  assert.ok(existsSync(file), `${file} is missing. Run "npm run references" and look at it.`);
  const [actual, expected] = [png, readFileSync(file)].map(decodePng);
  const changed = pixelmatch(actual.data, expected.data, null, actual.width, actual.height, { threshold: 0.04 });
  if (changed <= MOST_CHANGED) return;
  const drawn = join(root, "test-results", basename(file));
  write(drawn, png);
  assert.fail(`${changed} pixels of ${drawn} differ from ${file}.`);
}

const presets = Object.keys(await getPresets());
for (const preset of presets) {
  test(`preset ${preset}`, async (t) => {
    const page = await open(t);
    await show(page, { preset }, { width: 192, height: 120 });
    await assertLooksLike(page, join(PRESETS, `${preset}.png`), { replace: true });
  });
}

test("no picture outlives its preset", () => {
  assert.deepEqual(readdirSync(PRESETS).sort(), presets.map((preset) => `${preset}.png`).sort());
});

for (const name of ["models", "effects", "document"]) {
  test(`version 1: ${name}, as a file and as a link`, async (t) => {
    const page = await open(t);
    const [text, link] = ["json", "link.txt"].map((suffix) => readFileSync(join(V1, `${name}.${suffix}`), "utf8"));
    const scene = await page.evaluate((text) => window.shaderyard.parseScene(text), text);
    await show(page, { link }, { width: 320, height: 200 });
    assert.deepEqual(await read(page, "scene"), scene);
    // A link forgives what a file does not.
    await call(page, "update", scene);
    await assertLooksLike(page, join(V1, `${name}.png`), { replace: false });
  });
}

test("version 1: a link holds only what was set, so each default and each choice stays", async (t) => {
  const page = await open(t);
  const today = await page.evaluate(async () => {
    const { material, sun, camera } = await window.shaderyard.getSettings();
    const schemas = Object.entries({ material, sun, camera, ...(await window.shaderyard.getEffects()) });
    const entries = ([id, { params }]) =>
      params.map((param) => [`${id}.${param.name}`, param.choices ?? param.default]);
    return Object.fromEntries(schemas.flatMap(entries));
  });
  const file = join(V1, "defaults.json");
  const lines = Object.entries(today).map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`);
  if (UPDATE && !existsSync(file)) write(file, `{\n${lines.join(",\n")}\n}\n`);
  for (const [key, value] of Object.entries(JSON.parse(readFileSync(file, "utf8")))) {
    // The first choice is the default, and later ones may be added.
    assert.deepEqual(Array.isArray(value) ? today[key]?.slice(0, value.length) : today[key], value, key);
  }
});
