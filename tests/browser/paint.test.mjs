// Painted and computed maps, through the package and with the playground's brush.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decodePng, difference, mountView, pixels, useBrowser } from "./harness.mjs";
import {
  button,
  card,
  copyLink,
  currentScene,
  download,
  field,
  linkTo,
  openPlayground,
  pngFile,
  type,
} from "./playground.mjs";

const browser = useBrowser();
const SIDE = 96;
const SIZE = { width: SIDE, height: SIDE };

/** A quad that exactly fills a square picture, so that pixels are UVs. */
const poster = (object, maps) => ({
  version: 1,
  camera: { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 5, fov: 90 },
  background: "#000000",
  sun: { shadows: false },
  maps,
  objects: { sheet: { model: "quad", scale: 10, ...object } },
});
const FLOW = { flowMap: "map:m", strength: 0.25, noise: 0, jump: [0, 0] };
const water = (map, flow = FLOW) => poster({ material: { map: "noise", unlit: true }, effects: { flow } }, { m: map });
const grey = (map) => poster({ material: { map: "map:m", unlit: true } }, { m: map });

const update = (page, patch) => page.evaluate((patch) => (view.update(patch), view.ready()), patch);
const pictureAt = async (page, time) => (await page.evaluate((time) => view.seek(time), time), pixels(page));
const messages = (page) =>
  page.evaluate(() =>
    events.splice(0).flatMap(({ type, detail }) => (/error|warning/.test(type) ? detail.message : [])),
  );

/** Paints a stroke through pixels onto the map `m`, a patch for each point. */
const paint = (page, id, points, options = {}, object = "sheet") =>
  page.evaluate(
    async ([id, [first, ...rest], options, object]) => {
      const brush = await shaderyard.createBrush(view, object, options);
      const write = (text) => (view.update({ maps: { m: { strokes: { [id]: text } } } }), view.ready());
      await write(brush.begin(...first, { tool: "raise", size: 4, strength: 1, ...options }));
      for (const point of rest) await write(brush.extend(...point));
      brush.dispose();
    },
    [id, points, options, object],
  );

async function exported(page, call, ...args) {
  const base64 = await page.evaluate(
    async ([call, args]) => new Uint8Array(await (await shaderyard[call](view, ...args)).arrayBuffer()).toBase64(),
    [call, args],
  );
  return { url: `data:image/png;base64,${base64}`, ...decodePng(Buffer.from(base64, "base64")) };
}

/** The whole pixels by which the patch round a point has moved. */
function movement(before, after, x, y) {
  const steps = (reach) => Array.from({ length: reach * 2 + 1 }, (_, index) => index - reach);
  const grid = (reach) => steps(reach).flatMap((a) => steps(reach).map((b) => [a, b]));
  const misfit = ([dx, dy]) =>
    grid(4).reduce(
      (sum, [a, b]) => sum + Math.abs(before.at(x + a, y + b)[0] - after.at(x + a + dx, y + b + dy)[0]),
      0,
    );
  return grid(4).sort((a, b) => misfit(a) - misfit(b))[0];
}

function countPipelines() {
  const { createRenderPipeline } = GPUDevice.prototype;
  window.pipelines = 0;
  GPUDevice.prototype.createRenderPipeline = function (descriptor) {
    window.pipelines++;
    return createRenderPipeline.call(this, descriptor);
  };
}

test("water moves the way it was combed, and combing makes no pipeline", async (t) => {
  const page = await browser.open(t, { init: countPipelines });
  for (const flipY of [false, true]) {
    await mountView(page, { ...SIZE, scene: water({ kind: "flow", flipY }, { ...FLOW, flipY }) });
    await pixels(page);
    const before = await page.evaluate(() => pipelines);
    await paint(page, "1", [
      [5, 20],
      [50, 20],
      [90, 20],
    ]);
    await paint(page, "2", [
      [25, 92],
      [25, 50],
    ]);
    assert.equal(await page.evaluate(() => pipelines), before);
    // At the middle of a cycle one copy of the texture shows. It goes 24 px a second.
    const [early, late] = [await pictureAt(page, 0.5 - 1 / 24), await pictureAt(page, 0.5 + 1 / 24)];
    const moves = [
      [48, 20],
      [25, 72],
      [75, 72],
    ].map((point) => movement(early, late, ...point));
    assert.deepEqual(moves, [
      [2, 0],
      [0, -2],
      [0, 0],
    ]);
  }
});

test("a link with a custom effect and strokes gives the same picture in a fresh profile", async (t) => {
  const scene = water({ kind: "flow", base: "river" }, { ...FLOW, noise: 1 });
  scene.customEffects = {
    warm: "struct Params { by: f32 } fn surface(s: ptr<function, Surface>, p: Params) { s.albedo.b *= p.by; }",
  };
  scene.objects.sheet.effects.warm = { by: 0.2 };
  const page = await browser.open(t);
  await mountView(page, { ...SIZE, scene });
  const unpainted = await pictureAt(page, 0.3);
  // Out of order in the document, as undo leaves them.
  await paint(page, "10", [
    [10, 10],
    [90, 90],
  ]);
  await paint(page, "9", [
    [90, 10],
    [10, 90],
  ]);
  const painted = await pictureAt(page, 0.3);
  const link = await page.evaluate(() => shaderyard.encodeLink(view.scene));
  const fresh = await browser.open(t);
  await mountView(fresh, { ...SIZE, link });
  assert.equal(difference(await pictureAt(fresh, 0.3), painted, 0), 0);
  assert.ok(difference(painted, unpainted) > 0.2 && painted.at(48, 48)[2] < painted.at(48, 48)[0] * 0.6);

  const map = await exported(page, "exportMap", "map:m");
  const [red, green, blue] = map.at(256, 256);
  assert.ok(Math.abs(red - 218) < 4 && Math.abs(green - 37) < 4 && blue > 250, "stroke 10 lies over stroke 9");
  await update(page, { objects: { sheet: { effects: { flow: { flowMap: map.url } } } } });
  assert.equal(difference(await pictureAt(page, 0.3), painted, 0), 0, "the exported map, loaded back");

  await update(page, { objects: { sheet: { effects: { flow: { flowMap: "river" } } } } });
  const plain = await pictureAt(page, 0.3);
  assert.ok(difference(plain, unpainted, 4) < 0.02, "a map starts as its base");
  const builtIn = await exported(page, "exportMap", "river", { flow: true });
  assert.ok(builtIn.count((texel) => texel[3] < 100) > 1000, "it has the noise in alpha");
  await update(page, { objects: { sheet: { effects: { flow: { flowMap: builtIn.url } } } } });
  assert.equal(difference(await pictureAt(page, 0.3), unpainted, 0), 0, "an exported built-in map, loaded back");
});

test("fifty curved strokes add under 4 KB to a link", async (t) => {
  const page = await browser.open(t);
  const scene = poster({ model: "terrain", scale: 20 }, { m: { kind: "mask" } });
  scene.camera = { target: [0, 0, 0], yaw: 20, pitch: 50, distance: 18 };
  await mountView(page, { width: 320, height: 240, scene });
  const added = await page.evaluate(async () => {
    const before = await shaderyard.encodeLink(view.scene);
    const brush = await shaderyard.createBrush(view, "sheet");
    for (let id = 1; id <= 50; id++) {
      let [x, y, heading] = [110 + ((id * 37) % 100), 80 + ((id * 53) % 80), id * 2.4];
      let text = brush.begin(x, y, { tool: "raise", size: 1 + (id % 4), strength: 0.8 });
      for (let step = 0; step < 50; step++) {
        heading += Math.sin(step / 7 + id) * 0.12;
        text = brush.extend((x += Math.cos(heading) * 3), (y += Math.sin(heading) * 3));
      }
      view.update({ maps: { m: { strokes: { [id]: text } } } });
    }
    return (await shaderyard.encodeLink(view.scene)).length - before.length;
  });
  t.diagnostic(`${added} bytes`);
  assert.ok(added > 1000 && added < 4000, `${added} bytes`);
});

test("the computed flow does not enter obstacles", async (t) => {
  const page = await browser.open(t);
  const scene = water({ kind: "flow" });
  Object.assign(scene.objects, {
    sheet: { ...scene.objects.sheet, model: "plane", scale: [20, 1, 10] },
    ball: { model: "sphere", scale: 3, position: [-4, 0, 0] },
    wall: { model: "box", scale: [1, 2, 4], position: [4, 1, 1], rotation: [0, 30, 0] },
    bridge: { model: "box", scale: [1, 0.2, 12], position: [0, 2, 0] },
  });
  await mountView(page, { width: 32, height: 32, scene });
  const { map, objects } = await page.evaluate(() => shaderyard.findObstacles(view, "sheet", { direction: [1, 0, 0] }));
  assert.deepEqual(objects, ["ball", "wall"]);
  await update(page, { maps: { m: map } });
  const png = await exported(page, "exportMap", "map:m");
  const velocity = (x, z) => {
    const [red, green] = png.at((x / 20 + 0.5) * 512, (z / 10 + 0.5) * 512);
    return [((red - 128) / 127) * 20, ((128 - green) / 127) * 10];
  };
  const [cos, sin] = [Math.cos(Math.PI / 6), Math.sin(Math.PI / 6)];
  const inWall = (x, z) => Math.abs(x * cos - z * sin) < 0.5 && Math.abs(x * sin + z * cos) < 2;
  const isInside = (x, z) => Math.hypot(x + 4, z) < 1.5 || inWall(x - 4, z - 1);
  assert.deepEqual(
    [velocity(-4, 0), velocity(4, 1)],
    [
      [0, 0],
      [0, 0],
    ],
  );
  // Leaves dropped upstream float past. Only one that meets an obstacle head-on comes to rest.
  const ends = Array.from({ length: 25 }, (_, leaf) => {
    let [x, z] = [-9.5, leaf / 4 - 3.05];
    for (let step = 0; step < 4000 && x < 9 && Math.abs(z) < 4.95; step++) {
      const [vx, vz] = velocity(x, z);
      const stride = 0.01 / (Math.hypot(vx, vz) || 1);
      [x, z] = [x + vx * stride, z + vz * stride];
      assert.ok(!isInside(x, z), `leaf ${leaf} is at ${x}, ${z}`);
    }
    return x >= 9 || Math.abs(z) >= 4.95;
  });
  assert.ok(ends.filter(Boolean).length >= 22, String(ends));
});

test("a map's base is fetched, packed and missed like any other image", async (t) => {
  const page = await browser.open(t);
  await mountView(page, { ...SIZE, scene: grey({ kind: "mask", base: "asset:base" }) });
  assert.match((await messages(page)).join(), /maps\.m\.base: The image "base" is missing/);
  assert.deepEqual(await page.evaluate(() => view.missingAssets), ["base"]);
  const link = await page.evaluate(
    async (bytes) => {
      const base = new Blob([Uint8Array.from(bytes)]);
      await view.addAsset("base", base);
      return shaderyard.encodeLink(view.scene, { assets: { base } });
    },
    [...pngFile("", [100, 100, 100]).buffer],
  );
  assert.deepEqual((await pixels(page)).at(9, 9), [100, 100, 100, 255]);
  await mountView(page, { ...SIZE, link });
  await paint(page, "1", [[48, 48]]);
  await update(page, { maps: { m: { strokes: { 2: "not a stroke" } } } });
  const picture = await pixels(page);
  assert.deepEqual([picture.at(9, 9)[0], picture.at(48, 48)[0]], [100, 255]);
  assert.match((await messages(page)).join(), /^maps\.m\.strokes\.2: This stroke is damaged/);
  await update(page, { maps: { m: { strokes: null } } });
  assert.equal((await pixels(page)).at(48, 48)[0], 100);

  await assert.rejects(update(page, { maps: { m: { storkes: {} } } }), /Did you mean "strokes"/);
  await assert.rejects(update(page, { maps: { other: { base: 1 } } }), /needs a kind/);
  const many = Object.fromEntries(Array.from({ length: 32 }, (_, index) => [index, { kind: "mask" }]));
  await assert.rejects(update(page, { maps: many }), /limit of 32 painted maps/);
  const remote = grey({ kind: "mask", base: "https://example.com/a.png" });
  assert.deepEqual((await page.evaluate((s) => shaderyard.consentNeeded(s), remote)).origins, ["https://example.com"]);
});

test("the team's colour is painted over a unit's own mask, and exported in the albedo's alpha", async (t) => {
  const page = await browser.open(t);
  const effects = { teamColor: { color: "#0000ff" } };
  const scene = poster({ model: "worker", scale: 1, material: { unlit: true }, effects }, { m: { kind: "mask" } });
  scene.camera = { target: [0, 0.7, 0], yaw: 180, pitch: 0, distance: 2 };
  await mountView(page, { ...SIZE, scene });
  const own = await pixels(page);
  await update(page, { objects: { sheet: { effects: { teamColor: { paint: "map:m" } } } } });
  assert.equal(difference(await pixels(page), own, 0), 0);
  // The back of its head.
  await paint(
    page,
    "1",
    [
      [44, 34],
      [52, 34],
    ],
    { tool: "lower", size: 0.25 },
  );
  const painted = await pixels(page);
  assert.ok(own.at(48, 34)[0] > 150 && painted.at(48, 34)[0] < 30 && painted.at(48, 34)[2] > 150);
  assert.ok(difference(painted, own) < 0.05, "and nowhere else");
  const { url } = await exported(page, "exportTeamMap", "sheet");
  await update(page, { objects: { sheet: { material: { map: url }, effects: { teamColor: { paint: null } } } } });
  assert.equal(difference(await pixels(page), painted, 3), 0);
});

test("the exported team mask leaves out the parts that the effect does", async (t) => {
  const page = await browser.open(t);
  const teamColor = { color: "#0000ff", source: "all", parts: ["left"] };
  const half = (name, from) => {
    const corners = [
      [from, 0],
      [from + 0.5, 0],
      [from + 0.5, 1],
      [from, 1],
    ];
    return `o ${name}\n${corners.map(([u, v]) => `v ${u - 0.5} ${v - 0.5} 0\nvt ${u} ${v}\n`).join("")}f -4/-4 -3/-3 -2/-2 -1/-1\n`;
  };
  const model = `data:model/obj;base64,${btoa(half("left", 0) + half("right", 0.5))}`;
  await mountView(page, { ...SIZE, scene: poster({ model, material: { map: "checker" }, effects: { teamColor } }) });
  const mask = await exported(page, "exportTeamMap", "sheet");
  assert.deepEqual(
    [0.25, 0.75].map((u) => mask.at(mask.width * u, mask.height / 2)[3]),
    [0, 255],
  );
});

test("a scene that was painted past the limit says so, and loads again with the paint that fits", async (t) => {
  const page = await browser.open(t);
  await mountView(page, { ...SIZE, scene: grey({ kind: "mask" }) });
  await paint(
    page,
    "0",
    [
      [2, 48],
      [94, 48],
    ],
    { size: 12 },
  );
  await page.evaluate(() => {
    const stroke = view.setting("maps").m.strokes[0];
    view.update({ maps: { m: { strokes: { ...Array(2000).fill(stroke) } } } });
  });
  const painted = await pixels(page);
  assert.equal(painted.at(48, 48)[0], 255);
  assert.match((await messages(page)).join(), /past the limit/);
  await mountView(page, { ...SIZE, scene: await page.evaluate("view.scene") });
  assert.equal(difference(await pixels(page), painted, 0), 0);
  assert.match((await messages(page)).join(), /past the limit/);
});

test("the playground's brush paints with mouse, pen and touch, and undoes", async (t) => {
  const scene = poster({ model: "plane", effects: { grass: { density: 1 } } });
  scene.camera.pitch = 89;
  const page = await openPlayground(browser, t, { link: linkTo(scene), hasTouch: true });
  await button(card(page, "Grass"), "Paint the grass").click();
  await type(page, "Brush size value", "2");
  const box = await page.locator(".picture > canvas").boundingBox();
  const at = (u, v) => ({ x: box.x + box.width / 2 + (u - 0.5) * box.height, y: box.y + v * box.height });
  const input = await page.context().newCDPSession(page);
  const drag = async (pointerType, v) => {
    const steps = [
      ["Pressed", "Start", 0.2],
      ["Moved", "Move", 0.5],
      ["Moved", "Move", 0.8],
      ["Released", "End", 0.8],
    ];
    for (const [mouse, touch, u] of steps) {
      const press = { type: `mouse${mouse}`, pointerType, button: "left", clickCount: 1, force: 0.5, ...at(u, v) };
      const fingers = { type: `touch${touch}`, touchPoints: touch === "End" ? [] : [at(u, v)] };
      if (pointerType === "touch") await input.send("Input.dispatchTouchEvent", fingers);
      else await input.send("Input.dispatchMouseEvent", { ...press, buttons: Number(mouse !== "Released") });
    }
  };
  await drag("mouse", 0.15);
  await drag("pen", 0.38);
  await drag("touch", 0.62);
  await drag("mouse", 0.85);
  await button(page, "Undo the last step").click();
  await field(page, "Erase").check();
  await page.mouse.click(at(0.3, 0.15).x, at(0.3, 0.15).y);
  const { maps, camera } = await currentScene(page);
  assert.deepEqual([Object.keys(maps["sheet grass"].strokes), camera], [["1", "2", "3", "4"], scene.camera]);

  await button(card(page, "Grass"), "Take it to an engine").click();
  const mask = decodePng((await download(page, "Save PNG: Mask (Painted: sheet grass)")).buffer);
  const places = [
    [0.6, 0.15],
    [0.6, 0.38],
    [0.6, 0.62],
    [0.6, 0.85],
    [0.3, 0.15],
  ];
  assert.deepEqual(
    places.map(([u, v]) => mask.at(u * 512, v * 512)[0]),
    [0, 0, 0, 255, 255],
  );
  await page.keyboard.press("Escape");

  const link = await copyLink(page);
  await button(page, "Remove the map").click();
  const cleared = await currentScene(page);
  assert.deepEqual([cleared.maps, cleared.objects], [{}, scene.objects]);
  const fresh = await browser.open(t);
  await mountView(fresh, { ...SIZE, link });
  await update(fresh, {
    objects: { sheet: { material: { unlit: true }, effects: { grass: { density: 20, width: 0.1 } } } },
  });
  const lawn = await pixels(fresh);
  const isEven = (v) => new Set([44, 48, 52, 56, 60, 64].map((x) => String(lawn.at(x, v * SIDE)))).size === 1;
  assert.deepEqual([isEven(0.62), isEven(0.85)], [true, false], "no grass grows where it was mown");
});
