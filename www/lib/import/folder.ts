// The files that came together: which one is the model, and which one a URI in it means.
import { fileName, percentDecoded } from "../assets/fetch.ts";
import { ShaderyardError } from "../error.ts";

/** What archivers and file managers add. */
const CLUTTER = /(^|\/)(__MACOSX\/|\._|\.DS_Store$)/;
/** What may be the entry, best first. The last are named only so that the error can say what they are. */
const ENTRIES = [/\.(glb|gltf|vrm)$/i, /\.obj$/i, /\.zip$/i, /\.(fbx|blend|dae|stl|ply|usd[acz]?)$/i];

/** Windows and macOS ignore letter case, and macOS decomposes accents, so models made there are loose about both. */
function canonical(path: string): string {
  const steps: string[] = [];
  for (const step of path.normalize().toUpperCase().split(/[\\/]/)) {
    if (step === "..") steps.pop();
    else if (step && step !== ".") steps.push(step);
  }
  return steps.join("/");
}

/** Many archivers write UTF-8 names without saying so, and those arrive here as one character a byte. */
export function archivedName(name: string): string {
  const escaped = name.replace(/[%\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
  const decoded = percentDecoded(escaped);
  return decoded === escaped ? name : decoded;
}

export interface FolderFile {
  path: string;
  blob: Blob;
}

export class Folder {
  readonly entry: string;
  readonly file: Blob;
  /** The other models of the same kind. */
  readonly others: string[];
  readonly #byPath = new Map<string, FolderFile>();
  readonly #byName = new Map<string, string[]>();

  constructor(name: string, given: Iterable<[string, Blob]>) {
    const files = new Map([...given].filter(([path]) => !CLUTTER.test(path)));
    const depth = (path: string) => path.split("/").length;
    const paths = [...files.keys()].sort((a, b) => depth(a) - depth(b) || (a < b ? -1 : 1));
    const kind = ENTRIES.find((pattern) => paths.some((path) => pattern.test(path)));
    if (!kind && paths.length !== 1) {
      const cause = `holds no model: none of its ${paths.length} files is a .glb, .gltf or .obj`;
      throw new ShaderyardError("asset", `"${name}" ${cause}. Add the model itself.`);
    }
    [this.entry, ...this.others] = paths.filter((path) => kind?.test(path) ?? true);
    this.file = files.get(this.entry)!;
    for (const [given, blob] of files) {
      const path = canonical(given);
      // The exact spelling wins where two files differ only in case.
      const file = { path: given, blob };
      this.#byPath.set(path, file).set(`/${given}`, file);
      this.#byName.set(fileName(path), [...(this.#byName.get(fileName(path)) ?? []), path]);
    }
  }

  /** The path that a URI in the model spells. */
  pathOf(uri: string): string {
    return this.entry.slice(0, this.entry.length - fileName(this.entry).length) + uri;
  }

  /** Files chosen one by one have lost their folders, so failing the whole path, its longest ending decides. */
  find(uri: string): FolderFile | undefined {
    const spellings = [percentDecoded(uri), uri].map((spelling) => this.pathOf(spelling));
    for (const key of [...spellings.map((path) => `/${path}`), ...spellings.map(canonical)]) {
      if (this.#byPath.has(key)) return this.#byPath.get(key);
    }
    for (const path of spellings.map(canonical)) {
      const wanted = path.split("/").reverse();
      const shared = (other: string) =>
        other
          .split("/")
          .reverse()
          .filter((step, at) => step === wanted[at]).length;
      const [best] = (this.#byName.get(wanted[0]) ?? []).toSorted((a, b) => shared(b) - shared(a));
      if (best) return this.#byPath.get(best);
    }
    return undefined;
  }
}
