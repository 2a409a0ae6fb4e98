// The packed package, installed outside the checkout, draws and reports a pick through each way of using it.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { TIMEOUT, decodePng, root, serve, useBrowser } from "../browser/harness.mjs";
import { installConsumer, run, start } from "./consumer.mjs";

const { folder, tarball, tool } = await installConsumer();
const browser = useBrowser();
const corpus = process.env.SHADERYARD_CORPUS;
const LIB = "/node_modules/shaderyard/dist/lib";
const LOCAL = ["--host", "127.0.0.1", "--port", "0"];

async function serveFor(t, path, options) {
  const server = await serve(path, options);
  t.after(server.close);
  return server;
}

async function titleAfter(page, previous) {
  const settled = (previous) => /^(drawn|picked|failed)/.test(document.title) && document.title !== previous;
  // Polled from here: a strict policy forbids the page to evaluate Playwright's own poller.
  const end = Date.now() + TIMEOUT;
  while (Date.now() < end && !(await page.evaluate(settled, previous).catch(() => false))) {
    assert.deepEqual(page.errors, []);
    await page.waitForTimeout(100);
  }
  return page.title();
}

async function drawsAndPicks(t, url) {
  const page = await browser.open(t, { path: url });
  assert.equal(await titleAfter(page), "drawn");
  const view = page.locator("#view");
  const picture = decodePng(await view.screenshot({ caret: "initial" }));
  assert.deepEqual([picture.at(160, 90), picture.at(300, 20)].join(" "), "255,0,0,255 0,0,255,255");
  await view.click();
  assert.equal(await titleAfter(page, "drawn"), "picked square");
  return page;
}

const elementPage = (lib) => `<!doctype html><meta charset="utf-8"><shader-yard id="view"></shader-yard>
  <script type="module" src="/static/element.js"></script><script type="module" src="${lib}/element.js"></script>`;

test("a script tag from another origin", async (t) => {
  const cdn = await serveFor(t, tool("shaderyard"), { headers: { "Access-Control-Allow-Origin": "*" } });
  const site = await serveFor(t, folder, { routes: { "/": elementPage(`${cdn.url}/dist/lib`) } });
  await drawsAndPicks(t, site.url);
});

test("a policy of only 'self' and 'wasm-unsafe-eval'", async (t) => {
  const headers = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  const site = await serveFor(t, folder, { routes: { "/": elementPage(LIB) }, headers });
  const page = await drawsAndPicks(t, site.url);

  await t.test("imports Draco and KTX2", { skip: !corpus && "SHADERYARD_CORPUS is not set" }, async () => {
    for (const model of ["draco-sphere/DenseSphere.glb", "ktx2-terrain/0.glb"]) {
      site.routes[`/${model}`] = readFileSync(join(corpus, "models", model));
      const outcome = await page.evaluate(async (url) => {
        const { view } = document.querySelector("shader-yard");
        const warnings = [];
        view.addEventListener("warning", ({ detail }) => warnings.push(detail.message));
        await view.addAsset("model", url);
        await view.load({ scene: { objects: { model: { model: "asset:model", fit: 1 } } } });
        return { warnings, drawn: view.stats.triangles > 100 };
      }, `/${model}`);
      assert.deepEqual(outcome, { warnings: [], drawn: true }, model);
    }
  });
});

test("a worker with an OffscreenCanvas", async (t) => {
  await drawsAndPicks(t, `${(await serveFor(t, folder)).url}/static/offscreen.html`);
});

for (const [version, name] of Object.entries({ 7: "vite7", 8: "vite" })) {
  const vite = tool(`${name}/bin/vite.js`);
  test(`Vite ${version}, dev`, async (t) => {
    await drawsAndPicks(t, `${await start(t, folder, [vite, "--force", ...LOCAL])}/plain/`);
  });
  test(`Vite ${version}, build`, async (t) => {
    await run(folder, "node", [vite, "build", "plain"]);
    await drawsAndPicks(t, (await serveFor(t, join(folder, "plain/dist"))).url);
  });
}

test("webpack 5", async (t) => {
  const webpack = promisify(createRequire(tool("webpack"))("webpack"));
  const path = join(folder, "webpack");
  const stats = await webpack({ mode: "production", context: folder, entry: "./plain/main.js", output: { path } });
  assert.deepEqual(stats.toJson().errors, []);
  const routes = { "/": readFileSync(join(folder, "plain/index.html")) };
  await drawsAndPicks(t, (await serveFor(t, path, { routes })).url);
});

test("Vue, with a reactive scene", async (t) => {
  await run(folder, "node", [tool("vite/bin/vite.js"), "build", "vue"]);
  await drawsAndPicks(t, (await serveFor(t, join(folder, "vue/dist"))).url);
});

// StrictMode mounts twice only in development.
for (const command of ["dev", "start"]) {
  test(`Next.js, ${command}`, async (t) => {
    const next = tool("next/dist/bin/next");
    const env = { NODE_OPTIONS: `--import ${join(folder, "offline.js")}` };
    if (command === "start") await run(folder, "node", [next, "build", "next"], env);
    const url = await start(t, folder, [next, command, "next", "--hostname", "127.0.0.1", "--port", "0"], env);
    const page = await drawsAndPicks(t, url);
    assert.match(await (await fetch(url)).text(), /<div id="view" style="[^"]*aspect-ratio/);
    assert.equal(await page.locator("#view canvas").count(), 1);
  });
}

test("the React example: a re-render patches the scene and keeps the camera", async (t) => {
  const url = await start(t, folder, [tool("vite/bin/vite.js"), "--force", ...LOCAL]);
  const page = await browser.open(t, { path: `${url}/react/`, viewport: { width: 360, height: 400 } });
  const canvas = page.locator("canvas:not([inert])");
  await canvas.press("ArrowLeft");
  const camera = async () => {
    await page.getByRole("button", { name: "Where is the camera?" }).click();
    return page.locator("output").textContent();
  };
  const turned = "At yaw 24°.";
  for (let tries = 0; tries < 100 && (await camera()) !== turned; tries++) await page.waitForTimeout(100);
  const blue = async () => decodePng(await canvas.screenshot()).count(([r, , b]) => b > r + 60);
  const before = await blue();
  await page.getByLabel("Team colour").fill("#0030ff");
  assert.equal(await camera(), turned);
  assert.ok((await blue()) > before + 100);
});

test("importing every entry on a server does nothing", async () => {
  const script = `await import("react"); const before = Reflect.ownKeys(globalThis).length;
    for (const entry of ["", "/element", "/react"]) await import("shaderyard" + entry);
    console.log(Reflect.ownKeys(globalThis).length - before);`;
  assert.equal(await run(folder, "node", ["--input-type=module", "--eval", script]), "0\n");
});

test("a misspelt parameter does not compile", () => run(folder, tool(".bin/tsc"), ["--project", "types"]));

test("publint", () => run(folder, tool(".bin/publint"), ["run", tarball, "--strict"]));

test("Are the Types Wrong", () => run(folder, tool(".bin/attw"), [tarball, "--profile", "esm-only"]));

test("no file names the machine that built it", () => {
  const files = readdirSync(tool("shaderyard"), { recursive: true, withFileTypes: true }).filter((e) => e.isFile());
  assert.ok(files.some(({ name }) => name.endsWith(".wasm")));
  for (const { parentPath, name } of files) {
    const bytes = readFileSync(join(parentPath, name));
    assert.ok(!bytes.includes(root) && !bytes.includes(`${homedir()}/.`), name);
  }
});
