// Permalinks and scene files, to and from scene documents. The core checks what a document says; this only decodes it.
import { ShaderyardError } from "./error.ts";
import { MAX_SCENE_BYTES, MAX_SCENE_DEPTH } from "./generated/limits.ts";
import { loadPreset } from "./presets/index.ts";
import { ASSET_PREFIX, type FileReference, fileReferences, isEntries } from "./references.ts";
import type { Scene } from "./types.ts";

const MAX_LINK_ASSET_BYTES = 64 * 2 ** 10;
/** zlib inflates a byte to 1,032 at most, so a slice this long cannot overshoot the limit by much. */
const INFLATE_SLICE = 4096;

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

/** A link's document. `assets` holds the `data:` URLs that several slots share, which name them as `asset:NAME`. */
type LinkedScene = Scene & { assets?: unknown };

/** The permalink fragment of a scene, `#` included. */
export async function encodeLink(scene: Scene, options: LinkOptions = {}): Promise<string> {
  const copy = structuredClone(scene);
  const spareBytes = MAX_SCENE_BYTES - new Blob([JSON.stringify(copy)]).size;
  if (spareBytes < 0) throw tooLarge();
  await inlineAssets(copy, spareBytes, options);
  // Markdown and chat programs take a final "_" or "-" for punctuation. A space after the JSON changes the checksum.
  for (let json = JSON.stringify(withSharedFiles(copy)); ; json += " ") {
    const packed = await toBase64(
      new Response(new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"))),
    );
    const payload = packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    if (!/[_-]$/.test(payload)) return `#scene=${payload}`;
  }
}

function groupBySource(references: FileReference[]): FileReference[][] {
  const groups = new Map<string, FileReference[]>();
  for (const reference of references) {
    if (!groups.get(reference.source)?.push(reference)) groups.set(reference.source, [reference]);
  }
  return [...groups.values()];
}

/** Turns the assets that fit into `data:` URLs. The document may grow by `spareBytes` and still open. */
async function inlineAssets(scene: Scene, spareBytes: number, { assets = {}, onOmit }: LinkOptions): Promise<void> {
  const named = groupBySource(fileReferences(scene)).flatMap((uses) => {
    const name = uses[0].asset;
    if (name === undefined) return [];
    return { name, uses, size: assets[name] instanceof Blob ? assets[name].size : Number.MAX_SAFE_INTEGER };
  });
  let room = MAX_LINK_ASSET_BYTES;
  // Smallest first, so that as many as possible fit.
  for (const { name, uses, size } of named.sort((a, b) => a.size - b.size)) {
    const url = size <= room && (await toDataUrl(assets[name]));
    if (!url || url.length * uses.length > spareBytes) {
      onOmit?.(name);
      continue;
    }
    room -= size;
    spareBytes -= url.length * uses.length;
    for (const { owner, key } of uses) owner[key] = url;
  }
}

/** Writes each repeated `data:` URL once. zlib looks back only 32 KB, so it would not see the repeats. */
function withSharedFiles(scene: Scene): LinkedScene {
  const references = fileReferences(scene);
  const taken = new Set(references.map(({ asset }) => asset));
  const assets: Record<string, string> = {};
  let number = 0;
  for (const uses of groupBySource(references)) {
    if (uses.length < 2 || !uses[0].source.startsWith("data:")) continue;
    do number++;
    while (taken.has(String(number)));
    assets[number] = uses[0].source;
    for (const { owner, key } of uses) owner[key] = ASSET_PREFIX + number;
  }
  return number > 0 ? { ...scene, assets } : scene;
}

/** The reverse of `withSharedFiles`. */
function withoutSharedFiles(linked: LinkedScene): Scene {
  const { assets, ...scene } = linked;
  if (!isEntries(assets)) return linked;
  let bytes = 0;
  for (const { owner, key, asset } of fileReferences(scene)) {
    const url = asset === undefined ? undefined : assets[asset];
    if (typeof url !== "string" || !url.startsWith("data:")) continue;
    if ((bytes += url.length) > MAX_SCENE_BYTES) throw tooLarge();
    owner[key] = url;
  }
  return scene;
}

async function toDataUrl(file: Blob): Promise<string> {
  return `data:${file.type || "application/octet-stream"};base64,${await toBase64(file)}`;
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

  // Markdown strips a link's final underscores. Only a whole group of four characters can end in one.
  const mended = payload + "_".repeat(4 - (payload.length % 4));
  const unlessLimit = (next: () => Promise<string>) => (error: unknown) =>
    error instanceof ShaderyardError ? Promise.reject(error) : next();
  const cause = continued ? "is broken by a space or a line break" : "is cut short or damaged";
  const broken = invalidLink(`This link ${cause}. Copy the whole of it again, or ask its sender for a scene file.`);
  const json = await inflate(payload)
    .catch(unlessLimit(() => inflate(mended)))
    .catch(unlessLimit(() => Promise.reject(broken)));
  return withoutSharedFiles(parse(json, "invalid-link", "The scene in this link"));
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
  for (const { owner, key, source } of fileReferences(scene)) {
    const isRelative = !URL.canParse(source) && URL.canParse(source, response.url);
    if (isRelative) owner[key] = new URL(source, response.url).href;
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
    else if ((char === "{" || char === "[") && ++depth > MAX_SCENE_DEPTH) {
      throw new ShaderyardError(
        "limit",
        `A scene may nest ${MAX_SCENE_DEPTH} levels deep at most. Check that this is one.`,
      );
    }
  }
}

/** What to ask a visitor before showing a stranger's scene, or null if there is nothing. */
export function consentNeeded(scene: Scene, base: string = location.href): Consent | null {
  const origins = new Set<string>();
  // The base is parsed again for each slot, and its fragment may be a whole scene.
  const [page] = base.split("#");
  for (const { source } of fileReferences(scene)) {
    const url = URL.canParse(source, page) ? new URL(source, page) : null;
    if (url?.protocol.startsWith("http")) origins.add(url.origin);
  }
  origins.delete(new URL(base).origin);
  const customEffects = isEntries(scene.customEffects) ? Object.keys(scene.customEffects) : [];
  return origins.size + customEffects.length > 0 ? { origins: [...origins], customEffects } : null;
}

const invalidLink = (message: string) => new ShaderyardError("invalid-link", message);
const tooLarge = () =>
  new ShaderyardError("limit", "A scene may be 32 MB at most. Name large models and images by URL.");
