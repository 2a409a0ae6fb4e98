// A mounted canvas as a guest in a page: frames only when needed, sizes, scrolling, keys and automatic quality.
import assert from "node:assert/strict";
import { test } from "node:test";
import { moving, probe, still } from "./guest.mjs";
import { difference, mountView, pixels, useBrowser } from "./harness.mjs";

const browser = useBrowser();

async function open(t, options, pageOptions) {
  const page = await browser.open(t, { init: probe, ...pageOptions });
  await page.evaluate(() => (document.body.style.height = "5000px"));
  await mountView(page, { scene: still, ...options });
  return page;
}

test("no frames while still, paused, off screen or hidden", async (t) => {
  const page = await open(t, { paused: false });
  const drawing = await page.evaluate(async () => {
    const after = async (change) => (change(), (await activity()) > 0);
    const hide = (value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
    return {
      still: await after(() => {}),
      moving: await after(() => view.setEffect("box", "shimmer", {})),
      offScreen: await after(() => scrollTo(0, 2000)),
      back: await after(() => scrollTo(0, 0)),
      undisplayed: await after(() => (view.canvas.style.display = "none")),
      displayed: await after(() => (view.canvas.style.display = "block")),
      hiddenTab: await after(() => hide(true)),
      shownTab: await after(() => hide(false)),
      paused: await after(() => view.pause()),
    };
  });
  assert.equal(
    Object.keys(drawing)
      .filter((state) => drawing[state])
      .join(),
    "moving,back,displayed,shownTab",
  );
});

test("the clock of a still scene that the page moves runs no faster than time", async (t) => {
  const page = await open(t, { paused: false });
  const [scene, wall] = await page.evaluate(async () => {
    const [wall, scene] = [performance.now(), view.time];
    for (let frame = 0; frame < 30; frame++) {
      view.update({ objects: { box: { rotation: [0, frame, 0] } } });
      await ticks(1);
    }
    await ticks(3);
    return [view.time - scene, (performance.now() - wall) / 1000];
  });
  assert.ok(scene > 0 && scene < wall * 1.25, `${scene} s in ${wall} s`);
});

test("it follows its size and the pixel ratio, and an unstyled canvas does not grow", async (t) => {
  const page = await open(t, {}, { deviceScaleFactor: 2 });
  const reaches = (size) =>
    page.evaluate((size) => until(() => `${view.canvas.width}x${view.canvas.height}` === size), size);
  await reaches("256x256");
  await page.evaluate(() => (view.canvas.style.width = "100px"));
  await reaches("200x256");
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("Emulation.setDeviceMetricsOverride", {
    width: 700,
    height: 500,
    deviceScaleFactor: 1.5,
    mobile: false,
  });
  await reaches("150x192");

  const bare = await page.evaluate(async (scene) => {
    const canvas = document.createElement("canvas");
    document.body.prepend(canvas);
    const view = await shaderyard.mount(canvas, { scene });
    await ticks(10);
    const sizes = [canvas.clientWidth, canvas.clientHeight, canvas.width];
    view.dispose();
    return [...sizes, canvas.outerHTML];
  }, still);
  assert.deepEqual(bare, [300, 150, 450, '<canvas width="300" height="150" style=""></canvas>']);
});

test("the wheel and a vertical swipe scroll the page; the wheel zooms only after a press", async (t) => {
  const page = await open(t, { height: 300 }, { hasTouch: true });
  const scrolled = () => page.evaluate(() => until(() => scrollY > 20));
  await page.mouse.move(64, 200);
  await page.mouse.wheel(0, 60);
  await scrolled();
  assert.equal(await page.evaluate("view.camera.distance"), 3);

  await page.evaluate(() => ticks(20).then(() => scrollTo(0, 0)));
  const cdp = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => cdp.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x: 64, y: 280 });
  for (let y = 260; y > 100; y -= 20) await touch("touchMove", { x: 64, y });
  await touch("touchEnd");
  await scrolled();
  assert.ok(!(await page.evaluate("events")).some(({ type }) => type === "pick"));

  await page.evaluate(() => Object.assign(view.canvas.style, { position: "fixed", top: 0 }) && 0);
  await page.mouse.click(64, 200);
  await page.mouse.wheel(0, 100);
  await page.evaluate(() => until(() => view.camera.distance > 3.1));
  assert.equal(await page.evaluate("view.configure({ controls: false }), view.canvas.style.touchAction"), "");
});

test("keys orbit, pan, zoom and play, as far as the controls allow", async (t) => {
  const page = await open(t);
  await page.keyboard.press("Tab");
  for (const key of ["ArrowRight", "ArrowUp", "+", "Shift+ArrowLeft", "Space"]) await page.keyboard.press(key);
  await page.evaluate(() => until(() => view.scene.camera.target[0] < 0));
  const { yaw, pitch, distance } = await page.evaluate("view.scene.camera");
  assert.deepEqual([yaw, pitch, distance < 3], [11, 11, true]);
  assert.deepEqual(await page.evaluate("[view.paused, scrollY]"), [false, 0]);

  await page.evaluate("view.configure({ controls: false })");
  await page.keyboard.press("ArrowDown");
  await page.evaluate(() => until(() => scrollY > 0));
  assert.equal(await page.evaluate("view.camera.pitch"), 11);
});

test("keys step through what is pickable, by label, and pick as the pointer does", async (t) => {
  const outline = { when: "hover", color: "#0f0", width: 4 };
  const objects = {
    box: { ...still.objects.box, label: "<b>Red</b> box", effects: { outline } },
    ghost: { model: "box", position: [0, 9, 0], pickable: false },
    hidden: { model: "box", visible: false },
    tank: { model: "tank", position: [9, 0, 0], parts: { tracks: { label: "Tracks" } } },
  };
  const page = await open(t, { scene: { ...still, objects } });
  const said = async (key, text) => {
    await page.keyboard.press(key);
    await page.evaluate((text) => until(() => view.canvas.querySelector("[role=status]").textContent === text), text);
  };
  const heard = () =>
    page.evaluate(() => events.splice(0).map(({ type, detail }) => `${type} ${detail?.object ?? detail}`));

  await page.mouse.click(64, 64);
  await page.evaluate(() => until(() => view.selection.length && view.hovered));
  const byPointer = { picture: await pixels(page), events: (await heard()).sort() };
  assert.ok(byPointer.picture.count(([, green]) => green > 200) > 500);
  await page.mouse.move(300, 300);
  await page.evaluate(() => until(() => !view.hovered).then(() => view.select([])));
  await heard();

  await said("PageDown", "<b>Red</b> box");
  await said("Enter", "Picked <b>Red</b> box");
  assert.deepEqual(await heard(), byPointer.events);
  assert.equal(difference(await pixels(page), byPointer.picture), 0);
  await said("PageDown", "tank");
  await said("PageDown", "Tracks");
  assert.equal(await page.evaluate("view.hovered.part"), "tracks");
  await said("PageDown", "<b>Red</b> box, selected");
  await said("PageUp", "Tracks");
  await said("Tab", "");
  assert.equal(await page.evaluate("view.hovered"), null);
});

test("automatic quality settles lower on a weak GPU, and is sharp at rest and in snapshots", async (t) => {
  const page = await open(t, { scene: moving, quality: "auto" });
  const { widths, picture, atRest, full } = await page.evaluate(async () => {
    // A GPU, and a clock, on which a frame of 128 px takes 40 ms.
    let now = performance.now();
    const cost = () => 40 * (view.canvas.width / 128) ** 2;
    const frames = [];
    window.requestAnimationFrame = (callback) => frames.push(callback);
    performance.now = () => now;
    GPUQueue.prototype.onSubmittedWorkDone = async () => {};
    const run = async (count) => {
      const widths = [];
      while (count--) {
        const start = now;
        for (const callback of frames.splice(0)) callback(now);
        now += cost();
        await new Promise((resolve) => setTimeout(resolve));
        now = start + Math.ceil(cost() / (1000 / 60)) * (1000 / 60);
        if (widths.at(-1) !== view.canvas.width) widths.push(view.canvas.width);
      }
      return widths;
    };
    await new Promise((resolve) => setTimeout(resolve, 500));
    view.play();
    const widths = await run(250);
    const picture = (await view.capture()).width;
    view.pause();
    const atRest = (await run(30)).at(-1);
    view.configure({ quality: "full" });
    view.play();
    const full = await run(30);
    view.dispose();
    return { widths, picture, atRest, full };
  });
  assert.deepEqual(
    { widths, picture, atRest, full },
    { widths: [128, 109, 92, 78], picture: 128, atRest: 128, full: [128] },
  );
});
