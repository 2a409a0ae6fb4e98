// Renders stills through the built package (run the build first).
//   node scripts/picture.mjs PRESET_OR_SCENE.json... [--size 640x360] [--time 1] [--out test-results]
//                            [--patch JSON] [--select NAME] [--debug VIEW]
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { launch, mountView, snapshot } from "../tests/browser/harness.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    size: { type: "string", default: "640x360" },
    time: { type: "string", default: "1" },
    out: { type: "string", default: "test-results" },
    patch: { type: "string", default: "{}" },
    select: { type: "string", multiple: true, default: [] },
    debug: { type: "string" },
  },
});
const [width, height] = values.size.split("x").map(Number);
mkdirSync(values.out, { recursive: true });

/** @param {import("playwright-core").Page} page @param {string} name a preset, or the path of a scene file */
async function render(page, name) {
  const source = name.endsWith(".json") ? { scene: JSON.parse(readFileSync(name, "utf8")) } : { preset: name };
  // Small, with the picture's proportions: a software GPU should draw the full size only once.
  await mountView(page, { width, height, pixelRatio: 0.125, ...source });
  await page.evaluate(({ patch, select, debug, time }) => {
    window.view.update(JSON.parse(patch));
    window.view.select(select);
    window.view.debug = debug ?? null;
    window.view.seek(Number(time));
  }, values);
  const file = join(values.out, `${basename(name, ".json")}.png`);
  writeFileSync(file, await snapshot(page, { width, height }));
  console.log(file);
  const problems = await page.evaluate(() =>
    window.events.filter(({ detail }) => detail instanceof Error).map(({ detail }) => detail.message),
  );
  page.errors.push(...problems);
}

const browser = await launch();
try {
  const page = await browser.open();
  for (const name of positionals) {
    await render(page, name).catch((error) => page.errors.push(error.message));
    for (const problem of page.errors.splice(0)) {
      console.error(`${name}: ${problem}`);
      process.exitCode = 1;
    }
  }
} finally {
  await browser.close();
}
