import type { JSX } from "preact";
import { Dialog } from "../controls/Dialog.tsx";
import { Icon } from "../controls/Icon.tsx";
import { Prose } from "../controls/Prose.tsx";
import { chooseAndOpenFiles } from "../files/open-files.ts";
import { askForFileUrl } from "../files/urls.ts";
import { closeDialog } from "../shell/dialogs.ts";
import { addEffectActions } from "../slots.ts";
import { recordAt } from "../state/json.ts";
import { addEffect, addObject } from "../state/objects.ts";
import { effectSchemas, settingSchemas, titleOf } from "../state/schemas.ts";
import { currentName, currentObject, currentPart, currentPath } from "../state/store.ts";

/** Whole sentences, up to the first that ends past 16 characters. */
const summaryOf = (text: string): string => /^.{16,}?\.(?=\s|$)/s.exec(text)?.[0] ?? text;

export function AddEffectDialog(): JSX.Element {
  const path = currentPath.value;
  const present = Object.keys(recordAt(currentObject.value, [...path.slice(2), "effects"]));
  const add = (id: string): void => {
    closeDialog();
    addEffect(id, effectSchemas.value.get(id)!);
  };
  return (
    <Dialog title={`Add an effect to “${currentPart.value ?? currentName.value}”`} wide onClose={closeDialog}>
      <div class="choices">
        {[...effectSchemas.value].map(([id, { title, description }]) => (
          <button key={id} type="button" disabled={present.includes(id)} onClick={() => add(id)}>
            <b>{title || id}</b>
            <span>{present.includes(id) ? "Already added." : <Prose text={summaryOf(description)} />}</span>
          </button>
        ))}
      </div>
      <div class="actions">
        {addEffectActions.value.map((Action, index) => (
          <Action key={index} close={closeDialog} />
        ))}
      </div>
    </Dialog>
  );
}

export function AddObjectDialog(): JSX.Element {
  const add = (model: string): void => {
    closeDialog();
    addObject(model, { model });
  };
  const leaveFor = (work: () => unknown) => (): void => {
    closeDialog();
    void work();
  };
  return (
    <Dialog title="Add an object" onClose={closeDialog}>
      <div class="choices small">
        {settingSchemas.value?.models.map((model) => (
          <button key={model} type="button" onClick={() => add(model)}>
            <b>{titleOf(model)}</b>
          </button>
        ))}
      </div>
      <p>Your own model can be glTF or OBJ, with its side files or as a .zip. It stays in your browser.</p>
      <div class="actions">
        <button type="button" class="button" onClick={leaveFor(askForFileUrl)}>
          <Icon name="link" /> From a URL…
        </button>
        <button type="button" class="button primary" onClick={leaveFor(chooseAndOpenFiles)}>
          <Icon name="folder" /> Your own model…
        </button>
      </div>
    </Dialog>
  );
}
