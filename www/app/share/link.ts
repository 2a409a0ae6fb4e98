import { encodeLink, type Scene } from "shaderyard";
import { type AssetSource, filesOf } from "../state/assets.ts";
import { type Json, recordAt } from "../state/json.ts";
import { liveView } from "../state/store.ts";

/** Browsers refuse to open addresses that are much longer. */
export const LONGEST_LINK = 500_000;

export interface Link {
  fragment: string;
  /** The files that it names but cannot carry. */
  omitted: string[];
}

/** The most that a link carries. */
const LINK_FILE_BYTES = 64 * 2 ** 10;

/** A link carries single files, so a model with side files travels as a .zip, if it has a chance to fit. */
async function asOneFile(source: AssetSource): Promise<Blob | null> {
  if (source instanceof Blob) return source;
  const size = Object.values(source).reduce((sum, file) => sum + file.size, 0);
  return size > LINK_FILE_BYTES ? null : (await import("./zip.ts")).zipFiles(source);
}

export async function linkOf(scene: Scene): Promise<Link> {
  const files: [string, Blob][] = [];
  for (const [name, source] of filesOf(scene)) {
    const file = await asOneFile(source);
    if (file) files.push([name, file]);
  }
  const omitted: string[] = [];
  const fragment = await encodeLink(scene, { assets: Object.fromEntries(files), onOmit: (name) => omitted.push(name) });
  return { fragment, omitted };
}

const rounded = (value: unknown): string =>
  JSON.stringify(value, (_, each: unknown) => (typeof each === "number" ? Number(each.toPrecision(5)) : each));

/** The live camera, without the noise of 32-bit floats. */
export const cameraAsSeen = (): Json => JSON.parse(rounded(liveView().camera)) as Json;

/** The document with the camera as it is now: one that is automatic or still gliding is not in the document. */
export function sceneAsSeen(): Scene {
  const { scene } = liveView();
  const [camera, written] = [cameraAsSeen(), recordAt(scene, ["camera"])];
  const agrees = Object.keys(written).every((key) => rounded(written[key]) === rounded(camera[key]));
  return agrees && "distance" in written && "target" in written ? scene : { ...scene, camera };
}

/** The address of a file of this site. */
export const siteUrl = (path = ""): string => new URL(path || location.pathname, location.href).href;

/** Why a link would not show the whole scene, if there is a reason. */
export function linkShortfall({ fragment, omitted }: Link): string | null {
  if (fragment.length > LONGEST_LINK) return "This scene is too large for a link: browsers may refuse to open it.";
  if (omitted.length === 0) return null;
  return (
    `The link cannot carry ${omitted.join(", ")}: it holds 64 KB of files at most. ` +
    "Whoever opens it will be asked for what is missing."
  );
}
