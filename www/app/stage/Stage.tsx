import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { reading } from "../files/jobs.ts";
import { MissingFiles } from "../files/MissingFiles.tsx";
import { UndoButtons } from "../shell/UndoButtons.tsx";
import { stageOverlay } from "../slots.ts";
import { start, startFailure } from "../start.ts";
import { isLoading } from "../state/open.ts";
import { debugView, isYetToPlay, showMoveHandles, showStats } from "../state/playback.ts";
import { FRONT_PAGE, presetHint } from "../state/presets.ts";
import { thumbnailOf } from "../thumbnails/index.ts";
import { identity } from "../state/store.ts";
import { DEBUG_VIEWS } from "./debugViews.ts";
import { MoveHandles } from "./MoveHandles.tsx";
import { Stats } from "./Stats.tsx";
import { Transport } from "./Transport.tsx";

function Hint(): JSX.Element | null {
  if (!identity.value || stageOverlay.value) return null;
  const legend = DEBUG_VIEWS.find(({ id }) => id === debugView.value)?.legend;
  const moving = showMoveHandles.value && "Drag a handle to move the object.";
  const waiting = isYetToPlay.value && "Paused. Press Play to set it moving.";
  return <p class="hint">{legend ?? (moving || waiting || presetHint(identity.value.preset))}</p>;
}

function ImportProgress(): JSX.Element | null {
  const job = reading.value;
  return (
    job && (
      <div class="stage-note">
        <p>Reading {job.name}</p>
        <progress aria-label="Import" value={job.fraction} />
        <button type="button" class="button" onClick={job.cancel}>
          Cancel
        </button>
      </div>
    )
  );
}

/** Stands in for the scene until its first frame, and for good if there will be none. */
function Poster(): JSX.Element | null {
  if (identity.value) return null;
  const preset = location.hash.length > 1 ? /^#preset=([\w-]+)$/.exec(location.hash)?.[1] : FRONT_PAGE;
  const picture = thumbnailOf(preset);
  return (
    <div class="poster">
      {picture && <img src={picture} alt="" />}
      {startFailure.value && (
        <div class="stage-note failure" role="alert">
          <h2>The scene cannot be shown</h2>
          <p>{startFailure.value}</p>
        </div>
      )}
    </div>
  );
}

function Busy(): JSX.Element | null {
  return isLoading.value && !startFailure.value ? (
    <div class="loading" role="progressbar" aria-label="Loading" />
  ) : null;
}

function Overlay(): JSX.Element | null {
  const Tool = stageOverlay.value;
  return Tool ? <Tool /> : showMoveHandles.value ? <MoveHandles /> : null;
}

function Canvas(): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => void start(canvas.current!), []);
  return <canvas ref={canvas} />;
}

export function Stage(): JSX.Element {
  return (
    <section class="stage" aria-label="Scene">
      <div class="picture">
        <Canvas />
        <Poster />
        <div class="overlay">
          <Hint />
          {showStats.value && <Stats />}
          <MissingFiles />
          <ImportProgress />
          <Busy />
          <Overlay />
          <UndoButtons />
        </div>
      </div>
      <Transport />
    </section>
  );
}
