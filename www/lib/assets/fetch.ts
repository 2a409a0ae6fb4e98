// Fetches a model's or an image's bytes, within what a link may ask for.
import pLimit from "p-limit";
import { ShaderyardError } from "../error.ts";
import type { MountOptions } from "../types.ts";

const MAX_BYTES = 512 * 2 ** 20;
/** A blob copies its bytes. Made piece by piece, that overlaps the download and never holds the page for long. */
const PIECE_BYTES = 2 ** 20;

/** Chromium fails a page's requests once about 1,300 are waiting, in a way that looks like a refusal by CORS. */
const inTurn = pLimit(128);

export interface FetchOptions {
  signal?: AbortSignal;
  /** A link is a stranger's input, and may fetch less. */
  fromLink?: boolean;
  allowOrigin?: MountOptions["allowOrigin"];
}

export interface Fetched {
  blob: Blob;
  /** The file's own name. */
  name: string;
  /** After redirects: what its side files are relative to. */
  url?: string;
}

export const fileName = (path: string): string => path.split(/[\\/]/).at(-1)!;

/** The text as it is, where a "%" in it is no escape. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export async function fetchFile(
  address: string,
  { fromLink, allowOrigin, signal }: FetchOptions,
  onProgress: (loaded: number, total: number) => void,
): Promise<Fetched> {
  const refuse = (cause: string) => new ShaderyardError("asset", `"${address.slice(0, 200)}" ${cause}`);
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  if (!URL.canParse(address, base)) throw refuse("is not a valid URL.");
  const url = new URL(address, base);
  if (url.protocol === "data:") return { blob: fromDataUrl(url.href, refuse), name: "" };

  const permit = async ({ origin, protocol }: URL) => {
    if (protocol === "blob:" ? !fromLink : origin === globalThis.location?.origin) return;
    if (fromLink && protocol !== "https:")
      throw refuse("was left out: a link may name only https:, data: and this site's URLs.");
    if (allowOrigin && !(await allowOrigin(origin))) throw refuse("was left out: its site was not allowed.");
  };
  await permit(url);
  const failed = (cause: string) => (error: unknown) => Promise.reject(signal?.aborted ? error : refuse(cause));
  return inTurn(async () => {
    const response = await fetch(url, { signal, credentials: fromLink ? "omit" : "same-origin" }).catch(
      failed(
        "could not be fetched. Check the address, and that its server allows this site (CORS: Access-Control-Allow-Origin).",
      ),
    );
    if (response.redirected && new URL(response.url).origin !== url.origin) await permit(new URL(response.url));
    if (!response.ok) throw refuse(`could not be fetched: the server answered ${response.status}. Check the address.`);
    const blob = await readBody(response, onProgress).catch(failed("was cut off while it downloaded. Try again."));
    if (!blob) throw new ShaderyardError("limit", refuse("is past the limit of 512 MB. Use a smaller file.").message);
    return { blob, name: percentDecoded(fileName(url.pathname)), url: response.url };
  });
}

/** Null for a body that is past the limit. */
async function readBody(response: Response, onProgress: (loaded: number, total: number) => void): Promise<Blob | null> {
  const total = Number(response.headers.get("content-length"));
  const reader = response.body?.getReader();
  const [pieces, chunks]: BlobPart[][] = [[], []];
  for (let loaded = 0, stored = 0; reader;) {
    if (Math.max(loaded, total) > MAX_BYTES) {
      await reader.cancel();
      return null;
    }
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
    loaded += value.length;
    if (loaded - stored >= PIECE_BYTES) {
      pieces.push(new Blob(chunks.splice(0)));
      stored = loaded;
    }
    onProgress(loaded, Math.max(loaded, total));
  }
  return new Blob([...pieces, ...chunks]);
}

/** By hand, as a `'self'` content security policy blocks fetching these. */
function fromDataUrl(url: string, refuse: (cause: string) => Error): Blob {
  const comma = url.indexOf(",");
  const text = url.slice(comma + 1).replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  try {
    const binary = /;base64$/i.test(url.slice(0, comma)) ? atob(text) : text;
    return new Blob([Uint8Array.from(binary, (char) => char.charCodeAt(0))]);
  } catch {
    throw refuse("is a damaged data: URL. Encode the file again.");
  }
}
