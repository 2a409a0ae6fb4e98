// Imports and scene loads take turns, so that a file always lands in the scene that it was added to.
import { signal } from "@preact/signals";
import pLimit from "p-limit";

/** What is being read, for the progress bar and its Cancel button. */
export const reading = signal<{ name: string; fraction?: number; cancel: () => void } | null>(null);

/** Runs work once all earlier work has ended. The work must not wait for another turn itself. */
export const inTurn = pLimit(1);

/** Runs `work` with a progress bar. Its Cancel button aborts the signal. */
export async function withProgress<Result>(
  name: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  reading.value = { name, cancel };
  try {
    return await work(controller.signal);
  } finally {
    if (reading.value?.cancel === cancel) reading.value = null;
  }
}

export function showProgress({ detail: { loaded, total } }: CustomEvent<{ loaded: number; total: number }>): void {
  if (reading.value && total > 0) reading.value = { ...reading.value, fraction: loaded / total };
}
