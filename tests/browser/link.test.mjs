// Links and scene files: what survives them, and what is said of broken ones.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { useBrowser } from "./harness.mjs";
import { bomb, linkOf, mangled } from "./links.mjs";

const browser = useBrowser();
const scene = { version: 1, objects: { "Zoë's 箱 🎲": { model: "box", label: 'a "quoted" \\ [{ label' } } };
const link = linkOf(scene);

/** What a function of the package gives for each input, or the `{ code, message }` that it throws. */
const attempt = (page, name, inputs) =>
  page.evaluate(
    ([name, inputs]) =>
      Promise.all(inputs.map((input) => shaderyard[name](input).catch(({ code, message }) => ({ code, message })))),
    [name, inputs],
  );

test("a link is zlib and base64url, which any language reads and writes", async (t) => {
  const page = await browser.open(t);
  const [written] = await attempt(page, "encodeLink", [scene]);
  assert.match(written, /^#scene=[\w-]+$/);
  assert.deepEqual(JSON.parse(inflateSync(Buffer.from(written.slice(7), "base64url"))), scene);
  assert.deepEqual(await attempt(page, "decodeLink", [link]), [scene]);
});

test("random documents survive a link unchanged", async (t) => {
  let seed = 1;
  const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const list = (most, make) => Array.from({ length: below(most) }, make);
  const text = () => String.fromCodePoint(...list(12, () => [below(128), below(0x10ffff)][below(2)]));
  const number = () => (below(2e6) - 1e6 + 0.1) * 10 ** (below(20) - 14);
  const object = () => ({ model: "box", label: text(), position: [number(), number(), number()] });
  const scenes = Array.from({ length: 100 }, () =>
    JSON.stringify({ objects: Object.fromEntries(list(30, () => [text(), object()])) }),
  );
  const page = await browser.open(t);
  const again = await page.evaluate((scenes) => {
    const trip = (json) => shaderyard.encodeLink(JSON.parse(json)).then(shaderyard.decodeLink).then(JSON.stringify);
    return Promise.all(scenes.map(trip));
  }, scenes);
  assert.deepEqual(again, scenes);
});

test("a link opens as chat programs leave it", async (t) => {
  const page = await browser.open(t);
  const variants = mangled(link);
  for (const [index, result] of (await attempt(page, "decodeLink", variants)).entries()) {
    assert.deepEqual(result, scene, variants[index]);
  }
  const [clean, dirty] = await attempt(page, "decodeLink", ["#preset=team-colors", " x/%23preset%3Dteam-colors. "]);
  assert.ok(clean.objects);
  assert.deepEqual(dirty, clean);
});

test("a link cut anywhere says so, and other broken links name their cause", async (t) => {
  const page = await browser.open(t);
  const cuts = Array.from({ length: link.length - 7 }, (_, index) => link.slice(0, 7 + index));
  for (const { code, message } of await attempt(page, "decodeLink", cuts)) {
    assert.equal(code, "invalid-link");
    assert.match(message, /cut short/);
  }
  const causes = {
    "https://example.com/": /holds no scene/,
    [`${link.slice(0, 50)}\r\n${link.slice(50)}`]: /space or a line break/,
    [`${link}&preset=lava`]: /two scenes/,
    [`#scene=${deflateSync("{ nope").toString("base64url")}`]: /not valid JSON/,
    [linkOf([1])]: /JSON object/,
  };
  const results = await attempt(page, "decodeLink", Object.keys(causes));
  Object.values(causes).forEach((cause, index) => assert.match(results[index].message, cause));
});

test("32 MB opens; more, a bomb and deep nesting are refused", async (t) => {
  const page = await browser.open(t);
  const padded = (length) => `#scene=${deflateSync('{"version":1}'.padEnd(length)).toString("base64url")}`;
  const deep = `#scene=${deflateSync("[".repeat(1e7)).toString("base64url")}`;
  const [fits, ...refused] = await attempt(page, "decodeLink", [padded(2 ** 25), padded(2 ** 25 + 1), deep]);
  assert.deepEqual(fits, { version: 1 });
  assert.deepEqual(refused.map(({ code }) => code).join(), "limit,limit");

  await page.evaluate(() => {
    window.fed = 0;
    window.DecompressionStream = new Proxy(DecompressionStream, {
      construct(Original, args) {
        const { readable, writable } = new Original(...args);
        const meter = new TransformStream({ transform: (bytes, out) => ((fed += bytes.length), out.enqueue(bytes)) });
        meter.readable.pipeTo(writable).catch(() => {});
        return { readable, writable: meter.writable };
      },
    });
  });
  assert.equal((await attempt(page, "decodeLink", [bomb()]))[0].code, "limit");
  assert.ok((await page.evaluate("fed")) * 1032 < 64 * 2 ** 20, "it inflated far past the limit");
});

test("a scene file opens as editors save it", async (t) => {
  const page = await browser.open(t);
  const saved = `\uFEFF${JSON.stringify(scene, null, 2).replaceAll("\n", "\r\n")}\r\n`;
  const inputs = [saved, '{\n"a": 1,\n}', "<!doctype html>", Buffer.from("{}", "utf16le").toString()];
  const [opened, comma, html, utf16] = await attempt(page, "parseScene", inputs);
  assert.deepEqual(opened, scene);
  assert.equal(comma.code, "invalid-scene");
  assert.match(comma.message, /line 3/);
  assert.match(html.message, /web page/);
  assert.match(utf16.message, /UTF-8/);
});

test("assets travel while they fit 64 KB, and the rest are named", async (t) => {
  const page = await browser.open(t);
  const { objects, omitted } = await page.evaluate(async () => {
    const file = (size) => new Blob([new Uint8Array(size).fill(7)], { type: "image/png" });
    const assets = { big: file(40_000), a: file(3), b: file(30_000), unused: file(1) };
    const parts = { lid: { effects: { flow: { flowMap: "asset:b" } } } };
    const one = { model: "asset:big", label: "asset:a", material: { map: "asset:a" }, parts };
    const omitted = [];
    const options = { assets, onOmit: (name) => omitted.push(name) };
    const link = await shaderyard.encodeLink({ objects: { one, two: { model: "asset:constructor" } } }, options);
    return { ...(await shaderyard.decodeLink(link)), omitted };
  });
  assert.deepEqual(omitted, ["big", "constructor"]);
  assert.deepEqual([objects.one.model, objects.one.label], ["asset:big", "asset:a"]);
  assert.equal(objects.one.material.map, "data:image/png;base64,BwcH");
  assert.equal(objects.one.parts.lid.effects.flow.flowMap, `data:image/png;base64,${"BwcH".repeat(10_000)}`);
});

test("a link carries each file once, also when it is shared again", async (t) => {
  const page = await browser.open(t);
  const { lengths, maps, omitted } = await page.evaluate(async () => {
    const assets = { skin: new Blob([crypto.getRandomValues(new Uint8Array(30_000))]) };
    const unit = () => ({ model: "asset:1", material: { map: "asset:skin" } });
    const army = (length) => ({ objects: Object.fromEntries(Array.from({ length }, (_, at) => [at, unit()])) });
    const link = await shaderyard.encodeLink(army(13), { assets });
    const scene = await shaderyard.decodeLink(link);
    const omitted = [];
    await shaderyard.decodeLink(
      await shaderyard.encodeLink(army(1000), { assets, onOmit: (name) => omitted.push(name) }),
    );
    const maps = Object.values(scene.objects).map(({ model, material }) => [model, material.map.length].join());
    return { lengths: [link.length, (await shaderyard.encodeLink(scene)).length], maps, omitted };
  });
  assert.ok(Math.max(...lengths) < 42_000, `${lengths} characters`);
  assert.deepEqual(maps, Array(13).fill("asset:1,40037"));
  assert.deepEqual(omitted, ["skin", "1"], "a file is left out where its copies would pass the limit of a scene");

  const objects = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [at, { model: "asset:1" }]));
  const [bomb] = await attempt(page, "decodeLink", [linkOf({ objects, assets: { 1: "data:,".padEnd(2 ** 20) } })]);
  assert.equal(bomb.code, "limit");
});

test("a link never ends in punctuation, and an old one that lost its final underscore opens", async (t) => {
  const page = await browser.open(t);
  const scenes = Array.from({ length: 1000 }, (_, at) => ({
    objects: { [at * 7919]: { label: "x".repeat(at % 70) } },
  }));
  const links = await attempt(page, "encodeLink", scenes);
  assert.deepEqual(
    links.filter((link) => !/[a-z\d]$/i.test(link)),
    [],
  );
  assert.deepEqual(await attempt(page, "decodeLink", links), scenes);
  const unlucky = scenes.filter((scene) => linkOf(scene).endsWith("_"));
  assert.ok(unlucky.length > 0);
  const stripped = unlucky.map((scene) => linkOf(scene).replace(/_+$/, ""));
  assert.deepEqual(await attempt(page, "decodeLink", stripped), unlucky);
});

test("other origins and custom effects need consent, and nothing else does", async (t) => {
  const page = await browser.open(t);
  const harmless = { model: "./own.glb", label: "https://c.example", material: { map: "data:image/png;base64," } };
  const foreign = { model: " HTTPS://A.example/x.glb", parts: { p: { material: { map: "\\\\b.example/y.png" } } } };
  const scenes = [{ objects: { harmless, junk: null } }, { objects: { foreign }, customEffects: { mine: "" } }];
  assert.deepEqual(await attempt(page, "consentNeeded", scenes), [
    null,
    { origins: ["https://a.example", "http://b.example"], customEffects: ["mine"] },
  ]);
});
