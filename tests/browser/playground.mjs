// Drives the playground as a user does: by its controls, the clipboard, files and the address bar.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { PNG } from "pngjs";
import { decodePng } from "./harness.mjs";

/** Quick on a software GPU: an unlit box that fills the middle of the picture. */
export const SMALL_SCENE = {
  version: 1,
  camera: { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 3 },
  background: "#204060",
  objects: {
    crate: { model: "box", material: { color: "#ff0000", unlit: true }, effects: { shimmer: { speed: 2 } } },
  },
};

/** A white box with no effect, which shows a colour map as it is. */
export const PLAIN = { ...SMALL_SCENE, objects: { crate: { model: "box", material: { unlit: true } } } };

export const linkTo = (scene) => `#scene=${deflateSync(JSON.stringify(scene)).toString("base64url")}`;
export const sceneIn = (link) => JSON.parse(inflateSync(Buffer.from(link.match(/#scene=([\w-]+)/)[1], "base64url")));

/** Resolves once the scene that is being opened is on screen. */
export const opened = (page) => page.locator(".stage:not(:has(.loading, .poster))").waitFor();

/** A playground in a fresh profile, paused. With `wait: false` it may still be loading or asking. */
export async function openPlayground(browser, t, { link = linkTo(SMALL_SCENE), wait = true, ...options } = {}) {
  const page = await browser.open(t, {
    path: `/site/${link.slice(Math.max(link.indexOf("#"), 0))}`,
    viewport: { width: 760, height: 560 },
    reducedMotion: "reduce",
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  if (wait) await opened(page);
  return page;
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const field = (scope, name) => scope.getByLabel(name, { exact: true });
export const card = (page, name) => page.getByRole("group", { name, exact: true });
export const notice = (page, text) => page.locator(".notice:visible", { hasText: text }).waitFor();
export const saved = (page) => page.locator("[data-state=saved]").waitFor();

export const titled = (page, title) => page.locator(".scene-button b").getByText(title, { exact: true }).waitFor();
export const setSpeed = (page, speed) => type(card(page, "Shimmer"), "Speed value", speed);
export const speedOf = (page) => field(card(page, "Shimmer"), "Speed value").inputValue();

export async function reload(page) {
  await page.reload();
  await opened(page);
}

/** Another tab of the same profile. It closes with the first. */
export async function openTab(page, link = linkTo(PLAIN)) {
  const [tab] = await Promise.all([
    page.context().waitForEvent("page"),
    page.evaluate((link) => void open(link, "_blank", "noopener"), link),
  ]);
  tab.on("pageerror", (error) => page.errors.push(error.stack));
  await opened(tab);
  return tab;
}

export async function nameScene(page, title) {
  await page.keyboard.press("Control+s");
  await type(page, "Scene name", title);
  await page.getByRole("dialog").getByText(title, { exact: true }).waitFor();
  await page.keyboard.press("Escape");
}

/** Opens one of My scenes. */
export async function openSaved(page, title) {
  await page.keyboard.press("Control+s");
  await page.getByRole("dialog").getByText(title, { exact: true }).click();
  await titled(page, title);
  await opened(page);
}

export async function type(scope, name, text) {
  await field(scope, name).fill(text);
  await field(scope, name).press("Enter");
}

export async function copyLink(page) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await button(page, "Copy link").click();
  for (;;) {
    const link = await page.evaluate(() => navigator.clipboard.readText());
    if (link) return link;
  }
}

export const currentScene = async (page) => sceneIn(await copyLink(page));

/** Opens the export dialog at a tab, and gives the dialog. */
export async function exportTab(page, name) {
  if (!(await page.getByRole("dialog").isVisible())) await button(page, "Export").click();
  await page.getByRole("tab", { name, exact: true }).click();
  return page.getByRole("dialog");
}

/** Clicks a button, and gives the file that it saves, in the form that `chooseFiles` takes. */
export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: file.suggestedFilename(), mimeType: "", buffer: readFileSync(await file.path()) };
}

/** The picture, through Export › Image. */
export async function exportPng(page, { width = 96, height = 64, transparent = false } = {}) {
  const dialog = await exportTab(page, "Image");
  await type(dialog, "Width", String(width));
  await type(dialog, "Height", String(height));
  await dialog.getByRole("switch").setChecked(transparent);
  const { buffer } = await download(page, "Save PNG");
  await page.keyboard.press("Escape");
  return decodePng(buffer);
}

/** The colour in the middle of the exported picture. */
export const middleOf = async (page) => (await exportPng(page)).at(48, 32);

/** Saves the scene as "html", "zip" or "json". */
export async function exportAs(page, format) {
  await exportTab(page, "Files");
  const file = await download(page, `Save .${format}`);
  await page.keyboard.press("Escape");
  return file;
}

/** Looks until the first frame is there. */
export async function showsColor(locator, rgb) {
  let color;
  for (let look = 0; look < 200 && String(color) !== String(rgb); look++) color = await middleColor(locator);
  assert.deepEqual(color, rgb);
}

/** A folder on disk that goes with the test. */
export function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "shaderyard-test-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Clicks a button that asks for files, and answers it with `{ name, buffer }` files or with paths. */
export async function chooseFiles(page, name, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  await chooser.setFiles(
    files.map((file) => (file.buffer ? { ...file, mimeType: file.mimeType || "application/octet-stream" } : file)),
  );
}

/** Drops `{ name, buffer }` files on the page. */
export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [name, base64] of files) transfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
      return transfer;
    },
    files.map(({ name, buffer }) => [name, Buffer.from(buffer).toString("base64")]),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/** A PNG file of one colour, uncompressed: at a `side` of 160 it is too large for a link. */
export function pngFile(name, rgb, side = 4) {
  const png = new PNG({ width: side, height: side });
  for (let at = 0; at < png.data.length; at += 4) png.data.set([...rgb, 255], at);
  return { name, mimeType: "image/png", buffer: PNG.sync.write(png, { deflateLevel: 0 }) };
}

/** The colour in the middle of an element, as it is on screen. */
export async function middleColor(locator) {
  const picture = decodePng(await locator.screenshot());
  return picture.at(picture.width / 2, picture.height / 2).slice(0, 3);
}
