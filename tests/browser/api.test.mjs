// The view's methods and errors, as a page uses them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { difference, mountView, pixels } from "./harness.mjs";
import { call, flat, headOn, near, pixelsAt, read, takeEvents, useSharedPage } from "./studio.mjs";

const open = useSharedPage({
  init: () => {
    /** What a call throws or rejects with. */
    window.failure = async (work) => {
      try {
        await work();
      } catch (error) {
        const { code, path, message } = error;
        return error instanceof window.shaderyard.ShaderyardError ? { code, path, message } : { message };
      }
      return {};
    };
  },
});
const scene = {
  version: 1,
  ...headOn({ box: flat("box", "#f00", { effects: { outline: { when: "selected" } } }) }, 2),
};

test("each bad call gets a clear error, and nothing that was set is lost", async (t) => {
  const page = await open(t);
  await mountView(page, { scene });
  await call(page, "select", ["box"]);
  const before = await pixelsAt(page, 2);
  await takeEvents(page);
  const outcomes = await page.evaluate(async () => {
    const { view, shaderyard } = window;
    const link = await shaderyard.encodeLink(view.scene);
    const circle = { objects: {} };
    circle.objects.box = circle;
    const many = Object.fromEntries(Array.from({ length: 100_000 }, (_, index) => [index, { model: "box" }]));
    const lawn = { model: "plane", scale: 1e4, effects: { grass: {} } };
    const cases = [
      [
        () => view.update({ background: "#fff", objects: { box: { scal: 2 } } }),
        "invalid-scene",
        'objects.box.scal: .*"scale"',
      ],
      [
        () => view.update({ objects: { box: { scale: NaN } } }),
        "invalid-scene",
        "objects.box.scale: Expected a number",
      ],
      [() => view.update({ objects: { box: { position: [0, Infinity, 0] } } }), "invalid-scene", "Expected a number"],
      [() => view.update({ objects: new Map() }), "invalid-scene", "objects: Expected an object"],
      [() => view.update('{"objects":null}'), "invalid-scene", "Expected a scene"],
      [() => view.update(), "invalid-scene", "Expected a scene"],
      [() => view.update(circle), "limit", "levels deep"],
      [() => view.update({ objects: many }), "limit", "100,000 objects"],
      [() => view.update({ objects: { box: null, lawn } }), "limit", "200 million blades"],
      [() => view.update({ objects: { box: { label: "x".repeat(2 ** 25) } } }), "limit", "32 MB"],
      [() => view.setEffect("bx", "outline", {}), "invalid-scene", 'Did you mean "box"'],
      [() => view.setEffect("box", "shimer", {}), "invalid-scene", 'Did you mean "shimmer"'],
      [() => view.select(["box", "nobody"]), "invalid-scene", "Unknown object"],
      [() => view.seek(-1), "invalid-scene", "time in seconds"],
      [() => view.step(NaN), "invalid-scene", "time in seconds"],
      [() => view.moveTo("box", [1, 2]), "invalid-scene", "three numbers"],
      [() => view.spawnMarker("box", [0, 0, 0]), "invalid-scene", 'Add the "marker" effect'],
      [() => view.project({ object: "box", part: "lid" }), "invalid-scene", "Unknown part"],
      [() => view.inspect("nobody"), "invalid-scene", "Unknown object"],
      [() => view.snapshot({ width: 1e6 }), "limit", "px a side"],
      [() => view.load({ link: link.slice(0, -12) }), "invalid-link", "cut short"],
      [() => view.load({ preset: "medow" }), "invalid-scene", "meadow"],
      [() => view.load({ scene: { version: 2 } }), "invalid-scene", "later version"],
      [() => view.load({ scene: { objects: { a: { model: "/nowhere.glb" } } } }), "asset", "nowhere.glb"],
      [() => view.load({ scene: {}, preset: "meadow" }), "invalid-scene", "one of scene, preset and link"],
      [() => view.load({ objects: {} }), "invalid-scene", "one of scene, preset and link"],
      [() => view.load("meadow"), "invalid-scene", "one of scene, preset and link"],
      [() => view.load(), "invalid-scene", "one of scene, preset and link"],
    ];
    const outcomes = [];
    for (const [work, code, message] of cases) outcomes.push([`${work}`, await window.failure(work), code, message]);
    return outcomes;
  });
  for (const [source, error, code, message] of outcomes) {
    assert.ok(error.code === code && new RegExp(message).test(error.message), `${source}: ${JSON.stringify(error)}`);
  }
  assert.equal(outcomes[0][1].path, "objects.box.scal");
  assert.deepEqual(await page.evaluate(() => window.events), []);
  assert.deepEqual(await Promise.all(["scene", "selection", "time"].map((key) => read(page, key))), [
    scene,
    ["box"],
    2,
  ]);
  assert.equal(difference(before, await pixels(page), 0), 0);
});

test("a file that fails later is an error event, and the last good look stays", async (t) => {
  const page = await open(t);
  await mountView(page, { scene });
  const before = await pixels(page);
  await call(page, "update", { objects: { box: { model: "/nowhere.glb" } } });
  assert.equal(difference(before, await pixels(page), 0), 0);
  const codes = await page.evaluate(() => window.events.splice(0).map(({ type, detail }) => [type, detail.code]));
  assert.deepEqual(codes, [
    ["change", undefined],
    ["error", "asset"],
  ]);
});

test("change gives the patch and its inverse, and the document is nobody else's object", async (t) => {
  const page = await open(t);
  await mountView(page, { scene });
  await page.evaluate(() => {
    const patch = { objects: { box: { position: [0, 0.5, 0] } } };
    window.view.update(patch);
    patch.objects.box.position[1] = 9;
    window.view.scene.objects.box.model = "sphere";
    window.view.setEffect("box", "outline", null);
  });
  const changes = await takeEvents(page, "change");
  assert.deepEqual(
    changes.map(({ patch, inverse }) => [patch.objects.box, inverse.objects.box]),
    [
      [{ position: [0, 0.5, 0] }, { position: null }],
      [{ effects: { outline: null } }, { effects: { outline: { when: "selected" } } }],
    ],
  );
  for (const { inverse } of changes.toReversed()) await call(page, "update", inverse);
  assert.deepEqual(await read(page, "scene"), scene);
});

test("any text is a name", async (t) => {
  const page = await open(t);
  await mountView(page, { scene: headOn({}) });
  const names = ["__proto__", "constructor", "", " ", "a.b", "\uFEFFa", "戦車 🚀", "a\0b", "</script>"];
  const seen = await page.evaluate((names) => {
    const { view } = window;
    view.update({ objects: Object.fromEntries(names.map((name) => [name, { model: "box", visible: false }])) });
    for (const name of names) view.setEffect(name, "outline", { width: name.length });
    view.select(names);
    return [
      view.selection,
      Object.entries(view.scene.objects).map(([name, { effects }]) => [name, effects.outline.width]),
    ];
  }, names);
  assert.deepEqual(seen, [names, names.map((name) => [name, name.length])]);
});

test("a snapshot is of the moment of the call", async (t) => {
  const page = await open(t);
  await mountView(page, { scene });
  const reds = await page.evaluate(() => {
    const shots = ["#100", "#200", "#300"].map(
      (background) => (window.view.update({ background }), window.view.snapshot()),
    );
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    const red = (bitmap) => (context.drawImage(bitmap, 0, 0), context.getImageData(0, 0, 1, 1).data[0]);
    return Promise.all(shots.map((shot) => shot.then(createImageBitmap).then(red)));
  });
  assert.deepEqual(reds, [0x11, 0x22, 0x33]);
});

test("a listener may call any method", async (t) => {
  const page = await open(t);
  await mountView(page, { scene });
  const log = await page.evaluate(async () => {
    const { view } = window;
    const log = [];
    const once = (type, work) => view.addEventListener(type, () => (log.push(type), work()), { once: true });
    once("select", () => view.update({ objects: { box: { material: { color: "#0f0" } } } }));
    once("change", () => view.step(0.1));
    once("frame", () => (view.moveTo("box", [0, 0, 0.1]), view.step(1)));
    once("arrive", () => (view.select([]), view.seek(0)));
    view.select(["box"]);
    return [...log, view.time, view.selection.length];
  });
  assert.deepEqual(log, ["select", "change", "frame", "arrive", 0, 0]);
  assert.ok(near(0, 255, 0)((await pixels(page)).at(64, 64)));
  const after = await page.evaluate(() => {
    window.view.addEventListener("frame", () => window.view.dispose());
    window.view.step(0);
    window.view.dispose();
    return window.failure(() => window.view.scene);
  });
  assert.equal(after.code, "disposed");
});

test("the latest load wins, and clears the selection", async (t) => {
  const page = await open(t);
  await mountView(page, { scene });
  await call(page, "select", ["box"]);
  const last = { version: 1, ...headOn({ box: flat("box", "#00f") }) };
  await page.evaluate(async (last) => {
    const { view } = window;
    await Promise.all([view.load({ preset: "treads" }), view.load({ link: "#scene=x" }), view.load({ scene: last })]);
  }, last);
  assert.deepEqual([await read(page, "scene"), await takeEvents(page, "select")], [last, [["box"], []]]);
  assert.ok(near(0, 0, 255)((await pixels(page)).at(64, 64)));
});

test("after a seek, patches made in play draw what loading their result draws", async (t) => {
  const page = await open(t);
  const unit = (x, speed) => ({
    model: "tank",
    position: [x, 0, 0],
    effects: { scroll: { follow: x > 0 }, shimmer: { speed } },
  });
  const objects = {
    ground: { model: "plane", scale: 12, effects: { marker: { loop: true } } },
    a: unit(2, 1),
    b: unit(-2, 2),
  };
  await mountView(page, { scene: { camera: { distance: 9 }, objects } });
  const patches = [{ a: unit(1, 5) }, { b: null, c: unit(-3, 0) }, { c: unit(-2, 3), a: { rotation: [0, 70, 0] } }];
  for (const objects of patches) {
    await call(page, "spawnMarker", "ground", [0, 0, 3]);
    await call(page, "update", { objects });
    await call(page, "step", 0.37);
  }
  await call(page, "moveTo", "a", [4, 0, 4]);
  await call(page, "step", 0.5);
  const patched = await pixelsAt(page, 3);
  await mountView(page, { link: await page.evaluate(() => window.shaderyard.encodeLink(window.view.scene)) });
  assert.equal(difference(patched, await pixelsAt(page, 3), 0), 0);
});

test("100,000 objects are drawn and picked", async (t) => {
  const page = await open(t);
  await mountView(page, { scene: headOn({}, 320), width: 80, height: 80 });
  await page.evaluate(() => {
    const material = { color: "#0f0", unlit: true };
    const tile = (_, at) => [
      at,
      { model: "quad", material, position: [(at % 400) - 199.5, Math.floor(at / 400) - 124.5, 0] },
    ];
    window.view.update({ objects: Object.fromEntries(Array.from({ length: 100_000 }, tile)) });
  });
  assert.ok((await pixels(page)).count(near(0, 255, 0)) >= 80 * 60);
  assert.equal((await call(page, "pick", 79.875, 8.875)).object, `${249 * 400 + 359}`);
});

test("values that JSON would bend are taken as they were meant, or refused by name", async (t) => {
  const page = await open(t);
  await mountView(page, { scene: headOn({ a: { model: "box", position: [0, 0, 0] } }) });
  const { refusals, object } = await page.evaluate(() => {
    const patch = (a) => view.update({ objects: { a } });
    const ring = {};
    ring.material = ring;
    const calls = [
      ...[NaN, () => 1, 1n, new Map()].map((x) => () => patch({ position: [x, 0, 0] })),
      () => patch({ scale: Infinity }),
      () => patch(ring),
      () => view.object(7),
      () => view.seek(1n),
      () => view.moveTo("a", "there"),
    ];
    const refusals = calls.map((call) => {
      try {
        return call();
      } catch ({ code, path }) {
        return [code, path].join(" ").trim();
      }
    });
    patch({ position: Float32Array.of(1, 2, 0.5), label: `${"😀"[0]} \\ud800` });
    return { refusals, object: view.object("a") };
  });
  const paths = [...Array(4).fill("objects.a.position"), "objects.a.scale"].map((path) => `invalid-scene ${path}`);
  assert.deepEqual(refusals, [...paths, "limit", "invalid-scene objects.7", "invalid-scene", "invalid-scene"]);
  assert.deepEqual(object, { model: "box", position: [1, 2, 0.5], label: "\ufffd \\ud800" });
});

test("cameraFor gives the camera in which an object fills the view", async (t) => {
  const page = await open(t);
  await mountView(page, { scene: headOn({ a: { model: "quad", position: [40, 3, 0], scale: 7 } }) });
  await call(page, "update", { camera: await call(page, "cameraFor", "a") });
  const { x, y } = await call(page, "project", [43.5, 6.5, 0]);
  assert.ok(x > 115 && x < 128 && y > 0 && y < 13, `${x}, ${y}`);
});
