import type { JSX } from "preact";
import { Card } from "../controls/Card.tsx";
import { Icon, IconButton } from "../controls/Icon.tsx";
import { ParamRows } from "../controls/ParamRow.tsx";
import { TextField } from "../controls/TextField.tsx";
import { MissingSideFiles } from "../files/MissingSideFiles.tsx";
import { openDialog } from "../shell/dialogs.ts";
import { recordAt } from "../state/json.ts";
import { deleteObject, duplicateObject, frameObject, renameObject } from "../state/objects.ts";
import { presetSubject } from "../state/presets.ts";
import { settingSchemas } from "../state/schemas.ts";
import { currentName, currentObject, currentPart, currentPath, identity } from "../state/store.ts";
import { EffectCard } from "./EffectCard.tsx";
import { inspection } from "./inspection.ts";
import { AnimationCard, BehaviourCard, PlacementCard } from "./ObjectCards.tsx";
import { PartTree } from "./PartTree.tsx";

export function ObjectEditor(): JSX.Element | null {
  const [name, object, path] = [currentName.value, currentObject.value, currentPath.value];
  if (name === null || !object) return null;
  const target = recordAt(object, path.slice(2));
  const effects = recordAt(target, ["effects"]);
  const subject = presetSubject(identity.value?.preset);
  const ids = Object.keys(effects).sort((a, b) => Number(b === subject) - Number(a === subject));
  const isWhole = currentPart.value === null;
  return (
    <div class="object-editor">
      <div class="object-head">
        <TextField class="name" label="Object name" value={name} onCommit={(to) => renameObject(to.trim())} />
        <IconButton icon="frame" label="Look at object" shortcut="F" onClick={() => frameObject()} />
        <IconButton icon="copy" label="Duplicate object" shortcut="Ctrl+D" onClick={duplicateObject} />
        <IconButton icon="trash" label="Delete object" shortcut="Delete" once onClick={deleteObject} />
      </div>
      <MissingSideFiles model={object.model} uris={inspection.value.missingFiles} />
      <PartTree />
      {ids.map((id) => (
        <EffectCard key={id} id={id} path={[...path, "effects", id]} values={recordAt(effects, [id])} />
      ))}
      <button type="button" class="button add-effect" onClick={() => (openDialog.value = "addEffect")}>
        <Icon name="plus" /> Add effect
      </button>
      {isWhole && <PlacementCard object={target} path={path} />}
      {isWhole && <AnimationCard object={target} path={path} />}
      <Card title="Material" startsOpen={false}>
        <ParamRows
          params={settingSchemas.value?.material.params ?? []}
          path={[...path, "material"]}
          values={target.material}
        />
      </Card>
      <BehaviourCard object={target} path={path} isWhole={isWhole} />
    </div>
  );
}
