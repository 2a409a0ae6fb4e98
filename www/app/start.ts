import { batch, signal } from "@preact/signals";
import { mount, type View } from "shaderyard";
import { showProgress } from "./files/jobs.ts";
import { closeDialog } from "./shell/dialogs.ts";
import { drawer, stageOverlay } from "./slots.ts";
import { purgeDeletedScenes } from "./state/library.ts";
import { messageOf, notify, report } from "./state/notices.ts";
import { openAddress } from "./state/open.ts";
import { followClock, paused, showMoveHandles, showStats } from "./state/playback.ts";
import { loadPresetNames } from "./state/presets.ts";
import { recoverRescueCopies } from "./state/rescue.ts";
import { loadSchemas } from "./state/schemas.ts";
import { rescue, watchForChanges } from "./state/session.ts";
import { assetRevision, attachView, errorHandlers, identity, view } from "./state/store.ts";
import { allowOrigin } from "./state/trust.ts";

/** Why there is no view: usually that the browser has no WebGPU. */
export const startFailure = signal<string | null>(null);

/** The view has ended. This is the last moment at which its document can be read. */
function stop(error: Error): void {
  const outcome = rescue() ? "Your work is saved." : "Your last changes could not be saved.";
  batch(() => {
    closeDialog();
    showStats.value = showMoveHandles.value = false;
    view.value = identity.value = drawer.value = stageOverlay.value = null;
    startFailure.value = `${error.message} ${outcome}`;
  });
}

function showMessages(live: View): void {
  live.addEventListener("error", ({ detail }) => {
    if (live.failed) stop(detail);
    else if (![...errorHandlers].some((handle) => handle(detail))) report(detail);
  });
  live.addEventListener("warning", ({ detail }) => {
    assetRevision.value++;
    // A missing file has its own panel, with a button to supply it.
    const isMissingFile = detail.code === "asset" && live.missingAssets.some((name) => detail.message.includes(name));
    if (!isMissingFile) notify(detail.message, "warning");
  });
  live.addEventListener("progress", showProgress);
}

/** Mounts the one view that the page has, and opens what the address names. */
export async function start(canvas: HTMLCanvasElement): Promise<void> {
  addEventListener("popstate", () => {
    if (view.value) void openAddress();
    else if (startFailure.value) location.reload();
  });
  try {
    const [live] = await Promise.all([
      mount(canvas, { scene: { version: 1, objects: {} }, paused: paused.value, allowOrigin }),
      recoverRescueCopies(),
    ]);
    attachView(live);
    followClock(live);
    watchForChanges(live);
    showMessages(live);
    await Promise.all([loadSchemas(), openAddress(), loadPresetNames()]);
    purgeDeletedScenes().catch(report);
  } catch (error) {
    startFailure.value = messageOf(error);
    await loadPresetNames().catch(report);
  }
}
