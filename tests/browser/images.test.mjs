// Users' own images: every kind of file, in every slot, with its bytes untouched.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { encode } from "fast-png";
import { PNG } from "pngjs";
import { addAsset, CORNERS, cornersOf, flatScene, KTX2, png, quarters, said } from "./assets.mjs";
import { NEEDS_CORPUS, corpus } from "./corpus.mjs";
import { difference, mountView, pixels, useBrowser } from "./harness.mjs";
import { square } from "./models.mjs";
import { assertNear, call, headOn, image } from "./studio.mjs";

const browser = useBrowser();
const scene = flatScene({ model: "quad", material: { map: "asset:it", unlit: true } });

test("colour under zero alpha survives, at any size and depth", async (t) => {
  const deep = PNG.sync.read(quarters());
  deep.data = Buffer.from(Uint16Array.from(deep.data, (value) => value * 257).buffer);
  const stretched = (width, height) => {
    const { data } = PNG.sync.read(quarters());
    return png(width, height, (x, y) =>
      data.subarray((Math.floor((y * 8) / height) * 8 + Math.floor((x * 8) / width)) * 4).subarray(0, 4),
    );
  };
  const images = {
    "8 bits": quarters(),
    "16 bits": PNG.sync.write(deep, { bitDepth: 16 }),
    "an odd size": stretched(37, 21),
    "wider than the device takes": stretched(16_384, 8),
    "taller than the device takes": stretched(8, 9001),
    ...KTX2,
  };
  const page = await browser.open(t);
  await mountView(page, { scene, width: 32, height: 32 });
  for (const [kind, file] of Object.entries(images)) {
    await addAsset(
      page,
      "it",
      png(1, 1, () => [9, 9, 9, 255]),
    );
    assert.equal(await addAsset(page, "it", file), undefined, kind);
    const size = kind.includes("device") ? { width: 4096, height: 32 } : {};
    const turned = kind.includes("taller") ? { width: size.height, height: size.width } : size;
    await page.evaluate(
      ([x, y]) => window.view.update({ objects: { it: { scale: [x / y, 1, 1] } } }),
      [turned.width ?? 1, turned.height ?? 1],
    );
    assert.deepEqual(cornersOf(await pixels(page, turned)), CORNERS, kind);
  }
});

/** As WebKit does, whatever it is asked. */
function premultiplyLikeSafari() {
  const create = createImageBitmap;
  window.createImageBitmap = (source, options) => create(source, { ...options, premultiplyAlpha: "premultiply" });
}

test("a PNG's alpha does not depend on the browser, and a large one is decoded in a worker if there is one", async (t) => {
  const palette = [
    [255, 255, 0, 0],
    [255, 0, 0, 255],
    [0, 255, 0, 255],
    [0, 0, 255, 255],
  ];
  const quarter = (x, y, half) => (1 + (x >= half) + 2 * (y >= half)) % 4;
  const data = Uint8Array.from({ length: 64 }, (_, at) => quarter(at % 8, at >> 3, 4));
  const large = png(600, 600, (x, y) => palette[quarter(x, y, 300)]);
  const page = await browser.open(t, { init: premultiplyLikeSafari });
  await mountView(page, { scene, width: 32, height: 32 });
  const show = async (file) => {
    await addAsset(
      page,
      "it",
      png(1, 1, () => [9, 9, 9, 255]),
    );
    assert.equal(await addAsset(page, "it", file), undefined);
    assert.deepEqual(cornersOf(await pixels(page)), CORNERS);
  };
  let workers = 0;
  page.on("worker", () => workers++);
  await show(quarters());
  await show(encode({ width: 8, height: 8, channels: 1, data, palette, text: { Comment: "long ".repeat(2000) } }));
  await page.evaluate(() => void Object.assign(window, { RealWorker: Worker, Worker: undefined }));
  await show(large);
  assert.equal(workers, 0);
  await page.evaluate(() => void (window.Worker = window.RealWorker));
  await show(large);
  assert.equal(workers, 1);
});

test("a team mask counts however small it is, also in a model's own map", async (t) => {
  const map = png(2048, 2048, (x, y) => [255, 255, 255, x < 2 && y < 2 ? 0 : 255]);
  const gltf = square();
  const page = await browser.open(t);
  await mountView(page, { scene, width: 32, height: 32 });
  await addAsset(page, "it", map);
  await addAsset(page, "model", gltf.picture({ bufferView: gltf.view(map) }).glb());
  for (const it of [{ effects: { teamColor: { color: "#ff0000" } } }, { model: "asset:model", material: null }]) {
    await page.evaluate((it) => window.view.update({ objects: { it } }), it);
    assert.deepEqual((await pixels(page)).at(16, 16), [255, 255, 255, 255], "with no mask, all would be red");
  }
});

test("every image slot takes the user's image", async (t) => {
  const page = await browser.open(t);
  await mountView(page, { scene: flatScene({ model: "quad" }), width: 48, height: 48 });
  await addAsset(
    page,
    "it",
    png(13, 7, (x, y) => [x * 20, 255 - y * 40, (x * y * 37) % 256, 255 - x * 20]),
  );
  await addAsset(
    page,
    "other",
    png(2, 1, (x) => [255, 128 * x, 255, 255]),
  );
  const { effects, material } = await page.evaluate(async () => ({
    effects: await window.shaderyard.getEffects(),
    material: (await window.shaderyard.getSettings()).material,
  }));
  // What else must be set for a slot to be read.
  const needs = { teamColor: { source: "mask" }, grass: { density: 60 }, marker: { size: 0.3 } };
  for (const [id, { params }] of Object.entries({ material, ...effects })) {
    for (const { name: slot } of params.filter(({ type }) => type === "image")) {
      const picture = async (image) => {
        const values = { ...needs[id], [slot]: image };
        const worn = id === "material" ? { material: values } : { effects: { [id]: values } };
        const it = { model: "plane", material: { map: "checker" }, ...worn };
        await page.evaluate(
          async ([scene, id]) => {
            await window.view.load({ scene });
            window.view.seek(0.3);
            if (id === "marker") window.view.spawnMarker("it", [0, 0, 0]);
            window.view.step(0.3);
          },
          [{ ...flatScene(it), camera: { yaw: 0, pitch: 25, distance: 1 }, background: "sky" }, id],
        );
        return pixels(page);
      };
      const changed = difference(await picture("asset:it"), await picture("asset:other"), 1);
      assert.ok(changed > 0.005, `${id}.${slot} changes nothing`);
    }
  }
  assert.equal(await said(page, "error"), "");
});

test("a bad image is named, and an oversize one is refused by its header alone", async (t) => {
  const claim = (file, offset, write) => {
    const copy = Buffer.from(file);
    copy[write](30_000, offset);
    return copy;
  };
  const page = await browser.open(t);
  await mountView(page, { scene, width: 32, height: 32 });
  await addAsset(page, "it", quarters());
  const noisy = png(64, 64, (x, y) => [x * y, x * 91 + y, y * y, 255]);
  const jpeg = Buffer.from(await page.screenshot({ type: "jpeg" }));
  const faults = [
    [claim(quarters(), 16, "writeUInt32BE"), "limit", /30000 × 8 px.*16,384.*Scale/],
    [claim(KTX2.etc1s, 24, "writeUInt32LE"), "limit", /8 × 30000 px/],
    [noisy.subarray(0, noisy.length / 2), "asset", /cut off/],
    [noisy.subarray(0, 14), "asset", /cut off/],
    [jpeg.subarray(0, jpeg.length / 2), "asset", /cut off/],
    [KTX2.uastc.subarray(0, 200), "asset", /damaged/],
    [Buffer.from("DDS |"), "asset", /DDS.*Export it as PNG/],
    [Buffer.from("<html>"), "asset", /HTML page/],
  ];
  for (const [file, code, message] of faults) {
    const { error } = (await addAsset(page, "it", { "skin.png": file })) ?? {};
    assert.match(error?.message ?? "it loaded", message);
    assert.deepEqual([error.code, error.message.includes("skin.png")], [code, true]);
  }
  const gallery = square();
  const huge = claim(claim(quarters(), 16, "writeUInt32BE"), 20, "writeUInt32BE");
  huge.writeUInt32BE(8192, 16);
  huge.writeUInt32BE(8192, 20);
  const each = (make) => Array.from({ length: 7 }, (_, index) => make(index));
  Object.assign(gallery.json, {
    images: each(() => ({ bufferView: gallery.view(huge) })),
    textures: each((source) => ({ source })),
    materials: each((index) => ({ normalTexture: { index } })),
    meshes: [{ primitives: each((material) => ({ ...gallery.primitive, material })) }],
  });
  assert.match((await addAsset(page, "model", gallery.glb())).error.message, /images decode to more than 2 GB/);
  assert.deepEqual(cornersOf(await pixels(page)), CORNERS);
});

test("every image of the corpus shows its stored bytes", NEEDS_CORPUS, async (t) => {
  const page = await browser.open(t);
  await mountView(page, { scene, width: 32, height: 32 });
  for (const { file, width, height } of JSON.parse(readFileSync(join(corpus, "expected.json"))).images) {
    const bytes = readFileSync(join(corpus, file));
    await addAsset(page, "it", bytes);
    const [shown, stored] = [await pixels(page, { width, height }), PNG.sync.read(bytes)];
    // pngjs blackens what a colour key makes transparent, so those pixels have nothing to be compared with.
    const keyed = stored.colorType === 2;
    const wrong = stored.data.filter((value, at) => {
      const skipped = at % 4 === 3 || (keyed && stored.data[at | 3] === 0);
      return !skipped && Math.abs(value - shown.data[at]) > 2;
    });
    assert.equal(wrong.length, 0, file);
  }
});

test("a normal map leans along u and up the image, however the mesh is turned or mirrored", async (t) => {
  const page = await browser.open(t);
  const sun = { azimuth: 60, elevation: 0, shadows: false };
  await mountView(page, { width: 32, height: 32, scene: { ...headOn({ quad: { model: "quad" } }), sun } });
  const light = async (texel, placement) => {
    const material = { color: "#888", roughness: 1, normalMap: image(2, () => texel).url };
    await call(page, "update", { objects: { quad: { rotation: null, scale: null, ...placement, material } } });
    await call(page, "ready");
    return (await pixels(page)).at(16, 16)[1];
  };
  const [level, alongU, upward] = [
    [128, 128, 255],
    [204, 128, 230],
    [128, 204, 230],
  ];
  // The sun is to the right.
  const [plain, lit] = [await light(level), await light(alongU)];
  assert.ok(lit > plain + 10, `${lit} against ${plain}`);
  assertNear(await light(upward, { rotation: [0, 0, -90] }), lit, 3);
  assertNear(await light(upward, { rotation: [0, 0, 90], scale: [1, -1, 1] }), lit, 3);
  assert.ok((await light(alongU, { rotation: [0, 0, 180] })) < plain - 10);
  assert.ok((await light(alongU, { scale: [-1, 1, 1] })) < plain - 10);
});

test("allowOrigin is asked for any scene's outside files, before they are requested", async (t) => {
  const server = await browser.server();
  // The same test server under its other name is another origin.
  const origin = server.url.replace("127.0.0.1", "localhost");
  const page = await browser.open(t);
  const outside = flatScene({ model: "quad", material: { map: `${origin}/declined.png` } });
  const asked = await page.evaluate(async (scene) => {
    const asked = [];
    const allowOrigin = (origin) => !asked.push(origin);
    const canvas = document.createElement("canvas");
    await window.shaderyard.mount(canvas, { scene, allowOrigin }).catch((error) => asked.push(error.code));
    return asked;
  }, outside);
  assert.deepEqual(asked, [origin, "asset"]);
  assert.ok(!server.requests.includes("/declined.png"));
});
