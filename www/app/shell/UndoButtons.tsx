import type { JSX } from "preact";
import { IconButton } from "../controls/Icon.tsx";
import { identity, isSwitching, undoStack } from "../state/store.ts";

/** In the header, or on a narrow screen over the picture, which stays in sight. */
export function UndoButtons(): JSX.Element {
  const isReady = identity.value !== null && !isSwitching.value;
  return (
    <span class="undo-buttons">
      <IconButton
        icon="undo"
        label="Undo"
        shortcut="Ctrl+Z"
        disabled={!isReady || !undoStack.canUndo.value}
        onClick={() => undoStack.undo()}
      />
      <IconButton
        icon="redo"
        label="Redo"
        shortcut="Ctrl+Shift+Z"
        disabled={!isReady || !undoStack.canRedo.value}
        onClick={() => undoStack.redo()}
      />
    </span>
  );
}
