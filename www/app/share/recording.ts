// The video that is being recorded. It belongs to no tab of the dialog, so it goes on while another is shown.
import { signal } from "@preact/signals";
import { notify, report } from "../state/notices.ts";
import { paused, seek, setPaused } from "../state/playback.ts";
import { isSwitching, liveView } from "../state/store.ts";
import { download } from "./download.ts";
import type { VideoOptions } from "./video.ts";

export const recording = signal<{ done: number; total: number; controller: AbortController } | null>(null);

export function cancelRecording(): void {
  if (recording.value?.controller.signal.aborted !== false) return;
  recording.value.controller.abort();
  notify("The video was cancelled, and nothing was saved.");
}

export async function record(options: Omit<VideoOptions, "signal" | "onProgress">): Promise<void> {
  if (recording.value) return;
  const live = liveView();
  const [wasPaused, start] = [paused.value, live.time];
  const controller = new AbortController();
  const onProgress = (done: number, total: number): void => void (recording.value = { done, total, controller });
  onProgress(0, Math.round(options.seconds * options.frameRate));
  let isSceneLeft = false;
  const unsubscribe = isSwitching.subscribe((isLeaving) => (isSceneLeft ||= isLeaving) && cancelRecording());
  setPaused(true);
  try {
    const { recordVideo } = await import("./video.ts");
    download(await recordVideo(live, { ...options, onProgress, signal: controller.signal }), options.format);
  } catch (error) {
    report(error);
  }
  unsubscribe();
  recording.value = null;
  if (live.failed) return;
  if (!isSceneLeft) seek(start);
  setPaused(wasPaused);
}
