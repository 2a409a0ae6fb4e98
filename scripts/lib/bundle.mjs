// www/lib to dist/lib (the package), and www/app to dist/site (the playground and the iframe page).
import { appendFileSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { build as rolldown } from "rolldown";
import { output, root, run, say } from "./shell.mjs";

const source = join(root, "www/lib");
const lib = join(root, "dist/lib");
const app = join(root, "www/app");
const site = join(root, "dist/site");
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** How the package's code names its wasm and its worker. */
const FILE_URL = /new URL\(\s*["']([\w./-]+\.\w+)["'],\s*import\.meta\.url,?\s*\)/g;

/**
 * Copies each file that the code names by `new URL("./file", import.meta.url)` to the top of the package, and keeps
 * that expression, which browsers and every bundler understand. A TypeScript file named so is a worker: it becomes one
 * script with no imports, since a user's bundler may copy it without looking inside.
 * @returns {import("rolldown").Plugin}
 */
function filesByUrl() {
  const packageFile = join(source, "package-file.ts");
  const emitted = new Set();
  const nameOf = (path) =>
    relative(source, path).replace("generated/", "").replaceAll("/", "-").replace(/\.ts$/, ".js");
  return {
    name: "files-by-url",
    async transform(code, id) {
      const locate = (path) => resolve(dirname(id), path);
      const paths = [...code.matchAll(FILE_URL)].map(([, path]) => locate(path));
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
      return `${code.replace(FILE_URL, rewrite)}\nimport { packageFile } from ${JSON.stringify(packageFile)};`;
    },
  };
}

/**
 * For a page that is one file: puts each file that the code names by URL into the script itself, gzipped.
 * @returns {import("rolldown").Plugin}
 */
function embeddedFiles() {
  const prefix = "\0embedded:";
  const helper = JSON.stringify(join(app, "share/page/embedded-file.ts"));
  return {
    name: "embedded-files",
    transform(code, id) {
      const imports = [];
      const rewritten = code.replace(FILE_URL, (_, path) => {
        const name = `embeddedUrl${imports.length}`;
        imports.push(`import ${name} from ${JSON.stringify(prefix + resolve(dirname(id), path) + ".js")};`);
        return `${name}()`;
      });
      return imports.length > 0 ? [rewritten, ...imports].join("\n") : null;
    },
    resolveId: (id) => (id.startsWith(prefix) ? id : null),
    async load(id) {
      if (!id.startsWith(prefix)) return null;
      const path = id.slice(prefix.length, -".js".length);
      const [bytes, type] = path.endsWith(".ts")
        ? [await bundleClassicScript(path), "text/javascript"]
        : [readFileSync(path), "application/wasm"];
      const base64 = gzipSync(bytes).toString("base64");
      return `import { embeddedFile } from ${helper}; export default embeddedFile("${base64}", "${type}");`;
    },
  };
}

/** One script that is not a module, and so has no `import.meta`. @param {string} input */
async function bundleClassicScript(input, plugins = []) {
  const { output: files } = await rolldown({
    input,
    plugins,
    write: false,
    resolve: { alias: { "shaderyard/element": join(source, "element.ts"), shaderyard: join(source, "index.ts") } },
    transform: { target: "es2022", define: { "import.meta.url": "location.href" } },
    output: { format: "iife", minify: true, codeSplitting: false },
  });
  return files[0].code;
}

/** @param {string} input */
async function bundleWorker(input) {
  const options = { minify: true, codeSplitting: false };
  return (await rolldown({ input, plugins: [filesByUrl()], write: false, output: options })).output;
}

/** @param {{ quick: boolean }} options */
export async function buildLib({ quick }) {
  say("Bundling the package into dist/lib");
  rmSync(lib, { recursive: true, force: true });
  const input = ["index.ts", "element.ts", "react.ts"].map((name) => join(source, name));
  await rolldown({
    input,
    external: [/^react($|\/)/],
    plugins: [filesByUrl()],
    transform: { target: "es2022" },
    // An entry's "use client" is kept; only one inside a chunk would be lost.
    onLog: (level, log, handle) => log.code === "MODULE_LEVEL_DIRECTIVE" || handle(level, log),
    preserveEntrySignatures: "allow-extension",
    output: {
      dir: lib,
      minify: !quick,
      chunkFileNames: "[name].js",
      // All that a first frame needs compresses best as one file. The group takes in what these import.
      codeSplitting: { groups: [{ name: "core", test: /www[\\/]lib[\\/](view|references|schemas)\.ts$/ }] },
    },
  });
  if (!quick) run("tsc", ["--project", "tsconfig.types.json"]);
}

/** The site is a client of the built package, which it loads from its own copy in lib/. @param {{ quick: boolean }} options */
export async function buildSite({ quick }) {
  say("Bundling the playground into dist/site");
  const input = ["index.html", "embed.html"].map((name) => join(app, name));
  const paths = { shaderyard: "../lib/index.js", "shaderyard/element": "../lib/element.js" };
  const vite = await import("vite");
  await vite.build({
    configFile: false,
    root: app,
    base: "./",
    logLevel: "warn",
    define: { "import.meta.env.PACKAGE_TARBALL": JSON.stringify(`${manifest.name}-${manifest.version}.tgz`) },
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
  const player = await bundleClassicScript(join(app, "share/page/single-file.ts"), [embeddedFiles()]);
  writeFileSync(join(site, "single-file.js"), player);
  packForSite();
}

/** The package is on no registry, so the site carries it for the React snippet to install. */
function packForSite() {
  // A copy without scripts: some versions of npm run `prepare` whatever they are told, and that builds everything.
  const folder = mkdtempSync(join(tmpdir(), "shaderyard-pack-"));
  try {
    for (const path of [...manifest.files, "README.md", "LICENSE"]) {
      cpSync(join(root, path), join(folder, path), { recursive: true });
    }
    writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, scripts: undefined }, null, 2));
    output("npm", ["pack", folder, "--silent", "--pack-destination", site]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
