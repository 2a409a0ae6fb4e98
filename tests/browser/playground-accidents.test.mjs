// Nothing is destroyed by a double click, a stray key or the wrong Undo.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./harness.mjs";
import {
  button,
  card,
  currentScene,
  field,
  linkTo,
  nameScene,
  notice,
  openPlayground,
  setSpeed,
  SMALL_SCENE,
  speedOf,
  type,
} from "./playground.mjs";

const browser = useBrowser();
const { crate } = SMALL_SCENE.objects;
const THREE = { ...SMALL_SCENE, objects: { a: crate, b: crate, c: crate } };
const names = async (page) => Object.keys((await currentScene(page)).objects).sort();

/** With time between the clicks for the page to put another button under the pointer. */
async function doubleClick(page, locator, hasActed) {
  await locator.hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await hasActed();
  }
}

test("a double click on a bin deletes one object, one effect or one scene", async (t) => {
  const effects = { shimmer: {}, teamColor: {} };
  const objects = { a: { ...crate, effects }, b: { ...crate, effects } };
  const page = await openPlayground(browser, t, { link: linkTo({ ...SMALL_SCENE, objects }) });
  await doubleClick(page, button(page, "Delete object"), () => notice(page, "Deleted “a”"));
  await doubleClick(page, button(page, "Remove Shimmer"), () => card(page, "Shimmer").waitFor({ state: "detached" }));
  assert.deepEqual((await currentScene(page)).objects, { b: { ...crate, effects: { teamColor: {} } } });

  await nameScene(page, "Yard");
  await page.keyboard.press("Control+s");
  for (const title of ["Yard 2", "Yard 3"]) {
    await button(page, "Save as copy").click();
    await button(page, `Delete ${title}`).waitFor();
  }
  const bin = button(page, "Delete Yard 2");
  await doubleClick(page, bin, () => bin.waitFor({ state: "detached" }));
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+s");
  await page.getByText("Open now").waitFor();
  assert.deepEqual(await page.locator(".scene-list b").allTextContents(), ["Yard 3", "Yard"]);
});

test("Backspace deletes only in the list and the picture, and a notice's Undo only undoes its own step", async (t) => {
  const page = await openPlayground(browser, t, { link: linkTo(THREE) });
  await page.clock.install();
  await type(page, "Object name", "first");
  await page.getByRole("option", { name: "first" }).waitFor();
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Escape");
  for (const key of ["Backspace", "Delete"]) await field(card(page, "Shimmer"), "Speed").press(key);
  assert.deepEqual(await names(page), ["b", "c", "first"]);

  // The notice stays for as long as the test needs it.
  await page.clock.pauseAt(Date.now() + 600_000);
  await page.getByRole("listbox").press("Backspace");
  await setSpeed(page, "7");
  await button(page.getByRole("log"), "Undo").click();
  await page.clock.resume();
  const { objects } = await currentScene(page);
  const speeds = Object.values(objects).map(({ effects }) => effects.shimmer.speed);
  assert.deepEqual([objects.first, speeds.sort()], [crate, [2, 2, 7]]);
});

test("duplicates stand clear of each other, and a time beyond the limit is refused", async (t) => {
  const page = await openPlayground(browser, t);
  for (let copy = 0; copy < 3; copy++) {
    await page.getByRole("option", { name: "crate Shimmer" }).click();
    await button(page, "Duplicate object").click();
  }
  const xs = Object.values((await currentScene(page)).objects).map(({ position }) => position?.[0] ?? 0);
  assert.deepEqual(xs.sort(), [0, 1.1, 2.2, 3.3]);

  await type(page, "Time in seconds", "1e30");
  await notice(page, "“1e30” is not a time");
  assert.equal(await field(page, "Time in seconds").inputValue(), "0.00");
});

test("on a phone, Undo stays in reach while a setting far down the page is tuned", async (t) => {
  const page = await openPlayground(browser, t, {
    viewport: { width: 360, height: 640 },
    hasTouch: true,
    isMobile: true,
  });
  await setSpeed(page, "7");
  await button(page, "Behaviour").scrollIntoViewIfNeeded();
  assert.ok((await page.getByRole("banner").boundingBox()).y < -100);
  const { x, y, width, height } = await button(page, "Undo").boundingBox();
  await page.touchscreen.tap(x + width / 2, y + height / 2);
  await page.locator("[aria-label=Redo]:enabled:visible").waitFor();
  assert.equal(await speedOf(page), "2");
});
