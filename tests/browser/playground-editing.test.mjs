import assert from "node:assert/strict";
import { test } from "node:test";
import { difference, useBrowser } from "./harness.mjs";
import {
  button,
  card,
  copyLink,
  currentScene,
  exportPng,
  field,
  linkTo,
  notice,
  openPlayground,
  saved,
  sceneIn,
  SMALL_SCENE,
  type,
} from "./playground.mjs";

const browser = useBrowser();

test("open, tune, undo, share: a fresh profile shows the same picture", async (t) => {
  const page = await openPlayground(browser, t);
  const original = await exportPng(page);
  const shimmer = card(page, "Shimmer");
  await type(shimmer, "Color hex", "0F8");
  await type(shimmer, "Frequency value", "7,5");
  const tuned = await exportPng(page);
  assert.ok(difference(original, tuned) > 0.1);

  await button(page, "Undo").click();
  await page.keyboard.press("Control+z");
  assert.equal(difference(original, await exportPng(page)), 0);
  await button(page, "Redo").click();
  await page.keyboard.press("Control+Shift+z");

  const link = await copyLink(page);
  assert.deepEqual(sceneIn(link).objects.crate.effects.shimmer, { speed: 2, color: "#00ff88", frequency: 7.5 });
  assert.equal(difference(tuned, await exportPng(await openPlayground(browser, t, { link }))), 0);

  await page.bringToFront();
  await type(shimmer, "Frequency value", "fast");
  await notice(page, "“fast” is not a number");
  assert.equal(await field(shimmer, "Frequency value").inputValue(), "7.5");
  await type(shimmer, "Frequency value", "100");
  assert.equal(await field(shimmer, "Frequency").inputValue(), "100", "the slider stretches to hold a typed value");
  await button(shimmer, "Reset Frequency").click();
  assert.equal(await field(shimmer, "Frequency value").inputValue(), "1");
});

test("a long drag is one undo step, spares the history, and is in the next copied link", async (t) => {
  const countAddresses = () => {
    const replaceState = history.replaceState.bind(history);
    window.addresses = 0;
    history.replaceState = (...args) => (window.addresses++, replaceState(...args));
  };
  const page = await openPlayground(browser, t, { init: countAddresses });
  const slider = field(card(page, "Shimmer"), "Speed");
  await slider.hover();
  await page.clock.install();
  await page.mouse.down();
  // Safari's window of 30 s, at a pace that pauses just long enough to save each time, and at a steady one.
  for (const pause of [501, 250]) {
    await page.evaluate(() => (window.addresses = 0));
    for (let move = 0; move < 30_000 / pause; move++) {
      await slider.evaluate((input, move) => {
        input.value = Number(input.min) + ((input.max - input.min) * (move % 10)) / 10;
        input.dispatchEvent(new Event("input", { bubbles: true }));
      }, move);
      await page.clock.fastForward(pause);
    }
    assert.ok((await page.evaluate(() => window.addresses)) < 100);
  }
  await page.mouse.up();
  const speed = Number(await slider.inputValue());
  assert.notEqual(speed, 2);
  assert.equal((await currentScene(page)).objects.crate.effects.shimmer.speed, speed);
  await page.waitForURL(({ hash }) => sceneIn(hash).objects.crate.effects.shimmer.speed === speed);

  await button(page, "Undo").click();
  assert.deepEqual(await currentScene(page), SMALL_SCENE);
  assert.ok(await button(page, "Undo").isDisabled());
});

test("objects, effects and the world can be edited, and all of it undone", async (t) => {
  const page = await openPlayground(browser, t);
  await button(page, "Add object").click();
  await button(page.getByRole("dialog"), "Sphere").click();
  const [x, , z] = (await currentScene(page)).objects.sphere.position;
  assert.ok(Math.hypot(x, z) > 1, "a new object stands clear of the others");
  await type(page, "Object name", "crate");
  await notice(page, "already an object named");
  await type(page, "Object name", "ball");
  await type(page, "Position X", "-1,5");
  await button(page, "Add effect").click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Outline/ })
    .click();
  await field(card(page, "Outline"), "When").selectOption("hover");
  await button(page, "Duplicate object").click();
  await button(page, "Remove Outline").click();
  await page.getByRole("option", { name: "crate Shimmer" }).click();
  await page.keyboard.press("Delete");
  await page.getByRole("tab", { name: "Sun, sky and camera" }).click();
  await type(page, "Elevation value", "20");
  await type(page, "Yaw value", "45");
  await page.getByRole("radio", { name: "None" }).check();

  const { objects, sun, camera, background } = await currentScene(page);
  assert.deepEqual(Object.keys(objects).sort(), ["ball", "ball 2"]);
  assert.equal(objects.ball.position[0], -1.5);
  assert.deepEqual(objects.ball.effects, { outline: { when: "hover" } });
  assert.equal(objects["ball 2"].effects?.outline, undefined);
  assert.deepEqual([sun.elevation, camera.yaw, background], [20, 45, "transparent"]);

  while (await button(page.getByRole("banner"), "Undo").isEnabled()) await page.keyboard.press("Control+z");
  assert.deepEqual(await currentScene(page), SMALL_SCENE);
});

test("move handles, the clock, debug views and statistics act on the scene", async (t) => {
  const page = await openPlayground(browser, t);
  const start = await exportPng(page);
  await type(page, "Time in seconds", "0,7");
  const later = await exportPng(page);
  assert.ok(difference(start, later) > 0.1);
  await field(page, "Debug view").selectOption("normals");
  assert.ok(difference(later, await exportPng(page)) > 0.1);

  await button(page, "Statistics").click();
  assert.match(await page.locator(".stats").innerText(), /Draws\s+[1-9]/);

  await button(page, "Move handles").click();
  const { x, y } = await page.locator(".move-handles [data-axis=X] circle").boundingBox();
  await page.mouse.move(x + 12, y + 12);
  await page.mouse.down();
  await page.mouse.move(x + 72, y + 30, { steps: 3 });
  await page.mouse.up();
  const { height } = await page.locator("canvas").boundingBox();
  const metresPerPixel = (2 * 3 * Math.tan(Math.PI / 8)) / height;
  const [movedX, ...others] = (await currentScene(page)).objects.crate.position;
  assert.ok(Math.abs(movedX - 60 * metresPerPixel) < 0.01, `moved ${movedX} m`);
  assert.deepEqual(others, [0, 0]);
});

test("among 100,000 objects the list stays short and a slider copies no scene", async (t) => {
  const objects = { ...SMALL_SCENE.objects };
  for (let index = 1; index < 100_000; index++) objects[`unit ${index}`] = { model: "quad", visible: false };
  const countCopies = () => {
    const parse = JSON.parse;
    window.copies = 0;
    JSON.parse = (text, ...rest) => ((window.copies += text?.length > 500_000), parse(text, ...rest));
  };
  const page = await openPlayground(browser, t, { link: linkTo({ ...SMALL_SCENE, objects }), init: countCopies });
  const options = page.getByRole("listbox").getByRole("option");
  assert.ok((await options.count()) < 20);

  const copies = await field(card(page, "Shimmer"), "Speed").evaluate(async (input) => {
    const before = window.copies;
    for (let move = 0; move < 50; move++) {
      input.stepUp();
      input.dispatchEvent(new Event("input", { bubbles: true }));
      // Lets the controls render.
      await Promise.resolve();
    }
    return [before, window.copies];
  });
  assert.ok(copies[0] > 0, "opening the scene counts as a copy");
  assert.equal(copies[1], copies[0]);
  await saved(page);

  await field(page, "Find an object").fill("unit 99999");
  await options.filter({ hasText: "unit 99999" }).click();
  assert.equal(await field(page, "Object name").inputValue(), "unit 99999");
});

test("a click in the picture opens an object, and a click on the ground drives it there", async (t) => {
  const objects = {
    ground: { model: "plane", scale: 20, material: { unlit: true }, effects: { marker: {} } },
    cart: { model: "box", position: [0, 0.5, 0], material: { unlit: true }, driveSpeed: 20 },
  };
  const camera = { target: [0, 0, 0], yaw: 0, pitch: 80, distance: 8 };
  const scene = { ...SMALL_SCENE, camera, sun: { shadows: false }, objects };
  const page = await openPlayground(browser, t, { link: linkTo(scene) });
  const canvas = page.locator("canvas");
  await canvas.click();
  await page.getByRole("option", { name: "cart", selected: true }).waitFor();
  await button(page, "Play").click();
  await canvas.click({ position: { x: 30, y: 150 } });
  await page.waitForURL(({ hash }) => sceneIn(hash).objects.cart.position[0] < -2);
  await button(page, "Pause").click();
  assert.ok(Number(await field(page, "Position X").inputValue()) < -2);
  assert.ok(Number(await field(page, "Time in seconds").inputValue()) > 0);
});
