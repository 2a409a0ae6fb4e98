import type { JSX } from "preact";
import { Dialog } from "../controls/Dialog.tsx";
import { closeDialog } from "./dialogs.ts";
import { SHORTCUTS } from "./shortcuts.ts";

const IN_THE_SCENE = [
  ["Drag", "Orbit"],
  ["Right-drag", "Pan"],
  ["Wheel or pinch", "Zoom"],
  ["Click", "Select"],
  ["Arrows, + and −", "Orbit and zoom"],
  ["[ and ]", "Point at an object"],
  ["Enter", "Click it"],
];

function Keys({ title, rows }: { title: string; rows: string[][] }): JSX.Element {
  return (
    <>
      <h3>{title}</h3>
      <dl class="keys">
        {rows.map(([key, does]) => (
          <div key={key}>
            <dt>{does}</dt>
            <dd>
              <kbd>{key}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}

export function HelpDialog(): JSX.Element {
  return (
    <Dialog title="Help" onClose={closeDialog}>
      <p>
        Shaderyard draws game effects with WebGPU. Choose a scene from the gallery, pick an object, and tune its effects
        or add more. Drop a model or an image on the page to use your own. Nothing leaves your browser until you share
        it.
      </p>
      <Keys title="In the scene" rows={IN_THE_SCENE} />
      <Keys title="Shortcuts (⌘ for Ctrl on a Mac)" rows={SHORTCUTS.map(({ keys, does }) => [keys[0]!, does])} />
    </Dialog>
  );
}
