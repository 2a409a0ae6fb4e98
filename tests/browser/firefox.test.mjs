// All presets, picking and links in Firefox, whose WGSL compiler and WebGPU are another's work than Chromium's.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { getPresets } from "../../dist/lib/index.js";
import { firefoxPath } from "../../scripts/lib/browsers.mjs";
import { vulkanEnvironment } from "../../scripts/lib/vulkan.mjs";
import { scene as imported } from "../frameworks/project/scene.js";
import { addAsset, CORNERS, cornersOf, flatScene, quarters } from "./assets.mjs";
import { RED, probe, still } from "./guest.mjs";
import { BLANK_PAGE, TIMEOUT, mountView, pixels, reportGpuErrors, root, serve } from "./harness.mjs";
import { bomb, linkOf, mangled } from "./links.mjs";
import { square } from "./models.mjs";

const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: await firefoxPath(),
  extraPrefsFirefox: { "dom.webgpu.enabled": true, "gfx.webgpu.ignore-blocklist": true },
  // Firefox has no software GPU of its own.
  env: { ...process.env, ...(await vulkanEnvironment()) },
  timeout: TIMEOUT,
  protocolTimeout: TIMEOUT,
});
const server = await serve(join(root, "dist"), { routes: { "/": BLANK_PAGE } });
after(() => (server.close(), browser.close()));

const page = await browser.newPage();
const errors = [];
page.on("pageerror", (error) => errors.push(error.message));
page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
await page.goto(server.url);
for (const script of [reportGpuErrors, probe]) await page.evaluate(script);

async function assertQuiet() {
  const told = await page.evaluate(() => events.filter((e) => e.detail instanceof Error).map((e) => e.detail.message));
  assert.deepEqual([...errors.splice(0), ...told], []);
}

for (const preset of Object.keys(await getPresets())) {
  test(`Firefox draws ${preset}`, async () => {
    await mountView(page, { preset, width: 96, height: 64 });
    await page.evaluate(() => (view.select(view.objectNames.slice(0, 20)), view.seek(1), view.pick(48, 32)));
    const picture = await pixels(page);
    const colours = new Set(new Uint32Array(new Uint8Array(picture.data).buffer));
    await assertQuiet();
    assert.ok(colours.size > 200, `only ${colours.size} colours`);
  });
}

test("Firefox hovers, picks and selects", async () => {
  await mountView(page, { scene: still });
  const { object, point } = await page.evaluate(() => view.pick(64, 64));
  assert.equal(object, "box");
  assert.ok(Math.hypot(point[0], point[1], point[2] - 0.5) < 0.02);
  assert.equal(await page.evaluate(() => view.pick(2, 2)), null);
  await page.mouse.click(64, 64);
  await page.evaluate(() => until(() => view.hovered?.object === "box" && view.selection[0] === "box"));
  await page.mouse.move(300, 300);
  await page.evaluate(() => until(() => !view.hovered));
  await assertQuiet();
});

test("Firefox writes and opens links, with an imported model, and refuses broken ones", async () => {
  await mountView(page, { link: await page.evaluate((scene) => shaderyard.encodeLink(scene), imported) });
  assert.deepEqual((await pixels(page)).at(64, 64), RED);
  const decode = (links) => Promise.all(links.map((link) => shaderyard.decodeLink(link).catch(({ code }) => code)));
  const link = linkOf(still);
  for (const scene of await page.evaluate(decode, mangled(link))) assert.deepEqual(scene, still);
  const broken = [link.slice(0, -3), link.slice(0, 60), bomb()];
  assert.deepEqual(await page.evaluate(decode, broken), ["invalid-link", "invalid-link", "limit"]);
  await assertQuiet();
});

test("Firefox keeps colour under zero alpha, and refuses a cut-off image", async () => {
  const gltf = square();
  const files = { image: quarters(), model: gltf.picture({ bufferView: gltf.view(quarters()) }).glb() };
  for (const object of [{ model: "quad", material: { map: "asset:image", unlit: true } }, { model: "asset:model" }]) {
    await mountView(page, { scene: flatScene({ model: "box" }), width: 32, height: 32 });
    for (const [name, file] of Object.entries(files)) await addAsset(page, name, file);
    await page.evaluate((it) => view.update({ objects: { it } }), object);
    assert.deepEqual(cornersOf(await pixels(page)), CORNERS);
  }
  assert.match((await addAsset(page, "image", quarters().subarray(0, -20))).error.message, /cut off/);
  await assertQuiet();
});

test("Firefox paints a map, runs a custom effect and finds the line of its fault", async () => {
  const source = (body) =>
    `struct Params { a: f32 }\n// é\nfn surface(s: ptr<function, Surface>, p: Params) {\n${body}\n}`;
  const box = { model: "quad", material: { map: "map:m", unlit: true }, effects: { own: {} } };
  const maps = { m: { kind: "mask", base: "noise" } };
  const camera = { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 2 };
  await mountView(page, {
    scene: { camera, maps, customEffects: { own: source("s.albedo.r = 0.0;") }, objects: { box } },
  });
  await assertQuiet();
  const faults = await page.evaluate(async (sources) => {
    const brush = await shaderyard.createBrush(view, "box");
    view.update({ maps: { m: { strokes: { 1: brush.begin(64, 64, { tool: "raise", size: 0.4, strength: 1 }) } } } });
    for (const own of sources) await (view.update({ customEffects: { own } }), view.ready());
    return events.splice(0).flatMap(({ type, detail }) => (type === "error" ? [[detail.line, detail.message]] : []));
  }, ["s.albedo = nothing;", "s.albedo = p.a;"].map(source));
  assert.doesNotMatch(faults.join(), /ROW_MATERIAL/);
  assert.deepEqual(
    faults.map(([line]) => line),
    [4, 4],
  );
  assert.deepEqual((await pixels(page)).at(64, 64), [0, 255, 255, 255]);
  // Firefox logs a shader's faults itself, also where a page handles them.
  assert.deepEqual(
    errors.splice(0).filter((text) => !/shader/i.test(text)),
    [],
  );
});
