// The manual's examples run as they are printed, and its links lead somewhere.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { mountView, root, useBrowser } from "./harness.mjs";
import { walker } from "./models.mjs";
import { image } from "./studio.mjs";

const browser = useBrowser();
const read = (page) => readFileSync(join(root, page), "utf8");
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);

/** Runs a page's JavaScript blocks in order, as one module, and gives the scene that its `view` is left with. */
async function run(t, doc, before = "", routes = {}) {
  const setUp = `const canvas = document.body.appendChild(document.createElement("canvas")); canvas.width = canvas.height = 48;`;
  const code = blocks(doc, "js").join("\n").replaceAll('"shaderyard"', '"/lib/index.js"');
  routes["/example.js"] = `${setUp}\n${before}\n${code}\nawait view.ready(); export default view.scene;`;
  const page = await browser.open(t, { routes, reducedMotion: "reduce" });
  return page.evaluate(async () => (await import("/example.js")).default);
}

test("the README's example", async (t) => {
  const scene = await run(t, "README.md");
  assert.equal(scene.objects.tank.effects.teamColor.color, "#2c6fd3");
});

test("the API's examples", async (t) => {
  const scene = await run(t, "docs/api.md");
  assert.deepEqual(Object.keys(scene.objects), ["tank", "ground"]);
  assert.deepEqual(scene.objects.tank.effects, { outline: { when: "hover" } });
});

test("the example of a model and an image", async (t) => {
  const before = `const view = await shaderyard.mount(canvas, { on: { error: ({ detail }) => console.error(detail) } });
    const file = await (await fetch("/knight.glb")).blob();`;
  const flowMap = Buffer.from(image(2, () => [255, 128, 0]).url.split(",")[1], "base64");
  const scene = await run(t, "docs/models.md", before, { "/knight.glb": walker().glb(), "/maps/current.png": flowMap });
  assert.equal(scene.objects.hero.animation, "Step");
});

test("the example of a painted map", async (t) => {
  const objects = { pond: { model: "plane", scale: 10 }, rock: { model: "box" } };
  const scene = { camera: { pitch: 89, distance: 5 }, objects };
  const before = `canvas.style.cssText = "width: 128px; height: 128px";
    const view = await shaderyard.mount(canvas, { scene: ${JSON.stringify(scene)} });`;
  const { current } = (await run(t, "docs/painting.md", before)).maps;
  assert.ok(current.obstacles && current.strokes[1]);
});

test("the embedding guide's tag, and its script", async (t) => {
  const [tag] = blocks("docs/embedding.md", "html");
  const html = `${tag.replace("shaderyard/dist", "").replace("meadow", "treads")}
    <script type="module">${blocks("docs/embedding.md", "js")[0]}</script>`;
  const options = { routes: { "/guide.html": html }, viewport: { width: 120, height: 90 }, reducedMotion: "reduce" };
  const page = await browser.open(t, { path: "/guide.html", ...options });
  await page.waitForFunction(() => document.querySelector("shader-yard").view?.selection[0] === "tank");
});

test("the documents that the pages print load without a warning", async (t) => {
  const page = await browser.open(t);
  const [scene] = blocks("docs/scene-format.md", "json").map((text) => JSON.parse(text));
  scene.objects.other = JSON.parse(blocks("docs/effects.md", "json")[0]);
  await mountView(page, { scene, width: 48, height: 48 });
  assert.deepEqual(await page.evaluate(() => [window.view.scene, window.events]), [scene, []]);
});

test("every link in the manual leads to a file, and to a heading in it", () => {
  const pages = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
  const anchors = (text) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const page of ["README.md", ...pages.map((name) => `docs/${name}`)]) {
    for (const [, path, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(join(root, target)), `${page} links to ${path}`);
      if (anchor) assert.ok(anchors(read(target)).includes(anchor), `${page} links to ${path}#${anchor}`);
    }
  }
});
