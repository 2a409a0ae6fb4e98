import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { IconButton } from "./Icon.tsx";

/** The control under the pointer or in focus, which the editor explains at its foot. */
export const explained = signal<{ label: string; help: string } | null>(null);

interface RowProps {
  label: string;
  help: string;
  helpId?: string;
  /** Given while the value differs from its default. */
  onReset?: (() => void) | false;
  children: ComponentChildren;
}

export function Row({ label, help, helpId, onReset, children }: RowProps): JSX.Element {
  const explain = (): void => void (explained.value = { label, help });
  return (
    <div class={onReset ? "row changed" : "row"} onPointerEnter={explain} onFocusIn={explain}>
      <span class="row-label">{label}</span>
      <div class="row-control">{children}</div>
      {onReset && <IconButton icon="reset" label={`Reset ${label}`} once onClick={onReset} />}
      <span id={helpId} hidden>
        {help}
      </span>
    </div>
  );
}
