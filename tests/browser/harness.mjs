// Drives the built package (dist/) in Chromium, on a software GPU.
//
//   const browser = useBrowser();
//   test("a red box", async (t) => {
//     const page = await browser.open(t);
//     await mountView(page, { scene });
//     assert.deepEqual((await pixels(page)).at(64, 64), [255, 0, 0, 255]);
//   });
import assert from "node:assert/strict";
import { join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { chromiumPath } from "../../scripts/lib/browsers.mjs";
import { root } from "../../scripts/lib/shell.mjs";
import { serve } from "./server.mjs";

export { root, serve };
export const TIMEOUT = Number(process.env.SHADERYARD_TIMEOUT ?? 180_000);

export const SOFTWARE_GPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--use-webgpu-adapter=swiftshader",
];

export const BLANK_PAGE = `<!doctype html><meta charset="utf-8"><title>Test</title><body style="margin: 0">
<script type="module">import * as shaderyard from "/lib/index.js"; window.shaderyard = shaderyard;</script>`;

/** Runs in the page before its scripts. */
export function reportGpuErrors() {
  if (!globalThis.GPUAdapter) return;
  const report = (error) => error && console.error(`GPU error: ${error.message}`);
  const { pushErrorScope, popErrorScope } = GPUDevice.prototype;
  const filters = [];
  GPUDevice.prototype.pushErrorScope = function (filter) {
    filters.push(filter);
    return pushErrorScope.call(this, filter);
  };
  GPUDevice.prototype.popErrorScope = function () {
    // Only the trial of a custom effect opens that kind of scope, and it expects errors.
    const isTrial = filters.includes("internal");
    filters.pop();
    const error = popErrorScope.call(this);
    if (!isTrial) error.then(report, () => {});
    return error;
  };
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (...args) {
    const device = await requestDevice.apply(this, args);
    device.addEventListener("uncapturederror", ({ error }) => report(error));
    return device;
  };
}

/** Starts a server over dist/ and a browser. With `args: []` the browser has no WebGPU adapter. */
export async function launch({ args = SOFTWARE_GPU, routes = {}, headers } = {}) {
  const browser = await chromium.launch({ executablePath: await chromiumPath(), args, timeout: TIMEOUT });
  const server = await serve(join(root, "dist"), { routes: { "/": BLANK_PAGE, ...routes }, headers });
  return {
    server,
    /**
     * Opens `path` (by default a blank page with the package on `window.shaderyard`; "/site/" is the playground).
     * `routes` are added to the server's, `init` runs before the page's scripts, and the rest are Playwright's page
     * options. `page.errors` collects uncaught exceptions, console errors and GPU errors.
     */
    async open({ path = "/", routes, init, ...options } = {}) {
      Object.assign(server.routes, routes);
      const page = await browser.newPage({ viewport: { width: 800, height: 600 }, ...options });
      page.setDefaultTimeout(TIMEOUT);
      page.errors = [];
      page.on("pageerror", (error) => page.errors.push(error.stack || error.message));
      page.on("console", (message) => {
        // A failed request is the product's to report.
        const failedRequest = message.text().startsWith("Failed to load resource");
        if (message.type() === "error" && !failedRequest) page.errors.push(message.text());
      });
      await page.addInitScript(reportGpuErrors);
      if (init) await page.addInitScript(init);
      await page.goto(new URL(path, server.url).href);
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/**
 * One browser for a test file; takes `launch`'s options. `open(t, options)` gives a page that closes with the test,
 * and fails it if anything is left in `page.errors`.
 */
export function useBrowser(options) {
  let launched;
  const session = () => (launched ??= launch(options));
  after(async () => (await launched)?.close());
  return {
    server: async () => (await session()).server,
    async open(t, pageOptions) {
      const page = await (await session()).open(pageOptions);
      t.after(async () => {
        await page.close();
        assert.deepEqual(page.errors, [], "the page reported errors");
      });
      return page;
    },
  };
}

/**
 * Mounts a paused, full-quality view as `window.view`, at the page's top left, in place of the previous one.
 * Takes `mount`'s options. Its events, other than frames and progress, collect in `window.events` as `{ type, detail }`.
 */
export function mountView(page, { width = 128, height = 128, ...options } = {}) {
  return page.evaluate(
    async ([width, height, options]) => {
      const previous = window.view?.canvas;
      window.view?.dispose();
      previous?.remove();
      const canvas = document.createElement("canvas");
      canvas.style.cssText = `display: block; width: ${width}px; height: ${height}px`;
      document.body.prepend(canvas);
      const events = (window.events = []);
      const types = ["hover", "pick", "select", "change", "arrive", "warning", "error"];
      const on = Object.fromEntries(types.map((type) => [type, ({ detail }) => events.push({ type, detail })]));
      window.view = await window.shaderyard.mount(canvas, { paused: true, quality: "full", on, ...options });
    },
    [width, height, options],
  );
}

/** The PNG of `window.view.snapshot(options)`, once all is loaded. */
export async function snapshot(page, options) {
  const base64 = await page.evaluate(async (options) => {
    await window.view.ready();
    const blob = await window.view.snapshot(options);
    return new Uint8Array(await blob.arrayBuffer()).toBase64();
  }, options);
  return Buffer.from(base64, "base64");
}

/** A PNG as `{ width, height, data, at(x, y), count(predicate) }`; a pixel is `[r, g, b, a]`. */
export function decodePng(bytes) {
  const { width, height, data } = PNG.sync.read(bytes);
  const pixel = (index) => [...data.subarray(index * 4, index * 4 + 4)];
  return {
    width,
    height,
    data,
    at: (x, y) => pixel(Math.floor(y) * width + Math.floor(x)),
    count(predicate) {
      let total = 0;
      for (let index = 0; index < width * height; index++) if (predicate(pixel(index))) total++;
      return total;
    },
  };
}

/** The pixels of `window.view`, as `decodePng` gives them. */
export async function pixels(page, options) {
  return decodePng(await snapshot(page, options));
}

/** The share of pixels, 0 to 1, in which some channel of two pictures differs by more than `tolerance`. */
export function difference(a, b, tolerance = 2) {
  assert.deepEqual([a.width, a.height], [b.width, b.height], "the pictures differ in size");
  let changed = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    if ([0, 1, 2, 3].some((channel) => Math.abs(a.data[at + channel] - b.data[at + channel]) > tolerance)) changed++;
  }
  return changed / (a.width * a.height);
}
