import { copyLink } from "../share/copy.ts";
import { deleteObject, duplicateObject, frameObject } from "../state/objects.ts";
import { paused, setPaused, showMoveHandles, showStats } from "../state/playback.ts";
import { identity, isSwitching, undoStack } from "../state/store.ts";
import { openDialog } from "./dialogs.ts";

interface Shortcut {
  /** The first is the one that the help shows. Ctrl stands for ⌘ too. */
  keys: string[];
  does: string;
  run: () => unknown;
}

export const SHORTCUTS: readonly Shortcut[] = [
  { keys: ["Space"], does: "Play or pause", run: () => setPaused(!paused.value) },
  { keys: ["Ctrl+Z"], does: "Undo", run: () => undoStack.undo() },
  { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], does: "Redo", run: () => undoStack.redo() },
  { keys: ["Ctrl+D"], does: "Duplicate the object", run: duplicateObject },
  { keys: ["Delete", "Backspace"], does: "Delete the object", run: deleteObject },
  { keys: ["F"], does: "Look at the object", run: () => frameObject() },
  { keys: ["M"], does: "Move handles", run: () => (showMoveHandles.value = !showMoveHandles.value) },
  { keys: ["I"], does: "Statistics", run: () => (showStats.value = !showStats.value) },
  { keys: ["L"], does: "Copy link", run: copyLink },
  { keys: ["E"], does: "Export", run: () => (openDialog.value = "export") },
  { keys: ["Ctrl+S"], does: "My scenes", run: () => (openDialog.value = "scenes") },
  { keys: ["?"], does: "This help", run: () => (openDialog.value = "help") },
];

function comboOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}

/** Whether the focused control has its own use for the key. */
function belongsTo(target: Element, combo: string): boolean {
  if (combo === "Ctrl+S") return false;
  if (target.closest("textarea, [contenteditable], [type=search], [data-typing]")) return true;
  if (combo.startsWith("Ctrl+")) return false;
  // Backspace is pressed by reflex, so it deletes only where objects are chosen.
  if (combo === "Backspace") return !target.matches("canvas, .object-list");
  if (combo === "Delete") return target.matches("input, select");
  return target.matches(combo === "Space" ? "input:not([type=range]), select, button, summary" : "[type=text], select");
}

export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey || !identity.value || document.querySelector("dialog[open]")) return;
    if (isSwitching.value) return;
    const combo = comboOf(event);
    const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(combo));
    if (!shortcut || belongsTo(event.target as Element, combo)) return;
    event.preventDefault();
    // Holding a key repeats only undo and redo: a held Delete would empty the scene.
    if (!event.repeat || /Ctrl.*[ZY]$/.test(combo)) shortcut.run();
  });
}
