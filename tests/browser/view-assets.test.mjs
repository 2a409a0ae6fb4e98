// Which files a view holds, and when: with a load, overtaken, cancelled, and from other origins.
import assert from "node:assert/strict";
import { test } from "node:test";
import { zipSync } from "fflate";
import { fileReferences } from "../../dist/lib/index.js";
import { addAsset, flatScene, png, quarters } from "./assets.mjs";
import { mountView, pixels, useBrowser } from "./harness.mjs";
import { square } from "./models.mjs";

const [RED, GREEN] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
];
const routes = {
  "/red.png": png(2, 2, () => RED),
  "/green.png": png(2, 2, () => GREEN),
  "/square.glb": square().glb(),
  "/stalls": () => {},
};
const browser = useBrowser({ routes });
const skinned = flatScene({ model: "quad", material: { unlit: true, map: "asset:skin" } });
const middle = async (page) => (await pixels(page)).at(8, 8);

async function open(t, options) {
  const page = await browser.open(t);
  await mountView(page, { scene: skinned, assets: { skin: "/red.png" }, width: 16, height: 16, ...options });
  return page;
}

test("a load's assets replace all others with the scene, or not at all", async (t) => {
  const page = await open(t);
  const outcomes = await page.evaluate(async (scene) => {
    const assets = { skin: "/green.png" };
    const controller = new AbortController();
    const attempts = [
      () => view.load({ scene: { version: 2 } }, { assets }),
      () => view.load({ scene }, { assets: { ...assets, other: "/nowhere.png" } }),
      () => {
        view.addEventListener("progress", () => controller.abort());
        return view.load({ scene }, { assets: { ...assets, other: "/stalls" }, signal: controller.signal });
      },
    ];
    const outcomes = [];
    for (const attempt of attempts) outcomes.push(await attempt().catch((error) => error.code));
    return outcomes;
  }, skinned);
  assert.deepEqual(outcomes, ["invalid-scene", "asset", DOMException.ABORT_ERR]);
  assert.deepEqual(await middle(page), RED);

  const unread = await page.evaluate(async (scene) => {
    const unread = [];
    const assets = { skin: "/green.png", other: "/nowhere.png" };
    await view.load({ scene }, { assets, onAssetError: (name) => unread.push(name) });
    await view.load({ scene });
    return unread;
  }, skinned);
  assert.deepEqual([unread, await middle(page)], [["other"], GREEN]);

  await page.evaluate((scene) => view.load({ scene }, { assets: {} }), skinned);
  assert.deepEqual(await page.evaluate(() => [view.missingAssets, view.getAsset("skin")]), [["skin"], undefined]);
});

test("a superseded addAsset settles as its successor does", async (t) => {
  const page = await open(t);
  const outcomes = await page.evaluate(async () => {
    const pair = (second) => ["/stalls", second].map((url) => view.addAsset("it", url));
    const infos = await Promise.all(pair("/square.glb"));
    const errors = await Promise.all(pair("/nowhere.glb").map((call) => call.catch(({ code }) => code)));
    await view.ready();
    return [...infos.map(({ triangles }) => triangles), ...errors, view.getAsset("it")];
  });
  assert.deepEqual(outcomes, [2, 2, "asset", "asset", "/square.glb"]);
});

test("an asset's side files on another origin wait for allowOrigin", async (t) => {
  const server = await browser.server();
  // The same test server under its other name is another origin.
  const origin = server.url.replace("127.0.0.1", "localhost");
  const page = await browser.open(t);
  const asked = await page.evaluate(
    async (text) => {
      const asked = [];
      const allowOrigin = (origin) => (asked.push(origin), false);
      const view = await shaderyard.mount(new OffscreenCanvas(8, 8), { allowOrigin });
      await view.addAsset("sword", new Blob([text])).catch(() => {});
      await view.load({ scene: {} }, { assets: { sword: new Blob([text]) } }).catch(() => {});
      return asked;
    },
    square()
      .picture({ uri: `${origin}/remote.png` })
      .text(),
  );
  assert.deepEqual(asked, [origin, origin]);
  assert.ok(!server.requests.includes("/remote.png"));
});

test("onFile hears of just the files that a model used, which are a source for it", async (t) => {
  const gltf = square().picture({ uri: "maps/my%20paint.png" });
  const files = { "ship/a.gltf": Buffer.from(gltf.text("a.bin")), "ship/a.bin": gltf.bytes };
  files["ship/maps/my paint.png"] = quarters();
  const page = await open(t);
  await addAsset(page, "zipped", zipSync({ ...files, "ship/notes.txt": Buffer.from("private") }));
  const [paths, triangles] = await page.evaluate(async () => {
    const used = {};
    await view.addAsset("again", view.getAsset("zipped"), { onFile: (path, file) => (used[path] = file) });
    return [Object.keys(used), (await view.addAsset("again", used)).triangles];
  });
  assert.deepEqual([paths.sort(), triangles], [Object.keys(files).sort(), 2]);
});

test("fileReferences finds files, and nothing else, with no browser", () => {
  const parts = { lid: { effects: { flow: { flowMap: "asset:b", speed: 1, when: "hover" } } } };
  const one = { model: "./a.glb", label: "asset:no", material: { map: "map:m", color: "#fff" }, parts };
  const scene = { maps: { m: { base: "asset:c" } }, objects: { one, two: { model: "box" }, junk: null } };
  assert.deepEqual(
    fileReferences(scene).map(({ key, source, asset }) => [key, source, asset]),
    [
      ["base", "asset:c", "c"],
      ["model", "./a.glb", undefined],
      ["flowMap", "asset:b", "b"],
    ],
  );
});

test("a scene may name 1,500 images by URL", async (t) => {
  const page = await open(t);
  const server = await browser.server();
  server.requests.length = 0;
  await page.evaluate(() => {
    const unit = (at) => [at, { model: "quad", position: [0, 0, 100], material: { map: `/green.png?${at}` } }];
    return view.load({ scene: { objects: Object.fromEntries(Array.from({ length: 1500 }, (_, at) => unit(at))) } });
  });
  assert.equal(server.requests.filter((path) => path === "/green.png").length, 1500);
});
