import type { EffectActionProps } from "../../slots.ts";
import { liveView } from "../../state/store.ts";
import { openTool, valuesAt } from "../tool.ts";
import { BrushDrawer } from "./BrushDrawer.tsx";
import { BrushOverlay } from "./BrushOverlay.tsx";
import "./paint.css";
import { Painting } from "./painting.ts";
import type { Subject } from "./subjects.ts";

export async function openBrush(subject: Subject, effect: EffectActionProps): Promise<void> {
  const painting = new Painting(subject, effect);
  const isWanted = (): boolean => valuesAt(effect.path) !== undefined;
  liveView().moveTo(painting.object, null);
  const brush = await painting.makeBrush();
  if (!isWanted()) return brush.dispose();
  painting.brush.value = brush;
  // Now, so that the first stroke waits for no shader.
  painting.prepare();
  openTool({
    name: "brush",
    path: effect.path,
    Drawer: () => <BrushDrawer painting={painting} />,
    Overlay: () => <BrushOverlay painting={painting} />,
    isWanted,
  });
}
