import type { JSX } from "preact";
import { useId } from "preact/hooks";

interface SegmentsProps<Name extends string> {
  label: string;
  names: readonly Name[];
  current: Name;
  onChange: (name: Name) => void;
}

/** A few choices, all in sight. */
export function Segments<Name extends string>({ label, names, current, onChange }: SegmentsProps<Name>): JSX.Element {
  const group = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {names.map((name) => (
        <label key={name}>
          <input type="radio" name={group} checked={name === current} onChange={() => onChange(name)} />
          {name}
        </label>
      ))}
    </div>
  );
}
