import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { notify } from "../state/notices.ts";
import { parseNumber, roundNumber, stepOf, stretched } from "./numbers.ts";
import { TextField } from "./TextField.tsx";

export interface NumberInputProps {
  label: string;
  value: number;
  /** With a range there is a slider beside the field. A value beyond the range stretches it. */
  range?: readonly [number, number];
  integer?: boolean;
  unit?: string;
  describedBy?: string;
  /** `gesture` is the same for all of one drag or one run of key presses. */
  onChange: (value: number, gesture?: unknown) => void;
}

function Slider({ label, value, range = [0, 1], integer, describedBy, onChange }: NumberInputProps): JSX.Element {
  const gesture = useRef({});
  // The ends stay put while the slider itself moves the value.
  const own = useRef<{ value: number; ends: readonly [number, number] } | null>(null);
  const ends = own.current?.value === value ? own.current.ends : stretched(range, value);
  const [low, high] = ends;
  return (
    <input
      type="range"
      class="ruler"
      aria-label={label}
      aria-describedby={describedBy}
      aria-valuetext={String(roundNumber(value))}
      min={low}
      max={high}
      step={integer ? 1 : stepOf(ends)}
      value={value}
      style={{ "--filled": (value - low) / (high - low) }}
      onPointerDown={() => (gesture.current = {})}
      onKeyDown={(event) => event.repeat || (gesture.current = {})}
      onInput={(event) => {
        own.current = { value: roundNumber(event.currentTarget.valueAsNumber), ends };
        onChange(own.current.value, gesture.current);
      }}
    />
  );
}

export function NumberInput(props: NumberInputProps): JSX.Element {
  const { label, value, range, integer, unit, onChange } = props;
  const step = integer ? 1 : range ? stepOf(range) : 0.1;
  const commit = (text: string): void => {
    const typed = parseNumber(text, unit);
    if (Number.isFinite(typed)) onChange(integer ? Math.round(typed) : typed);
    else notify(`“${text}” is not a number. Type one such as 1.5 or 1,5.`, "warning");
  };
  return (
    <span class="number-input">
      {range && <Slider {...props} />}
      <label class="number-field">
        <TextField
          label={range ? `${label} value` : label}
          value={String(roundNumber(value))}
          onCommit={commit}
          onStep={(steps) => onChange(roundNumber(value + steps * step))}
        />
        {unit && <span class="unit">{unit}</span>}
      </label>
    </span>
  );
}
