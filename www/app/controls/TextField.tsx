import type { JSX } from "preact";
import { useState } from "preact/hooks";

interface TextFieldProps {
  label: string;
  value: string;
  class?: string;
  placeholder?: string;
  onCommit: (text: string) => void;
  /** Called for the up (1) and down (-1) keys, ten times that with Shift. */
  onStep?: (steps: number) => void;
}

/** Text that takes effect on Enter or on leaving the field. Escape puts the old text back. */
export function TextField({ label, value, onCommit, onStep, ...rest }: TextFieldProps): JSX.Element {
  const [draft, setDraft] = useState<string | null>(null);
  const commit = (input: HTMLInputElement): void => {
    const text = input.value;
    // At once, not on the next render: Enter and the blur that follows must not both commit.
    input.value = value;
    setDraft(null);
    if (text !== value) onCommit(text);
  };
  return (
    <input
      {...rest}
      type="text"
      aria-label={label}
      autocomplete="off"
      spellcheck={false}
      data-typing={draft === null ? undefined : ""}
      value={draft ?? value}
      onFocus={(event) => event.currentTarget.select()}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onBlur={(event) => draft !== null && commit(event.currentTarget)}
      onKeyDown={(event) => {
        const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
        if (event.key === "Enter" && !event.isComposing) commit(event.currentTarget);
        else if (event.key === "Escape" && draft !== null) setDraft(null);
        else if (direction && onStep && draft === null) onStep(direction * (event.shiftKey ? 10 : 1));
        else return;
        event.preventDefault();
      }}
    />
  );
}
