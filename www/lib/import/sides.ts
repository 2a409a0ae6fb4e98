// A model's side files: among the files that came with it, or beside its URL.
import { fileName, percentDecoded } from "../assets/fetch.ts";
import { identify, wrongFormat } from "../assets/identify.ts";
import { damaged, type ImageFile, inspectImage } from "../assets/image.ts";
import { ShaderyardError } from "../error.ts";
import type { Folder, FolderFile } from "./folder.ts";
import { MAX_MODEL_BYTES, type Need, TOO_LARGE } from "./jobs.ts";

const MAX_LISTED = 8;

interface Model {
  name: string;
  folder: Folder;
  obj: boolean;
  url?: string;
}

const isBadFile = (error: unknown): error is ShaderyardError =>
  error instanceof ShaderyardError && error.code === "asset";

export class SideFiles {
  /** For the importer. Of an image it needs to know only that it is there. */
  readonly answers = new Map<string, Blob | null>();
  /** The model and the side files that it took, by paths under which a `Folder` finds them again. */
  readonly used = new Map<string, Blob>();
  readonly #images = new Map<string, { path: string; image: ImageFile }>();
  /** Why each map that the model goes without is not there, by its URI. */
  readonly #leftOut = new Map<string, string>();
  readonly #model: Model;
  readonly #fetchFile: (url: string) => Promise<Blob>;
  #bytes: number;

  constructor(model: Model, fetchFile: (url: string) => Promise<Blob>) {
    this.#model = model;
    this.#fetchFile = fetchFile;
    this.#bytes = model.folder.file.size;
    this.used.set(model.folder.entry, model.folder.file);
  }

  image(uri: string): ImageFile {
    const found = this.#images.get(uri);
    if (!found) throw damaged(uri);
    return found.image;
  }

  /** Has the model go without a map, if `error` is that map's fault. Throws any other. */
  leaveOut(uri: string, error: unknown): void {
    if (!isBadFile(error)) throw error;
    this.#leftOut.set(uri, error.message);
    this.answers.set(uri, null);
    const found = this.#images.get(uri);
    if (found) this.used.delete(found.path);
  }

  warnings(): string[] {
    const causes = [...this.#leftOut.values()].sort();
    const more = causes.length > MAX_LISTED ? [`It is shown without ${causes.length - MAX_LISTED} more maps.`] : [];
    return [...causes.slice(0, MAX_LISTED).map((cause) => `It is shown without a map. ${cause}`), ...more];
  }

  async supply(needs: Need[]): Promise<void> {
    const { name } = this.#model;
    const attempt = (need: Need) =>
      this.#answer(need).catch((error: unknown) => {
        if (!isBadFile(error)) throw error;
        if (!need.optional) throw new ShaderyardError("asset", `"${name}" needs a side file. ${error.message}`);
        if (need.image) this.#leftOut.set(need.uri, error.message);
      });
    for (const { uri } of needs) this.answers.set(uri, null);
    await Promise.all(needs.map(attempt));
    const absent = needs.filter(({ uri }) => !this.answers.get(uri));
    if (absent.every(({ optional }) => optional)) return;
    const missing = absent.map(({ uri }) => `"${percentDecoded(uri)}"`);
    const more = missing.length > MAX_LISTED ? ` and ${missing.length - MAX_LISTED} more` : "";
    const remedy = "Add the model together with its files (as a folder or a .zip), or export it as one .glb.";
    throw new ShaderyardError(
      "asset",
      `"${name}" is missing ${missing.slice(0, MAX_LISTED).join(", ")}${more}. ${remedy}`,
    );
  }

  async #answer({ uri, image }: Need): Promise<void> {
    const found = await this.#find(uri);
    if (!found) {
      if (image) this.#leftOut.set(uri, `"${percentDecoded(uri)}" is missing. Add it beside the model.`);
      return;
    }
    const { path, blob } = found;
    this.#bytes += blob.size;
    if (this.#bytes > MAX_MODEL_BYTES) throw new ShaderyardError("limit", `"${this.#model.name}": ${TOO_LARGE}`);
    if (image) {
      this.#images.set(uri, { path, image: await inspectImage(blob, percentDecoded(uri)) });
      this.answers.set(uri, this.answers.get(uri) ?? new Blob());
    } else {
      const format = await identify(blob, uri);
      if (format === "HTML" || format === "LFS") throw wrongFormat(uri, format, "file");
      this.answers.set(uri, blob);
    }
    this.used.set(path, blob);
  }

  async #find(uri: string): Promise<FolderFile | undefined> {
    const { folder, obj, url: base } = this.#model;
    const found = folder.find(uri);
    if (found && found.blob !== folder.file) return found;
    // An OBJ holds paths, not URIs. One that starts at the root of its author's disk is looked for beside it.
    const path = /^([a-z]:|[\\/])/i.test(uri) ? fileName(uri) : uri;
    const address = obj ? path.replace(/[%?#]/g, encodeURIComponent) : uri;
    const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
    return url?.host ? { path: folder.pathOf(uri), blob: await this.#fetchFile(url.href) } : undefined;
  }
}
