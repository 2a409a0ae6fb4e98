// Every way of opening a scene. Each saves the open one first, and leaves it in place if the new one fails.
import { signal } from "@preact/signals";
import { decodeLink, encodeLink, type Scene, type SceneSource } from "shaderyard";
import { inTurn, reading, withProgress } from "../files/jobs.ts";
import { loadWithFiles, sourceFor } from "../files/scene-files.ts";
import type { SceneFiles } from "../files/sources.ts";
import { filesByFingerprint, withoutUnusedSideFiles } from "../files/stored-files.ts";
import { fingerprintsIn } from "../share/link.ts";
import { addressOf, identityOfEntry, ownsHistoryEntry } from "./address.ts";
import { type LibraryScene, newId, readScene } from "./library.ts";
import { dismiss, notify, report } from "./notices.ts";
import { seek, setDebugView } from "./playback.ts";
import { FRONT_PAGE, presetSubject } from "./presets.ts";
import { titleOf } from "./schemas.ts";
import { beginSession, flush, restoreAddress, touch, whileSuspended } from "./session.ts";
import { adoptScene, type Identity, identity, isSwitching, liveView } from "./store.ts";
import { answersFor, consentQuestion, screenScene, swapAnswers } from "./trust.ts";

type HistoryMethod = "pushState" | "replaceState";

interface Opening {
  identity: Identity;
  source: SceneSource;
  /** The document that the visitor has agreed to, unless it is a preset. */
  scene?: Scene;
  readFiles?: (scene: Scene) => Promise<SceneFiles>;
  stored?: LibraryScene;
  /** The address bar's fragment. Without one, the scene's own link is written there. */
  fragment?: string;
}

export const isLoading = signal(true);

let latestAttempt: AbortController | undefined;

/** Puts the scene and its files in the view, together or not at all. */
async function load(opening: Opening, signal: AbortSignal): Promise<SceneFiles> {
  const { source, scene, readFiles } = opening;
  const previous = swapAnswers(await answersFor(scene));
  try {
    const files = (scene && (await readFiles?.(scene))) ?? new Map();
    const run = (cancel = signal): Promise<void> => loadWithFiles(source, files, AbortSignal.any([signal, cancel]));
    await (files.size > 0 ? withProgress(opening.identity.title, run) : run());
    return files;
  } catch (error) {
    swapAnswers(previous);
    throw error;
  }
}

async function show(opening: Opening, method: HistoryMethod, signal: AbortSignal): Promise<void> {
  const { identity: opened, stored, fragment } = opening;
  signal.throwIfAborted();
  isSwitching.value = true;
  try {
    await whileSuspended(async () => {
      const files = await load(opening, signal);
      await flush();
      beginSession(opened, files, stored);
      adoptScene(liveView().scene, presetSubject(opened.preset));
    });
  } finally {
    isSwitching.value = false;
  }
  seek(0);
  setDebugView(null);
  if (!stored && fragment === undefined) touch();
  // It was overtaken at its last moment, and the history is the later attempt's to write.
  if (signal.aborted) return;
  history[method](identity.value, "", addressOf(fragment));
  if (stored) restoreAddress();
}

/** Resolves to false if the scene could not be opened or the user declined it. The latest call wins. */
async function attempt(
  method: HistoryMethod,
  prepare: (signal: AbortSignal) => Opening | null | Promise<Opening | null>,
): Promise<boolean> {
  const waiting = reading.value && !isSwitching.value && notify(`The scene opens once ${reading.value.name} is read.`);
  latestAttempt?.abort();
  const { signal } = (latestAttempt = new AbortController());
  consentQuestion.value?.answer("cancel");
  isLoading.value = true;
  let isOpened = false;
  try {
    // Imports into the open scene end first. The new one may be that same scene, and is read once they are stored.
    await inTurn(flush);
    signal.throwIfAborted();
    const opening = await prepare(signal);
    if (opening) await inTurn(() => show(opening, method, signal));
    isOpened = opening !== null;
  } catch (error) {
    if (!signal.aborted) report(error);
  }
  if (waiting) dismiss(waiting);
  if (signal.aborted) return true;
  isLoading.value = false;
  if (!isOpened && identity.value && !ownsHistoryEntry()) {
    history[method](identity.value, "", addressOf());
    restoreAddress();
  }
  return isOpened;
}

const presetOpening = (preset: string, fragment = `#preset=${encodeURIComponent(preset)}`): Opening => ({
  identity: { id: newId(), title: titleOf(preset), preset },
  source: { preset },
  fragment,
});

async function savedOpening(stored: LibraryScene): Promise<Opening> {
  const { entry, scene, files } = stored;
  const { id, title, preset, isShared } = entry;
  const source = await sourceFor(scene, isShared);
  // Entries have had a writer since files were trimmed as they are added.
  const readFiles = async (): Promise<SceneFiles> => (entry.writer ? files : withoutUnusedSideFiles(files));
  return { identity: { id, title, preset, isShared }, source, scene, readFiles, stored };
}

export const openPreset = (preset: string): Promise<boolean> => attempt("pushState", () => presetOpening(preset));

export const openSaved = (id: string): Promise<boolean> =>
  attempt("pushState", async () => {
    const stored = await readScene(id);
    if (!stored) throw new Error("That scene is no longer in this browser. It may have been deleted in another tab.");
    return savedOpening(stored);
  });

/** Opens a scene from a file, which may be a stranger's as much as a link may. */
export const openScene = (title: string, given: Scene, readFiles?: Opening["readFiles"]): Promise<boolean> =>
  attempt("pushState", async (signal) => {
    const scene = await screenScene(given, signal);
    return scene && { identity: { id: newId(), title }, source: { scene }, scene, readFiles };
  });

async function addressOpening(signal: AbortSignal): Promise<Opening | null> {
  const known = identityOfEntry();
  const address = location.hash;
  // This tab's last edit may have become a copy after the tab closed.
  const stored = known && ((known.copyId && (await readScene(known.copyId))) || (await readScene(known.id)));
  if (stored) return savedOpening(stored);
  if (address.length <= 1) return presetOpening(FRONT_PAGE, "");
  const preset = new URLSearchParams(address.slice(1)).get("preset");
  if (preset !== null) return presetOpening(preset);
  const linked = await decodeLink(address);
  // An entry that has an identity was opened here before, and so allowed.
  const scene = known ? linked : await screenScene(linked, signal);
  if (!scene) return null;
  const fragment = scene === linked ? address : await encodeLink(scene);
  return {
    identity: known ?? { id: newId(), title: "Shared scene", isShared: true },
    source: { link: fragment },
    scene,
    readFiles: () => filesByFingerprint(scene, fingerprintsIn(address)),
    fragment,
  };
}

/** Opens what the address bar and the history entry name. */
export async function openAddress(): Promise<void> {
  if ((await attempt("replaceState", addressOpening)) || identity.value) return;
  // The broken link stays one step back, where it can still be copied and mended.
  await attempt("pushState", () => presetOpening(FRONT_PAGE));
}
