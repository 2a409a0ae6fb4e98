import { signal } from "@preact/signals";
import { openFiles } from "../files/open-files.ts";
import { droppedFiles } from "../files/pick.ts";

export const isDragging = signal(false);

const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;

/** Takes files that are dropped anywhere on the page. Left to itself, the browser would leave the page for them. */
export function acceptDrops(): void {
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    isDragging.value = true;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) isDragging.value = false;
  });
  addEventListener("drop", (event) => {
    isDragging.value = false;
    // A texture slot takes its own drops.
    if (!hasFiles(event) || event.defaultPrevented) return;
    event.preventDefault();
    void openFiles(droppedFiles(event.dataTransfer!));
  });
}
