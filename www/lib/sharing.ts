// The package's exports for links and scene files. A page that names a preset never fetches the code behind them.
import type * as Links from "./link.ts";

export type { Consent, LinkOptions } from "./link.ts";
export { type FileReference, fileReferences } from "./references.ts";

const links = () => import("./link.ts");

/** The permalink fragment of a scene, `#` included. */
export const encodeLink: typeof Links.encodeLink = async (...args) => (await links()).encodeLink(...args);

/** The scene of a link: a fragment or a whole URL. */
export const decodeLink: typeof Links.decodeLink = async (link) => (await links()).decodeLink(link);

/** The document in a scene file's text. */
export const parseScene = async (text: string) => (await links()).parseScene(text);

/** What to ask a visitor before showing a stranger's scene, or null if there is nothing. */
export const consentNeeded = async (...args: Parameters<typeof Links.consentNeeded>) =>
  (await links()).consentNeeded(...args);
