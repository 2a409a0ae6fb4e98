// Takes the pointer from the camera while it paints, and shows the brush's edge on the surface.
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { ShaderyardError, Vec2 } from "shaderyard";
import { report } from "../../state/notices.ts";
import { frameCount } from "../../state/playback.ts";
import { assetRevision, errorHandlers, ifPresent, liveView, setValue } from "../../state/store.ts";
import type { Painting } from "./painting.ts";

/** The bit of `buttons` for a pen's other end. */
const ERASER = 32;

/** Presses that paint never reach the canvas. The others still orbit, pan and zoom. */
function listen(painting: Painting, onPoint: (point: Vec2 | null) => void, signal: AbortSignal): void {
  const canvas = liveView().canvas as HTMLCanvasElement;
  const picture = canvas.parentElement!;
  let stroke: { pointer: number; write: (text: string | undefined) => void } | undefined;
  const place = ({ clientX, clientY }: PointerEvent): [number, number] => {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const on = (type: string, listener: (event: PointerEvent) => void): void =>
    picture.addEventListener(type, listener as EventListener, { capture: true, signal });

  on("pointerdown", (event) => {
    // A palm, or a second finger.
    if (stroke) return event.stopPropagation();
    const [brush, chosen] = [painting.brush.value, painting.subject.tools[painting.tool.value]];
    const isEraser = !!(event.buttons & ERASER);
    const isCamera = (event.button !== 0 && !isEraser) || event.shiftKey || event.ctrlKey || event.metaKey;
    if (!brush || !chosen || isCamera || event.target !== canvas || !event.isPrimary) return;
    const options = { tool: isEraser ? "erase" : chosen, size: painting.size.value, strength: painting.strength.value };
    const text = brush.begin(...place(event), options);
    if (text === undefined) return;
    event.stopPropagation();
    if (event.isTrusted) picture.setPointerCapture(event.pointerId);
    stroke = { pointer: event.pointerId, write: painting.newStroke() };
    stroke.write(text);
    onPoint(place(event));
  });
  on("pointermove", (event) => {
    if (!stroke) return onPoint(event.buttons || event.target !== canvas ? null : place(event));
    event.stopPropagation();
    if (event.pointerId !== stroke.pointer) return;
    const way = [...(event.getCoalescedEvents?.() ?? []), event];
    stroke.write(way.map((step) => painting.brush.value?.extend(...place(step))).at(-1));
    onPoint(place(event));
  });
  for (const type of ["pointerup", "pointercancel"]) {
    on(type, (event) => {
      if (event.pointerId !== stroke?.pointer) return;
      stroke = undefined;
      if (event.pointerType === "touch") onPoint(null);
    });
  }
  on("pointerleave", (event) => event.target === picture && onPoint(null));
}

export function BrushOverlay({ painting }: { painting: Painting }): JSX.Element {
  const point = useSignal<Vec2 | null>(null);
  const shape = painting.shape + assetRevision.value;
  const madeFor = useRef(shape);

  useLayoutEffect(() => {
    const life = new AbortController();
    listen(painting, (next) => (point.value = next), life.signal);
    // A scene that kept a stroke past the limit would not open again.
    const takeBack = ({ code, path }: ShaderyardError): boolean => {
      if (code === "limit" && path?.startsWith("maps.") && painting.latest) setValue(painting.latest, null);
      return false;
    };
    errorHandlers.add(takeBack);
    return () => {
      life.abort();
      errorHandlers.delete(takeBack);
      madeFor.current = "";
      painting.brush.peek()?.dispose();
    };
  }, []);

  useEffect(() => {
    if (madeFor.current === shape) return;
    madeFor.current = shape;
    const renew = async (): Promise<void> => {
      await liveView().ready();
      if (madeFor.current !== shape) return;
      const brush = await painting.makeBrush();
      if (madeFor.current !== shape) return brush.dispose();
      painting.brush.peek()?.dispose();
      painting.brush.value = brush;
    };
    renew().catch(report);
  }, [shape]);

  void frameCount.value;
  const isPainting = painting.tool.value in painting.subject.tools;
  const [at, brush, size] = [point.value, painting.brush.value, painting.size.value];
  const ring = (isPainting && at && ifPresent(() => brush?.ring(...at, size))?.join(" ")) || "";
  return (
    <svg class="brush-ring" aria-hidden="true" data-painting={isPainting || undefined}>
      <polygon points={ring} />
      <polygon points={ring} />
    </svg>
  );
}
