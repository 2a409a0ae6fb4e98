// The address bar and the history entry, which say which scene a reload or Back opens.
import type { Scene } from "shaderyard";
import type { SceneFiles } from "../files/sources.ts";
import { linkOf, MAX_LINK_LENGTH } from "../share/link.ts";
import { withStorage } from "./storage.ts";
import { type Identity, identity } from "./store.ts";

const LAST_ENTRY = "shaderyard:entry";

export const addressOf = (fragment = ""): string => location.pathname + location.search + fragment;

/** False after Back, or once another link has been typed, until that scene opens. */
export const ownsHistoryEntry = (): boolean => (history.state as Identity | null)?.id === identity.value?.id;

export async function writeAddress(scene: Scene, files: SceneFiles): Promise<void> {
  const id = identity.value?.id;
  const { fragment } = await linkOf(scene, files);
  if (!identity.value || identity.value.id !== id || !ownsHistoryEntry()) return;
  // A scene too large for an address is found through the history entry alone.
  history.replaceState(identity.value, "", addressOf(fragment.length > MAX_LINK_LENGTH ? "" : fragment));
}

/** Chrome forgets an entry's state if the address changes while a reload is starting. */
export function rememberHistoryEntry(): void {
  withStorage(() => sessionStorage.setItem(LAST_ENTRY, JSON.stringify(history.state)));
}

/** Which scene the history entry belongs to. Null for a link that has not been opened here. */
export function identityOfEntry(): Identity | null {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (history.state || identity.value || navigation?.type !== "reload") return history.state as Identity | null;
  return withStorage(() => JSON.parse(sessionStorage.getItem(LAST_ENTRY) ?? "null") as Identity | null) ?? null;
}
