// My scenes: documents and their files in IndexedDB. What the browser refuses stays in memory until the page closes.
import type { Scene } from "shaderyard";
import type { AssetSource, SceneFiles } from "../files/sources.ts";
import { type SceneEntry, STORES, withDatabase } from "./database.ts";

/** The stored version that a tab's scene descends from. */
export interface Baseline {
  saved: number;
  files: SceneFiles;
}

export interface LibraryScene {
  entry: SceneEntry;
  scene: Scene;
  files: SceneFiles;
  /** Missing for a scene that has never been stored. */
  baseline?: Baseline;
}

/** How long a deleted scene is stored for a tab that had it open. */
const DELETED_LIFE_MS = 24 * 3600 * 1000;

const refused = new Map<string, LibraryScene>();
/** Tells other tabs the id of each scene that is written or deleted. */
export const libraryChanges = new BroadcastChannel("shaderyard:library");

/** An array sorts after every string, so this spans all of one scene's files. */
const fileKeysOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

export const newId = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");
/** This page, as the `writer` of an entry. */
export const PAGE_ID = newId();

/** Whether closing the page would lose something. */
export const hasRefusedScenes = (): boolean => refused.size > 0;
export const isRefused = (id: string): boolean => refused.has(id);

/** A store that cannot be opened holds nothing; the first attempt to write reports it. */
const storedEntries = (): Promise<SceneEntry[]> => withDatabase((db) => db.getAll("entries")).catch(() => []);

/** Newest first. */
export async function listScenes(): Promise<SceneEntry[]> {
  const stored = (await storedEntries()).filter(({ id, deleted }) => !deleted && !refused.has(id));
  return [...stored, ...[...refused.values()].map(({ entry }) => entry)].sort((a, b) => b.saved - a.saved);
}

export const readEntry = (id: string): Promise<SceneEntry | undefined> => withDatabase((db) => db.get("entries", id));

export async function readScene(id: string): Promise<LibraryScene | undefined> {
  if (refused.has(id)) return refused.get(id);
  const [entry, text, stored = []] = await withDatabase((db) => {
    const transaction = db.transaction(STORES);
    return Promise.all([
      transaction.objectStore("entries").get(id),
      transaction.objectStore("scenes").get(id),
      transaction.objectStore("files").getAll(fileKeysOf(id)),
    ]);
  }).catch(() => []);
  if (!entry || text === undefined) return undefined;
  const files = new Map(stored.map(({ name, source }) => [name, source]));
  return { entry, scene: JSON.parse(text) as Scene, files, baseline: { saved: entry.saved, files } };
}

export interface StoredFile {
  name: string;
  source: AssetSource;
  /** The title of the scene that has it. */
  title: string;
}

/** The files of these names in all of My scenes, the newest scene's first. */
export async function findFiles(names: string[]): Promise<StoredFile[]> {
  const [wanted, entries] = [new Set(names), await listScenes()];
  return withDatabase(async (db) => {
    const keys = (await db.getAllKeys("files")).filter(([, name]) => wanted.has(name));
    const found: StoredFile[] = [];
    for (const { id, title } of entries) {
      for (const key of keys.filter(([owner]) => owner === id)) {
        const file = await db.get("files", key);
        if (file) found.push({ ...file, title });
      }
    }
    return found;
  }).catch(() => []);
}

/** Whether `stored` holds edits that `version` does not descend from. */
function hasOtherEdits(stored: SceneEntry, { entry, baseline }: LibraryScene): boolean {
  // A page's rescue copy may be made while its previous write is under way, and is stored behind its back.
  const isOwnEarlierEdit = !!stored.writer && stored.writer === entry.writer && stored.saved <= entry.saved;
  return !stored.deleted && stored.saved > (baseline?.saved ?? 0) && !isOwnEarlierEdit;
}

/** Writes nothing and returns false if another tab has edited the scene since `baseline`. */
export async function writeScene(version: LibraryScene): Promise<boolean> {
  const { entry, scene, files, baseline } = version;
  const { id } = entry;
  try {
    const isWritten = await withDatabase(async (db) => {
      const transaction = db.transaction(STORES, "readwrite");
      const write = async (): Promise<boolean> => {
        const stored = await transaction.objectStore("entries").get(id);
        if (stored && hasOtherEdits(stored, version)) return false;
        const fileStore = transaction.objectStore("files");
        const known = stored && stored.saved === baseline?.saved ? baseline.files : undefined;
        for (const key of await fileStore.getAllKeys(fileKeysOf(id)))
          if (!files.has(key[1])) await fileStore.delete(key);
        for (const [name, source] of files) {
          if (known?.get(name) !== source) await fileStore.put({ name, source }, [id, name]);
        }
        await transaction.objectStore("scenes").put(JSON.stringify(scene), id);
        await transaction.objectStore("entries").put(entry, id);
        return true;
      };
      // A write that throws would otherwise leave the earlier ones to commit.
      const rollBack = (error: unknown): never => {
        try {
          transaction.abort();
        } catch {
          // It has failed by itself.
        }
        throw error;
      };
      return (await Promise.all([write().catch(rollBack), transaction.done]))[0];
    });
    refused.delete(id);
    libraryChanges.postMessage(id);
    return isWritten;
  } catch (error) {
    refused.set(id, version);
    throw error;
  }
}

/** Stores where the camera and the driven objects are now. That is no edit, so it never competes with one. */
export function writeViewpoint(id: string, scene: Scene, baseline: Baseline): Promise<void> {
  return withDatabase(async (db) => {
    const transaction = db.transaction(STORES, "readwrite");
    const write = async (): Promise<void> => {
      const stored = await transaction.objectStore("entries").get(id);
      if (stored?.saved === baseline.saved) await transaction.objectStore("scenes").put(JSON.stringify(scene), id);
    };
    await Promise.all([write(), transaction.done]);
  });
}

export async function deleteScene(id: string): Promise<void> {
  const wasRefused = refused.delete(id);
  await withDatabase((db) => {
    const transaction = db.transaction(STORES, "readwrite");
    const deletions = STORES.map((name) =>
      transaction.objectStore(name).delete(name === "files" ? fileKeysOf(id) : id),
    );
    return Promise.all([...deletions, transaction.done]);
  }).catch((error: unknown) => wasRefused || Promise.reject(error));
  libraryChanges.postMessage(id);
}

export async function purgeDeletedScenes(): Promise<void> {
  for (const { id, deleted } of await storedEntries()) {
    if (deleted && Date.now() - deleted > DELETED_LIFE_MS) await deleteScene(id);
  }
}
