// Custom effects, through the package and in the playground's editor.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { difference, mountView, pixels, root, useBrowser } from "./harness.mjs";
import { button, card, currentScene, exportPng, field, linkTo, openPlayground, opened } from "./playground.mjs";

const browser = useBrowser();
const manual = readFileSync(join(root, "docs/custom-effects.md"), "utf8");

const tint = (body = "s.albedo = p.color;", fields = "") => `//! Tint
struct Params {
    /// Farbe 色 @default #00ff00
    color: Color,${fields}
}
fn surface(s: ptr<function, Surface>, p: Params) {
    ${body}
}`;

const boxWith = (source, values = {}) => ({
  version: 1,
  camera: { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 3 },
  background: "#000000",
  sun: { shadows: false },
  customEffects: { tint: source },
  objects: { box: { model: "box", material: { color: "#ff0000", unlit: true }, effects: { tint: values } } },
});

const SMALL = { width: 48, height: 48 };
const middle = async (page) => (await pixels(page)).at(24, 24).slice(0, 3);
const update = (page, patch) => page.evaluate((patch) => (view.update(patch), view.ready()), patch);
const takeErrors = (page) =>
  page.evaluate(() =>
    events
      .splice(0)
      .filter(({ type }) => type === "error")
      .map(({ detail: { code, path, line, message } }) => ({ code, path, line, message })),
  );

test("the guide's hologram is under 40 lines, shows what is behind it, and moves", async (t) => {
  const source = /```wgsl\n(.*?)```/s.exec(manual)[1];
  assert.ok(source.trimEnd().split("\n").length < 40);
  const page = await browser.open(t);
  const { customEffects: _, objects, ...scene } = boxWith("");
  await mountView(page, { ...SMALL, scene: { ...scene, objects: { tank: { ...objects.box, effects: {} } } } });
  await page.evaluate(`(async (source) => { ${/```js\n(.*?)```/s.exec(manual)[1]} })(${JSON.stringify(source)})`);
  const [first, [red, green, blue]] = [await pixels(page), await middle(page)];
  assert.ok(blue > green && green > red, "it is cyan");
  await update(page, { background: "#ff0000" });
  assert.ok((await middle(page))[0] > red + 80, "the background shows through");
  await update(page, { background: "#000000" });
  await page.evaluate(() => view.seek(0.25));
  assert.ok(difference(first, await pixels(page)) > 0.05);
  assert.deepEqual(await takeErrors(page), []);
});

test("every hook and helper in the manual has the signature that it gives", async (t) => {
  const rows = (heading) => [
    ...manual
      .split(`### ${heading}\n`)[1]
      .split("###")[0]
      .matchAll(/^\| `(.+?)`/gm),
  ];
  const callers = rows("Helpers").map(([, form], index) => {
    const [, name, parameters, result] = /^(\w+)(?:\((.*)\))?( -> .*)?$/.exec(form);
    if (parameters === undefined) return `const own${index} = ${name};`;
    const call = `${name}(${[...parameters.matchAll(/(\w+):/g)].map(([, each]) => each)})`;
    return `fn own${index}(${parameters})${result ?? ""} { ${result ? "return" : ""} ${call}; }`;
  });
  const members = rows("The frame").map(([, name]) => `_ = frame.${name};`);
  const hooks = rows("Hooks").map(([, form]) => `${form} { ${members.join("")} }`);
  const page = await browser.open(t);
  await mountView(page, { ...SMALL, scene: boxWith(["struct Params { a: f32 }", ...hooks, ...callers].join("\n")) });
  assert.ok(callers.length > 20);
  // Blades are drawn by another shader, which has the effect in it too.
  await update(page, { objects: { box: { effects: { grass: { density: 2 } } } } });
  assert.deepEqual(await takeErrors(page), []);
});

test("a fault names the author's line, while the last good version and its values stay", async (t) => {
  const page = await browser.open(t);
  await mountView(page, { ...SMALL, scene: boxWith(tint(), { color: "#0000ff" }) });
  const vertex = "\nfn vertex(v: ptr<function, Vertex>, p: Params) {\n    v.position.x += sample_map(v.uv).r;\n}";
  const cases = [
    [tint("s.albedo = colour;"), 7, /colour/],
    [tint("/* é\n */ // \u2028 😀\n\ts.albedo = 1;").replaceAll("\n", "\r\n"), 9, /abstract-int/],
    [tint().replace("s: ptr<function, Surface>", "s: Surface").replace("s.albedo =", "_ ="), 6, /'surface'/],
    [tint(undefined, "\n    size: f64,"), 5, /Unknown type/],
    [tint(undefined, " map: Image,") + vertex, 9, /vertex/],
    // This box has no colour map, but the next object to wear the effect may.
    [tint() + vertex.replace("sample_map(", "base_at(Surface(), "), 9, /vertex/],
    // Sound WGSL that only the pipeline refuses: that texture cannot be filtered.
    [tint("s.albedo = textureSample(grabbed_depth, smooth_sampler, s.uv).rgb;"), undefined, /GPU cannot run/],
  ];
  for (const [source, line, cause] of cases) {
    await update(page, { customEffects: { tint: source } });
    const [error, ...others] = await takeErrors(page);
    assert.deepEqual([error.code, error.path, error.line, others], ["shader", "customEffects.tint", line, []], source);
    assert.match(error.message, cause);
    assert.doesNotMatch(error.message, /e1_/);
    assert.deepEqual(await middle(page), [0, 0, 255]);
  }
  await update(page, { customEffects: { tint: tint("s.albedo = p.shade;").replace("color:", "shade:") } });
  assert.deepEqual(await middle(page), [0, 255, 0]);
  // A fault in a text that has already been replaced is old news.
  await page.evaluate(
    (sources) => sources.forEach((tint) => view.update({ customEffects: { tint } })),
    [tint("oops();"), tint("s.albedo = p.color.bgr;")],
  );
  assert.deepEqual([await middle(page), await takeErrors(page)], [[255, 0, 0], []]);

  const broken = boxWith(tint("oops();"));
  await mountView(page, { ...SMALL, link: linkTo(broken) });
  assert.deepEqual([await middle(page), (await takeErrors(page))[0].line], [[255, 0, 0], 7], "a link shows the rest");
});

test("a custom effect moves and cuts the shadow, the outline and picks too", async (t) => {
  const source = `struct Params {
    /// @reach shift
    shift: f32, cut: f32 }
    fn vertex(v: ptr<function, Vertex>, p: Params) { v.position.x += p.shift; }
    fn surface(s: ptr<function, Surface>, p: Params) { s.coverage = 0.5 - p.cut; }`;
  const scene = boxWith(source);
  Object.assign(scene, {
    sun: { azimuth: 0, elevation: 60 },
    camera: { target: [0, 0, 0], yaw: 0, pitch: 80, distance: 7 },
  });
  scene.objects.box.effects.outline = { color: "#0000ff", width: 2 };
  scene.objects.ground = { model: "plane", scale: 10, position: [0, -1, 0] };
  const page = await browser.open(t);
  await mountView(page, { ...SMALL, scene });
  const set = async (tint, position) => (
    await update(page, { objects: { box: { position, effects: { tint } } } }),
    pixels(page)
  );
  const picked = () => page.evaluate(async ({ x, y } = view.project([1.5, 0, 0])) => (await view.pick(x, y)).object);
  const [start, moved] = [await pixels(page), await set({}, [1.5, 0, 0])];
  const shifted = await set({ shift: 1.5 }, [0, 0, 0]);
  assert.ok(difference(start, moved, 24) > 0.1 && difference(shifted, moved, 24) < 0.01);
  assert.equal(await picked(), "box");
  const cut = await set({ cut: 1 });
  assert.equal(await picked(), "ground");
  await update(page, { objects: { box: null } });
  assert.ok(difference(cut, await pixels(page), 8) < 0.002);
});

test("a fork of each built-in surface effect draws the same picture, and stacks with its original", async (t) => {
  const page = await browser.open(t);
  const scene = { ...boxWith(tint()), background: "#406080" };
  scene.objects = { ball: { model: "lowSphere", scale: 2, material: { map: "checker" } } };
  await mountView(page, { ...SMALL, scene });
  const bare = await pixels(page);
  const show = async (patch) => (await update(page, patch), await page.evaluate(() => view.seek(0.3)), pixels(page));
  const effects = Object.entries(await page.evaluate(() => shaderyard.getEffects()));
  const surfaces = effects.filter(([, { kind }]) => kind === "surface");
  assert.ok(surfaces.length >= 9);
  for (const [id, { source }] of surfaces) {
    const original = await show({ objects: { ball: { effects: { [id]: {} } } } });
    const fork = await show({
      customEffects: { fork: source },
      objects: { ball: { effects: { [id]: null, fork: {} } } },
    });
    assert.ok(difference(original, bare) > 0.02, id);
    assert.equal(difference(original, fork, 1), 0, id);
    // An original that waits for a hover is in the shader and changes no colour.
    const stacked = await show({ objects: { ball: { effects: { [id]: { when: "hover" } } } } });
    assert.equal(difference(original, stacked, 1), 0, `${id} twice`);
    await update(page, { objects: { ball: { effects: null } } });
  }
  assert.deepEqual(await takeErrors(page), []);
});

const editor = (page) => page.getByRole("textbox", { name: "WGSL source" });
const status = (page, state) => page.locator(`.code-status[data-state=${state}]`);

async function typeAfter(page, text, typed) {
  await editor(page).locator(".cm-line", { hasText: text }).click();
  await page.keyboard.press("End");
  await page.keyboard.type(typed);
}

test("typing a field makes a working slider, and an error marks its line", async (t) => {
  const viewport = { width: 760, height: 800 };
  const page = await openPlayground(browser, t, { link: linkTo(boxWith(tint())), wait: false, viewport });
  await button(page, "Allow and open").click();
  await opened(page);
  const shown = async () => (await exportPng(page)).at(48, 32).slice(0, 3);
  await button(card(page, "Tint"), "Source").click();
  await typeAfter(page, "color: Color", "\n/// @default 0 @range 0 1\nblueness: f32,");
  await typeAfter(page, "s.albedo", "\ns.emis");
  await page.getByRole("option", { name: /^emission/, selected: true }).waitFor();
  await page.keyboard.type("sion.b = p.blu");
  await page.getByRole("option", { name: /^blueness/ }).click();
  await page.keyboard.type(";");
  await field(card(page, "Tint"), "Blueness").fill("1");
  await status(page, "done").waitFor();
  assert.deepEqual(await shown(), [0, 255, 255]);

  await typeAfter(page, "s.albedo", "\ns.alpha = nothing;");
  assert.match(await status(page, "error").textContent(), /^Line 10: .*nothing/);
  assert.equal(
    await page
      .locator(".cm-lintRange-error")
      .allTextContents()
      .then((texts) => texts.join("")),
    "s.alpha = nothing;",
  );
  assert.deepEqual(await shown(), [0, 255, 255]);
  await button(page, "Undo").click();
  await status(page, "done").waitFor();
  assert.doesNotMatch(await editor(page).textContent(), /nothing/);
  assert.deepEqual((await currentScene(page)).objects.box.effects, { tint: { blueness: 1 } });
});

test("a built-in effect is forked with its values, and copied with them as defaults", async (t) => {
  const page = await openPlayground(browser, t);
  await button(card(page, "Shimmer"), "Source").click();
  await button(page, "Fork and edit").click();
  await status(page, "done").waitFor();
  const { customEffects, objects } = await currentScene(page);
  assert.deepEqual(objects.crate.effects, { myShimmer: { speed: 2 } });
  await button(card(page, "My shimmer"), "Take it to an engine").click();
  await button(page, "Copy: WGSL").click();
  await page.getByRole("dialog").getByText("WGSL copied").waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied, customEffects.myShimmer.replace("@default 4 ", "@default 2 "));
  assert.notEqual(copied, customEffects.myShimmer);
  await page.keyboard.press("Escape");

  await button(page, "Add effect").click();
  await button(page, "Write your own").click();
  await field(card(page, "My effect"), "Glow").waitFor();
  assert.equal(await page.locator(".fault-flag").count(), 0);
  await button(page, "Delete this effect from the scene").click();
  const left = await currentScene(page);
  assert.deepEqual([left.customEffects, left.objects], [customEffects, objects]);
});
