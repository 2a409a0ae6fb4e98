import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { singleClick } from "../controls/clicks.ts";
import { Dialog } from "../controls/Dialog.tsx";
import { Icon, IconButton } from "../controls/Icon.tsx";
import { chooseAndOpenFiles } from "../files/open-files.ts";
import type { SceneEntry } from "../state/database.ts";
import { freeName } from "../state/json.ts";
import { deleteScene, listScenes, readScene, writeScene } from "../state/library.ts";
import { notify, report } from "../state/notices.ts";
import { openSaved, openScene } from "../state/open.ts";
import { dropRescueCopy, recoverRescueCopies } from "../state/rescue.ts";
import { duplicateScene, flush, renameScene } from "../state/session.ts";
import { identity } from "../state/store.ts";
import { thumbnailOf } from "../thumbnails/index.ts";
import { closeDialog } from "./dialogs.ts";

const BLANK = {
  version: 1,
  objects: { ground: { model: "plane", scale: 10, material: { color: "#9a9d90" } } },
} as const;

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function ScenesDialog(): JSX.Element {
  const [entries, setEntries] = useState<SceneEntry[] | null>(null);
  const [title, setTitle] = useState(identity.value?.title ?? "");
  const after = (work: Promise<unknown>): void => void work.then(listScenes).then(setEntries, report);
  useEffect(() => after(flush().then(recoverRescueCopies)), []);

  const typed = title.trim() || "Untitled";
  const saveCopy = (): void => {
    const name = freeName(typed, entries?.map((entry) => entry.title) ?? []);
    setTitle(name);
    after(duplicateScene(name));
  };
  const remove = async (entry: SceneEntry): Promise<void> => {
    const version = await readScene(entry.id);
    await deleteScene(entry.id);
    dropRescueCopy(entry.id);
    notify(`Deleted “${entry.title}”.`, "info", version && { label: "Undo", run: () => after(writeScene(version)) });
  };
  const leaveFor = (work: () => Promise<unknown>): void => {
    closeDialog();
    void work();
  };

  return (
    <Dialog title="My scenes" onClose={closeDialog}>
      <form
        class="save-form"
        onSubmit={(event) => {
          event.preventDefault();
          after(renameScene(typed));
        }}
      >
        <input
          type="text"
          aria-label="Scene name"
          value={title}
          onInput={(event) => setTitle(event.currentTarget.value)}
        />
        <button type="submit" class="button primary">
          Save
        </button>
        <button type="button" class="button" onClick={singleClick(saveCopy)}>
          Save as copy
        </button>
      </form>
      <p>
        Every scene you edit is kept here as you work, in this browser only. Clearing its data erases them, so save a
        .zip under Export as the backup of any that matters.
      </p>
      {entries?.length === 0 && <p class="empty">Nothing yet. Change anything and it appears here.</p>}
      <ul class="scene-list">
        {entries?.map((entry) => {
          const isOpen = entry.id === identity.value?.id;
          const picture = thumbnailOf(entry.preset);
          return (
            <li key={entry.id}>
              <button
                type="button"
                aria-current={isOpen}
                onClick={singleClick(() => leaveFor(async () => isOpen || openSaved(entry.id)))}
              >
                <span class="thumbnail">{picture && <img src={picture} alt="" />}</span>
                <b>{entry.title}</b>
                <small>{isOpen ? "Open now" : when.format(entry.saved)}</small>
              </button>
              <IconButton
                icon="trash"
                label={`Delete ${entry.title}`}
                disabled={isOpen}
                once
                onClick={() => after(remove(entry))}
              />
            </li>
          );
        })}
      </ul>
      <div class="actions">
        <button type="button" class="button" onClick={() => leaveFor(chooseAndOpenFiles)}>
          <Icon name="folder" /> Open file…
        </button>
        <button type="button" class="button" onClick={() => leaveFor(() => openScene("Untitled", BLANK))}>
          <Icon name="plus" /> New scene
        </button>
      </div>
    </Dialog>
  );
}
