// Keeps the open scene safe: in the address bar, in the history entry and, once it is edited, in the library.
import { signal } from "@preact/signals";
import type { Scene, View } from "shaderyard";
import { sceneFiles } from "../files/scene-files.ts";
import type { SceneFiles } from "../files/sources.ts";
import { ownsHistoryEntry, rememberHistoryEntry, writeAddress } from "./address.ts";
import { isStorageFull, type SceneEntry } from "./database.ts";
import * as library from "./library.ts";
import { dismiss, type Notice, notify, report } from "./notices.ts";
import { copyTitle, dropRescueCopy, leaveRescueCopy } from "./rescue.ts";
import { type Identity, identity, liveView } from "./store.ts";

/** Saving waits for a pause this long, so it happens at most 60 times in 30 s. Safari allows 100 addresses. */
const QUIET_MS = 500;

type SaveState = "untouched" | "saving" | "saved" | "refused" | "deleted";

export const saveState = signal<SaveState>("untouched");

let baseline: library.Baseline | undefined;
/** Counts of the open scene's edits. Orbiting and driving are not edits. */
let edits = { made: 0, stored: 0 };
let timer: ReturnType<typeof setTimeout> | undefined;
let saving = Promise.resolve();
/** Says why the scene is not saved, once and not after every edit. */
let warning: { state: SaveState; notice: Notice } | undefined;
/** The scene that the open one has branched off from, until the open one is stored. */
let originalId: string | undefined;
/** While another scene loads, the view may hold either. This is the open one's document. */
let suspended: Scene | undefined;
let hasAskedToPersist = false;

const hasUnstoredEdits = (): boolean => edits.made > edits.stored;
const openDocument = (): Scene => suspended ?? liveView().scene;

function enqueue(work: () => Promise<unknown>): Promise<void> {
  return (saving = saving.then(work).then(() => {}, report));
}

function setSaveState(state: SaveState, explain?: () => Notice): void {
  saveState.value = state;
  if (state === "saving" || state === warning?.state) return;
  if (warning) dismiss(warning.notice);
  warning = explain && { state, notice: explain() };
}

function showRefusal(error?: unknown): void {
  const text = isStorageFull(error)
    ? "This browser's storage is full, so the scene is not saved. Delete some of My scenes, or export a .zip."
    : "This browser refuses to store scenes, so this one is not saved. Copy its link or export a .zip to keep it.";
  setSaveState("refused", () => notify(text, "error"));
}

function showDeletion(): void {
  const keep = { label: "Keep it", run: () => void saveNow() };
  setSaveState("deleted", () => notify("This scene was deleted in another tab.", "warning", keep));
}

/** Makes `next` the open scene, once all of the previous one is written. `stored` is its copy in the library. */
export function beginSession(next: Identity, files: SceneFiles, stored?: library.LibraryScene): void {
  sceneFiles.value = files;
  identity.value = { ...next, copyId: library.newId() };
  clearTimeout(timer);
  timer = originalId = undefined;
  baseline = stored?.baseline;
  edits = { made: 0, stored: 0 };
  setSaveState("untouched");
  if (library.isRefused(next.id)) touch();
  else if (stored?.entry.deleted) showDeletion();
  else if (stored) setSaveState("saved");
}

function changeIdentity(next: Identity): void {
  const ownsEntry = ownsHistoryEntry();
  identity.value = next;
  if (ownsEntry) history.replaceState(next, "");
}

/** Goes on as another entry of the library. */
function branchOff(id: string, title: string): void {
  originalId = identity.value!.id;
  changeIdentity({ ...identity.value, id, title, copyId: library.newId() });
  baseline = undefined;
}

function newEntry(): SceneEntry {
  const { id, title, preset, isShared } = identity.value!;
  const saved = Math.max(Date.now(), (baseline?.saved ?? 0) + 1);
  return { id, title, preset, isShared, saved, writer: library.PAGE_ID };
}

async function writeEdits(scene: Scene, files: SceneFiles): Promise<void> {
  const entry = newEntry();
  if (!(await library.writeScene({ entry, scene, files, baseline }))) {
    branchOff(identity.value!.copyId!, copyTitle(entry.title));
    notify("Another tab changed this scene too, so your version goes on as a copy.", "warning");
    return writeEdits(scene, files);
  }
  baseline = { saved: entry.saved, files };
  if (originalId) dropRescueCopy(originalId);
  originalId = undefined;
  // Without this, a browser that is short of space may clear the library.
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
}

async function save(): Promise<void> {
  if (!identity.value) return;
  const [scene, files, made] = [openDocument(), sceneFiles.value, edits.made];
  try {
    if (hasUnstoredEdits()) await writeEdits(scene, files);
    else if (baseline) await library.writeViewpoint(identity.value.id, scene, baseline);
    edits.stored = made;
    if (!hasUnstoredEdits()) dropRescueCopy(identity.value.id);
    if (saveState.value === "saving" && timer === undefined) setSaveState("saved");
  } catch (error) {
    rescue();
    showRefusal(error);
  }
  await writeAddress(scene, files);
}

/** Saves what is waiting, or was refused before. Resolves once nothing is left to write. */
export function flush(): Promise<void> {
  if (timer === undefined && saveState.value !== "refused") return saving;
  clearTimeout(timer);
  timer = undefined;
  if (saveState.value === "refused") setSaveState("saving");
  return enqueue(save);
}

/** Saves soon. Looking around in a preset only moves the address: it takes an edit to enter the library. */
export function touch(isEdit = true): void {
  if (isEdit) edits.made++;
  if (isEdit || saveState.value === "saved") setSaveState("saving");
  clearTimeout(timer);
  timer = setTimeout(() => void flush(), QUIET_MS);
}

function saveNow(): Promise<void> {
  touch();
  return flush();
}

/** Writes the address alone: a scene that was only opened must not look changed to another tab. */
export function restoreAddress(): void {
  void enqueue(() => writeAddress(openDocument(), sceneFiles.value));
}

/** Writes all of the open scene, then runs `load`, which may begin another session. Nothing may edit meanwhile. */
export async function whileSuspended(load: () => Promise<void>): Promise<void> {
  if (identity.value) suspended = liveView().scene;
  try {
    await flush();
    await load();
  } finally {
    suspended = undefined;
  }
}

export async function renameScene(title: string): Promise<void> {
  await flush();
  if (identity.value) changeIdentity({ ...identity.value, title });
  await saveNow();
}

/** Goes on under a new name, and leaves the scene as it is now under the old one. */
export async function duplicateScene(title: string): Promise<void> {
  await flush();
  branchOff(library.newId(), title);
  await saveNow();
}

/** Leaves what is not stored yet where the next visit finds it. Returns false if the browser refuses that too. */
export function rescue(): boolean {
  if (!identity.value || (saveState.value !== "saving" && saveState.value !== "refused")) return true;
  const isViewpoint = !hasUnstoredEdits();
  const { copyId } = identity.value;
  const copy = { entry: newEntry(), scene: openDocument(), baseline: baseline?.saved, copyId, originalId, isViewpoint };
  return leaveRescueCopy(copy) || isViewpoint;
}

/** Another tab may have deleted the open scene, or brought it back. */
async function checkEntry(): Promise<void> {
  const id = identity.value?.id;
  const isAtRest = (): boolean => identity.value?.id === id && ["saved", "deleted"].includes(saveState.value);
  if (id === undefined || !baseline || !isAtRest()) return;
  const stored = await library.readEntry(id);
  if (!isAtRest()) return;
  if (stored && !stored.deleted) return setSaveState("saved");
  showDeletion();
  if (stored) return;
  // Stored again, unlisted, so that a reload of this tab finds the files too.
  const entry = { ...newEntry(), saved: baseline.saved, deleted: Date.now() };
  await library.writeScene({ entry, scene: openDocument(), files: sceneFiles.value });
}

export function watchForChanges(live: View): void {
  live.addEventListener("change", ({ detail }) => suspended || touch(detail.source === "api"));
  // A rescue copy cannot hold files, so they are written at once.
  sceneFiles.subscribe(() => {
    if (!identity.value || suspended) return;
    void saveNow();
  });
  const check = (): void => void flush().then(() => enqueue(checkEntry));
  library.libraryChanges.onmessage = ({ data }) => data === identity.value?.id && !suspended && check();
  document.addEventListener("visibilitychange", check);
  addEventListener("pagehide", () => {
    rescue();
    rememberHistoryEntry();
  });
  addEventListener("beforeunload", (event) => {
    const isUnstored = ([name, source]: [string, unknown]): boolean => baseline?.files.get(name) !== source;
    const hasUnsavedFiles = hasUnstoredEdits() && [...sceneFiles.value].some(isUnstored);
    if (!rescue() || hasUnsavedFiles || library.hasRefusedScenes()) event.preventDefault();
    void flush();
  });
}
