// The one place where a schema's parameter becomes a control.
import type { JSX } from "preact";
import { useId } from "preact/hooks";
import type { Param } from "shaderyard";
import { type Path, valueAt } from "../state/json.ts";
import { titleOf } from "../state/schemas.ts";
import { setValue } from "../state/store.ts";
import { ColorInput } from "./ColorInput.tsx";
import { ImageInput } from "./ImageInput.tsx";
import { NumberInput } from "./NumberInput.tsx";
import { Row } from "./Row.tsx";
import { Select } from "./Select.tsx";

type Change = (value: unknown, gesture?: unknown) => void;

interface ControlProps {
  param: Param;
  label: string;
  /** What the document says, if anything. */
  value: unknown;
  helpId: string;
  onChange: Change;
}

function VectorControl({ param, label, value, helpId, onChange }: ControlProps): JSX.Element {
  const axes = param.type === "vec2" ? ["X", "Y"] : ["X", "Y", "Z"];
  const given = value ?? param.default ?? 0;
  const vector = Array.isArray(given) ? (given as number[]) : axes.map(() => Number(given));
  return (
    <div class={param.range ? "vector stacked" : "vector"}>
      {axes.map((axis, index) => (
        <span key={axis} class="axis" data-axis={axis}>
          <NumberInput
            label={`${label} ${axis}`}
            value={vector[index] ?? 0}
            range={param.range}
            unit={param.range && param.unit}
            describedBy={helpId}
            onChange={(next, gesture) =>
              onChange(
                vector.map((old, at) => (at === index ? next : old)),
                gesture,
              )
            }
          />
        </span>
      ))}
    </div>
  );
}

function Control(props: ControlProps): JSX.Element {
  const { param, label, value, helpId, onChange } = props;
  const shown = value ?? param.default;
  switch (param.type) {
    case "number":
    case "integer":
      return (
        <NumberInput
          label={label}
          value={Number(shown ?? 0)}
          range={param.range}
          integer={param.type === "integer"}
          unit={param.unit}
          describedBy={helpId}
          onChange={onChange}
        />
      );
    case "vec2":
    case "vec3":
      return <VectorControl {...props} />;
    case "color":
      return <ColorInput label={label} value={String(shown)} onChange={onChange} />;
    case "boolean":
      return (
        <input
          type="checkbox"
          role="switch"
          aria-label={label}
          aria-describedby={helpId}
          checked={shown === true}
          onChange={(event) => onChange(event.currentTarget.checked)}
        />
      );
    case "choice": {
      const options = (param.choices ?? []).map((choice) => [choice, titleOf(choice)] as const);
      return <Select label={label} value={String(shown)} options={options} onChange={onChange} />;
    }
    case "image": {
      const [source, fallback] = [value ?? null, param.default ?? null] as [string | null, string | null];
      return <ImageInput label={label} value={source} fallback={fallback} onChange={onChange} />;
    }
  }
}

export function ParamRow({ param, value, onChange }: Pick<ControlProps, "param" | "value" | "onChange">): JSX.Element {
  const helpId = useId();
  const label = titleOf(param.name);
  return (
    <Row label={label} help={param.help} helpId={helpId} onReset={value !== undefined && (() => onChange(null))}>
      <Control param={param} label={label} value={value} helpId={helpId} onChange={onChange} />
    </Row>
  );
}

interface ParamRowsProps {
  params: readonly Param[];
  /** Where `values` is in the document. */
  path: Path;
  values: unknown;
}

export function ParamRows({ params, path, values }: ParamRowsProps): JSX.Element {
  return (
    <>
      {params.map((param) => (
        <ParamRow
          key={param.name}
          param={param}
          value={valueAt(values, [param.name])}
          onChange={(value, gesture) => setValue([...path, param.name], value, gesture)}
        />
      ))}
    </>
  );
}
