import { encodeLink, type Scene } from "shaderyard";
import { filesOf } from "../state/assets.ts";
import { type Json, recordAt } from "../state/json.ts";
import { liveView } from "../state/store.ts";

/** Browsers refuse to open addresses that are much longer. */
export const LONGEST_LINK = 500_000;

export interface Link {
  fragment: string;
  /** The files that it names but cannot carry. */
  omitted: string[];
}

export async function linkOf(scene: Scene): Promise<Link> {
  const files = [...filesOf(scene)].filter((file): file is [string, Blob] => file[1] instanceof Blob);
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
    `The link cannot carry ${omitted.join(", ")}: it holds single files, up to 64 KB in all. ` +
    "Whoever opens it will be asked for what is missing."
  );
}
