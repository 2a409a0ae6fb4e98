// Renders the gallery's thumbnails with the built package (run the build first, and again afterwards).
//   node scripts/thumbnails.mjs [PRESET...]   all presets by default
//   node scripts/thumbnails.mjs --readme      the README's picture of the playground
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { launch, mountView, root, snapshot } from "../tests/browser/harness.mjs";

/** Twice the size that the gallery shows. */
const THUMBNAIL = { width: 288, height: 180 };
/** The picture is drawn larger and scaled down, so that thin blades and outlines keep their look. */
const DRAWN = { width: 576, height: 360 };
/** The presets are timed to look their best now. */
const SECONDS = 1;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { readme: { type: "boolean" } } });

/** Encodes a PNG as WebP with the browser's encoder. */
async function saveWebp(page, png, size, quality, file) {
  const base64 = await page.evaluate(
    async ([png, { width, height }, quality]) => {
      const resize = { resizeWidth: width, resizeHeight: height, resizeQuality: "high" };
      const canvas = new OffscreenCanvas(width, height);
      canvas.getContext("2d").drawImage(await createImageBitmap(new Blob([Uint8Array.fromBase64(png)]), resize), 0, 0);
      const blob = await canvas.convertToBlob({ type: "image/webp", quality });
      return (await blob.bytes()).toBase64();
    },
    [png.toString("base64"), size, quality],
  );
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), Buffer.from(base64, "base64"));
  console.log(file);
}

async function renderThumbnails(browser) {
  const page = await browser.open();
  const all = await page.evaluate(async () => Object.keys(await window.shaderyard.getPresets()));
  for (const preset of positionals.length > 0 ? positionals : all) {
    await mountView(page, { preset, ...DRAWN, pixelRatio: 0.125 });
    await page.evaluate((seconds) => window.view.seek(seconds), SECONDS);
    await saveWebp(page, await snapshot(page, DRAWN), THUMBNAIL, 0.78, `www/app/thumbnails/${preset}.webp`);
  }
  return page;
}

async function renderReadme(browser) {
  const viewport = { width: 1440, height: 900 };
  const page = await browser.open({ path: "/site/", viewport, reducedMotion: "reduce", colorScheme: "dark" });
  await page.locator(".gallery img").first().waitFor();
  await page.getByLabel("Time in seconds").fill(String(SECONDS));
  await page.getByLabel("Time in seconds").blur();
  await page.getByLabel("Density", { exact: true }).hover();
  // The near tank, for its outline.
  const canvas = await page.locator("canvas").boundingBox();
  await page.mouse.move(canvas.x + canvas.width * 0.32, canvas.y + canvas.height * 0.67);
  let [earlier, picture] = [null, await page.screenshot()];
  // A software GPU takes seconds over each frame.
  while (!earlier?.equals(picture)) {
    await page.waitForTimeout(8000);
    [earlier, picture] = [picture, await page.screenshot()];
  }
  await saveWebp(page, picture, viewport, 0.88, "docs/images/playground.webp");
  return page;
}

const browser = await launch();
try {
  const { errors } = await (values.readme ? renderReadme : renderThumbnails)(browser);
  if (errors.length > 0) throw new Error(errors.join("\n"));
} finally {
  await browser.close();
}
