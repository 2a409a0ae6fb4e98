// A scene with the user's own files reaches someone else: as one .html file, or by URL.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { strFromU8, unzipSync } from "fflate";
import { parseScene } from "../../dist/lib/index.js";
import { cornersOf, CORNERS, flatScene, KTX2 } from "./assets.mjs";
import { decodePng, useBrowser } from "./harness.mjs";
import { square } from "./models.mjs";
import {
  button,
  copyLink,
  currentScene,
  download,
  drop,
  exportAs,
  exportPng,
  exportTab,
  field,
  linkTo,
  middleOf,
  nameScene,
  notice,
  openPlayground,
  PLAIN,
  pngFile,
  showsColor,
  temporaryFolder,
  titled,
  type,
} from "./playground.mjs";

const large = pngFile("skin.png", [0, 0, 255], 160);
const model = square().picture({ uri: "green.png" });
const browser = useBrowser({
  routes: {
    "/host/skin.png": large.buffer,
    "/host/green.png": pngFile("", [0, 255, 0]).buffer,
    "/host/sheet.gltf": model.text(),
  },
});
const [GREEN, BLUE] = [
  [0, 255, 0, 255],
  [0, 0, 255, 255],
];

/** Opens an exported file as a double click does, with no network. */
async function openFromDisk(t, { name, buffer }) {
  const path = join(temporaryFolder(t), name);
  writeFileSync(path, buffer);
  const url = pathToFileURL(path).href;
  const page = await browser.open(t, { path: url, viewport: { width: 96, height: 96 }, offline: true });
  await page.waitForFunction(() => document.querySelector("shader-yard").view);
  return page;
}

test("one .html file shows a KTX2 model and a painted map from disk, and the playground opens it again", async (t) => {
  const title = `</script><script type="application/zip" id="archive"><!-- SCRIPTS --> $& TITLE`;
  const scene = flatScene({ model: "asset:sheet.glb" });
  // It lies in front of the model's middle, and shows a map whose base comes from a URL.
  scene.objects.dot = { model: "quad", scale: 0.2, position: [0, 0, 0.1], material: { unlit: true, map: "map:dot" } };
  scene.maps = { dot: { kind: "mask", base: "/host/green.png" } };
  const page = await openPlayground(browser, t, { link: linkTo(scene) });
  const sheet = square();
  sheet.picture({ bufferView: sheet.view(KTX2.uastc) });
  await drop(page, [{ name: "sheet.glb", buffer: sheet.glb() }]);
  await notice(page, "Supplied sheet.glb");
  await nameScene(page, title);
  const looks = (picture) => [...cornersOf(picture), picture.at(48, 48)];
  const expected = looks(await exportPng(page, { width: 96, height: 96 }));
  assert.deepEqual(expected.slice(0, 4), CORNERS);
  const file = await exportAs(page, "html");
  await page.close();

  const disk = await openFromDisk(t, file);
  assert.deepEqual([looks(decodePng(await disk.screenshot())), await disk.title()], [expected, title]);

  const visitor = await openPlayground(browser, t);
  await drop(visitor, [{ ...file, buffer: file.buffer.subarray(0, 2000) }]);
  await notice(visitor, "cut short");
  await drop(visitor, [file]);
  await titled(visitor, title);
  assert.deepEqual(looks(await exportPng(visitor, { width: 96, height: 96 })), expected);
});

test("Copy link offers the .html file for a link that is too long for chat, or cannot carry a file", async (t) => {
  const page = await openPlayground(browser, t, { link: linkTo(PLAIN) });
  await copyLink(page);
  await notice(page, "holds the whole scene");
  const noise = Buffer.concat([pngFile("", [0, 0, 0]).buffer, crypto.getRandomValues(new Uint8Array(2000))]);
  await drop(page, [{ name: "noise.png", buffer: noise }]);
  await notice(page, "colour map");
  await copyLink(page);
  await notice(page, "too long for many chat programs");
  await button(page.locator(".notice.warning"), "Dismiss").click();

  await drop(page, [large]);
  await notice(page, "skin.png is now");
  await copyLink(page);
  await notice(page, "cannot carry skin.png");
  const disk = await openFromDisk(t, await download(page, "Save .html"));
  await showsColor(disk.locator("shader-yard"), [0, 0, 255]);
});

test("a dropped file is swapped for its URL, and then the link and the embed show it", async (t) => {
  const { url } = await browser.server();
  const page = await openPlayground(browser, t, { link: linkTo(PLAIN) });
  await drop(page, [large]);
  await notice(page, "colour map");
  await exportTab(page, "Embed");
  await page.getByText(/An embed cannot carry skin\.png.* a note that says so/).waitFor();
  await button(page, "Swap skin.png for its URL").click();
  const problems = {
    "skin.png": "whole address",
    [`${url}/nowhere.png`]: "404",
    [`${url}/host/sheet.gltf`]: "a model",
  };
  for (const [address, problem] of Object.entries(problems)) {
    await type(page, "URL", address);
    await page.getByRole("alert").getByText(problem).waitFor();
  }
  await type(page, "URL", `${url}/host/skin.png`);
  await page.locator(".caution").waitFor({ state: "detached" });
  await notice(page, "now comes from");
  await page.keyboard.press("Escape");
  assert.deepEqual(await middleOf(await openPlayground(browser, t, { link: await copyLink(page) })), BLUE);

  await page.bringToFront();
  await button(page, "Undo").click();
  assert.equal((await currentScene(page)).objects.crate.material.map, "asset:skin.png");
  assert.deepEqual(await middleOf(page), BLUE);
});

test("a model and an image are added by URL", async (t) => {
  const { url } = await browser.server();
  const page = await openPlayground(browser, t, { link: linkTo({ ...PLAIN, objects: {} }) });
  await button(page, "Add object").click();
  await button(page, "From a URL…").click();
  await type(page, "URL", `${url}/host/sheet.gltf`);
  await page.getByRole("option", { name: "sheet", exact: true }).waitFor();
  assert.deepEqual(await middleOf(page), GREEN);
  await button(page, "Material").click();
  await field(page, "Map").selectOption("From a URL…");
  await type(page, "URL", `${url}/host/skin.png`);
  await page.getByRole("dialog").waitFor({ state: "detached" });
  const { model, material } = (await currentScene(page)).objects.sheet;
  assert.deepEqual([model, material.map], [`${url}/host/sheet.gltf`, `${url}/host/skin.png`]);
  assert.deepEqual(await middleOf(page), BLUE);
});

test("a document just under the limit is saved so that it opens again", async (t) => {
  const scene = { ...PLAIN, camera: undefined, objects: { crate: { model: "box", label: "" } } };
  scene.objects.crate.label = "x".repeat(2 ** 25 - 40 - JSON.stringify(scene).length);
  const page = await openPlayground(browser, t, { link: linkTo(scene) });
  const inZip = unzipSync((await exportAs(page, "zip")).buffer)["scene.json"];
  for (const bytes of [(await exportAs(page, "json")).buffer, inZip]) {
    assert.equal((await parseScene(strFromU8(bytes))).objects.crate.label.length, scene.objects.crate.label.length);
  }
});
