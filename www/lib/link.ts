// Permalinks and scene files, to and from scene documents. The core checks what a document says; this only decodes it.
import { ShaderyardError } from "./error.ts";
import { loadPreset } from "./presets/index.ts";
import type { Scene } from "./types.ts";

const MAX_SCENE_BYTES = 32 * 2 ** 20;
/** Far deeper than any scene, and far shallower than the stack. */
const MAX_DEPTH = 32;
const MAX_LINK_ASSET_BYTES = 64 * 2 ** 10;
/** zlib inflates a byte to 1,032 at most, so a slice this long cannot overshoot the limit by much. */
const INFLATE_SLICE = 4096;
const ASSET = "asset:";

export interface LinkOptions {
  /** The files behind the scene's `asset:NAME` slots. They travel in the link while they fit 64 KB in all. */
  assets?: Record<string, Blob>;
  /** Called with the name of each asset that the scene uses and the link does not carry. */
  onOmit?: (name: string) => void;
}

/** What a stranger's scene would do that a visitor should agree to first. */
export interface Consent {
  /** Other origins that it fetches from. */
  origins: string[];
  /** The ids of the WGSL effects that it brings. */
  customEffects: string[];
}

type Entries = Record<string, unknown>;
/** A place in a document that may name a model or an image. */
type Slot = { owner: Entries; key: string; value: string };

const isEntries = (value: unknown): value is Entries => typeof value === "object" && !!value && !Array.isArray(value);
const children = (value: unknown): Entries[] => (isEntries(value) ? Object.values(value).filter(isEntries) : []);

/** Each map's base and object's model, and the text values of materials and effects. Labels are never slots. */
function* slots(scene: Scene): Generator<Slot> {
  for (const map of children(scene.maps)) {
    if (typeof map.base === "string") yield { owner: map, key: "base", value: map.base };
  }
  for (const object of children(scene.objects)) {
    if (typeof object.model === "string") yield { owner: object, key: "model", value: object.model };
    for (const look of [object, ...children(object.parts)]) {
      for (const owner of [look.material, ...children(look.effects)].filter(isEntries)) {
        for (const [key, value] of Object.entries(owner)) if (typeof value === "string") yield { owner, key, value };
      }
    }
  }
}

/** The permalink fragment of a scene, `#` included. */
export async function encodeLink(scene: Scene, { assets = {}, onOmit }: LinkOptions = {}): Promise<string> {
  const copy = structuredClone(scene);
  const uses = new Map<string, Slot[]>();
  for (const slot of slots(copy)) {
    if (!slot.value.startsWith(ASSET)) continue;
    const name = slot.value.slice(ASSET.length);
    if (!uses.get(name)?.push(slot)) uses.set(name, [slot]);
  }

  // Smallest first, so that as many as possible fit.
  const sizeOf = (name: string) => (assets[name] instanceof Blob ? assets[name].size : Number.MAX_SAFE_INTEGER);
  let room = MAX_LINK_ASSET_BYTES;
  for (const [name, places] of [...uses].sort(([a], [b]) => sizeOf(a) - sizeOf(b))) {
    if (sizeOf(name) > room) {
      onOmit?.(name);
      continue;
    }
    room -= sizeOf(name);
    const url = `data:${assets[name].type || "application/octet-stream"};base64,${await toBase64(assets[name])}`;
    for (const { owner, key } of places) owner[key] = url;
  }

  const json = new Blob([JSON.stringify(copy)]);
  if (json.size > MAX_SCENE_BYTES) throw tooLarge();
  const packed = await toBase64(new Response(json.stream().pipeThrough(new CompressionStream("deflate"))));
  return `#scene=${packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function toBase64(source: Blob | Response): Promise<string> {
  return btoa(Array.from(new Uint8Array(await source.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

/** The scene of a `#scene=` or `#preset=` link: a fragment or a whole URL, also as chat and mail programs leave it. */
export async function decodeLink(link: string): Promise<Scene> {
  // Undoes percent-encoding, however often it was applied.
  const text = String(link).replace(/%(?:25)*([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  // The page's own query may have a `scene` too, so only the fragment counts.
  const fragment = text.slice(text.indexOf("#") + 1).trim();
  const found = [...fragment.matchAll(/(?:^|[#&?])(scene|preset)=([\w-]*)(\s+[\w-]{20})?/g)];
  if (found.length === 0) throw invalidLink("This link holds no scene: it should end in #scene=… or #preset=….");
  const [[, kind, payload, continued]] = found;
  if (found.some((other) => other[2] !== payload)) throw invalidLink("This link names two scenes. Keep one of them.");
  if (kind === "preset") return loadPreset(payload);

  const json = await inflate(payload).catch((error: unknown) => {
    if (error instanceof ShaderyardError) throw error;
    const cause = continued ? "is broken by a space or a line break" : "is cut short or damaged";
    throw invalidLink(`This link ${cause}. Copy the whole of it again, or ask its sender for a scene file.`);
  });
  return parse(json, "invalid-link", "The scene in this link");
}

async function inflate(base64url: string): Promise<string> {
  if (base64url.length > MAX_SCENE_BYTES * 1.5) throw tooLarge();
  const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
  let read = 0;
  const slices = new ReadableStream<BufferSource>({
    pull(stream) {
      if (read >= binary.length) return stream.close();
      stream.enqueue(Uint8Array.from(binary.slice(read, (read += INFLATE_SLICE)), (char) => char.charCodeAt(0)));
    },
  });
  return readText(slices.pipeThrough(new DecompressionStream("deflate")));
}

/** Stops reading at the limit. */
async function readText(stream: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<string> {
  const reader = stream.getReader();
  const chunks: BlobPart[] = [];
  let length = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
    if ((length += next.value.length) > MAX_SCENE_BYTES) {
      await reader.cancel();
      throw tooLarge();
    }
  }
  return new Blob(chunks).text();
}

/** The scene file at `url`. The models and images that it names are relative to it, as a glTF's side files are. */
export async function fetchScene(url: string, signal?: AbortSignal): Promise<Scene> {
  const failure = (cause: string) =>
    new ShaderyardError("asset", `The scene file ${url} could not be fetched (${cause}). Check its address and CORS.`);
  const response = await fetch(url, { signal }).catch((error: Error) => Promise.reject(failure(error.message)));
  if (!response.ok || !response.body) throw failure(`HTTP ${response.status}`);
  const scene = parseScene(await readText(response.body));
  for (const { owner, key, value } of slots(scene)) {
    // No built-in name, choice or colour has a dot or a slash.
    const isRelative = /[./]/.test(value) && !URL.canParse(value) && URL.canParse(value, response.url);
    if (isRelative) owner[key] = new URL(value, response.url).href;
  }
  return scene;
}

/** The document in a scene file's text. */
export function parseScene(text: string): Scene {
  if (text.length > MAX_SCENE_BYTES || new Blob([text]).size > MAX_SCENE_BYTES) throw tooLarge();
  return parse(text.replace(/^\uFEFF/, ""), "invalid-scene", "This scene file");
}

function parse(json: string, code: "invalid-link" | "invalid-scene", subject: string): Scene {
  checkDepth(json);
  let scene: unknown;
  try {
    scene = JSON.parse(json);
  } catch (error) {
    const advice = json.includes("\0")
      ? "is not UTF-8 text. Save it as UTF-8 JSON."
      : json.trimStart().startsWith("<")
        ? "is a web page, not JSON. Check its address."
        : `is not valid JSON. Correct this: ${(error as Error).message}`;
    throw new ShaderyardError(code, `${subject} ${advice}`);
  }
  if (!isEntries(scene)) throw new ShaderyardError(code, `${subject} should be a JSON object, like { "objects": {} }.`);
  return scene as Scene;
}

/** Looks before parsing, which would allocate every level first. */
function checkDepth(json: string): void {
  let depth = 0;
  let quoted = false;
  for (let at = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') quoted = !quoted;
    else if (quoted) at += char === "\\" ? 1 : 0;
    else if (char === "}" || char === "]") depth--;
    else if ((char === "{" || char === "[") && ++depth > MAX_DEPTH) {
      throw new ShaderyardError("limit", `A scene may nest ${MAX_DEPTH} levels deep at most. Check that this is one.`);
    }
  }
}

/** What to ask a visitor before showing a stranger's scene, or null if there is nothing. */
export function consentNeeded(scene: Scene, base: string = location.href): Consent | null {
  const origins = new Set<string>();
  // The base is parsed again for each slot, and its fragment may be a whole scene.
  const [page] = base.split("#");
  for (const { value } of slots(scene)) {
    const url = URL.canParse(value, page) ? new URL(value, page) : null;
    if (url?.protocol.startsWith("http")) origins.add(url.origin);
  }
  origins.delete(new URL(base).origin);
  const customEffects = isEntries(scene.customEffects) ? Object.keys(scene.customEffects) : [];
  return origins.size + customEffects.length > 0 ? { origins: [...origins], customEffects } : null;
}

const invalidLink = (message: string) => new ShaderyardError("invalid-link", message);
const tooLarge = () =>
  new ShaderyardError("limit", "A scene may be 32 MB at most. Name large models and images by URL.");
