// `npm install` of a git URL builds the package from the last commit.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { mountView, pixels, root, serve, useBrowser } from "../browser/harness.mjs";
import { run } from "./consumer.mjs";
import { scene } from "./project/scene.js";

const browser = useBrowser();

/** A copy of cargo's output that looks newer than any clone, which saves compiling the same Rust for minutes again. */
function warmTarget(target) {
  for (const part of ["release", "module", "wasm32-unknown-unknown/release", "wasm32-unknown-unknown/module"]) {
    cpSync(resolve(root, process.env.CARGO_TARGET_DIR ?? "target", part), join(target, part), { recursive: true });
  }
  const tomorrow = Date.now() / 1000 + 86_400;
  for (const file of readdirSync(target, { recursive: true })) utimesSync(join(target, file), tomorrow, tomorrow);
  return target;
}

test("installs from a git URL, and draws", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "shaderyard-git-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  writeFileSync(join(folder, "package.json"), "{}");
  const env = { CARGO_TARGET_DIR: warmTarget(join(folder, "target")) };
  const url = `git+${pathToFileURL(resolve(root))}`;
  await run(folder, "npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", url], env);

  const server = await serve(join(folder, "node_modules/shaderyard/dist"), { routes: (await browser.server()).routes });
  t.after(server.close);
  const page = await browser.open(t, { path: server.url });
  await mountView(page, { scene });
  assert.deepEqual((await pixels(page)).at(64, 64), [255, 0, 0, 255]);
  assert.equal(await page.evaluate(async () => (await view.pick(64, 64)).object), "square");
});
