// Every way of opening a scene. Each saves the open one first, and leaves it in place if the new one fails.
import { signal } from "@preact/signals";
import { decodeLink, encodeLink, type Scene } from "shaderyard";
import { addAsset, assetNames, type AssetSource, namedAssets } from "./assets.ts";
import { type KeptScene, newId, readScene } from "./library.ts";
import { report } from "./notices.ts";
import { seek, setDebugView } from "./playback.ts";
import { FRONT_PAGE, presetSubject } from "./presets.ts";
import { titleOf } from "./schemas.ts";
import { beginSession, flush, type Identity, identity, identityOfEntry, restoreAddress, touch } from "./session.ts";
import { adoptScene, isSwitching, liveView } from "./store.ts";
import { allowOriginsOf, consentQuestion, screenScene } from "./trust.ts";

type Entry = "push" | "replace";

interface Opening {
  identity: Identity;
  source: { scene: Scene } | { preset: string } | { link: string };
  files?: ReadonlyMap<string, AssetSource>;
  stored?: KeptScene;
  /** The address bar's fragment. Without one, the scene's own link is written there. */
  fragment?: string;
}

export const isLoading = signal(true);

/** The address of the open scene, to go back to when a broken link is typed over it. */
let goodAddress = "";
let latestAttempt = 0;

/** The open scene, from the start of a load until some scene is adopted. */
let interrupted: Scene | undefined;
let loadsBegun = 0;

async function show(opening: Opening, entry: Entry, isWanted: () => boolean): Promise<void> {
  const live = liveView();
  const saving = flush();
  isSwitching.value = true;
  await saving;
  for (const [name, source] of opening.files ?? []) await addAsset(name, source).catch(report);
  if (!isWanted()) return;
  interrupted ??= live.scene;
  loadsBegun++;
  await live.load(opening.source);
  if (!isWanted()) return;
  const scene = live.scene;
  [interrupted, loadsBegun] = [undefined, 0];
  beginSession(opening.identity, opening.stored);
  adoptScene(scene, presetSubject(opening.identity.preset));
  assetNames.value = namedAssets(scene);
  seek(0);
  setDebugView(null);
  goodAddress = location.pathname + location.search + (opening.fragment ?? "");
  if (entry === "push") history.pushState(opening.identity, "", goodAddress);
  else history.replaceState(opening.identity, "", goodAddress);
  if (opening.stored) restoreAddress();
  else if (opening.fragment === undefined) touch();
}

/** Goes back to the open scene after an attempt has come to nothing. */
async function resume(ownLoads: number): Promise<void> {
  // A failed load leaves the old scene, but an earlier one that this attempt overtook may have replaced it.
  if (interrupted && loadsBegun > ownLoads) await liveView().load({ scene: interrupted }).catch(report);
  [interrupted, loadsBegun] = [undefined, 0];
  isSwitching.value = false;
}

/** Resolves to false if the scene could not be opened or the user declined it. The latest call wins. */
async function attempt(entry: Entry, prepare: () => Opening | null | Promise<Opening | null>): Promise<boolean> {
  const number = ++latestAttempt;
  const isWanted = (): boolean => number === latestAttempt;
  let opening: Opening | null = null;
  consentQuestion.value?.answer("cancel");
  isLoading.value = true;
  try {
    await flush();
    opening = await prepare();
    if (opening && isWanted()) await show(opening, entry, isWanted);
    return opening !== null || !isWanted();
  } catch (error) {
    if (isWanted()) report(error);
    return !isWanted();
  } finally {
    if (isWanted()) await resume(opening ? 1 : 0);
    if (isWanted()) isLoading.value = false;
  }
}

const presetOpening = (preset: string, fragment = `#preset=${encodeURIComponent(preset)}`): Opening => ({
  identity: { id: newId(), title: titleOf(preset), preset },
  source: { preset },
  fragment,
});

async function keptOpening(stored: KeptScene): Promise<Opening> {
  const { entry, scene, files } = stored;
  const { id, title, preset, isShared } = entry;
  await allowOriginsOf(scene);
  const source = isShared ? { link: await encodeLink(scene) } : { scene };
  return { identity: { id, title, preset, isShared }, source, files, stored };
}

export const openPreset = (preset: string): Promise<boolean> => attempt("push", () => presetOpening(preset));

export const openKept = (id: string): Promise<boolean> =>
  attempt("push", async () => {
    const stored = await readScene(id);
    if (!stored) throw new Error("That scene is no longer in this browser. It may have been deleted in another tab.");
    return keptOpening(stored);
  });

/** Opens a scene from a file, which may be a stranger's as much as a link may. */
export const openScene = (title: string, scene: Scene, files?: Opening["files"]): Promise<boolean> =>
  attempt("push", async () => {
    const allowed = await screenScene(scene);
    return allowed && { identity: { id: newId(), title }, source: { scene: allowed }, files };
  });

async function addressOpening(): Promise<Opening | null> {
  const known = identityOfEntry();
  const fragment = location.hash;
  const stored = known && (await readScene(known.id));
  if (stored) return keptOpening(stored);
  if (fragment.length <= 1) return presetOpening(FRONT_PAGE, "");
  const preset = new URLSearchParams(fragment.slice(1)).get("preset");
  if (preset !== null) return presetOpening(preset);
  const scene = await decodeLink(fragment);
  // An entry that has an identity was opened here before, and so allowed.
  const allowed = known ? scene : await screenScene(scene);
  if (!allowed) return null;
  const opened = known ?? { id: newId(), title: "Shared scene", isShared: true };
  await allowOriginsOf(allowed);
  if (allowed === scene) return { identity: opened, source: { link: fragment }, fragment };
  const link = await encodeLink(allowed);
  return { identity: opened, source: { link }, fragment: link };
}

/** Opens what the address bar and the history entry name. */
export async function openAddress(): Promise<void> {
  if (await attempt("replace", addressOpening)) return;
  if (!identity.value) {
    // The broken link stays one step back, where it can still be copied and mended.
    await attempt("push", () => presetOpening(FRONT_PAGE));
    return;
  }
  history.replaceState(identity.value, "", goodAddress);
  restoreAddress();
}
