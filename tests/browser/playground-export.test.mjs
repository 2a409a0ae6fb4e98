// Each format is exported and what came out is opened.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { ALL_FORMATS, BufferSource, EncodedPacketSink, Input } from "mediabunny";
import { reactRoutes } from "./guest.mjs";
import { decodePng, difference, useBrowser } from "./harness.mjs";
import {
  button,
  copyLink,
  currentScene,
  download,
  drop,
  exportPng,
  exportTab,
  field,
  linkTo,
  nameScene,
  notice,
  opened,
  openPlayground,
  pngFile,
  sceneIn,
  showsColor,
  SMALL_SCENE,
  type,
} from "./playground.mjs";

const browser = useBrowser();
const SMALL_PAGE = { viewport: { width: 240, height: 200 }, reducedMotion: "reduce" };
const ODD_NAMES = ['<img src=x onerror="window.ran=1">', "</script><script>window.ran=1</script>", "__proto__"];
const ODD_TITLE = `${ODD_NAMES.join(" ")} $& '</title>`;
const GREEN = { ...SMALL_SCENE, objects: { crate: { model: "box", material: { color: "#00ff00", unlit: true } } } };

async function assertNothingRan(page) {
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.equal(await page.locator("img[src=x]").count(), 0);
}

test("PNG comes at the size asked for, up to 4K, and transparent", async (t) => {
  const page = await openPlayground(browser, t, { link: linkTo(GREEN) });
  const opaque = await exportPng(page, { width: 101, height: 77 });
  assert.deepEqual([opaque.width, opaque.height, opaque.at(0, 0)], [101, 77, [0x20, 0x40, 0x60, 255]]);
  const large = await exportPng(page, { width: 3840, height: 2160, transparent: true });
  assert.deepEqual([large.width, large.height, large.at(0, 0)[3]], [3840, 2160, 0]);
  assert.deepEqual(large.at(1920, 1080), [0, 255, 0, 255]);
});

/** Every frame of a video file, decoded by the browser. */
async function decodeVideo(page, bytes, format) {
  const input = new Input({ source: new BufferSource(bytes), formats: ALL_FORMATS });
  assert.equal((await input.getFormat()).name, format);
  const track = await input.getPrimaryVideoTrack();
  const chunks = [];
  for await (const { type, timestamp, data } of new EncodedPacketSink(track).packets()) {
    assert.ok(Math.abs(timestamp - chunks.length / 30) < 0.001);
    chunks.push({ type, timestamp: timestamp * 1e6, data: new Uint8Array(data) });
  }
  const { description, ...config } = await track.getDecoderConfig();
  if (description) config.description = new Uint8Array(description);
  const pngs = await page.evaluate(
    async ([config, chunks]) => {
      const canvases = [];
      const output = (frame) => {
        canvases.push(new OffscreenCanvas(frame.displayWidth, frame.displayHeight));
        canvases.at(-1).getContext("2d", { willReadFrequently: true }).drawImage(frame, 0, 0);
        frame.close();
      };
      const decoder = new VideoDecoder({ output, error: reportError });
      decoder.configure(config);
      for (const chunk of chunks) decoder.decode(new EncodedVideoChunk(chunk));
      await decoder.flush();
      return Promise.all(canvases.map(async (canvas) => (await (await canvas.convertToBlob()).bytes()).toBase64()));
    },
    [config, chunks],
  );
  return pngs.map((png) => decodePng(Buffer.from(png, "base64")));
}

test("MP4 and WebM hold each frame at its own moment, and only Cancel stops them", async (t) => {
  // A sharp band that crosses the box within the video, so that neighbouring frames differ.
  const crate = { ...SMALL_SCENE.objects.crate, effects: { shimmer: { speed: 20, frequency: 6 } } };
  const page = await openPlayground(browser, t, { link: linkTo({ ...SMALL_SCENE, objects: { crate } }) });
  const stills = [];
  for (const frame of [5, 6, 7, 0]) {
    await type(page, "Time in seconds", String(frame / 30));
    stills.push(await exportPng(page));
  }
  const dialog = await exportTab(page, "Video");
  await type(dialog, "Width", "96");
  await type(dialog, "Height", "64");
  await type(dialog, "Length", "0,3");
  for (const format of ["MP4", "WebM"]) {
    await dialog.getByRole("radio", { name: format }).check();
    const { buffer } = await download(page, "Save video");
    const frames = await decodeVideo(page, buffer, format);
    assert.equal(frames.length, 9);
    const [before, same, after] = stills.map((still) => difference(still, frames[6], 50));
    assert.ok(same < 0.03 && same < before / 2 && same < after / 2, `${format}: ${[before, same, after]}`);
  }

  page.on("download", () => assert.fail("a cancelled video was saved"));
  await type(dialog, "Length", "120");
  const goesOn = async () => {
    const done = await dialog.getByRole("progressbar").evaluate(({ value }) => value);
    await page.waitForFunction((done) => document.querySelector("progress")?.value > done + 2, done);
  };
  await button(dialog, "Save video").dblclick();
  await goesOn();
  await exportTab(page, "Link");
  await goesOn();
  await exportTab(page, "Video");
  await button(dialog, "Cancel").dblclick();
  await notice(page, "cancelled");
  await button(dialog, "Save video").waitFor();
  assert.equal(await field(page, "Time in seconds").inputValue(), "0.00");
});

test("odd names stay text in the page, the link and the JSON, which reopens", async (t) => {
  const page = await openPlayground(browser, t, { link: linkTo(GREEN) });
  for (const name of ODD_NAMES) {
    await button(page, "Duplicate object").click();
    await type(page, "Object name", name);
    await page.getByRole("option", { name, exact: true, selected: true }).waitFor();
  }
  await type(page, "Position Y", "2");
  await nameScene(page, ODD_TITLE);
  const scene = sceneIn(await copyLink(page));
  assert.deepEqual(Object.keys(scene.objects).sort(), ["crate", ...ODD_NAMES].sort());
  assert.equal(Object.getOwnPropertyDescriptor(scene.objects, "__proto__").value.position[1], 2);
  await exportTab(page, "Files");
  const file = await download(page, "Save .json");
  assert.match(file.name, /^[\w-]+\.json$/);
  assert.deepEqual(JSON.parse(file.buffer), scene);
  await assertNothingRan(page);

  const visitor = await openPlayground(browser, t);
  await drop(visitor, [{ name: "cut.json", buffer: file.buffer.subarray(0, 50) }]);
  await notice(visitor, "not valid JSON");
  assert.deepEqual(await currentScene(visitor), SMALL_SCENE);
  await drop(visitor, [file]);
  await visitor.getByRole("option", { name: "__proto__" }).waitFor();
  assert.deepEqual(await currentScene(visitor), scene);
});

test("the .zip is a whole page with the user's files, and the playground reopens it", async (t) => {
  const white = { ...GREEN, objects: { [ODD_NAMES[1]]: { model: "box", material: { unlit: true } } } };
  const page = await openPlayground(browser, t, { link: linkTo(white) });
  await drop(page, [pngFile(`${ODD_NAMES[0]}.png`, [255, 0, 255], 160)]);
  await notice(page, "colour map");
  await nameScene(page, ODD_TITLE);
  await exportTab(page, "Files");
  const zip = await download(page, "Save .zip");
  await assertNothingRan(page);

  const server = await browser.server();
  const files = Object.entries(unzipSync(zip.buffer)).map(([path, bytes]) => [`/unzipped/${path}`, bytes]);
  server.requests.length = 0;
  const site = await browser.open(t, {
    path: "/unzipped/index.html",
    routes: Object.fromEntries(files),
    ...SMALL_PAGE,
  });
  await showsColor(site.locator("canvas"), [255, 0, 255]);
  assert.equal(await site.title(), ODD_TITLE);
  assert.deepEqual(
    server.requests.filter((path) => !/^\/(unzipped|favicon)/.test(path)),
    [],
  );
  await assertNothingRan(site);

  const visitor = await openPlayground(browser, t);
  await drop(visitor, [{ ...zip, buffer: zip.buffer.subarray(0, 5000) }]);
  await notice(visitor, "cannot be read");
  await drop(visitor, [zip]);
  await visitor.getByText(ODD_TITLE, { exact: true }).waitFor();
  await opened(visitor);
  assert.deepEqual((await exportPng(visitor)).at(48, 32), [255, 0, 255, 255]);
});

test("embed code for HTML, an iframe and React runs as pasted", async (t) => {
  const page = await openPlayground(browser, t, { link: linkTo(GREEN) });
  await nameScene(page, ODD_TITLE);
  const dialog = await exportTab(page, "Embed");
  for (const [kind, element] of [
    ["HTML", "shader-yard"],
    ["Iframe", "iframe"],
    ["React", "body > div"],
  ]) {
    await page.bringToFront();
    await dialog.getByRole("radio", { name: kind }).check();
    const code = await field(dialog, "Embed code").inputValue();
    const routes = { "/pasted.html": `<!doctype html><meta charset="utf-8">${code}` };
    if (kind === "React") {
      const tarball = await fetch(code.match(/^\/\/ npm install (http\S+)\n/)[1]);
      assert.ok(gunzipSync(await tarball.arrayBuffer()).includes("package/dist/lib/react.js"));
      Object.assign(routes, await reactRoutes(code));
    }
    // The scene has no motion, and the player's Play button would cover its middle.
    const host = await browser.open(t, { path: "/pasted.html", routes, ...SMALL_PAGE, reducedMotion: "no-preference" });
    await showsColor(host.locator(element), [0, 255, 0]);
    if (kind !== "React")
      assert.equal(await host.locator(element).getAttribute(kind === "HTML" ? "alt" : "title"), ODD_TITLE);
    await assertNothingRan(host);
    await host.close();
  }
});
