// "Saved" is true: with two tabs, with a store that fails, and for what an earlier version stored.
import assert from "node:assert/strict";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { useBrowser } from "./harness.mjs";
import { square } from "./models.mjs";
import {
  button,
  drop,
  exportAs,
  linkTo,
  middleOf,
  nameScene,
  notice,
  openSaved,
  openPlayground,
  openTab,
  PLAIN,
  pngFile,
  reload,
  saved,
  sceneIn,
  setSpeed,
  SMALL_SCENE,
  speedOf,
  titled,
} from "./playground.mjs";

const browser = useBrowser();
const GREEN = [0, 255, 0, 255];

async function twoTabs(t, scene = SMALL_SCENE) {
  const a = await openPlayground(browser, t, { link: linkTo(scene) });
  await nameScene(a, "Yard");
  const b = await openTab(a);
  await openSaved(b, "Yard");
  return [a, b];
}

async function listed(page) {
  await page.keyboard.press("Control+s");
  await page.getByText("Open now").waitFor();
  const titles = await page.locator(".scene-list b").allTextContents();
  await page.keyboard.press("Escape");
  return titles.sort();
}

test("an edit in a tab that closes at once becomes a copy, and overwrites nothing", async (t) => {
  const [a, b] = await twoTabs(t);
  await button(a, "Add object").click();
  await button(a.getByRole("dialog"), "Gem").click();
  await saved(a);
  // As in a tab that is closing, no write to IndexedDB ends.
  await b.evaluate(() => {
    IDBObjectStore.prototype.get = () => new Promise(() => {});
  });
  await setSpeed(b, "7");
  await reload(b);
  await titled(b, "Yard (copy)");
  assert.equal(await speedOf(b), "7");
  await reload(a);
  await a.getByRole("option", { name: "gem", exact: true }).waitFor();
  assert.deepEqual(await listed(a), ["Yard", "Yard (copy)"]);
});

test("orbiting in one tab neither forks nor overwrites the other's scene", async (t) => {
  const [a, b] = await twoTabs(t);
  const orbit = async () => {
    const { yaw } = sceneIn(b.url()).camera;
    await b.locator("canvas").press("ArrowLeft");
    await b.waitForURL(({ hash }) => sceneIn(hash).camera.yaw !== yaw);
    await saved(b);
  };
  await b.waitForURL(({ hash }) => hash);
  await orbit();
  await setSpeed(a, "3");
  await saved(a);
  await orbit();
  await reload(b);
  assert.deepEqual([await speedOf(b), await listed(a)], ["3", ["Yard"]]);
});

test("a scene that another tab deletes says so, survives a reload whole, and can be kept", async (t) => {
  const a = await openPlayground(browser, t, { link: linkTo(PLAIN) });
  await drop(a, [pngFile("skin.png", [0, 255, 0], 160)]);
  await notice(a, "colour map");
  await nameScene(a, "Yard");
  const b = await openTab(a);
  await b.keyboard.press("Control+s");
  await button(b, "Delete Yard").click();
  await notice(a, "deleted in another tab");
  await a.getByText("Not saved", { exact: true }).waitFor();
  await reload(a);
  assert.deepEqual(await middleOf(a), GREEN);
  await reload(b);
  await b.keyboard.press("Control+s");
  await b.getByText("Nothing yet").waitFor();
  await button(a, "Keep it").click();
  await saved(a);
  assert.deepEqual(await listed(a), ["Yard"]);
});

test("a refused save survives a reload, a cut connection is opened again, and storage is asked to last", async (t) => {
  const init = () => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...args) {
      if (sessionStorage.full) throw new DOMException("Full", "QuotaExceededError");
      window.database = this.transaction.db;
      return put.apply(this, args);
    };
    navigator.storage.persist = async () => (window.askedToPersist = true);
  };
  const page = await openPlayground(browser, t, { init });
  page.on("dialog", (dialog) => dialog.accept());
  await setSpeed(page, "3");
  await saved(page);
  assert.equal(await page.evaluate(() => (database.close(), window.askedToPersist)), true);
  await setSpeed(page, "4");
  await saved(page);

  await page.evaluate(() => (sessionStorage.full = "yes"));
  await setSpeed(page, "5");
  await notice(page, "storage is full");
  await reload(page);
  await notice(page, "storage is full");
  assert.equal(await speedOf(page), "5");
  await page.evaluate(() => sessionStorage.removeItem("full"));
  await reload(page);
  await saved(page);
  assert.deepEqual([await speedOf(page), await listed(page)], ["5", ["Shared scene"]]);
  await page.keyboard.press("Control+s");
  await page.getByText(/\.zip .* backup/).waitFor();
});

test("a scene and a rescue copy that version 0.1.0 stored open whole, less the files that no model uses", async (t) => {
  const page = await browser.open(t, { viewport: { width: 760, height: 560 }, reducedMotion: "reduce" });
  const crate = { model: "asset:sheet.gltf", material: { unlit: true, map: "asset:skin.png" } };
  const scene = { ...PLAIN, objects: { crate } };
  await page.evaluate(
    async ([scene, base64, gltf]) => {
      const request = indexedDB.open("shaderyard", 1);
      const stores = ["entries", "scenes", "files"];
      request.onupgradeneeded = () => stores.forEach((name) => request.result.createObjectStore(name));
      await new Promise((resolve) => (request.onsuccess = resolve));
      const transaction = request.result.transaction(stores, "readwrite");
      const entry = { id: "1-2-3", title: "Old", isShared: true, saved: 1000 };
      const source = new File([Uint8Array.fromBase64(base64)], "skin.png");
      transaction.objectStore("entries").put(entry, entry.id);
      transaction.objectStore("scenes").put(JSON.stringify(scene), entry.id);
      transaction.objectStore("files").put({ name: "skin.png", source }, [entry.id, "skin.png"]);
      const folder = { "sheet.gltf": new Blob([gltf]), "notes.txt": new Blob(["private"]) };
      transaction.objectStore("files").put({ name: "sheet.gltf", source: folder }, [entry.id, "sheet.gltf"]);
      await new Promise((resolve) => (transaction.oncomplete = resolve));
      const rescued = { entry: { ...entry, saved: 2000 }, scene: { ...scene, background: "#fff" } };
      localStorage.setItem("shaderyard:rescue:1-2-3", JSON.stringify(rescued));
    },
    [scene, pngFile("", [0, 255, 0]).buffer.toString("base64"), square().text()],
  );
  const tab = await openTab(page, `/site/${linkTo(PLAIN)}`);
  for (const title of ["Old", "Old (copy)"]) {
    await openSaved(tab, title);
    assert.deepEqual(await middleOf(tab), GREEN);
  }
  const files = unzipSync((await exportAs(tab, "zip")).buffer);
  assert.equal(JSON.parse(strFromU8(files["scene.json"])).background, "#fff");
  assert.deepEqual(
    Object.keys(files).filter((path) => path.startsWith("assets/")),
    ["assets/0-sheet.gltf", "assets/1-skin.png"],
  );
});

test("a reload at the consent question asks again", async (t) => {
  const page = await openPlayground(browser, t);
  const link = linkTo({ ...PLAIN, customEffects: { mine: "//! Mine" } });
  await page.evaluate((link) => (location.hash = link), link);
  await button(page, "Allow and open").waitFor();
  await page.reload();
  await button(page, "Allow and open").waitFor();
});
