// glTF materials as the specification describes them, measured in pictures.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { getEffects } from "../../dist/lib/index.js";
import { difference, mountView, pixels } from "./harness.mjs";
import { call, headOn, image, near, pixelsWith, toLinear, useSharedPage } from "./studio.mjs";

const open = useSharedPage();
const fixture = (name) => JSON.parse(readFileSync(new URL(`../fixtures/faults/${name}.gltf`, import.meta.url)));
const urlOf = (gltf) => `data:model/gltf+json;base64,${btoa(JSON.stringify(gltf))}`;

/** A square of 2 m that faces +Z. `attributes` gives each corner's further values, from the top left, column by column. */
function square(material, { images = [], samplers = [], textures, attributes = {} } = {}) {
  const lists = {
    POSITION: [-1, 1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0],
    NORMAL: Array(4).fill([0, 0, 1]).flat(),
    TEXCOORD_0: [0, 0, 0, 1, 1, 0, 1, 1],
    ...attributes,
  };
  const bytes = Object.values(lists).map((list) => Buffer.from(Float32Array.from(list).buffer));
  const places = Object.fromEntries(Object.keys(lists).map((name, index) => [name, index]));
  return {
    asset: { version: "2.0" },
    buffers: bytes.map((it) => ({ uri: `data:;base64,${it.toString("base64")}`, byteLength: it.length })),
    bufferViews: bytes.map((it, buffer) => ({ buffer, byteLength: it.length })),
    accessors: bytes.map((it, bufferView) => ({
      bufferView,
      componentType: 5126,
      count: 4,
      type: `VEC${it.length / 16}`,
    })),
    meshes: [{ primitives: [{ attributes: places, mode: 5, material: 0 }] }],
    nodes: [{ mesh: 0 }],
    materials: [material],
    images: images.map(({ url }) => ({ uri: url })),
    textures: textures ?? images.map((_, source) => ({ source })),
    samplers,
  };
}

async function show(page, gltf, { object, others, metres = 2, side = 64, camera, ...settings } = {}) {
  const scene = { ...headOn({ it: { model: urlOf(gltf), ...object }, ...others }, metres, camera), ...settings };
  await mountView(page, { scene, width: side, height: side });
  return pixels(page);
}

const middle = (picture) => picture.at(picture.width / 2, picture.height / 2).slice(0, 3);
const assertNear = (found, wanted, tolerance = 1) =>
  assert.ok(
    found.every((value, at) => Math.abs(value - wanted[at]) <= tolerance),
    `${found} is not ${wanted}`,
  );

test("what is solid in a blended model hides its far side, and shows through water", async (t) => {
  const page = await open(t);
  const partlyClear = fixture("blend-solid");
  partlyClear.images = [{ uri: image(8, (u) => [255, 255, 255, u < 0.2 ? 0 : 255]).url }];
  partlyClear.textures = [{ source: 0 }];
  partlyClear.materials[0].pbrMetallicRoughness.baseColorTexture = { index: 0 };
  const pond = { model: "quad", scale: 4, position: [0, 0, 0.4], effects: { water: { waves: 0, foam: 0 } } };
  for (const gltf of [fixture("blend-solid"), partlyClear]) {
    assert.deepEqual(middle(await show(page, gltf)), [255, 0, 0]);
    const [red, green] = middle(await pixelsWith(page, { pond }));
    const [without] = middle(await pixelsWith(page, { it: null }));
    assert.ok(red > without + 60 && red > green, `${red}, against ${without} for water alone`);
  }
});

test("a cut-out keeps its coverage at any distance", async (t) => {
  const page = await open(t);
  const coverage = ({ data }) =>
    data.reduce((sum, byte, at) => sum + (at % 4 === 3 ? byte / 255 : 0), 0) / (data.length / 4);
  const background = "transparent";
  const stripes = image(256, (u) => Array(3).fill((u * 32) % 1 < 0.375 ? 255 : 0));
  const masked = { material: { opacityMap: stripes.url, alphaCutoff: 0.9 } };
  const unlit = square({ extensions: { KHR_materials_unlit: {} } });
  const found = [];
  for (const side of [128, 64, 24, 13]) {
    found.push(coverage(await show(page, fixture("mask-needles"), { side, background })));
    found.push(coverage(await show(page, unlit, { side, background, object: masked })));
  }
  assertNear(found, Array(8).fill(0.375), 0.03);
  const faint = { material: { map: image(256, (u) => [255, 255, 255, u < 0.5 ? 90 : 100]).url } };
  assert.equal(coverage(await show(page, fixture("mask-needles"), { side: 24, background, object: faint })), 0);
});

test("colour under zero alpha darkens no edge, but a team mask keeps it", async (t) => {
  const page = await open(t);
  for (const side of [24, 100, 400]) {
    const picture = await show(page, fixture("blend-fringe"), { side, background: "#fff" });
    assert.equal(
      picture.count(([red]) => red < 254),
      0,
    );
  }
  const map = image(4, (u) => [200, 200, 200, u < 0.5 ? 0 : 255]).url;
  const object = { material: { map }, effects: { teamColor: { source: "alpha", color: "#0000ff" } } };
  const [red, , blue] = (await show(page, fixture("blend-fringe"), { object })).at(16, 32);
  assert.ok(red === 0 && blue > 150, `${red}, ${blue}`);
});

for (const [name, twin] of [
  ["occlusion-strength-0", "occlusion-none"],
  ["gold-spec-gloss", "gold-metal-rough"],
]) {
  test(`${name} looks as ${twin} does`, async (t) => {
    const page = await open(t);
    for (const azimuth of [20, 180]) {
      const sun = { azimuth, shadows: false };
      const [found, wanted] = [await show(page, fixture(name), { sun }), await show(page, fixture(twin), { sun })];
      assertNear(middle(found), middle(wanted), 2);
    }
  });
}

async function normalOf(page, gltf, options) {
  await show(page, gltf, options);
  await page.evaluate(() => (window.view.debug = "normals"));
  return (await pixels(page))
    .at(options?.camera ? 48 : 16, 32)
    .slice(0, 3)
    .map((byte) => 2 * toLinear(byte) ** (1 / 2.2) - 1);
}

test("from behind, a normal map's normal is turned round whole", async (t) => {
  const page = await open(t);
  assertNear(await normalOf(page, fixture("two-sided-normal")), [0.6, 0, 0.8], 0.03);
  assertNear(await normalOf(page, fixture("two-sided-normal"), { camera: { yaw: 180 } }), [-0.6, 0, -0.8], 0.03);
});

test("a file's own tangents are used, also from behind and in a mirror", async (t) => {
  const page = await open(t);
  const images = [image(1, () => [189, 173, 230])];
  const withTangent = (...tangent) =>
    square(
      { doubleSided: true, normalTexture: { index: 0 } },
      { images, attributes: { TANGENT: Array(4).fill(tangent).flat() } },
    );
  // The map's normal is (0.48, 0.36, 0.8).
  assertNear(await normalOf(page, square({ normalTexture: { index: 0 } }, { images })), [0.48, 0.36, 0.8], 0.03);
  assertNear(await normalOf(page, withTangent(1, 0, 0, 1)), [0.48, 0.36, 0.8], 0.03);
  assertNear(await normalOf(page, withTangent(0, 1, 0, -1)), [0.36, 0.48, 0.8], 0.03);
  assertNear(await normalOf(page, withTangent(0, 1, 0, -1), { camera: { yaw: 180 } }), [-0.36, -0.48, -0.8], 0.03);
  assertNear(
    await normalOf(page, withTangent(0, 1, 0, -1), { object: { scale: [-1, 1, 1] } }),
    [-0.36, 0.48, 0.8],
    0.03,
  );
});

test("an atlas without mip levels never shows its next cell", async (t) => {
  const page = await open(t);
  for (const side of [20, 61, 128]) {
    const picture = await show(page, fixture("atlas-tiles"), { side, metres: 2.3, object: { rotation: [35, 20, 10] } });
    assert.ok(picture.count(near(0, 200, 0)) > 50);
    assert.equal(
      picture.count(([red]) => red > 0),
      0,
    );
  }
});

test("each map has its own sampler, transform and set of UVs", async (t) => {
  const page = await open(t);
  const images = [image(1, () => [0, 0, 0]), image(2, (u) => [u < 0.5 ? 0 : 255, 0, 0])];
  const reds = async (emissive, sampler) => {
    const pbrMetallicRoughness = {
      baseColorTexture: { index: 0, extensions: { KHR_texture_transform: { scale: [7, 3] } } },
    };
    const material = { pbrMetallicRoughness, emissiveFactor: [1, 1, 1], emissiveTexture: { index: 1, ...emissive } };
    const textures = [{ source: 0 }, { source: 1, sampler: 0 }];
    const attributes = { TEXCOORD_1: [1, 0, 1, 1, 0, 0, 0, 1] };
    const gltf = square(material, { images, textures, samplers: [{ magFilter: 9728, ...sampler }], attributes });
    const picture = await show(page, gltf, { object: { material: { unlit: true } } });
    return [8, 24, 40, 56].map((x) => picture.at(x, 32)[0]).join();
  };
  const doubled = { extensions: { KHR_texture_transform: { scale: [2, 1] } } };
  assert.equal(await reds({}), "0,0,255,255");
  assert.equal(await reds(doubled), "0,255,0,255");
  assert.equal(await reds(doubled, { wrapS: 33071 }), "0,255,255,255");
  assert.equal(await reds({ texCoord: 1 }), "255,255,0,0");
  assert.equal(await reds({ texCoord: 1, ...doubled }, { wrapS: 33648 }), "0,255,255,0");
});

test("a cut-out shows as glass, and when it is faded", async (t) => {
  const page = await open(t);
  assert.ok((await show(page, fixture("maskglass"))).count(([red]) => red > 20) > 300);
  const faded = await show(page, fixture("mask-needles"), { side: 256, object: { material: { opacity: 0.3 } } });
  assertNear([faded.count(([red]) => red > 100) / 256 ** 2], [0.375], 0.02);
});

test("a map that is taken away, missing or on its way neither glows nor makes metal", async (t) => {
  const page = await open(t);
  const plain = await show(page, square({ pbrMetallicRoughness: { metallicFactor: 0 } }));
  const mapped = square(
    {
      pbrMetallicRoughness: { metallicRoughnessTexture: { index: 0 } },
      emissiveFactor: [1, 1, 1],
      emissiveTexture: { index: 0 },
    },
    { images: [image(1, () => [9, 99, 200])] },
  );
  const slots = (source) => ({ material: { emissiveMap: source, metallicRoughnessMap: source } });
  assert.equal(difference(await show(page, mapped, { object: slots("none") }), plain, 0), 0);
  for (const source of ["none", "asset:absent"]) {
    const picture = await show(page, square({ pbrMetallicRoughness: { metallicFactor: 0 } }), {
      object: slots(source),
    });
    assert.equal(difference(picture, plain, 0), 0, source);
  }
});

test("an effect that is off changes no pixel", async (t) => {
  const page = await open(t);
  const objects = {
    it: { model: "tank", fit: 2, rotation: [0, 30, 0] },
    ground: { model: "plane", scale: 8, material: { map: "checker" } },
  };
  await mountView(page, { scene: { camera: { target: [0, 0.5, 0], distance: 5 }, objects }, width: 96, height: 96 });
  const plain = await pixels(page);
  const changed = {};
  for (const id of Object.keys(await getEffects())) {
    const share = difference(await pixelsWith(page, { it: { effects: { [id]: { when: "hover" } } } }), plain, 1);
    if (share > 0) changed[id] = share;
    await call(page, "setEffect", "it", id, null);
  }
  assert.deepEqual(changed, {});
});

test("dissolve at 0 leaves water as it is", async (t) => {
  const page = await open(t);
  const objects = { it: { model: "plane", scale: 6, effects: { water: {} } }, rock: { model: "sphere" } };
  await mountView(page, { scene: { objects }, width: 64, height: 64 });
  const water = await pixels(page);
  assert.equal(difference(await pixelsWith(page, { it: { effects: { dissolve: { amount: 0 } } } }), water, 1), 0);
});
