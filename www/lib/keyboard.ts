// Keys on the canvas, as camera moves, steps from object to object, and picks.
import type { Movement, Steering } from "./pointer.ts";
import type { Tour } from "./tour.ts";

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
  const { view } = steering;
  // A canvas's children are read out and never drawn.
  const status = canvas.appendChild(Object.assign(document.createElement("span"), { role: "status" }));
  signal.addEventListener("abort", () => status.remove());

  let tour: Promise<Tour> | undefined;
  const withTour = (act: (tour: Tour) => void) => {
    tour ??= import("./tour.ts").then(({ Tour }) => new Tour(steering, status));
    void tour.then((tour) => signal.aborted || act(tour));
  };

  const onKey = (event: KeyboardEvent) => {
    const { key, shiftKey } = event;
    // AltGr, which some layouts need for brackets, reports both Ctrl and Alt.
    if (event.defaultPrevented || event.metaKey || event.ctrlKey !== event.altKey) return;
    const kind: keyof Movement | undefined = ZOOMS[key] ? "zoom" : ARROWS[key] && (shiftKey ? "pan" : "orbit");
    if (kind && steering.allows(kind)) steering.move({ [kind]: ZOOMS[key] ?? ARROWS[key] }, false);
    else if (STEPS[key]) withTour((tour) => tour.step(STEPS[key]));
    else if (key === "Enter" && tour) withTour((tour) => tour.pick(event));
    else if (key === " ") view[view.paused ? "play" : "pause"]();
    else return key === "Escape" ? leave() : undefined;
    event.preventDefault();
  };
  const leave = () => tour && withTour((tour) => tour.leave());
  canvas.addEventListener("keydown", onKey, { signal });
  canvas.addEventListener("blur", leave, { signal });
}
