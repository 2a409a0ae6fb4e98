// WGSL for CodeMirror: colours, indentation and completion.
import { type Completion, type CompletionContext, type CompletionResult, snippet } from "@codemirror/autocomplete";
import { StreamLanguage, syntaxTree } from "@codemirror/language";
import { settingSchemas } from "../../state/schemas.ts";
import { entries } from "./guide.ts";

const words = (text: string): Set<string> => new Set(text.split(" "));
const KEYWORDS = words(
  "alias break case const continue default discard else false fn for if let loop return struct switch true var while",
);
const FUNCTIONS = words(
  "abs acos all any asin atan2 ceil clamp cos cross degrees distance dot dpdx dpdy exp exp2 floor fract fwidth length " +
    "log log2 max min mix normalize pow radians reflect refract round saturate select sign sin smoothstep sqrt step tan",
);
const TYPE = /^(?:[fiu]32|bool|ptr|array|vec\d[fiu]?|mat\dx\df?|[A-Z]\w*[a-z]\w*)$/;
const STRUCT = /struct\s+(\w+)\s*\{([^}]*)\}/g;
const FIELD = /((?:\/\/\/.*\s*)*)(?<![\p{L}\d_])([\p{L}\d_]+)\s*:\s*([\w<>]+)/gu;

interface State {
  /** Open brackets, and open block comments. */
  depth: number;
  comments: number;
  inDoc: boolean;
}

export const wgsl = StreamLanguage.define<State>({
  startState: () => ({ depth: 0, comments: 0, inDoc: false }),
  token(stream, state) {
    if (stream.sol()) state.inDoc = false;
    if (stream.eatSpace()) return null;
    if (state.inDoc) {
      if (stream.match(/^@\w+/)) return "annotation";
      stream.match(/^\S+/);
      return "docComment";
    }
    if (stream.match("/*")) state.comments++;
    if (state.comments > 0) {
      if (stream.match("*/")) state.comments--;
      else if (!stream.match(/^[^*/]+/) && !stream.match("/*", false)) stream.next();
      return "blockComment";
    }
    if (stream.match(/^\/\/[/!]/)) return ((state.inDoc = true), "docComment");
    if (stream.match(/^\/\/.*/)) return "lineComment";
    if (stream.match(/^(?:0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)[fiuh]?/i)) return "number";
    if (stream.match(/^[\p{L}_][\p{L}\d_]*/u)) {
      const word = stream.current();
      if (KEYWORDS.has(word)) return "keyword";
      return TYPE.test(word) ? "typeName" : stream.peek() === "(" ? "variableName.function" : null;
    }
    const sign = stream.next() ?? "";
    state.depth += Number("{([".includes(sign)) - Number("})]".includes(sign));
    return null;
  },
  indent: (state, after, { unit }) => Math.max(state.depth - Number(/^[})\]]/.test(after)), 0) * unit,
  languageData: { commentTokens: { line: "//" }, indentOnInput: /^\s*[})\]]$/, autocomplete: complete },
});

const nameIn = (form: string): string => /[@\w]+/.exec(form.replace(/^fn /, ""))![0];

const listed = (heading: string, type: string): Completion[] =>
  entries(heading).map(({ form, help }) => {
    const label = nameIn(form);
    return { label, type, info: help, detail: form.slice(label.length) };
  });

/** The fields of each struct, by its name. */
function structsIn(source: string): Map<string, Completion[]> {
  const fields = (body: string): Completion[] =>
    Array.from(body.replaceAll(/(?<!\/)\/\/(?!\/).*/g, "").matchAll(FIELD), ([, comment, label, detail]) => ({
      label: label!,
      type: "property",
      detail,
      info: comment!.replaceAll(/\/\/\/|@.*|`/g, "").trim() || undefined,
    }));
  return new Map(Array.from(source.matchAll(STRUCT), ([, name, body]) => [name!, fields(body!)]));
}

/** What follows `path.`, where the first name's type is the one last declared for it before the cursor. */
function members(path: string[], before: string, source: string): Completion[] {
  const structs = structsIn(`${settingSchemas.value?.hooks}\n${source}`);
  structs.set("Rate", listed("Rates", "property"));
  structs.set(
    "Rate2",
    ["x", "y"].map((label) => ({ label, type: "property", detail: "Rate" })),
  );
  structs.set("Image", listed("Images", "property"));
  structs.set("Frame", listed("The frame", "property"));
  const declarations = before.matchAll(
    new RegExp(`\\b${path[0]}\\s*:\\s*(?:ptr\\s*<\\s*function\\s*,\\s*)?(\\w+)`, "g"),
  );
  let type = path[0] === "frame" ? "Frame" : [...declarations].at(-1)?.[1];
  for (const name of path.slice(1)) type = structs.get(type ?? "")?.find(({ label }) => label === name)?.detail;
  return structs.get(type ?? "") ?? [];
}

/** What the effect's own fields give it, and the names that it declares. */
function ownNames(source: string): Completion[] {
  const images = Array.from(source.matchAll(/(\w+)\s*:\s*Image\b/g), ([, name]) => `sample_${name}`);
  const choices = Array.from(source.matchAll(/@choices([^@\n]*)(?:.*\s*\/\/.*)*\s*(\w+)\s*:/g), ([, names, field]) =>
    (names!.match(/[\w-]+/g) ?? []).map((name) => `${field}_${name}`.replaceAll("-", "_").toUpperCase()),
  );
  const declared = Array.from(source.matchAll(/\b(?:let|var|const|fn) +(\w+)(?= *[:=(])/g), ([, name]) => name!);
  return [...new Set([...images, ...choices.flat(), ...declared])].map((label) => ({ label, type: "variable" }));
}

function complete(context: CompletionContext): CompletionResult | null {
  const { state, pos, explicit } = context;
  const [source, before] = [state.doc.toString(), state.sliceDoc(0, pos)];
  const word = context.matchBefore(/@?\w*/)!;
  const offer = (options: Completion[]): CompletionResult => ({ from: word.from, options, validFor: /^@?\w*$/ });
  if (word.text.startsWith("@")) return offer(listed("Annotations", "keyword"));
  const line = state.sliceDoc(state.doc.lineAt(pos).from, word.from);
  if (line.includes("//") || /comment/i.test(syntaxTree(state).resolveInner(pos, -1).name)) return null;
  const path = /(?<![\w.])((?:[a-z_]\w*\.)+)$/i.exec(line.replaceAll(/\(\*(\w+)\)/g, "$1"))?.[1];
  if (path) return offer(members(path.split(".").slice(0, -1), before, source));
  if (line.endsWith(".") || /^\d/.test(word.text) || !(word.text || explicit)) return null;
  if (/^\s*fn $/.test(line)) {
    const hooks = entries("Hooks").map(({ form, help }) => {
      const apply = snippet(`${form.slice("fn ".length)} {\n\t\${}\n}`);
      return { label: nameIn(form), type: "function", info: help, apply };
    });
    return offer(hooks);
  }
  if (/struct\s+Params\s*\{[^}]*$/.test(before))
    return /:\s*$/.test(line) ? offer(listed("Field types", "type")) : null;
  // A name that is being made up is not one to complete.
  if (/\b(?:let|var|const) $/.test(line)) return null;
  const plain = [...KEYWORDS, ...FUNCTIONS, "frame", "vec2f", "vec3f", "vec4f"].map((label) => ({ label, boost: -1 }));
  return offer([...listed("Helpers", "function"), ...ownNames(source), ...plain]);
}
