import { encodeLink, fileReferences, type Scene } from "shaderyard";
import { filesOf } from "../files/scene-files.ts";
import { type AssetSource, fingerprintOf, type SceneFiles, sizeOf } from "../files/sources.ts";

/** Browsers refuse to open addresses that are much longer. */
export const MAX_LINK_LENGTH = 500_000;
/** Chat programs cut or refuse messages from about here. */
const MAX_CHAT_LENGTH = 2000;
/** A larger set of files has little chance of zipping to the 64 KB that a link carries. */
const MAX_ZIPPED_BYTES = 2 ** 20;

export interface Link {
  fragment: string;
  /** The files that the scene has and the link cannot carry. */
  omitted: string[];
  /** The files that the scene itself lacks. */
  missing: string[];
  /** The URLs that a link may not fetch. */
  insecure: string[];
}

const zipped = new WeakMap<AssetSource, Blob>();

/** A link carries single files, so a model with side files travels as a .zip. */
async function asOneFile(source: AssetSource): Promise<Blob | undefined> {
  if (source instanceof Blob) return source;
  if (!zipped.has(source) && sizeOf(source) <= MAX_ZIPPED_BYTES) {
    zipped.set(source, await (await import("./archive.ts")).zip(new Map(Object.entries(source))));
  }
  return zipped.get(source);
}

/** Whether whoever opens a link may fetch this. */
export function suitsLink(address: string): boolean {
  const url = URL.parse(address, siteUrl());
  return !url || ["https:", "data:"].includes(url.protocol) || url.origin === location.origin;
}

export async function linkOf(scene: Scene, sceneFiles?: SceneFiles): Promise<Link> {
  const files = filesOf(scene, sceneFiles);
  const assets: [string, Blob][] = [];
  for (const [name, source] of files) {
    const file = await asOneFile(source);
    if (file) assets.push([name, file]);
  }
  const [omitted, missing]: string[][] = [[], []];
  const onOmit = (name: string): number => (files.has(name) ? omitted : missing).push(name);
  const encoded = await encodeLink(scene, { assets: Object.fromEntries(assets), onOmit });
  // By these, a browser that holds the very same files finds them.
  const fingerprints = await Promise.all(omitted.map((name) => fingerprintOf(name, files.get(name)!)));
  const fragment = omitted.length > 0 ? `${encoded}&files=${fingerprints.join("-")}` : encoded;
  const urls = new Set(fileReferences(scene).flatMap(({ source, asset }) => (asset === undefined ? source : [])));
  return { fragment, omitted, missing, insecure: [...urls].filter((url) => !suitsLink(url)) };
}

export const fingerprintsIn = (fragment: string): string[] =>
  /&files=([\da-f-]+)/.exec(fragment)?.[1]?.split("-") ?? [];

/** The address of a file of this site. */
export const siteUrl = (path = ""): string => new URL(path || location.pathname, location.href).href;

/** Why a link would not bring the whole scene to its reader, if there is a reason. */
export function linkShortfall({ fragment, omitted, missing, insecure }: Link, use: "link" | "embed"): string | null {
  if (fragment.length > MAX_LINK_LENGTH) return "This scene is too large for a link: browsers may refuse to open it.";
  const subject = use === "link" ? "The link" : "An embed";
  const outcome =
    use === "link"
      ? "Whoever opens it will be asked for what is missing."
      : "Visitors will see the scene without that, and a note that says so.";
  const length = siteUrl().length + fragment.length;
  const reasons = [
    omitted.length > 0 && `${subject} cannot carry ${omitted.join(", ")}: it holds 64 KB of files at most.`,
    missing.length > 0 && `The scene lacks ${missing.join(", ")}.`,
    omitted.length + missing.length > 0 && outcome,
    insecure.length > 0 && `${subject} will not load ${insecure[0]}, which is not an https:// address.`,
    use === "link" &&
      length > MAX_CHAT_LENGTH &&
      `At ${length.toLocaleString("en")} characters it is too long for many chat programs.`,
  ];
  return reasons.filter(Boolean).join(" ") || null;
}
