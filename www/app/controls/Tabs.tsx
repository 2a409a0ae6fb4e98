import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";

interface TabsProps<Name extends string> {
  label: string;
  names: readonly Name[];
  current: Name;
  onChange: (name: Name) => void;
  children: ComponentChildren;
}

export function Tabs<Name extends string>({ label, names, current, onChange, children }: TabsProps<Name>): JSX.Element {
  const id = useId();
  const place = names.indexOf(current);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = (place + step + names.length) % names.length;
    onChange(names[next]!);
    document.getElementById(`${id}-${next}`)?.focus();
  };
  return (
    <>
      <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {names.map((name, index) => (
          <button
            key={name}
            type="button"
            role="tab"
            id={`${id}-${index}`}
            aria-selected={index === place}
            tabIndex={index === place ? 0 : -1}
            onClick={() => onChange(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div key={current} class="tab-panel" role="tabpanel" aria-labelledby={`${id}-${place}`}>
        {children}
      </div>
    </>
  );
}
