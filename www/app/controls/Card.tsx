import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./Icon.tsx";

interface CardProps {
  title: string;
  startsOpen?: boolean;
  /** Buttons beside the title. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** A folding section of the editor. */
export function Card({ title, startsOpen = true, actions, children }: CardProps): JSX.Element {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <div class="card" role="group" aria-label={title}>
      <div class="card-head">
        <h3>
          <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <Icon name="down" />
            <span>{title}</span>
          </button>
        </h3>
        {actions}
      </div>
      {isOpen && <div class="card-body">{children}</div>}
    </div>
  );
}
