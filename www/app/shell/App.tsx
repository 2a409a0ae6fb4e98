import type { JSX } from "preact";
import { AddEffectDialog, AddObjectDialog } from "../editor/AddDialogs.tsx";
import { Editor } from "../editor/Editor.tsx";
import { ReplaceDialog, UrlDialog } from "../files/FileDialogs.tsx";
import { ExportDialog } from "../share/ExportDialog.tsx";
import { drawer } from "../slots.ts";
import { Stage } from "../stage/Stage.tsx";
import { ConsentDialog } from "./ConsentDialog.tsx";
import { openDialog } from "./dialogs.ts";
import { isDragging } from "./drop.ts";
import { Gallery } from "./Gallery.tsx";
import { Header } from "./Header.tsx";
import { HelpDialog } from "./HelpDialog.tsx";
import { Notices } from "./Notices.tsx";
import { ScenesDialog } from "./ScenesDialog.tsx";

const DIALOGS = {
  export: ExportDialog,
  scenes: ScenesDialog,
  addObject: AddObjectDialog,
  addEffect: AddEffectDialog,
  help: HelpDialog,
};

function OpenDialog(): JSX.Element | null {
  const Dialog = openDialog.value && DIALOGS[openDialog.value];
  return Dialog && <Dialog />;
}

function UnderStage(): JSX.Element {
  const Drawer = drawer.value;
  return Drawer ? (
    <div class="drawer">
      <Drawer />
    </div>
  ) : (
    <Gallery />
  );
}

function DropHint(): JSX.Element | null {
  return isDragging.value ? <p class="drop-hint">Drop a model, an image, a scene or an export</p> : null;
}

export function App(): JSX.Element {
  return (
    <>
      <Header />
      <main>
        <Stage />
        <UnderStage />
        <Editor />
      </main>
      <OpenDialog />
      <UrlDialog />
      <ReplaceDialog />
      <ConsentDialog />
      <Notices />
      <DropHint />
    </>
  );
}
