// The front page, the gallery, accessibility, phones, and a browser without WebGPU.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { useBrowser } from "./harness.mjs";
import {
  button,
  card,
  copyLink,
  drop,
  exportTab,
  field,
  opened,
  openPlayground,
  pngFile,
  sceneIn,
} from "./playground.mjs";

const browser = useBrowser();
const browserWithoutGpu = useBrowser({ args: [] });
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

async function assertAccessible(page, what) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
    what,
  );
  const overflow = await page.evaluate(() => {
    const boxes = [document.documentElement, ...document.querySelectorAll("dialog, .tab-panel")];
    return Math.max(...boxes.map((box) => box.scrollWidth - box.clientWidth));
  });
  assert.equal(overflow, 0, `${what} scrolls sideways`);
}

test("it opens on skirmish, paused for reduced motion, with a short link and every preset pictured", async (t) => {
  const page = await openPlayground(browser, t, { link: "", ...PHONE });
  assert.match(await page.title(), /^Skirmish/);
  assert.ok(await button(page, "Play").isVisible());
  const link = await copyLink(page);
  const fragment = link.slice(link.indexOf("#"));
  assert.ok(fragment.length < 2000, `the link has ${fragment.length} characters`);

  const presets = await page.evaluate(async () => (await import("/site/lib/index.js")).getPresets());
  assert.deepEqual(sceneIn(link).objects, presets.skirmish.objects);
  await page.locator(".gallery a").first().waitFor();
  const pictured = await page.locator(".gallery a:has(img)").evaluateAll((links) => links.map(({ hash }) => hash));
  assert.deepEqual(
    pictured.sort(),
    Object.keys(presets)
      .map((name) => `#preset=${name}`)
      .sort(),
  );
  await assertAccessible(page, "the front page");
});

for (const [name, options] of Object.entries({
  "light desktop": {},
  "dark phone": { ...PHONE, colorScheme: "dark" },
})) {
  test(`axe finds nothing serious and nothing overflows: ${name}`, async (t) => {
    const page = await openPlayground(browser, t, options);
    for (const title of ["Material", "Behaviour"]) await button(page, title).click();
    await page.getByText("How it works").click();
    await assertAccessible(page, "the editor");
    for (const opener of ["Add object", "Add effect", "Help and shortcuts", /^My scenes/]) {
      await button(page, opener).click();
      await assertAccessible(page, String(opener));
      await page.keyboard.press("Escape");
    }
    await page.getByRole("tab", { name: "Sun, sky and camera" }).click();
    await assertAccessible(page, "the world");
    await drop(page, [pngFile("a very long name of a picture that cannot travel in a link.png", [0, 0, 0], 160)]);
    await page.getByRole("tab", { name: "Your files" }).click();
    await button(page, /^Swap/).waitFor();
    await assertAccessible(page, "the files");
    await button(page, /^Swap/).click();
    await assertAccessible(page, "the question for a URL");
    await page.keyboard.press("Escape");
    for (const tab of ["Link", "Embed", "Image", "Video", "Files"]) {
      await exportTab(page, tab);
      await assertAccessible(page, tab);
    }
  });
}

test("the keyboard alone adds an object, tunes an effect and copies the link", async (t) => {
  const page = await openPlayground(browser, t);
  const tabTo = async (locator) => {
    await locator.waitFor();
    for (let stop = 0; stop < 60; stop++) {
      if (await locator.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press("Tab");
    }
    assert.fail(`Tab does not reach ${locator}`);
  };
  const press = async (locator, ...keys) => {
    await tabTo(locator);
    for (const key of keys) await page.keyboard.press(key);
  };
  await press(button(page, "Skip to the editor"), "Enter");
  await press(button(page, "Add object"), "Enter");
  await press(button(page, "Plane"), "Enter");
  await press(page.getByRole("listbox"), "Home");
  const slider = field(card(page, "Shimmer"), "Speed");
  await press(slider, "End", "l");
  await page.getByText("Link copied").waitFor();
  const { objects } = sceneIn(await page.evaluate(() => navigator.clipboard.readText()));
  assert.deepEqual(Object.keys(objects), ["crate", "plane"]);
  assert.equal(objects.crate.effects.shimmer.speed, Number(await slider.getAttribute("max")));
});

test("the chosen theme outlasts a reload", async (t) => {
  const page = await openPlayground(browser, t);
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await button(page, "Switch between light and dark").click();
  const dark = await paper();
  await page.reload();
  await opened(page);
  assert.notEqual(dark, light);
  assert.equal(await paper(), dark);
});

test("without WebGPU the page says why, shows the gallery and keeps the link", async (t) => {
  const page = await openPlayground(browserWithoutGpu, t, { link: "#scene=abc", wait: false });
  assert.match(await page.getByRole("alert").innerText(), /WebGPU/);
  await page.locator(".gallery img").first().waitFor();
  assert.match(page.url(), /#scene=abc$/);
  await assertAccessible(page, "the explanation");
});
