import type { JSX } from "preact";
import { singleClick } from "./clicks.ts";

/** Strokes on a 20 × 20 grid. */
const PATHS = {
  play: "M6.5 4v12l9.5-6z",
  pause: "M7 4.5v11M13 4.5v11",
  undo: "M7 4 3.5 7.5 7 11M4 7.5h8a4.25 4.25 0 0 1 0 8.5H8",
  redo: "m13 4 3.5 3.5L13 11M16 7.5H8A4.25 4.25 0 0 0 8 16h4",
  reset: "M4 4v4h4M4.4 7.8A6 6 0 1 1 4.3 12",
  link: "m8 12 4-4M9 5.5l1-1a3.9 3.9 0 0 1 5.5 5.5l-1 1M11 14.5l-1 1A3.9 3.9 0 0 1 4.5 10l1-1",
  export: "M10 12.5V3M6.5 6.5 10 3l3.5 3.5M4 11v5.5h12V11",
  folder: "M2.5 5v11h15V7H10L8 4.5H2.5z",
  plus: "M10 4v12M4 10h12",
  close: "m5 5 10 10M15 5 5 15",
  copy: "M7 7h10v10H7zM13 4V3H3v10h1",
  trash: "M3.5 6h13M8 6V3.5h4V6M5.5 6l.7 10.5h7.6L14.5 6",
  frame: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4M8.5 8.5h3v3h-3z",
  move: "M10 2.5v15M2.5 10h15M8 4.5l2-2 2 2M8 15.5l2 2 2-2M4.5 8l-2 2 2 2M15.5 8l2 2-2 2",
  stats: "M4.5 16v-5M10 16V4M15.5 16V8",
  theme: "M10 3a7 7 0 0 0 0 14 7 7 0 0 0 0-14zv14M10 6.5l3-2.5M10 10.5l5.5-4.5M10 14.5l7-5.5",
  help: "M7 7.2c0-4.3 6.2-4.1 6.2-.3C13.2 9.5 10 9.3 10 12.3M10 16v.1",
  left: "m12 5-5 5 5 5",
  right: "m8 5 5 5-5 5",
  down: "m5 8 5 5 5-5",
  code: "m7 6-4 4 4 4M13 6l4 4-4 4",
  mesh: "M10 2.5 3.5 6v8l6.5 3.5 6.5-3.5V6zM3.5 6 10 9.5 16.5 6M10 9.5v8",
  bone: "m3 17 1.5-6L17 3 9 15.5zM4.5 11 9 15.5",
  material: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM6.5 9.5a3.5 3.5 0 0 1 3-3",
  brush: "M17 3 9.5 10.5M8.5 11.5c-4-2-3 4-5.5 5 4 1.5 8-1 5.5-5z",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  shortcut?: string;
  pressed?: boolean;
  disabled?: boolean;
  /** A double click counts as one. For a button that deletes. */
  once?: boolean;
  onClick: () => void;
}

export function IconButton(props: IconButtonProps): JSX.Element {
  const { icon, label, shortcut, pressed, disabled, once, onClick } = props;
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      aria-pressed={pressed}
      title={shortcut ? `${label} (${shortcut})` : label}
      disabled={disabled}
      onClick={once ? singleClick(onClick) : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
