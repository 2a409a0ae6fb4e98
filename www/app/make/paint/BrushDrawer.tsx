import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Vec3 } from "shaderyard";
import { singleClick } from "../../controls/clicks.ts";
import { IconButton } from "../../controls/Icon.tsx";
import { NumberInput } from "../../controls/NumberInput.tsx";
import { Segments } from "../../controls/Segments.tsx";
import { Select } from "../../controls/Select.tsx";
import { report } from "../../state/notices.ts";
import { debugView, setDebugView } from "../../state/playback.ts";
import { ifPresent, liveView, undoStack } from "../../state/store.ts";
import { closeTool } from "../tool.ts";
import type { Painting } from "./painting.ts";

/** Each with its degrees from "toward the eye", round the vertical. */
const HEADINGS = [
  ["", "As it flows now"],
  ["90", "To the right"],
  ["270", "To the left"],
  ["0", "Toward you"],
  ["180", "Away from you"],
] as const;

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

function AroundObstacles({ painting }: { painting: Painting }): JSX.Element {
  const { base, obstacles } = painting.map ?? {};
  // Eddies and still water have no direction to keep.
  const hasCourse = !!base && base !== "vortices";
  const [chosen, setHeading] = useState(hasCourse ? "" : "90");
  const [isBusy, setBusy] = useState(false);
  const heading = chosen || (base ? "" : "90");
  const run = async (): Promise<void> => {
    setBusy(true);
    const angle = ((liveView().camera.yaw + Number(heading)) * Math.PI) / 180;
    const direction: Vec3 = [Math.sin(angle), 0, Math.cos(angle)];
    await painting.flowAround(heading ? direction : undefined).catch(report);
    setBusy(false);
  };
  return (
    <div class="around">
      <Select label="Direction" value={heading} options={HEADINGS.slice(base ? 0 : 1)} onChange={setHeading} />
      <button type="button" class="button" aria-busy={isBusy} onClick={run}>
        Flow around obstacles
      </button>
      {obstacles !== undefined && (
        <IconButton
          icon="reset"
          label="Ignore obstacles"
          onClick={() => painting.change({ obstacles: null, aspect: null })}
        />
      )}
    </div>
  );
}

export function BrushDrawer({ painting }: { painting: Painting }): JSX.Element {
  const { subject, tool, size, strength, sizes } = painting;
  const { debug, empty } = subject;
  const count = Object.keys(painting.map?.strokes ?? {}).length;
  const setSize = (metres: number): void => void (size.value = clamp(metres, sizes[0] / 10, sizes[1] * 4));
  const remove = (): void => {
    painting.remove();
    closeTool();
  };

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const { key, target } = event;
      if (!["Escape", "[", "]"].includes(key) || (target as Element).closest("dialog, [type=text], [type=search]"))
        return;
      // The canvas has its own use for these keys.
      event.stopPropagation();
      if (key === "Escape") closeTool();
      else setSize(Number((size.value * (key === "]" ? 1.25 : 0.8)).toPrecision(2)));
    };
    addEventListener("keydown", onKey, true);
    return () => {
      removeEventListener("keydown", onKey, true);
      if (debugView.peek() === debug) ifPresent(() => setDebugView(null));
    };
  }, []);

  return (
    <section class="tool brush-tool" aria-label="Brush">
      <header>
        <h2>{subject.title}</h2>
        <span class="tool-note">
          <span>Drag on “{painting.object}”. Look turns the view; [ and ] change the size.</span>
        </span>
        <IconButton
          icon="undo"
          label="Undo the last step"
          disabled={!undoStack.canUndo.value}
          onClick={() => undoStack.undo()}
        />
        <button type="button" class="button primary" onClick={closeTool}>
          Done
        </button>
      </header>
      <div class="brush-settings">
        <Segments
          label="Tool"
          names={[...Object.keys(subject.tools), "Look"]}
          current={tool.value}
          onChange={(name) => (tool.value = name)}
        />
        <div class="sliders">
          <div class="setting changed">
            <span>Size</span>
            <NumberInput label="Brush size" value={size.value} range={sizes} unit="m" onChange={setSize} />
          </div>
          <div class="setting changed">
            <span>Strength</span>
            <NumberInput
              label="Brush strength"
              value={strength.value}
              range={[0, 1]}
              onChange={(value) => (strength.value = clamp(value, 0.01, 1))}
            />
          </div>
        </div>
      </div>
      <div class="brush-actions">
        <div class="chips">
          {debug && (
            <button
              type="button"
              class="chip"
              aria-pressed={debugView.value === debug}
              onClick={() => setDebugView(debugView.value === debug ? null : debug)}
            >
              Show the map
            </button>
          )}
          {empty && (
            <button type="button" class="chip" onClick={() => painting.change({ base: empty.base, strokes: null })}>
              {empty.label}
            </button>
          )}
          {count > 0 && (
            <button type="button" class="chip" onClick={singleClick(() => painting.change({ strokes: null }))}>
              Clear {count === 1 ? "1 stroke" : `${count} strokes`}
            </button>
          )}
          <button type="button" class="chip" onClick={singleClick(remove)}>
            Remove the map
          </button>
        </div>
        {subject.kind === "flow" && <AroundObstacles painting={painting} />}
      </div>
      {(painting.brush.value?.uvLayers ?? 0) > 1.2 && (
        <p class="brush-caution">This model's faces share their UVs, so paint shows in several places at once.</p>
      )}
    </section>
  );
}
