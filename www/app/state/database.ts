// The connection to IndexedDB, and the layout of what is stored there.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { AssetSource } from "../files/sources.ts";

export interface SceneEntry {
  id: string;
  title: string;
  /** The preset that it started from. */
  preset?: string;
  /** It started from a link, and keeps a link's limits on what it may fetch. */
  isShared?: boolean;
  /** When it was last edited, in milliseconds since 1970. It also tells whether another tab has edited it. */
  saved: number;
  /** The page that made that edit. */
  writer?: string;
  /** When it was deleted. It is stored on, unlisted, for a tab that still has it open. */
  deleted?: number;
}

interface Stores extends DBSchema {
  entries: { key: string; value: SceneEntry };
  // As text, which is quicker to store than 100,000 small objects.
  scenes: { key: string; value: string };
  files: { key: [id: string, name: string]; value: { name: string; source: AssetSource } };
}

export const STORES = ["entries", "scenes", "files"] as const;

let connection: Promise<IDBPDatabase<Stores>> | undefined;

async function connect(): Promise<IDBPDatabase<Stores>> {
  return openDB<Stores>("shaderyard", 1, { upgrade: (db) => STORES.forEach((name) => db.createObjectStore(name)) });
}

export const isStorageFull = (error: unknown): boolean =>
  error instanceof DOMException && error.name === "QuotaExceededError";

/** Browsers cut the connections of tabs in the background, so work that fails is tried once more on a new one. */
export async function withDatabase<Result>(work: (db: IDBPDatabase<Stores>) => Promise<Result>): Promise<Result> {
  const used = (connection ??= connect());
  try {
    return await work(await used);
  } catch (error) {
    if (isStorageFull(error)) throw error;
    if (connection === used) connection = connect();
    void used.then(
      (db) => db.close(),
      () => {},
    );
    return work(await connection);
  }
}
