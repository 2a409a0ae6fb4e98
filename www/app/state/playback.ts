// What is shown but never saved: the clock, the debug view and the overlays.
import { computed, signal } from "@preact/signals";
import type { View } from "shaderyard";
import { liveView } from "./store.ts";

export type DebugView = View["debug"];

export const paused = signal(matchMedia("(prefers-reduced-motion: reduce)").matches);
export const time = signal(0);
export const isYetToPlay = computed(() => paused.value && time.value === 0);
/** Counts drawn frames, for overlays that follow the picture. */
export const frameCount = signal(0);
export const debugView = signal<DebugView>(null);
export const showStats = signal(false);
export const showMoveHandles = signal(false);

export function setPaused(value: boolean): void {
  if (value) liveView().pause();
  else liveView().play();
}

export function seek(seconds: number): void {
  liveView().seek(seconds);
  time.value = seconds;
}

export function setDebugView(value: DebugView): void {
  liveView().debug = value;
  debugView.value = value;
}

export function followClock(live: View): void {
  live.addEventListener("frame", () => {
    time.value = live.time;
    frameCount.value++;
  });
  for (const type of ["play", "pause"]) live.addEventListener(type, () => (paused.value = live.paused));
}
