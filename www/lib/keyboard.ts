// Keys on the canvas, as camera moves, steps from object to object, and picks.
import type { KeyboardFocus } from "./keyboard-focus.ts";
import type { Movement, Steering } from "./steering.ts";

/** One press, in heights of the view: 11° of orbit. */
const STEP = 0.05;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [STEP, 0],
  ArrowRight: [-STEP, 0],
  ArrowUp: [0, STEP],
  ArrowDown: [0, -STEP],
};
const ZOOMS: Record<string, number> = { "+": -0.15, "=": -0.15, "-": 0.15 };
const STEPS: Record<string, number> = { PageDown: 1, "]": 1, PageUp: -1, "[": -1 };

export function listenToKeys(canvas: HTMLCanvasElement, steering: Steering, signal: AbortSignal): void {
  const { engine } = steering;
  // A canvas's children are read out and never drawn.
  const status = canvas.appendChild(Object.assign(document.createElement("span"), { role: "status" }));
  signal.addEventListener("abort", () => status.remove());

  let focus: Promise<KeyboardFocus> | undefined;
  const withFocus = (act: (focus: KeyboardFocus) => void) => {
    focus ??= import("./keyboard-focus.ts").then(({ KeyboardFocus }) => new KeyboardFocus(steering, status));
    void focus.then((focus) => signal.aborted || act(focus));
  };

  const onKey = (event: KeyboardEvent) => {
    const { key, shiftKey } = event;
    // AltGr, which some layouts need for brackets, reports both Ctrl and Alt.
    if (event.defaultPrevented || event.metaKey || event.ctrlKey !== event.altKey) return;
    const kind: keyof Movement | undefined = ZOOMS[key] ? "zoom" : ARROWS[key] && (shiftKey ? "pan" : "orbit");
    if (kind && steering.allows(kind)) steering.move({ [kind]: ZOOMS[key] ?? ARROWS[key] }, false);
    else if (STEPS[key]) withFocus((focus) => focus.step(STEPS[key]));
    else if (key === "Enter" && focus) withFocus((focus) => focus.pick(event));
    else if (key === " ") engine.setPaused(!engine.paused);
    else return key === "Escape" ? leave() : undefined;
    event.preventDefault();
  };
  const leave = () => focus && withFocus((focus) => focus.leave());
  canvas.addEventListener("keydown", onKey, { signal });
  canvas.addEventListener("blur", leave, { signal });
}
