// Only the rows in sight exist, so 100,000 objects cost as little as ten.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Icon } from "../controls/Icon.tsx";
import { openDialog } from "../shell/dialogs.ts";
import { recordAt } from "../state/json.ts";
import { selectObject } from "../state/objects.ts";
import { effectSchemas } from "../state/schemas.ts";
import { currentName, currentObject, ifPresent, objectNames } from "../state/store.ts";

const ROW_HEIGHT = 30;
/** The half row shows that there is more. */
const ROWS_IN_SIGHT = 4.5;

function effectTitles(name: string): string {
  const object = name === currentName.value ? currentObject.value : ifPresent((live) => live.object(name));
  return Object.keys(recordAt(object, ["effects"]))
    .map((id) => effectSchemas.value.get(id)?.title ?? id)
    .join(", ");
}

export function ObjectList(): JSX.Element {
  const [query, setQuery] = useState("");
  const [scrollTop, setScrollTop] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const all = objectNames.value;
  const current = currentName.value;
  const names = useMemo(() => {
    const wanted = query.trim().toLowerCase();
    return wanted ? all.filter((name) => name.toLowerCase().includes(wanted)) : all;
  }, [all, query]);
  const place = useMemo(() => (current === null ? -1 : names.indexOf(current)), [names, current]);

  useLayoutEffect(() => {
    const element = list.current;
    if (!element) return;
    const top = Math.max(place, 0) * ROW_HEIGHT;
    const isInSight = top >= element.scrollTop && top + ROW_HEIGHT <= element.scrollTop + element.clientHeight;
    if (!isInSight) element.scrollTop = top - ROW_HEIGHT;
    setScrollTop(element.scrollTop);
  }, [place, names]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20, Home: -Infinity, End: Infinity }[event.key];
    if (!step) return;
    event.preventDefault();
    const name = names[Math.min(Math.max(place + step, 0), names.length - 1)];
    if (name !== undefined) selectObject(name);
  };

  const first = Math.max(Math.floor(scrollTop / ROW_HEIGHT) - 3, 0);
  const shown = names.slice(first, first + Math.ceil(ROWS_IN_SIGHT) + 7);
  return (
    <div class="objects">
      <div class="objects-bar">
        <input
          type="search"
          aria-label="Find an object"
          placeholder={`Find among ${all.length.toLocaleString("en")} object${all.length === 1 ? "" : "s"}`}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <button type="button" class="button" onClick={() => (openDialog.value = "addObject")}>
          <Icon name="plus" /> Add object
        </button>
      </div>
      {names.length === 0 && <p class="empty">{all.length === 0 ? "The scene is empty." : "No name matches."}</p>}
      <div
        ref={list}
        class="object-list"
        role="listbox"
        aria-label="Objects"
        aria-activedescendant={place >= first && place < first + shown.length ? `object-${place}` : undefined}
        tabIndex={0}
        hidden={names.length === 0}
        style={{ maxHeight: `${ROWS_IN_SIGHT * ROW_HEIGHT}px` }}
        onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
        onKeyDown={onKeyDown}
      >
        <div role="presentation" style={{ height: `${names.length * ROW_HEIGHT}px` }}>
          {shown.map((name, offset) => (
            <div
              key={name}
              id={`object-${first + offset}`}
              role="option"
              aria-selected={name === current}
              aria-posinset={first + offset + 1}
              aria-setsize={names.length}
              style={{ top: `${(first + offset) * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` }}
              onClick={() => selectObject(name)}
            >
              <span>{name}</span>
              <small>{effectTitles(name)}</small>
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
