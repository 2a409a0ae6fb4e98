// Nothing is lost: reloads, Back, presets, broken links, a refusing store, and the user's own files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./harness.mjs";
import {
  button,
  card,
  chooseFiles,
  copyLink,
  currentScene,
  drop,
  exportPng,
  field,
  linkTo,
  notice,
  opened,
  openPlayground,
  middleOf,
  PLAIN,
  pngFile,
  reload,
  titled,
  saved,
  sceneIn,
  setSpeed,
  speedOf,
  SMALL_SCENE,
  type,
} from "./playground.mjs";

const browser = useBrowser();

test("an edit survives an instant reload, a preset, Back and a broken link", async (t) => {
  const page = await openPlayground(browser, t);
  await setSpeed(page, "3");
  await reload(page);
  assert.equal(await speedOf(page), "3");

  await setSpeed(page, "4.5");
  await page.getByRole("link", { name: "Team colors" }).click();
  await titled(page, "Team colors");
  assert.match(page.url(), /#preset=team-colors$/);
  await page.goBack();
  await titled(page, "Shared scene");
  assert.equal(await speedOf(page), "4.5");

  await setSpeed(page, "5");
  await page.evaluate((link) => (location.hash = link), linkTo(SMALL_SCENE).slice(0, 60));
  await notice(page, "cut short");
  assert.equal(await speedOf(page), "5");
  await page.waitForURL(({ hash }) => hash.length > 60 && sceneIn(hash).objects.crate.effects.shimmer.speed === 5);
});

test("named scenes are kept, copied, reopened and deleted", async (t) => {
  const page = await openPlayground(browser, t);
  const dialog = page.getByRole("dialog");
  await page.keyboard.press("Control+s");
  await type(dialog, "Scene name", "First");
  await field(dialog, "Scene name").fill("Second");
  await button(dialog, "Save as copy").click();
  await button(dialog, "Delete Second").waitFor();
  await page.keyboard.press("Escape");
  await setSpeed(page, "6");
  await saved(page);
  await reload(page);
  await titled(page, "Second");

  await page.keyboard.press("Control+s");
  await dialog.getByRole("button", { name: /^First/ }).click();
  await titled(page, "First");
  assert.equal(await speedOf(page), "2");

  await page.keyboard.press("Control+s");
  await button(dialog, "Delete Second").click();
  await button(dialog, "Delete Second").waitFor({ state: "detached" });
  await button(dialog, "Undo").click();
  await dialog.getByRole("button", { name: /^Second/ }).click();
  await titled(page, "Second");
  assert.equal(await speedOf(page), "6");
});

test("two tabs that edit one scene keep both versions", async (t) => {
  const page = await openPlayground(browser, t);
  await setSpeed(page, "3");
  await saved(page);
  const [other] = await Promise.all([
    page.waitForEvent("popup"),
    page.evaluate((link) => void open(link), linkTo(PLAIN)),
  ]);
  await opened(other);
  await other.keyboard.press("Control+s");
  await other
    .getByRole("dialog")
    .getByRole("button", { name: /^Shared scene/ })
    .click();
  await card(other, "Shimmer").waitFor();
  await other.waitForURL(({ hash }) => hash && sceneIn(hash).objects.crate.effects);
  assert.equal(await other.locator("[data-state]").innerText(), "Saved", "opening a scene does not rewrite it");
  await setSpeed(other, "4");
  await saved(other);
  await other.close();

  await setSpeed(page, "5");
  await notice(page, "Another tab");
  await titled(page, "Shared scene (copy)");
  await page.keyboard.press("Control+s");
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Shared scene(?! \(copy)/ })
    .click();
  await page.locator(".scene-button b", { hasText: /^Shared scene$/ }).waitFor();
  assert.equal(await speedOf(page), "4");
});

test("looking around moves the address, but is neither an undo step nor a scene to keep", async (t) => {
  const page = await openPlayground(browser, t);
  await page.locator("canvas").hover();
  await page.mouse.down();
  await page.mouse.move(60, 200, { steps: 2 });
  await page.mouse.up();
  await page.waitForURL(({ hash }) => hash && sceneIn(hash).camera.yaw > 5);
  assert.ok(await button(page, "Undo").isDisabled());
  await page.keyboard.press("Control+s");
  await page.getByText("Nothing yet").waitFor();
});

test("when the GPU fails for good, the page says so and a reload brings the work back", async (t) => {
  const loseOnDemand = () => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (...args) {
      const device = await requestDevice.apply(this, args);
      const lost = new Promise((resolve) => {
        window.loseGpu = () => {
          navigator.gpu.requestAdapter = async () => null;
          resolve({ reason: "unknown", message: "Lost" });
        };
      });
      return Object.defineProperty(device, "lost", { value: lost });
    };
  };
  const page = await openPlayground(browser, t, { init: loseOnDemand });
  await setSpeed(page, "3");
  await page.evaluate(() => window.loseGpu());
  await page.getByRole("alert").getByText("Your work is saved").waitFor();
  await reload(page);
  assert.equal(await speedOf(page), "3");
});

const FAULTY_STORES = {
  "storage is full": () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  },
  "refuses to store": () => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("Denied", "SecurityError");
    };
  },
};

for (const [message, init] of Object.entries(FAULTY_STORES)) {
  test(`a browser that says "${message}" is reported, and Back still finds the work`, async (t) => {
    const page = await openPlayground(browser, t, { init });
    await setSpeed(page, "3");
    await notice(page, message);
    await page.getByText("Not saved", { exact: true }).waitFor();
    await page.evaluate((link) => (location.hash = link), linkTo(PLAIN));
    await card(page, "Shimmer").waitFor({ state: "detached" });
    await page.goBack();
    assert.equal(await speedOf(page), "3");
  });
}

test("a small image travels in the link; a large one survives a reload and is asked for", async (t) => {
  const page = await openPlayground(browser, t, { link: linkTo(PLAIN) });
  await drop(page, [pngFile("small.png", [0, 255, 0])]);
  await notice(page, "colour map");
  assert.deepEqual(await middleOf(await openPlayground(browser, t, { link: await copyLink(page) })), [0, 255, 0, 255]);

  const large = pngFile("größe.png", [0, 0, 255], 160);
  await page.bringToFront();
  await button(page, "Material").click();
  await chooseFiles(page, "Choose a file for Map", [large]);
  await page.waitForURL(({ hash }) => hash && sceneIn(hash).objects.crate.material.map === "asset:größe.png");
  await saved(page);
  await reload(page);
  assert.deepEqual(await middleOf(page), [0, 0, 255, 255]);

  const link = await copyLink(page);
  await notice(page, "cannot carry größe.png");
  const visitor = await openPlayground(browser, t, { link });
  await chooseFiles(visitor, "Supply größe.png", [{ ...large, name: "renamed.png" }]);
  await button(visitor, "Supply größe.png").waitFor({ state: "detached" });
  assert.deepEqual(await middleOf(visitor), [0, 0, 255, 255]);
});

/** A 500-unit triangle in two named nodes, with a clip, and its buffer in a side file. */
function gltfFiles() {
  const floats = new Float32Array([0, 0, 0, 500, 0, 0, 0, 500, 0, 0, 1, 0, 0, 0, 0, 0, 100]);
  const views = [
    [0, 36],
    [36, 8],
    [44, 24],
  ];
  const gltf = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0, 1] }],
    nodes: [
      { name: "sail", mesh: 0 },
      { name: "jib", mesh: 0, translation: [-500, 0, 0] },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ doubleSided: true }],
    animations: [
      {
        name: "Sway",
        channels: [{ sampler: 0, target: { node: 0, path: "translation" } }],
        samplers: [{ input: 1, output: 2 }],
      },
    ],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [500, 500, 0] },
      { bufferView: 1, componentType: 5126, count: 2, type: "SCALAR", min: [0], max: [1] },
      { bufferView: 2, componentType: 5126, count: 2, type: "VEC3" },
    ],
    bufferViews: views.map(([byteOffset, byteLength]) => ({ buffer: 0, byteOffset, byteLength })),
    buffers: [{ uri: "boat.bin", byteLength: floats.byteLength }],
  };
  return [
    { name: "boat.gltf", buffer: JSON.stringify(gltf) },
    { name: "boat.bin", buffer: floats.buffer },
  ];
}

test("a dropped model is fitted and framed, lists its parts and clips, takes effects and survives a reload", async (t) => {
  const empty = { ...SMALL_SCENE, camera: { ...SMALL_SCENE.camera, distance: 90 }, objects: {} };
  const page = await openPlayground(browser, t, { link: linkTo(empty) });
  await drop(page, gltfFiles().slice(0, 1));
  await notice(page, "boat.bin");
  assert.deepEqual((await currentScene(page)).objects, {});

  await drop(page, gltfFiles());
  await field(page, "Clip").selectOption("Sway");
  await button(page, "Part: Whole object").click();
  assert.deepEqual(await page.locator(".part-tree .part-name").allTextContents(), ["Whole object", "sail", "jib"]);
  await page.waitForURL(({ hash }) => hash && sceneIn(hash).camera.distance < 10);
  const isModel = ([red, green, blue]) => red !== 0x20 || green !== 0x40 || blue !== 0x60;
  const bare = (await exportPng(page)).count(isModel);
  assert.ok(bare > 400, `the model covers ${bare} pixels`);

  await button(page, "Add effect").click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Outline/ })
    .click();
  const outlined = (await exportPng(page)).count(isModel);
  assert.ok(outlined > bare);
  await saved(page);
  await reload(page);
  assert.equal((await exportPng(page)).count(isModel), outlined);
  const visitor = await openPlayground(browser, t, { link: await copyLink(page) });
  assert.equal((await exportPng(visitor)).count(isModel), outlined, "it travels in the link, side file and all");
});

test("a link's WGSL and other origins wait for consent", async (t) => {
  const server = await browser.server();
  server.routes["/green.png"] = (_, response) =>
    response.setHeader("Access-Control-Allow-Origin", "*").end(pngFile("", [0, 255, 0]).buffer);
  // The same test server under its other name is another origin.
  const origin = server.url.replace("127.0.0.1", "localhost");
  const source = await (
    await browser.open(t)
  ).evaluate(async () => (await window.shaderyard.getEffects()).shimmer.source);
  const crate = {
    model: "box",
    material: { unlit: true, map: `${origin}/green.png` },
    effects: { glint: { speed: 9 } },
  };
  const link = linkTo({ ...SMALL_SCENE, customEffects: { glint: source }, objects: { crate } });

  const page = await openPlayground(browser, t, { link, wait: false });
  assert.match(await page.getByRole("dialog").innerText(), new RegExp(`${origin}[^]*code: Shimmer\\.`));
  await button(page, "Open without these").click();
  await opened(page);
  const { customEffects, objects } = await currentScene(page);
  assert.deepEqual(
    [customEffects, objects.crate],
    [undefined, { model: "box", material: { unlit: true }, effects: {} }],
  );
  assert.ok(!server.requests.includes("/green.png"));

  await page.evaluate((link) => (location.hash = link), link);
  await button(page, "Allow and open").click();
  assert.equal(await field(page, "Speed value").inputValue(), "9");
});
