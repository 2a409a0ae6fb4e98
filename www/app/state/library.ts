// Scenes and their files in IndexedDB. What the browser refuses stays in memory until the page closes.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Scene } from "shaderyard";
import type { AssetSource } from "./assets.ts";

export interface SceneEntry {
  id: string;
  title: string;
  /** The preset that it started from. */
  preset?: string;
  /** It started from a link, and keeps a link's limits on what it may fetch. */
  isShared?: boolean;
  /** Milliseconds since 1970. It also tells whether another tab has written since we read. */
  saved: number;
}

export interface KeptScene {
  entry: SceneEntry;
  scene: Scene;
  files: ReadonlyMap<string, AssetSource>;
}

interface Stores extends DBSchema {
  entries: { key: string; value: SceneEntry };
  // As text, which is quicker to store than 100,000 small objects.
  scenes: { key: string; value: string };
  files: { key: [id: string, name: string]; value: { name: string; source: AssetSource } };
}

const STORES = ["entries", "scenes", "files"] as const;
const refused = new Map<string, KeptScene>();
let connection: Promise<IDBPDatabase<Stores>> | undefined;

async function database(): Promise<IDBPDatabase<Stores>> {
  return (connection ??= openDB<Stores>("shaderyard", 1, {
    upgrade: (db) => STORES.forEach((name) => db.createObjectStore(name)),
  }));
}

/** An array sorts after every string, so this spans all of one scene's files. */
const filesOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

export const newId = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Whether closing the page would lose something. */
export const hasRefusedScenes = (): boolean => refused.size > 0;

/** Newest first. */
export async function listScenes(): Promise<SceneEntry[]> {
  const stored = await database().then(
    (db) => db.getAll("entries"),
    (): SceneEntry[] => [],
  );
  const entries = [...stored.filter(({ id }) => !refused.has(id)), ...[...refused.values()].map(({ entry }) => entry)];
  return entries.sort((a, b) => b.saved - a.saved);
}

export async function readScene(id: string): Promise<KeptScene | undefined> {
  if (refused.has(id)) return refused.get(id);
  // A store that cannot be opened holds nothing; the first attempt to write reports it.
  const db = await database().catch(() => undefined);
  if (!db) return undefined;
  const [entry, text, files] = await Promise.all([
    db.get("entries", id),
    db.get("scenes", id),
    db.getAll("files", filesOf(id)),
  ]);
  if (!entry || text === undefined) return undefined;
  return { entry, scene: JSON.parse(text) as Scene, files: new Map(files.map(({ name, source }) => [name, source])) };
}

/**
 * Writes a scene, and those of its files that `previous` (what this tab last read or wrote) did not have.
 * Writes nothing and returns false if another tab has changed the scene since then.
 */
export async function writeScene(kept: KeptScene, previous?: KeptScene): Promise<boolean> {
  const { id } = kept.entry;
  const wasRefused = refused.has(id);
  try {
    const transaction = (await database()).transaction(STORES, "readwrite");
    const write = async (): Promise<boolean> => {
      const stored = await transaction.objectStore("entries").get(id);
      if (stored && stored.saved > (previous?.entry.saved ?? 0)) return false;
      const known = stored && !wasRefused ? previous?.files : undefined;
      for (const [name, source] of kept.files) {
        if (known?.get(name) !== source) await transaction.objectStore("files").put({ name, source }, [id, name]);
      }
      await transaction.objectStore("scenes").put(JSON.stringify(kept.scene), id);
      await transaction.objectStore("entries").put(kept.entry, id);
      return true;
    };
    const [written] = await Promise.all([write(), transaction.done]);
    refused.delete(id);
    return written;
  } catch (error) {
    refused.set(id, kept);
    throw error;
  }
}

export async function deleteScene(id: string): Promise<void> {
  refused.delete(id);
  const db = await database().catch(() => undefined);
  if (db) await Promise.all([db.delete("entries", id), db.delete("scenes", id), db.delete("files", filesOf(id))]);
}
