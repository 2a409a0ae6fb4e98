import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { notify } from "../state/notices.ts";
import { TextField } from "./TextField.tsx";

/** A document's colour as `#rrggbb`, or null if the text is none. */
export function longHex(text: string): string | null {
  const digits = /^#?([\da-f]{3}|[\da-f]{6})$/i.exec(text.trim())?.[1]?.toLowerCase();
  return digits === undefined ? null : `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
}

interface ColorInputProps {
  label: string;
  value: string;
  onChange: (value: string, gesture?: unknown) => void;
}

export function ColorInput({ label, value, onChange }: ColorInputProps): JSX.Element {
  const gesture = useRef({});
  const color = longHex(value) ?? "#ffffff";
  const commit = (text: string): void => {
    const typed = longHex(text);
    if (typed) onChange(typed);
    else notify(`“${text}” is not a colour. Type three or six hex digits, such as #d33a2c.`, "warning");
  };
  return (
    <span class="color-input">
      <input
        type="color"
        aria-label={label}
        value={color}
        onClick={() => (gesture.current = {})}
        onInput={(event) => onChange(event.currentTarget.value, gesture.current)}
      />
      <span class="number-field">
        <TextField label={`${label} hex`} value={color} onCommit={commit} />
      </span>
    </span>
  );
}
