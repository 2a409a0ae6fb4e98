import type { JSX } from "preact";
import { Card } from "../controls/Card.tsx";
import { Icon, IconButton } from "../controls/Icon.tsx";
import { ParamRows } from "../controls/ParamRow.tsx";
import { Row } from "../controls/Row.tsx";
import { Select } from "../controls/Select.tsx";
import { TextField } from "../controls/TextField.tsx";
import { openDialog } from "../shell/dialogs.ts";
import { recordAt } from "../state/json.ts";
import { deleteObject, duplicateObject, frameObject, renameObject } from "../state/objects.ts";
import { presetSubject } from "../state/presets.ts";
import { settingSchemas } from "../state/schemas.ts";
import { currentName, currentObject, currentPart, currentPath, identity } from "../state/store.ts";
import { EffectCard } from "./EffectCard.tsx";
import { inspection } from "./inspection.ts";
import { AnimationCard, BehaviourCard, PlacementCard } from "./ObjectCards.tsx";

function PartChoice(): JSX.Element | null {
  const edited = Object.keys(recordAt(currentObject.value, ["parts"]));
  const parts = [...new Set([...inspection.value.parts, ...edited])];
  if (parts.length < 2 && edited.length === 0) return null;
  const options = parts.map((part) => [part, edited.includes(part) ? `${part} (edited)` : part] as const);
  return (
    <Row label="Part" help="Gives one part of the model its own material and effects, which override the object's.">
      <Select
        label="Part"
        value={currentPart.value ?? ""}
        options={[["", "Whole object"], ...options]}
        onChange={(part) => (currentPart.value = part || null)}
      />
    </Row>
  );
}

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
      <PartChoice />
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
