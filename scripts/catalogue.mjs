// Derives from the effects' WGSL all that repeats their parameters: the schemas, their types and the reference page.
// It also hands the core's limits to TypeScript.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./lib/shell.mjs";

const read = (path) => readFileSync(join(root, path), "utf8");
const write = (path, text) => writeFileSync(join(root, path), text);

const core = await import(pathToFileURL(join(root, "www/lib/generated/core.js")));
core.initSync({ module: readFileSync(join(root, "www/lib/generated/core_bg.wasm")) });

/** @param {string} path under shaders/ */
function schema(path) {
  return core.describe_effect(read(`shaders/${path}.wgsl`), false);
}

const { effects: ids, models, images, limits } = JSON.parse(core.built_in());
const effects = Object.fromEntries(ids.map((id) => [id, schema(`effects/${id}`)]));
const general = Object.fromEntries(["material", "sun", "camera"].map((name) => [name, schema(`settings/${name}`)]));
const settings = { ...general, models, images, hooks: read("shaders/api/hooks.wgsl") };
write("www/lib/generated/catalogue.json", JSON.stringify({ effects, settings }));
const constants = Object.entries(limits).map(([name, value]) => `export const ${name} = ${value};\n`);
write("www/lib/generated/limits.ts", constants.join(""));

const union = (names) => names.map((name) => JSON.stringify(name)).join(" | ");
const TYPES = {
  number: "number",
  integer: "number",
  vec2: "Vec2 | number",
  vec3: "Vec3",
  color: "Color",
  boolean: "boolean",
  image: 'BuiltInImage | "none" | Source',
};
const capital = (id) => id[0].toUpperCase() + id.slice(1);
const shown = (value) => (value === null ? "none" : JSON.stringify(value).replaceAll(",", ", "));

function declaration(name, { description, params }) {
  const fields = params.map(
    (param) =>
      `  /** ${param.help} Default: ${shown(param.default)}. */\n` +
      `  ${param.name}?: ${TYPES[param.type] ?? union(param.choices)};\n`,
  );
  return `/** ${description} */\nexport interface ${name} {\n${fields.join("")}}\n`;
}

write(
  "www/lib/generated/effects.ts",
  [
    'import type { Color, Source, Vec2, Vec3 } from "../values.ts";\n',
    `export type BuiltInModel = ${union(models)};\nexport type BuiltInImage = ${union(images)};\n`,
    ...Object.entries(general).map(([name, schema]) => declaration(capital(name), schema)),
    ...ids.map((id) => declaration(`${capital(id)}Params`, effects[id])),
    `export interface BuiltInEffects {\n${ids.map((id) => `  ${id}: ${capital(id)}Params;\n`).join("")}}\n`,
  ].join("\n"),
);

function accepted({ type, choices, range, min, max, unit, rate }) {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(", ");
  const limits = [min !== undefined && `≥ ${min}`, max !== undefined && `≤ ${max}`];
  return [rate ? `${type} (rate)` : type, unit, range && `slider ${range.join(" to ")}`, ...limits]
    .filter(Boolean)
    .join(", ");
}

function section(id, { title, description, params }) {
  const row = (param) => `| \`${param.name}\` | \`${shown(param.default)}\` | ${accepted(param)} | ${param.help} |\n`;
  const head = "| Parameter | Default | Takes | Meaning |\n| --- | --- | --- | --- |\n";
  return `## \`${id}\`: ${title}\n\n${description}\n\n${head}${params.map(row).join("")}`;
}

const imageRows = [...read("shaders/passes/images.wgsl").matchAll(/((?:\/\/\/.*\n)+)fn image_(\w+)/g)].map(
  ([, help, name]) =>
    `| \`${name}\` | ${help
      .replaceAll(/\/\/\/|@alpha/g, "")
      .replaceAll(/\s+/g, " ")
      .trim()} |\n`,
);

write(
  "docs/effects.md",
  [
    "<!-- Written by scripts/catalogue.mjs from shaders/. Edit the WGSL, not this page. -->\n\n# Effects\n",
    "Effects stack on any object, in the order of this page. Each also takes `when` and `parts`: see the\n" +
      "[scene format](scene-format.md). A slider's range is a suggestion. A rate accumulates, so changing it makes no jump.\n",
    "```json\n" +
      '{ "model": "tank", "effects": { "teamColor": { "color": "#2c6fd3" }, "outline": { "when": "hover" } } }\n' +
      "```\n",
    ...ids.map((id) => section(id, effects[id])),
    "# Settings\n",
    ...Object.entries(general).map(([name, schema]) => section(name, schema)),
    `# Built-in images\n\n| Name | What it is |\n| --- | --- |\n${imageRows.join("")}`,
  ].join("\n"),
);
