// Mouse, pen and touch on the canvas, as camera gestures, hovers and clicks. The page keeps its scrolling.
import type { Point } from "./picker.ts";
import type { Movement, Steering } from "./steering.ts";

/** CSS pixels that a press may wander and still be a click. A finger gets twice as many. */
const CLICK_SLOP = 5;
const ZOOM_PER_WHEEL_PIXEL = 0.0012;

export function listenToPointer(canvas: HTMLCanvasElement, steering: Steering, signal: AbortSignal): void {
  const { engine, picker } = steering;
  const down = new Map<number, Point>();
  let pressedAt: Point | undefined;
  let dragging = false;
  /** Pressed since the pointer came over the canvas: the visitor means to use it, so the wheel may zoom. */
  let engaged = false;

  const move = (movement: Movement) => steering.move(movement, down.size > 0);
  // Offsets are in the canvas's own space, whatever CSS transforms it is under.
  const place = (event: MouseEvent): Point => {
    const { paddingLeft, paddingTop } = getComputedStyle(canvas);
    return [event.offsetX - parseFloat(paddingLeft), event.offsetY - parseFloat(paddingTop)];
  };
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ) => canvas.addEventListener(type, listener, { signal, passive: false });

  on("pointerdown", (event) => {
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, place(event));
    pressedAt = place(event);
    dragging = down.size > 1;
    engaged = true;
  });
  on("pointermove", (event) => {
    const [point, before] = [place(event), down.get(event.pointerId)];
    if (!before) return event.pointerType === "touch" ? undefined : picker.hover(point);
    const isTouch = event.pointerType === "touch";
    // The first moves of a swipe that scrolls the page arrive here too.
    const isUpright = Math.abs(point[1] - before[1]) > Math.abs(point[0] - before[0]);
    const scrolls = isTouch && isUpright && getComputedStyle(canvas).touchAction !== "none";
    dragging ||= !scrolls && gap(point, pressedAt!) > CLICK_SLOP * (isTouch ? 2 : 1);
    if (!dragging) return;
    down.set(event.pointerId, point);
    const [, height] = engine.surface.size;
    const step: Point = [(point[0] - before[0]) / height, (point[1] - before[1]) / height];
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    if (other)
      move({ pan: [step[0] / 2, step[1] / 2], zoom: Math.log((gap(before, other) + 1) / (gap(point, other) + 1)) });
    else move(event.buttons & 6 || event.shiftKey || event.ctrlKey || event.metaKey ? { pan: step } : { orbit: step });
    if (!isTouch) picker.hover(point);
  });
  const release = (event: PointerEvent) => {
    if (!down.delete(event.pointerId)) return;
    if (dragging) return move({});
    const { button, shiftKey, ctrlKey, altKey, metaKey } = event;
    const [x, y] = place(event);
    if (event.type === "pointerup" && gap([x, y], pressedAt!) <= CLICK_SLOP * 2)
      picker.click({ x, y, button, shiftKey, ctrlKey, altKey, metaKey });
  };
  on("pointerup", release);
  on("pointercancel", release);
  on("pointerleave", () => {
    engaged = false;
    picker.hover(null);
  });
  on("wheel", (event) => {
    // A trackpad's pinch comes with ctrlKey. A page that gives the canvas all touches means it to have the wheel too.
    const isMeant = engaged || event.ctrlKey || getComputedStyle(canvas).touchAction === "none";
    if (!isMeant || !steering.allows("zoom")) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 6 : 1);
    move({ zoom: Math.max(-200, Math.min(200, pixels)) * ZOOM_PER_WHEEL_PIXEL });
  });
  on("contextmenu", (event) => {
    if (steering.allows("pan")) event.preventDefault();
  });
}

const gap = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
