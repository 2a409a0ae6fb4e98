// Keeps the open scene safe: in the address bar, in the history entry and, once it is edited, in the library.
import { signal } from "@preact/signals";
import type { Scene, View } from "shaderyard";
import { linkOf, LONGEST_LINK } from "../share/link.ts";
import { filesOf } from "./assets.ts";
import { hasRefusedScenes, type KeptScene, newId, readScene, type SceneEntry, writeScene } from "./library.ts";
import { dismiss, type Notice, notify, report } from "./notices.ts";
import { withStorage } from "./storage.ts";
import { isSwitching, liveView } from "./store.ts";

/** Which scene is open. It is also `history.state`, so a reload or Back finds the scene in the library. */
export type Identity = Omit<SceneEntry, "saved">;

/** Saving waits for a pause this long, so it happens at most 60 times in 30 s. Safari allows 100 addresses. */
const QUIET_MS = 500;
const RESCUE_PREFIX = "shaderyard:rescue:";
const LAST_OPEN = "shaderyard:open";

export const identity = signal<Identity | null>(null);
export const saveState = signal<"untouched" | "saving" | "saved" | "refused">("untouched");

/** What this tab last read from the library or wrote to it. */
let kept: KeptScene | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let saving = Promise.resolve();
let refusal: Notice | undefined;

/** Makes `next` the open scene. `stored` is its copy in the library, if it has one. */
export function beginSession(next: Identity, stored?: KeptScene): void {
  clearTimeout(timer);
  timer = undefined;
  kept = stored;
  identity.value = next;
  saveState.value = stored ? "saved" : "untouched";
}

function reportRefusal(error: unknown): void {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const text = isFull
    ? "This browser's storage is full, so the scene is not saved. Delete some of My scenes, or export a .zip."
    : "This browser refuses to store scenes, so this one is not saved. Copy its link or export a .zip to keep it.";
  refusal ??= notify(text, "error");
}

function renameSession(next: Identity): void {
  const ownsEntry = (history.state as Identity | null)?.id === identity.value?.id;
  identity.value = next;
  if (ownsEntry) history.replaceState(next, "");
}

async function writeLibrary(open: Identity, scene: Scene, files: KeptScene["files"]): Promise<void> {
  const isOpen = (): boolean => identity.value?.id === open.id;
  const previous = isOpen() ? kept : undefined;
  const next = { entry: { ...open, saved: Math.max(Date.now(), (previous?.entry.saved ?? 0) + 1) }, scene, files };
  try {
    if (!(await writeScene(next, previous))) {
      const copy = { ...open, id: newId(), title: `${open.title} (copy)` };
      if (isOpen()) renameSession(copy);
      notify("Another tab changed this scene too, so your version goes on as a copy.", "warning");
      return await writeLibrary(copy, scene, files);
    }
    if (refusal) dismiss(refusal);
    refusal = undefined;
    if (isOpen() && timer === undefined) saveState.value = "saved";
  } catch (error) {
    if (isOpen()) saveState.value = "refused";
    reportRefusal(error);
  }
  if (isOpen()) kept = next;
}

async function writeAddress(scene: Scene): Promise<void> {
  const open = identity.value;
  const { fragment } = await linkOf(scene);
  // After Back, the current history entry belongs to another scene.
  if (!open || (history.state as Identity | null)?.id !== open.id) return;
  // A scene too large for an address is found through the history entry alone.
  const address = location.pathname + location.search + (fragment.length > LONGEST_LINK ? "" : fragment);
  history.replaceState(identity.value, "", address);
}

/** Writes the address alone: a scene that was only opened must not look changed to another tab. */
export function restoreAddress(): void {
  const scene = liveView().scene;
  saving = saving.then(() => writeAddress(scene)).catch(report);
}

/** Saves what is waiting. Resolves once nothing is left to write. */
export function flush(): Promise<void> {
  if (timer === undefined) return saving;
  clearTimeout(timer);
  timer = undefined;
  const open = identity.value;
  if (!open || isSwitching.value) return saving;
  const scene = liveView().scene;
  const files = filesOf(scene);
  const isWork = saveState.value !== "untouched";
  const write = (): Promise<unknown> => Promise.all([isWork && writeLibrary(open, scene, files), writeAddress(scene)]);
  return (saving = saving.then(write).then(() => {}, report));
}

/** Saves soon. Looking around in a preset only moves the address: it takes an edit to enter the library. */
export function touch(isEdit = true): void {
  if (isEdit || saveState.value !== "untouched") saveState.value = "saving";
  clearTimeout(timer);
  timer = setTimeout(() => void flush(), QUIET_MS);
}

export function renameScene(title: string): Promise<void> {
  if (identity.value) renameSession({ ...identity.value, title });
  touch();
  return flush();
}

/** Goes on under a new name, and leaves the scene as it is now under the old one. */
export async function duplicateScene(title: string): Promise<void> {
  await flush();
  const copy = { ...identity.value, id: newId(), title };
  renameSession(copy);
  beginSession(copy);
  touch();
  await flush();
}

/** IndexedDB cannot finish a write while the page closes, so the last half second goes to localStorage. */
export function leaveRescueCopy(): boolean {
  if (saveState.value !== "saving" || !identity.value || isSwitching.value) return true;
  const entry = { ...identity.value, saved: Date.now() };
  const write = (): boolean => {
    localStorage.setItem(RESCUE_PREFIX + entry.id, JSON.stringify({ entry, scene: liveView().scene }));
    return true;
  };
  return withStorage(write) ?? false;
}

/** Moves rescue copies into the library. */
export async function recoverRescueCopies(): Promise<void> {
  try {
    for (const key of Object.keys(localStorage).filter((name) => name.startsWith(RESCUE_PREFIX))) {
      const copy = JSON.parse(localStorage.getItem(key) ?? "") as Omit<KeptScene, "files">;
      const stored = await readScene(copy.entry.id);
      const isNewer = !stored || stored.entry.saved < copy.entry.saved;
      if (isNewer) await writeScene({ ...copy, files: stored?.files ?? new Map() }, stored);
      localStorage.removeItem(key);
    }
  } catch {
    // The copy stays for the next visit, and the first edit reports the store's refusal.
  }
}

/** Which scene the history entry belongs to. Chrome forgets that if the address changes while a reload is starting. */
export function identityOfEntry(): Identity | null {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (history.state || identity.value || navigation?.type !== "reload") return history.state as Identity | null;
  return withStorage(() => JSON.parse(sessionStorage.getItem(LAST_OPEN) ?? "null") as Identity | null) ?? null;
}

export function watchForChanges(live: View): void {
  live.addEventListener("change", ({ detail }) => isSwitching.value || touch(detail.source === "api"));
  addEventListener("pagehide", () => {
    leaveRescueCopy();
    withStorage(() => sessionStorage.setItem(LAST_OPEN, JSON.stringify(identity.value)));
  });
  addEventListener("beforeunload", (event) => {
    const hasUnsavedFiles =
      !live.failed && saveState.value === "saving" && filesOf(live.scene).size > (kept?.files.size ?? 0);
    if (!leaveRescueCopy() || hasUnsavedFiles || hasRefusedScenes()) event.preventDefault();
    void flush();
  });
  document.addEventListener("visibilitychange", () => void flush());
}
