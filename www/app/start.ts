import { signal } from "@preact/signals";
import { mount, type View } from "shaderyard";
import { importing } from "./state/assets.ts";
import { messageOf, notify, report } from "./state/notices.ts";
import { openAddress } from "./state/open.ts";
import { followClock, paused } from "./state/playback.ts";
import { loadPresetNames } from "./state/presets.ts";
import { loadSchemas } from "./state/schemas.ts";
import { recoverRescueCopies, watchForChanges } from "./state/session.ts";
import { assetRevision, attachView, errorHandlers } from "./state/store.ts";

/** Why there is no view: usually that the browser has no WebGPU. */
export const startFailure = signal<string | null>(null);

function showMessages(live: View): void {
  live.addEventListener("error", ({ detail }) => {
    if (![...errorHandlers].some((handle) => handle(detail))) report(detail);
  });
  live.addEventListener("warning", ({ detail }) => {
    assetRevision.value++;
    // A missing file has its own panel, with a button to supply it.
    const isMissingFile = detail.code === "asset" && live.missingAssets.some((name) => detail.message.includes(name));
    if (!isMissingFile) notify(detail.message, "warning");
  });
  live.addEventListener("progress", ({ detail: { name, loaded, total } }) => {
    const job = importing.value;
    if (job?.name === name && total > 0) importing.value = { ...job, fraction: loaded / total };
  });
}

/** Mounts the one view that the page has, and opens what the address names. */
export async function start(canvas: HTMLCanvasElement): Promise<void> {
  try {
    const [live] = await Promise.all([
      mount(canvas, { scene: { version: 1, objects: {} }, paused: paused.value }),
      recoverRescueCopies(),
    ]);
    attachView(live);
    followClock(live);
    watchForChanges(live);
    showMessages(live);
    addEventListener("popstate", () => void openAddress());
    await Promise.all([loadSchemas(), openAddress(), loadPresetNames()]);
  } catch (error) {
    startFailure.value = messageOf(error);
    await loadPresetNames().catch(report);
  }
}
