// Chooses the part of the current object that edits go to.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PartInfo } from "shaderyard";
import { Icon } from "../controls/Icon.tsx";
import { Row } from "../controls/Row.tsx";
import { recordAt } from "../state/json.ts";
import { currentObject, currentPart } from "../state/store.ts";
import { inspection } from "./inspection.ts";

const WHOLE = "Whole object";
/** A skeleton's chain is deep, and its names still need room. */
const MAX_INDENT = 10;

interface Item {
  /** Null for the whole object. */
  name: string | null;
  /** `missing` is a part that the document edits and the model lacks. */
  kind?: PartInfo["kind"] | "missing";
  depth: number;
}

/** The indices of the items that are not below a folded one. */
function unfolded(items: readonly Item[], folded: ReadonlySet<number>): number[] {
  let foldedDepth = Infinity;
  return [...items.keys()].filter((index) => {
    if (items[index].depth > foldedDepth) return false;
    foldedDepth = folded.has(index) ? items[index].depth : Infinity;
    return true;
  });
}

function Tree({ items, edited }: { items: readonly Item[]; edited: string[] }): JSX.Element {
  const [folded, setFolded] = useState<ReadonlySet<number>>(new Set());
  const [chosen, setChosen] = useState(0);
  const tree = useRef<HTMLDivElement>(null);
  const shown = unfolded(items, folded);
  // A name may stand in several places, such as for a mesh and for its material. It is one part.
  const isCurrent = (index: number): boolean => items[index]?.name === currentPart.value;
  const active = [chosen, ...shown].find(isCurrent) ?? 0;
  const isParent = (index: number): boolean => items[index + 1]?.depth > items[index].depth;

  useLayoutEffect(() => {
    if (active > 0) tree.current?.querySelector(`#part-${active}`)?.scrollIntoView({ block: "nearest" });
    else tree.current?.scrollTo(0, 0);
  }, [active]);

  const choose = (index: number | undefined): void => {
    if (index === undefined) return;
    setChosen(index);
    currentPart.value = items[index].name;
  };
  const toggle = (index: number): void =>
    setFolded(new Set(folded.has(index) ? [...folded].filter((other) => other !== index) : [...folded, index]));
  const onKeyDown = (event: KeyboardEvent): void => {
    const place = shown.indexOf(active);
    const parent = (): number | undefined =>
      shown.slice(0, place).findLast((i) => items[i].depth < items[active].depth);
    const run = {
      ArrowUp: () => choose(shown[place - 1]),
      ArrowDown: () => choose(shown[place + 1]),
      Home: () => choose(0),
      End: () => choose(shown.at(-1)),
      ArrowLeft: () => (isParent(active) && !folded.has(active) ? toggle(active) : choose(parent())),
      ArrowRight: () => (folded.has(active) ? toggle(active) : isParent(active) && choose(active + 1)),
    }[event.key];
    if (!run) return;
    event.preventDefault();
    run();
  };

  return (
    <div
      ref={tree}
      class="part-tree"
      role="tree"
      aria-label="Parts"
      aria-activedescendant={`part-${active}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {shown.map((index) => {
        const { name, kind, depth } = items[index];
        const fold = (event: Event): void => (event.stopPropagation(), toggle(index));
        return (
          <div
            key={index}
            id={`part-${index}`}
            role="treeitem"
            aria-level={depth + 1}
            aria-selected={index === active}
            aria-expanded={isParent(index) ? !folded.has(index) : undefined}
            title={name ?? undefined}
            style={{ "--indent": Math.min(depth, MAX_INDENT) }}
            onClick={() => choose(index)}
          >
            <span class="fold" onClick={isParent(index) ? fold : undefined}>
              {isParent(index) && <Icon name="down" />}
            </span>
            {kind && <Icon name={kind === "missing" ? "help" : kind === "group" ? "folder" : kind} />}
            <span class="part-name">{name ?? WHOLE}</span>
            <small>{name !== null && edited.includes(name) ? `${kind}, edited` : kind}</small>
          </div>
        );
      })}
    </div>
  );
}

export function PartTree(): JSX.Element | null {
  const [isOpen, setOpen] = useState(false);
  const { parts, partTree } = inspection.value;
  const edited = Object.keys(recordAt(currentObject.value, ["parts"]));
  if (parts.length < 2 && edited.length === 0) return null;
  const missing = edited.filter((name) => !parts.includes(name));
  const items: Item[] = [
    { name: null, depth: 0 },
    ...partTree,
    ...missing.map((name) => ({ name, kind: "missing" as const, depth: 0 })),
  ];
  return (
    <>
      <Row label="Part" help="Gives one part of the model its own material and effects, which override the object's.">
        <button
          type="button"
          class="part-choice"
          aria-label={`Part: ${currentPart.value ?? WHOLE}`}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <span class="part-name">{currentPart.value ?? WHOLE}</span>
          <Icon name="down" />
        </button>
      </Row>
      {isOpen && <Tree key={currentObject.value?.model} items={items} edited={edited} />}
    </>
  );
}
