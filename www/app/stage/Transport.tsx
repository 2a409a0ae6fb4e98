import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { IconButton } from "../controls/Icon.tsx";
import { parseNumber } from "../controls/numbers.ts";
import { Select } from "../controls/Select.tsx";
import { TextField } from "../controls/TextField.tsx";
import { notify } from "../state/notices.ts";
import * as playback from "../state/playback.ts";
import { identity } from "../state/store.ts";
import { DEBUG_VIEWS } from "./debugViews.ts";

/** The clock has no end, so the tape shows this many seconds at a time. */
const TAPE_SECONDS = 30;
/** The limit on every number in a scene. */
const MAX_SECONDS = 1e9;

function Scrubber(): JSX.Element {
  const now = playback.time.value;
  const start = useRef(0);
  if (now < start.current || now > start.current + TAPE_SECONDS) start.current = now - (now % TAPE_SECONDS);
  const goTo = (seconds: number): void => {
    playback.setPaused(true);
    playback.seek(seconds);
  };
  return (
    <>
      <input
        type="range"
        class="ruler tape"
        aria-label="Time"
        min={start.current}
        max={Math.min(start.current + TAPE_SECONDS, MAX_SECONDS)}
        step={0.05}
        value={now}
        style={{ "--filled": (now - start.current) / TAPE_SECONDS }}
        onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
      />
      <label class="number-field" onFocusIn={() => playback.setPaused(true)}>
        <TextField
          label="Time in seconds"
          value={now.toFixed(2)}
          onCommit={(text) => {
            const seconds = parseNumber(text, "s");
            if (seconds >= 0 && seconds <= MAX_SECONDS) goTo(seconds);
            else notify(`“${text}” is not a time. Type seconds from 0 to 1,000,000,000.`, "warning");
          }}
        />
        <span class="unit">s</span>
      </label>
    </>
  );
}

export function Transport(): JSX.Element {
  const { paused, showMoveHandles, showStats, debugView } = playback;
  return (
    <fieldset class="transport" disabled={!identity.value} aria-label="Playback and view">
      <IconButton
        icon={paused.value ? "play" : "pause"}
        label={paused.value ? "Play" : "Pause"}
        shortcut="Space"
        onClick={() => playback.setPaused(!paused.value)}
      />
      <Scrubber />
      <Select
        label="Debug view"
        value={debugView.value ?? ""}
        options={[["", "Shaded"], ...DEBUG_VIEWS.map(({ id, title }) => [id, title] as const)]}
        onChange={(id) => playback.setDebugView((id || null) as playback.DebugView)}
      />
      <IconButton
        icon="move"
        label="Move handles"
        shortcut="M"
        pressed={showMoveHandles.value}
        onClick={() => (showMoveHandles.value = !showMoveHandles.value)}
      />
      <IconButton
        icon="stats"
        label="Statistics"
        shortcut="I"
        pressed={showStats.value}
        onClick={() => (showStats.value = !showStats.value)}
      />
    </fieldset>
  );
}
