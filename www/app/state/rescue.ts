// IndexedDB cannot finish a write while the page closes, and may refuse one. The document then waits in localStorage.
import type { Scene } from "shaderyard";
import type { SceneEntry } from "./database.ts";
import { type LibraryScene, newId, PAGE_ID, readScene, writeScene, writeViewpoint } from "./library.ts";
import { withStorage } from "./storage.ts";

export interface RescueCopy {
  entry: SceneEntry;
  scene: Scene;
  /** The `saved` of the stored version that it descends from. */
  baseline?: number;
  /** Its id if another tab has edited the scene since. */
  copyId?: string;
  /** The scene that it is a copy of, which has its files until it is stored itself. */
  originalId?: string;
  /** Only the camera or driven objects have moved. */
  isViewpoint?: boolean;
}

const PREFIX = "shaderyard:rescue:";
const keyOf = (id: string): string => `${PREFIX}${PAGE_ID}:${id}`;

/** Returns whether the browser took it. */
export const leaveRescueCopy = (copy: RescueCopy): boolean =>
  withStorage(() => (localStorage.setItem(keyOf(copy.entry.id), JSON.stringify(copy)), true)) ?? false;

export const dropRescueCopy = (id: string): void => withStorage(() => localStorage.removeItem(keyOf(id)));

export const copyTitle = (title: string): string => `${title} (copy)`;

async function recover(copy: RescueCopy): Promise<void> {
  const { entry, scene, baseline: saved = 0, copyId = newId(), originalId, isViewpoint } = copy;
  const stored = await readScene(entry.id);
  const original = stored ?? (originalId === undefined ? undefined : await readScene(originalId));
  const files = original?.files ?? new Map();
  if (isViewpoint) return writeViewpoint(entry.id, scene, { saved, files });
  const hasOwnLaterEdit = entry.writer && stored?.entry.writer === entry.writer && stored.entry.saved >= entry.saved;
  const isStored = stored?.entry.title === entry.title && JSON.stringify(stored.scene) === JSON.stringify(scene);
  if (hasOwnLaterEdit || isStored) return;
  const write = (version: LibraryScene): Promise<boolean> =>
    writeScene(version).catch(() => {
      // Still refused. This page has it in memory now, and answers for it.
      leaveRescueCopy({ ...copy, entry: version.entry });
      return true;
    });
  if (await write({ entry, scene, files, baseline: { saved, files } })) return;
  await write({ entry: { ...entry, id: copyId, title: copyTitle(entry.title) }, scene, files });
}

/** Moves other pages' rescue copies into the library. */
export async function recoverRescueCopies(): Promise<void> {
  const keys = withStorage(() => Object.keys(localStorage)) ?? [];
  for (const key of keys.filter((name) => name.startsWith(PREFIX) && !name.startsWith(keyOf("")))) {
    try {
      await recover(JSON.parse(localStorage.getItem(key) ?? "") as RescueCopy);
      localStorage.removeItem(key);
    } catch {
      // It stays for the next visit.
    }
  }
}
