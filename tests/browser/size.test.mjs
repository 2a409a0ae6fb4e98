// The download to the first frame: every script and wasm that a page with one <shader-yard> fetches, gzipped.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { getPresets } from "../../dist/lib/index.js";
import { elementPage } from "./guest.mjs";
import { root, useBrowser } from "./harness.mjs";

const { firstFrameBytes } = JSON.parse(readFileSync(new URL("size-budget.json", import.meta.url)));
const browser = useBrowser();
const gzipped = (path) => gzipSync(readFileSync(join(root, "dist", path)), { level: 9 }).length;

/** Only the requests count here, and a software GPU would spend minutes on the pictures. */
function skipDrawing() {
  GPUQueue.prototype.submit = () => {};
  const { createRenderPipeline, createShaderModule } = GPUDevice.prototype;
  let pipeline;
  GPUDevice.prototype.createRenderPipeline = function () {
    const code = "@vertex fn v() -> @builtin(position) vec4f { return vec4f(); }";
    const vertex = { module: createShaderModule.call(this, { code }) };
    const depthStencil = { format: "depth16unorm", depthWriteEnabled: false };
    return (pipeline ??= createRenderPipeline.call(this, { layout: "auto", vertex, depthStencil }));
  };
  for (const name of ["setPipeline", "draw", "drawIndexed"]) GPURenderPassEncoder.prototype[name] = () => {};
}

test(`the first frame of any preset takes at most ${firstFrameBytes} bytes`, async (t) => {
  const server = await browser.server();
  const page = await browser.open(t, { init: skipDrawing });
  let worst = { total: 0 };
  for (const preset of Object.keys(await getPresets())) {
    server.routes["/size.html"] = elementPage(`<shader-yard preset="${preset}" paused></shader-yard>`);
    server.requests.length = 0;
    await page.goto(`${server.url}/size.html`);
    await page.waitForFunction(() => document.querySelector("shader-yard").view);
    const files = server.requests.filter((path) => path.startsWith("/lib/")).map((path) => [path, gzipped(path)]);
    const total = files.reduce((sum, [, bytes]) => sum + bytes, 0);
    assert.ok(files.some(([path]) => path.endsWith(".wasm")));
    if (total > worst.total) worst = { preset, total, files };
  }
  const report = `${worst.preset}: ${worst.total} bytes\n${worst.files.map((file) => file.join(" ")).join("\n")}`;
  t.diagnostic(report);
  assert.ok(worst.total <= firstFrameBytes, `Over size-budget.json (a --quick build always is). ${report}`);
});
