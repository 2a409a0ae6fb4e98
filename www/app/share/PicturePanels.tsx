// Export as a still image or a video.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { singleClick } from "../controls/clicks.ts";
import { NumberInput } from "../controls/NumberInput.tsx";
import { Segments } from "../controls/Segments.tsx";
import { Select } from "../controls/Select.tsx";
import { notify, report } from "../state/notices.ts";
import { liveView } from "../state/store.ts";
import { download } from "./download.ts";
import { cancelRecording, record, recording } from "./recording.ts";

interface Size {
  width: number;
  height: number;
}

const MAX_SIDE = 4096;
const MAX_VIDEO_SECONDS = 120;
const SIZES = [
  ["1280x720", "HD"],
  ["1920x1080", "Full HD"],
  ["3840x2160", "4K"],
  ["1080x1080", "Square"],
  ["1080x1920", "Portrait"],
] as const;

/** `value` within bounds, saying so if it had to move. */
function bounded(value: number, low: number, high: number, what: string): number {
  if (value < low || value > high) notify(`${what} can be from ${low} to ${high}.`, "warning");
  return Math.min(Math.max(value, low), high);
}

/** `multiple` is 2 for video, whose colour is stored for pairs of pixels. */
function SizeFields(props: { size: Size; multiple: number; onChange: (size: Size) => void }): JSX.Element {
  const { size, multiple, onChange } = props;
  const key = `${size.width}x${size.height}`;
  const isNamed = SIZES.some(([each]) => each === key);
  const side = (name: keyof Size, label: string): JSX.Element => (
    <NumberInput
      label={label}
      value={size[name]}
      integer
      unit="px"
      onChange={(value) => {
        const pixels = bounded(value, 16, MAX_SIDE, "A side, in pixels,");
        onChange({ ...size, [name]: Math.ceil(pixels / multiple) * multiple });
      }}
    />
  );
  return (
    <div class="field">
      <span>Size</span>
      <div class="size-fields">
        <Select
          label="Size"
          value={key}
          options={isNamed ? SIZES : [...SIZES, [key, "Custom"]]}
          onChange={(chosen) => {
            const [width = 0, height = 0] = chosen.split("x").map(Number);
            onChange({ width, height });
          }}
        />
        {side("width", "Width")}×{side("height", "Height")}
      </div>
    </div>
  );
}

export function ImagePanel(): JSX.Element {
  const [size, setSize] = useState<Size>({ width: 1920, height: 1080 });
  const [transparent, setTransparent] = useState(false);
  const [isBusy, setBusy] = useState(false);
  const save = async (): Promise<void> => {
    setBusy(true);
    await liveView().ready();
    download(await liveView().snapshot({ ...size, transparent }), "png");
  };
  return (
    <>
      <p>The present moment, drawn afresh at any size up to 4K.</p>
      <SizeFields size={size} multiple={1} onChange={setSize} />
      <label class="field">
        <span>Transparent background</span>
        <input type="checkbox" role="switch" checked={transparent} onChange={() => setTransparent(!transparent)} />
      </label>
      <div class="actions">
        <button
          type="button"
          class="button primary"
          aria-busy={isBusy}
          onClick={singleClick(
            () =>
              void save()
                .catch(report)
                .finally(() => setBusy(false)),
          )}
        >
          Save PNG
        </button>
      </div>
    </>
  );
}

export function RecordingProgress(): JSX.Element | null {
  if (!recording.value) return null;
  const { done, total } = recording.value;
  return (
    <div class="actions">
      <progress aria-label="Video export" value={done} max={total} />
      <span>{`${done} / ${total}`}</span>
      <button type="button" class="button" onClick={singleClick(cancelRecording)}>
        Cancel
      </button>
    </div>
  );
}

/** They outlast the panel, as a recording does. */
const videoSettings = signal({
  size: { width: 1920, height: 1080 },
  formatName: "MP4" as "MP4" | "WebM",
  frameRate: "30",
  seconds: 5,
});

export function VideoPanel(): JSX.Element {
  const { size, formatName, frameRate, seconds } = videoSettings.value;
  const set = (change: Partial<typeof videoSettings.value>): void => {
    videoSettings.value = { ...videoSettings.value, ...change };
  };
  const start = (): void =>
    void record({ ...size, format: formatName === "MP4" ? "mp4" : "webm", frameRate: Number(frameRate), seconds });
  return (
    <>
      <p>Drawn frame by frame from the present moment, so it is smooth on any machine.</p>
      <fieldset disabled={recording.value !== null}>
        <SizeFields size={size} multiple={2} onChange={(size) => set({ size })} />
        <div class="field">
          <span>Format</span>
          <Segments
            label="Video format"
            names={["MP4", "WebM"]}
            current={formatName}
            onChange={(formatName) => set({ formatName })}
          />
        </div>
        <div class="field">
          <span>Frames a second</span>
          <Segments
            label="Frames a second"
            names={["24", "30", "60"]}
            current={frameRate}
            onChange={(frameRate) => set({ frameRate })}
          />
        </div>
        <div class="field">
          <span>Length</span>
          <NumberInput
            label="Length"
            value={seconds}
            unit="s"
            onChange={(value) => set({ seconds: bounded(value, 0.1, MAX_VIDEO_SECONDS, "The length, in seconds,") })}
          />
        </div>
      </fieldset>
      {recording.value ? (
        <RecordingProgress />
      ) : (
        <div class="actions">
          <button type="button" class="button primary" onClick={singleClick(start)}>
            Save video
          </button>
        </div>
      )}
    </>
  );
}
