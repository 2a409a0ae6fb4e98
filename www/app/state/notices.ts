import { effect, signal, untracked } from "@preact/signals";
import type { UndoOffer } from "./undo.ts";

export interface Notice {
  kind: "info" | "warning" | "error";
  text: string;
  action?: { label: string; run: () => void };
}

const INFO_MS = 5000;
/** A link with a thousand bad entries must not bury the page. */
const MAX_SHOWN = 3;

export const notices = signal<readonly Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

/** Shows a message. Warnings and errors stay until they are dismissed. */
export function notify(text: string, kind: Notice["kind"] = "info", action?: Notice["action"]): Notice {
  const notice = { kind, text, action };
  notices.value = [...notices.value.filter((other) => other.text !== text), notice].slice(-MAX_SHOWN);
  if (kind === "info") setTimeout(() => dismiss(notice), INFO_MS);
  return notice;
}

/** Says what was done, with a button that takes back just that. It goes once the step is undone some other way. */
export function notifyWithUndo(text: string, offer: UndoOffer): void {
  const run = (): void => {
    try {
      offer.run();
    } catch (error) {
      report(error);
    }
  };
  const notice = notify(text, "info", { label: "Undo", run });
  const stop = effect(() => void (offer.isOpen.value || untracked(() => dismiss(notice))));
  setTimeout(stop, INFO_MS);
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

const isCancellation = (error: unknown): boolean => error instanceof DOMException && error.name === "AbortError";

/** Shows a failure. A cancellation is the user's own doing and needs no message. */
export function report(error: unknown): void {
  if (!isCancellation(error)) notify(messageOf(error), "error");
}

/** For one part of some work. Its failure leaves the rest to go on, but a cancellation ends it all. */
export function reportUnlessCancelled(error: unknown): undefined {
  if (isCancellation(error)) throw error;
  report(error);
}
