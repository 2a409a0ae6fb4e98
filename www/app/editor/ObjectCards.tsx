// An object's own keys, described as parameters so that they get the same controls as an effect's.
import type { JSX } from "preact";
import type { Param } from "shaderyard";
import { Card } from "../controls/Card.tsx";
import { sourceTitle } from "../controls/ImageInput.tsx";
import { ParamRow, ParamRows } from "../controls/ParamRow.tsx";
import { Row } from "../controls/Row.tsx";
import { Select } from "../controls/Select.tsx";
import { TextField } from "../controls/TextField.tsx";
import { sceneFiles } from "../files/scene-files.ts";
import { ASSET_PREFIX, isImageName } from "../files/sources.ts";
import { isRecord, type Json, type Path } from "../state/json.ts";
import { settingSchemas } from "../state/schemas.ts";
import { setValue } from "../state/store.ts";
import { inspection } from "./inspection.ts";

interface CardProps {
  object: Json;
  path: Path;
}

const TRANSFORM: Param[] = [
  { name: "position", type: "vec3", default: [0, 0, 0], help: "Where it stands, in metres. Y is up." },
  { name: "rotation", type: "vec3", default: [0, 0, 0], help: "Degrees about X, then Y, then Z." },
  { name: "scale", type: "vec3", default: [1, 1, 1], help: "Stretches the model along its own axes." },
];
const FIT: Param = {
  name: "fit",
  type: "number",
  default: 0,
  range: [0, 10],
  unit: "m",
  help: "Stands the model on its base and makes its longest side this long. At 0 it keeps its own size.",
};
const SWITCHES: Param[] = [
  { name: "visible", type: "boolean", default: true, help: "Whether it is drawn." },
  { name: "pickable", type: "boolean", default: true, help: "When off, the pointer reaches what is behind it." },
];
const DRIVE: Param = {
  name: "driveSpeed",
  type: "number",
  default: 0,
  range: [0, 10],
  unit: "m/s",
  help: "Above 0, it drives to each new marker while it is selected.",
};
const PLAYBACK: Param[] = [
  { name: "speed", type: "number", default: 1, range: [0, 3], unit: "×", help: "How fast the clip plays." },
  { name: "loop", type: "boolean", default: true, help: "When off, the clip stops on its last pose." },
];

export function PlacementCard({ object, path }: CardProps): JSX.Element {
  const model = String(object.model);
  const own = [...sceneFiles.value.keys()].filter((name) => !isImageName(name)).map((name) => ASSET_PREFIX + name);
  const models = new Set([...own, ...(settingSchemas.value?.models ?? []), model]);
  return (
    <Card title="Model and position">
      <Row label="Model" help="A built-in shape or one of your own. Drop a glTF or OBJ file on the page to add one.">
        <Select
          label="Model"
          value={model}
          options={[...models].map((source) => [source, sourceTitle(source)])}
          onChange={(source) => setValue([...path, "model"], source)}
        />
      </Row>
      <ParamRows params={TRANSFORM} path={path} values={object} />
      <ParamRow
        param={FIT}
        value={object.fit}
        onChange={(length, gesture) => setValue([...path, "fit"], length || null, gesture)}
      />
    </Card>
  );
}

export function AnimationCard({ object, path }: CardProps): JSX.Element | null {
  const clips = inspection.value.animations;
  if (clips.length === 0) return null;
  const animation = isRecord(object.animation) ? object.animation : { clip: object.animation };
  const set = (values: Json, gesture?: unknown): boolean =>
    setValue([...path, "animation"], { ...animation, ...values }, gesture);
  return (
    <Card title="Animation">
      <Row label="Clip" help="One of the model's animation clips.">
        <Select
          label="Clip"
          value={String(animation.clip ?? "")}
          options={[["", "None"], ...clips.map((clip) => [clip, clip] as const)]}
          onChange={(clip) => (clip ? set({ clip }) : setValue([...path, "animation"], null))}
        />
      </Row>
      {animation.clip !== undefined &&
        PLAYBACK.map((param) => (
          <ParamRow
            key={param.name}
            param={param}
            value={animation[param.name]}
            onChange={(value, gesture) => set({ [param.name]: value }, gesture)}
          />
        ))}
    </Card>
  );
}

export function BehaviourCard({ object, path, isWhole }: CardProps & { isWhole: boolean }): JSX.Element {
  return (
    <Card title="Behaviour" startsOpen={false}>
      <ParamRows params={isWhole ? [...SWITCHES, DRIVE] : SWITCHES} path={path} values={object} />
      <Row label="Label" help="What a screen reader calls it.">
        <TextField
          label="Label"
          value={String(object.label ?? "")}
          onCommit={(label) => setValue([...path, "label"], label || null)}
        />
      </Row>
    </Card>
  );
}
