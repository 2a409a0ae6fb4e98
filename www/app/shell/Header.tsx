import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Icon, IconButton } from "../controls/Icon.tsx";
import logo from "../logo.svg";
import { copyLink } from "../share/copy.ts";
import { saveState } from "../state/session.ts";
import { identity, isSwitching } from "../state/store.ts";
import { openDialog } from "./dialogs.ts";
import { toggleTheme } from "./theme.ts";
import { UndoButtons } from "./UndoButtons.tsx";

const SAVE_STATES = { untouched: "", saving: "Saving…", saved: "Saved", refused: "Not saved", deleted: "Not saved" };

function SceneButton(): JSX.Element {
  const title = identity.value?.title;
  useEffect(() => void (title && (document.title = `${title} · Shaderyard`)), [title]);
  return (
    <button type="button" class="scene-button" title="My scenes (Ctrl+S)" onClick={() => (openDialog.value = "scenes")}>
      <Icon name="folder" />
      <span class="visually-hidden">My scenes: </span>
      <b>{title}</b>
      <small data-state={saveState.value}>{SAVE_STATES[saveState.value]}</small>
    </button>
  );
}

export function Header(): JSX.Element {
  const isReady = identity.value !== null && !isSwitching.value;
  return (
    <header class="masthead">
      <button type="button" class="button skip" onClick={() => document.getElementById("editor")?.focus()}>
        Skip to the editor
      </button>
      <h1>
        <img src={logo} alt="" width={28} height={28} />
        <span>Shaderyard</span>
      </h1>
      <p class="tagline">Game shader effects to tune, share and embed</p>
      <fieldset class="tools" disabled={!isReady} aria-label="Document">
        <SceneButton />
        <UndoButtons />
      </fieldset>
      <div class="extras">
        <IconButton icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
        <IconButton icon="help" label="Help and shortcuts" shortcut="?" onClick={() => (openDialog.value = "help")} />
      </div>
      <fieldset class="ways-out" disabled={!isReady} aria-label="Share">
        <button type="button" class="button" onClick={() => (openDialog.value = "export")}>
          <Icon name="export" /> <span>Export</span>
        </button>
        <button type="button" class="button primary" onClick={() => void copyLink()}>
          <Icon name="link" /> <span>Copy link</span>
        </button>
      </fieldset>
    </header>
  );
}
