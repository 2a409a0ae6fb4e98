// What the pointer and the keyboard act on.
import type { Engine } from "./engine.ts";
import type { Picker, Point } from "./picker.ts";
import type { ViewSettings } from "./types.ts";

/** In heights of the view; `zoom` is the logarithm of the change in distance. */
export type Movement = { orbit?: Point; pan?: Point; zoom?: number };

export class Steering {
  readonly engine: Engine;
  readonly picker: Picker;
  controls: ViewSettings["controls"];

  constructor(engine: Engine, picker: Picker) {
    this.engine = engine;
    this.picker = picker;
  }

  allows(kind: keyof Movement): boolean {
    const setting = this.controls ?? true;
    return setting === true || (setting && setting[kind] !== false);
  }

  /** Moves the camera, as far as the controls allow. */
  move({ orbit = [0, 0], pan = [0, 0], zoom = 0 }: Movement, held: boolean): void {
    const [turns, pans, zooms] = (["orbit", "pan", "zoom"] as const).map((kind) => +this.allows(kind));
    this.engine.session.use((core) =>
      core.gesture(orbit[0] * turns, orbit[1] * turns, pan[0] * pans, pan[1] * pans, zoom * zooms, held),
    );
    this.engine.invalidate();
  }
}
