// www/lib to dist/lib (the package), and www/app to dist/site (the playground and the iframe page).
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { build as rolldown } from "rolldown";
import { root, run, say } from "./shell.mjs";

const source = join(root, "www/lib");
const lib = join(root, "dist/lib");
const site = join(root, "dist/site");

/**
 * Copies each file that the code names by `new URL("./file", import.meta.url)` to the top of the package, and keeps
 * that expression, which browsers and every bundler understand. A TypeScript file named so is a worker: it becomes one
 * script with no imports, since a user's bundler may copy it without looking inside.
 * @returns {import("rolldown").Plugin}
 */
function filesByUrl() {
  const reference = /new URL\(\s*["']([\w./-]+\.\w+)["'],\s*import\.meta\.url,?\s*\)/g;
  const packageFile = join(source, "package-file.ts");
  const emitted = new Set();
  const nameOf = (path) =>
    relative(source, path).replace("generated/", "").replaceAll("/", "-").replace(/\.ts$/, ".js");
  return {
    name: "files-by-url",
    async transform(code, id) {
      const locate = (path) => resolve(dirname(id), path);
      const paths = [...code.matchAll(reference)].map(([, path]) => locate(path));
      if (paths.length === 0 || id === packageFile) return null;
      for (const path of paths) {
        if (emitted.has(path)) continue;
        emitted.add(path);
        const files = path.endsWith(".ts") ? await bundleWorker(path) : [{ source: readFileSync(path) }];
        for (const file of files) {
          const fileName = file.type === "asset" ? file.fileName : nameOf(path);
          this.emitFile({ type: "asset", fileName, source: file.code ?? file.source });
        }
      }
      const rewrite = (_, path) => `packageFile(new URL("./${nameOf(locate(path))}", import.meta.url))`;
      return `${code.replace(reference, rewrite)}\nimport { packageFile } from ${JSON.stringify(packageFile)};`;
    },
  };
}

/**
 * Gives each entry and preset its own copy of the small modules that they share. A page uses only one of them, and
 * saves a request and the bytes of a separate file.
 * @returns {import("rolldown").Plugin}
 */
function privateCopies() {
  const shared = /[\\/](player[\\/](player|chrome|merge-patch)|presets[\\/]prop)\.ts$/;
  return {
    name: "private-copies",
    resolveId(specifier, importer) {
      if (!importer || !specifier.startsWith(".")) return null;
      const [importerPath, owner = basename(importerPath)] = importer.split("?copy=");
      const path = resolve(dirname(importerPath), specifier);
      return shared.test(path) ? `${path}?copy=${owner}` : null;
    },
    load: (id) => (id.includes("?copy=") ? { code: readFileSync(id.split("?")[0], "utf8"), moduleType: "ts" } : null),
  };
}

/** @param {string} input */
async function bundleWorker(input) {
  const output = { minify: true, codeSplitting: false };
  return (await rolldown({ input, plugins: [filesByUrl()], write: false, output })).output;
}

/** @param {{ quick: boolean }} options */
export async function buildLib({ quick }) {
  say("Bundling the package into dist/lib");
  rmSync(lib, { recursive: true, force: true });
  const input = ["index.ts", "element.ts", "react.ts"].map((name) => join(source, name));
  await rolldown({
    input,
    external: [/^react($|\/)/],
    plugins: [filesByUrl(), privateCopies()],
    transform: { target: "es2022" },
    // An entry's "use client" is kept; only one inside a chunk would be lost.
    onLog: (level, log, handle) => log.code === "MODULE_LEVEL_DIRECTIVE" || handle(level, log),
    preserveEntrySignatures: "allow-extension",
    output: {
      dir: lib,
      minify: !quick,
      chunkFileNames: "[name].js",
      // All that a first frame needs compresses best as one file. The group takes in what these import.
      codeSplitting: { groups: [{ name: "core", test: /www[\\/]lib[\\/]view\.ts$/ }] },
    },
  });
  if (!quick) run("tsc", ["--project", "tsconfig.types.json"]);
}

/** The site is a client of the built package, which it loads from its own copy in lib/. @param {{ quick: boolean }} options */
export async function buildSite({ quick }) {
  say("Bundling the playground into dist/site");
  const app = join(root, "www/app");
  const input = ["index.html", "embed.html"].map((name) => join(app, name));
  const paths = { shaderyard: "../lib/index.js", "shaderyard/element": "../lib/element.js" };
  const vite = await import("vite");
  await vite.build({
    configFile: false,
    root: app,
    base: "./",
    logLevel: "warn",
    build: {
      outDir: site,
      emptyOutDir: true,
      target: "es2022",
      minify: !quick,
      reportCompressedSize: false,
      license: { fileName: "licences.md" },
      modulePreload: { polyfill: false },
      rolldownOptions: { input, external: Object.keys(paths), output: { paths } },
    },
  });
  // Vite lists only the packages that give it JavaScript.
  const typeface = readFileSync(join(root, "node_modules/@fontsource-variable/bricolage-grotesque/LICENSE"), "utf8");
  appendFileSync(join(site, "licences.md"), `\n## Bricolage Grotesque\n\n${typeface}`);
  cpSync(lib, join(site, "lib"), { recursive: true, filter: (path) => basename(path) !== "types" });
  // A static host lists no folders, and the playground's .zip export copies these files.
  const files = readdirSync(join(site, "lib")).map((name) => `lib/${name}`);
  writeFileSync(join(site, "lib-files.json"), JSON.stringify(files));
}
