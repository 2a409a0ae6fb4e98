// Three handles that move the current object along the world's axes. By keyboard, its Position fields do the same.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { tidy } from "../state/objects.ts";
import { frameCount } from "../state/playback.ts";
import { currentName, currentObject, liveView, setValue } from "../state/store.ts";

type Point = [number, number, number];

const AXES = ["X", "Y", "Z"];
const HANDLE_PIXELS = 72;

const moved = (point: Point, axis: number, metres: number): Point =>
  point.map((value, index) => (index === axis ? value + metres : value)) as Point;

/** How many pixels right and down a point goes for each metre along an axis. */
function pixelsPerMetre(point: Point, axis: number): [number, number] {
  const live = liveView();
  const probe = live.camera.distance / 100;
  const [from, to] = [live.project(point), live.project(moved(point, axis, probe))];
  return [(to.x - from.x) / probe, (to.y - from.y) / probe];
}

/** Metres along an axis that take `start` nearest to a place on screen. Perspective makes that a search. */
function distanceTo(start: Point, axis: number, x: number, y: number): number {
  let metres = 0;
  for (let round = 0; round < 4; round++) {
    const point = moved(start, axis, metres);
    const [at, [right, down]] = [liveView().project(point), pixelsPerMetre(point, axis)];
    const next = metres + ((x - at.x) * right + (y - at.y) * down) / (right * right + down * down);
    if (!Number.isFinite(next) || !liveView().project(moved(start, axis, next)).visible) break;
    metres = next;
  }
  return metres;
}

export function MoveHandles(): JSX.Element | null {
  const drag = useRef<{ start: Point; offsetX: number; offsetY: number } | null>(null);
  void frameCount.value;
  const name = currentName.value;
  const position = (currentObject.value?.position ?? [0, 0, 0]) as Point;
  const origin = liveView().project(position);
  if (name === null || !origin.visible) return null;
  const directions = AXES.map((_, axis) => pixelsPerMetre(position, axis));
  const scale = HANDLE_PIXELS / Math.max(...directions.map((direction) => Math.hypot(...direction)));
  return (
    <svg class="move-handles" aria-hidden="true">
      {directions.map(([right, down], axis) => (
        <g
          key={axis}
          data-axis={AXES[axis]}
          transform={`translate(${origin.x} ${origin.y})`}
          onPointerDown={(event) => {
            event.currentTarget.setPointerCapture(event.pointerId);
            drag.current = { start: position, offsetX: origin.x - event.clientX, offsetY: origin.y - event.clientY };
          }}
          onPointerMove={(event) => {
            if (!drag.current) return;
            const { start, offsetX, offsetY } = drag.current;
            const metres = distanceTo(start, axis, event.clientX + offsetX, event.clientY + offsetY);
            setValue(["objects", name, "position"], moved(start, axis, metres).map(tidy), drag.current);
          }}
          onLostPointerCapture={() => (drag.current = null)}
        >
          <line x2={right * scale} y2={down * scale} />
          <circle cx={right * scale} cy={down * scale} r={12} />
          <text x={right * scale} y={down * scale}>
            {AXES[axis]}
          </text>
        </g>
      ))}
    </svg>
  );
}
