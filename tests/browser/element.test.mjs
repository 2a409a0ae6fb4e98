// <shader-yard>, the iframe page and the examples.
import assert from "node:assert/strict";
import { test } from "node:test";
import { png } from "./assets.mjs";
import { POSTER, RED, elementPage, middle, moving, probe, reactRoutes, still } from "./guest.mjs";
import { root, serve, useBrowser } from "./harness.mjs";
import { linkOf } from "./links.mjs";
import { scene as imported } from "../frameworks/project/scene.js";

const GREEN = [0, 255, 0, 255];
const routes = { "/poster.svg": POSTER };
const browser = useBrowser({ routes });
const withoutGpu = useBrowser({ routes, args: [] });

async function open(t, body, { session = browser, routes, ...options } = {}) {
  const { requests } = await session.server();
  requests.length = 0;
  const page = await session.open(t, {
    path: "/page.html",
    routes: { "/page.html": elementPage(body), ...routes },
    init: probe,
    ...options,
  });
  await page.evaluate(() => (window.yard = document.querySelector("shader-yard")));
  return { page, requests, yard: page.locator("shader-yard").first() };
}

const live = (page) => page.evaluate(() => until(() => document.querySelector("shader-yard").view));

test("loads nothing until it is near, shows the poster until the first frame, and leaves the page alone", async (t) => {
  const held = {};
  held.promise = new Promise((resolve) => (held.resolve = resolve));
  const { page, requests, yard } = await open(
    t,
    `<div style="height: 5000px"></div><shader-yard src="/held.json" poster="/poster.svg" alt="A box"></shader-yard><p>After`,
    { routes: { "/held.json": (_, response) => held.promise.then(() => response.end(JSON.stringify(still))) } },
  );
  const host = () =>
    page.evaluate(() => ({
      url: location.href,
      history: history.length,
      globals: Object.keys(window).filter((name) => !name.startsWith("__playwright")),
      markup: document.documentElement.outerHTML.replaceAll(' style=""', ""),
      sheets: document.adoptedStyleSheets.length,
      after: document.querySelector("p").offsetTop,
    }));
  const before = await host();
  await page.evaluate(() => ticks(10));
  assert.deepEqual(
    requests.filter((path) => !/page\.html|favicon|\/(element|player)[\w-]*\.js/.test(path)),
    [],
  );

  await yard.scrollIntoViewIfNeeded();
  await page.evaluate(() => until(() => yard.shadowRoot.querySelector("img").naturalWidth));
  assert.deepEqual(await middle(yard), GREEN);
  held.resolve();
  await live(page);
  assert.deepEqual(await middle(yard), RED);
  assert.equal(await page.getByRole("application", { name: "A box" }).count(), 1);
  assert.deepEqual(await host(), before);
});

test("without WebGPU: the poster, an explanation, and no wasm", async (t) => {
  const body = `<shader-yard preset="meadow" poster="/poster.svg" style="width: 640px"></shader-yard>`;
  const { page, requests, yard } = await open(t, body, { session: withoutGpu });
  await page.getByRole("status").getByText("WebGPU").waitFor();
  assert.deepEqual(await middle(yard), GREEN);
  await page.goto(new URL("/site/embed.html#preset=meadow", page.url()).href);
  await page.getByRole("status").getByText("WebGPU").waitFor();
  await page.evaluate(() =>
    until(() => document.querySelector("shader-yard").shadowRoot.querySelector("img").naturalWidth),
  );
  assert.ok(!requests.some((path) => path.endsWith(".wasm")));
});

test("an insecure page and a browser that lacks WebGPU are each named as the cause", async (t) => {
  const causes = {
    "secure page": () => Object.defineProperty(window, "isSecureContext", { value: false }),
    "has no WebGPU": () => delete Navigator.prototype.gpu,
  };
  for (const [cause, init] of Object.entries(causes)) {
    const { page } = await open(t, `<shader-yard preset="flow"></shader-yard>`, { init });
    await page.getByRole("status").getByText(cause).waitFor();
    assert.equal(await page.evaluate(() => window.yard.view ?? null), null);
  }
});

test("a policy without wasm-unsafe-eval is named as the cause", async (t) => {
  const strict = (_, response) =>
    response
      .writeHead(200, { "Content-Type": "text/html", "Content-Security-Policy": "script-src 'self'" })
      .end(elementPage(`<shader-yard preset="flow"></shader-yard>`));
  const { page } = await open(t, "", { routes: { "/page.html": strict } });
  await page.getByText("lacks 'wasm-unsafe-eval'").waitFor();
  page.errors.length = 0;
});

test("a new scene is patched in and keeps the camera; a bad one is reported and changes nothing", async (t) => {
  const { page, yard } = await open(t, "<shader-yard></shader-yard>");
  const log = await page.evaluate(async (scene) => {
    const log = [];
    yard.scene = scene;
    const { detail: view } = await next(yard, "load");
    view.update({ camera: { yaw: 20 } });
    yard.addEventListener("change", ({ detail }) => log.push(detail.patch));
    yard.addEventListener("error", ({ detail }) => log.push(detail.path));
    yard.scene = structuredClone(scene);
    yard.scene = { ...scene, objects: { box: { model: "box", scael: 2 } } };
    scene.objects.box.material.color = "#0f0";
    delete scene.background;
    yard.scene = scene;
    return [...log, yard.view === view, yard.scene.camera.yaw];
  }, still);
  const patch = { background: null, objects: { box: { material: { color: "#0f0" } } } };
  assert.deepEqual(log, ["objects.box.scael", patch, true, 20]);
  assert.deepEqual(await middle(yard), GREEN);
});

test("the last source wins, a failed one keeps the scene, and a file's URLs are relative to it", async (t) => {
  const file = `\uFEFF${JSON.stringify({ objects: { square: { model: "models/square.gltf" } } })}`;
  const gltf = Buffer.from(imported.objects.square.model.split(",")[1], "base64");
  const routes = { "/scenes/a.json": file, "/scenes/models/square.gltf": gltf };
  const { page } = await open(t, `<shader-yard link="#scene=eJ"></shader-yard>`, { routes });
  await page.getByText("cut short").waitFor();
  const outcome = await page.evaluate(async (link) => {
    yard.preset = "meadow";
    yard.link = link;
    await next(yard, "load");
    const first = yard.view.objectNames;
    yard.src = "/missing.json";
    const { detail } = await next(yard, "error");
    const kept = yard.view.objectNames;
    yard.src = "/scenes/a.json";
    await next(yard, "load");
    return [first, /404/.test(detail.message), kept, yard.view.inspect("square").triangles];
  }, linkOf(still));
  assert.deepEqual(outcome, [["box"], true, ["box"], 2]);
  assert.equal(await page.getByText("cut short").count(), 0);
});

const skinned = (map) => ({ ...still, objects: { box: { model: "box", material: { unlit: true, map } } } });
const FILES = { "/green.png": png(2, 2, () => GREEN), "/stalls.png": () => {}, "/stalls.json": () => {} };

test("a scene whose file stalls gives way to the next, before the first frame and after it", async (t) => {
  const { page, yard, requests } = await open(t, "<shader-yard></shader-yard>", { routes: FILES });
  for (const [scene, color] of [
    [still, RED],
    [skinned("/green.png"), GREEN],
  ]) {
    const stalled = page.waitForRequest("**/stalls.png");
    // After a link, a scene is loaded and not patched in.
    if (requests.includes("/stalls.png"))
      await page.evaluate((link) => ((yard.link = link), next(yard, "load")), linkOf(still));
    await page.evaluate((scene) => void (yard.scene = scene), skinned("/stalls.png"));
    await stalled;
    await page.evaluate((scene) => ((yard.scene = scene), next(yard, "load")), scene);
    assert.deepEqual(await middle(yard), color);
  }
});

test("a link that is overtaken never appears", async (t) => {
  const routes = { ...FILES, "/held.png": () => {} };
  const { page, yard } = await open(t, `<shader-yard link="${linkOf(still)}"></shader-yard>`, { routes });
  await live(page);
  const [held, dropped] = [page.waitForRequest("**/held.png"), page.waitForEvent("requestfailed")];
  await page.evaluate((link) => void (yard.link = link), linkOf(skinned("/held.png")));
  await held;
  await page.evaluate(() => void (yard.src = "/stalls.json"));
  assert.match((await dropped).url(), /held\.png$/);
  await page.evaluate(() => yard.view.ready());
  assert.deepEqual(await middle(yard), RED);
});

test("bad options are error events, and corrected ones are tried again", async (t) => {
  const { page, yard } = await open(t, "<shader-yard></shader-yard>", { routes: FILES });
  const outcomes = await page.evaluate(async (scene) => {
    const outcomeOf = (options) => {
      const event = Promise.race([next(yard, "load"), next(yard, "error")]);
      yard.options = options;
      return event.then(({ type, detail }) => detail.code ?? type);
    };
    yard.options = { assets: { skin: "/stalls.png" } };
    yard.scene = scene;
    await until(() => devices.length > 0);
    const assets = { skin: "/green.png" };
    const outcomes = [];
    for (const options of [
      { assets: { skin: "/nowhere.png" } },
      { assets, pixelRatio: 0 },
      { assets },
      { assets, pixelRatio: 0 },
    ]) {
      outcomes.push(await outcomeOf(options));
    }
    return outcomes;
  }, skinned("asset:skin"));
  assert.deepEqual(outcomes, ["asset", "invalid-scene", "load", "invalid-scene"]);
  assert.deepEqual(await middle(yard), GREEN);
});

test("in React, a bad prop is an error event and leaves the app mounted", async (t) => {
  const routes = await reactRoutes(`import { useState } from "react";
    import { Shaderyard } from "shaderyard/react";
    export default function App() {
      const [ratio, setRatio] = useState(1);
      const [path, setPath] = useState("");
      return <Shaderyard scene={${JSON.stringify(still)}} pixelRatio={ratio} style={{ width: 160 }}
        onLoad={() => setRatio(0)} onError={({ detail }) => setPath(detail.path)}>{path}</Shaderyard>;
    }`);
  const page = await browser.open(t, { path: "/pasted.html", routes });
  await page.getByText("pixelRatio").waitFor();
  assert.deepEqual(await middle(page.locator("canvas")), RED);
});

test("a link that came without a file says so, until the page supplies it", async (t) => {
  const body = `<shader-yard link="${linkOf(skinned("asset:skin.png"))}"></shader-yard>`;
  const { page } = await open(t, body, { routes: FILES });
  const note = page.getByRole("status").getByText("came without skin.png");
  await note.waitFor();
  await page.evaluate(() => yard.view.addAsset("skin.png", "/green.png"));
  await note.waitFor({ state: "detached" });
});

test("events come through with their details, and preventDefault goes back", async (t) => {
  const { page, yard } = await open(t, `<shader-yard link="${linkOf(still)}"></shader-yard>`);
  await live(page);
  await page.evaluate(() => yard.addEventListener("pick", (event) => (window.pick = event).preventDefault()));
  await yard.click({ modifiers: ["Shift"] });
  await page.evaluate(() => until(() => window.pick));
  const seen = await page.evaluate(() => [pick.detail.object, pick.x, pick.y, pick.shiftKey, yard.view.selection]);
  assert.deepEqual(seen, ["box", 80, 45, true, []]);
});

test("it keeps early properties and its view when moved, and frees the view when removed", async (t) => {
  const early = `<script>Object.assign(document.querySelector("shader-yard"), ${JSON.stringify({ scene: still, paused: true })})</script>`;
  const { page, yard } = await open(t, `<shader-yard></shader-yard>${early}<div></div>`);
  await live(page);
  const outcome = await page.evaluate(async () => {
    const { view } = yard;
    const seen = [view.paused];
    yard.paused = false;
    document.querySelector("div").append(yard);
    await ticks(2);
    seen.push(view.paused, yard.view === view);
    yard.remove();
    await ticks(2);
    seen.push(yard.view, await view.ready().catch(({ code }) => code));
    document.body.append(yard);
    await next(yard, "load");
    return seen;
  });
  assert.deepEqual(outcome, [true, false, true, null, "disposed"]);
  assert.deepEqual(await middle(yard), RED);
});

test("reduced motion starts it paused, with a button to play", async (t) => {
  const { page } = await open(t, `<shader-yard link="${linkOf(moving)}"></shader-yard>`, { reducedMotion: "reduce" });
  await live(page);
  assert.deepEqual(await page.evaluate(async () => [await activity(), yard.view.time]), [0, 0]);
  await page.getByRole("button", { name: "Play" }).click();
  await page.evaluate(() => until(() => yard.view.time > 0));
  await page.getByRole("button", { name: "Pause" }).click();
  assert.equal(await page.evaluate("activity()"), 0);
});

test("twenty views share one device and one download", async (t) => {
  const body = `<shader-yard link="${linkOf(still)}" style="width: 48px"></shader-yard>`.repeat(20);
  const { page, requests } = await open(t, body);
  await page.evaluate(() => until(() => [...document.querySelectorAll("shader-yard")].every(({ view }) => view)));
  assert.equal(await page.evaluate("devices.length"), 1);
  assert.equal(requests.filter((path) => path.endsWith(".wasm")).length, 1);
  assert.deepEqual(await middle(page.locator("shader-yard").last()), RED);
});

test("a panic gives one error event and the poster", async (t) => {
  const { page, yard } = await open(t, `<shader-yard link="${linkOf(moving)}" poster="/poster.svg"></shader-yard>`);
  await yard.evaluate((yard) => (yard.style.width = "640px"));
  await live(page);
  const codes = await page.evaluate(async () => {
    const codes = [];
    yard.addEventListener("error", ({ detail }) => codes.push(detail.code));
    const { view } = yard;
    // A trap in the middle of a frame, as a panic is.
    GPUDevice.prototype.createCommandEncoder = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
    await next(yard, "error");
    await ticks(10);
    return [...codes, yard.view, await view.pick(1, 1).catch(({ code }) => code)];
  });
  assert.deepEqual(codes, ["internal", null, "internal"]);
  assert.deepEqual(await middle(yard), GREEN);
  await page.getByText("Reload the page").waitFor();
});

const small = { viewport: { width: 320, height: 180 }, init: probe };

test("the iframe page draws a link, in a frame of another origin", async (t) => {
  const { url } = await browser.server();
  const frame = `<iframe src="${url}/site/embed.html?alt=A%20box${linkOf(still)}"></iframe>`;
  const blog = await serve(root, { routes: { "/": frame } });
  t.after(blog.close);
  const page = await browser.open(t, { path: blog.url });
  await page.frameLocator("iframe").locator("canvas:not([inert])[aria-label='A box']").waitFor();
  assert.deepEqual(await middle(page.locator("iframe")), RED);
});

test("the iframe page asks before it fetches from elsewhere or runs a link's shader", async (t) => {
  const page = await browser.open(t, small);
  const fetched = [];
  await page.route("https://*.example/**", (route) => (fetched.push(route.request().url()), route.abort()));
  const show = async (query, scene) =>
    page.goto(`${(await browser.server()).url}/site/embed.html?${query}${linkOf(scene)}`);

  await show("a", { objects: { a: { model: "https://a.example/a.glb" } }, customEffects: { "<b>x</b>": "" } });
  await page.getByText("https://a.example").waitFor();
  await page.getByText("<b>x</b>").waitFor();
  assert.deepEqual([fetched, await page.evaluate("devices.length")], [[], 0]);

  const gltf = JSON.parse(atob(imported.objects.square.model.split(",")[1]));
  gltf.buffers[0].uri = "https://b.example/side.bin";
  await show("b", { ...still, objects: { a: { model: `data:;base64,${btoa(JSON.stringify(gltf))}` } } });
  await page.getByText("https://b.example").waitFor();
  assert.deepEqual(fetched, []);
  await page.getByRole("button", { name: "Allow" }).click();
  await live(page);
  assert.deepEqual(fetched, ["https://b.example/side.bin"]);
});

test("the examples run", async (t) => {
  const server = await serve(root);
  t.after(server.close);
  const page = await browser.open(t, { ...small, reducedMotion: "reduce", path: `${server.url}/examples/plain.html` });
  const canvas = page.locator("canvas:not([inert])").first();
  await canvas.press("PageDown");
  await canvas.press("Enter");
  await page.getByText(/You picked (?!nothing)/).waitFor();

  await page.goto(`${server.url}/examples/product-card/`);
  await page.getByLabel("Blue").check();
  await canvas.press("PageDown");
  await canvas.press("PageDown");
  await page.getByRole("tooltip").getByText("Die-cast hull").waitFor();
  const paint = await page.evaluate(() => document.querySelector("shader-yard").scene.objects.tank.effects.teamColor);
  assert.deepEqual(paint, { color: "#2c6fd3" });

  await page.goto(`${server.url}/examples/many-views.html`);
  await page.locator("shader-yard").first().scrollIntoViewIfNeeded();
  await live(page);
  assert.equal(await page.evaluate(() => document.querySelector("shader-yard:last-child").view), null);
});
