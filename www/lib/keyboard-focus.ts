// The keyboard's pointer: it steps through what can be picked, and says each label. Loaded at the first step.
import type { Core } from "./generated/core.js";
import { BACKGROUND, type PickedPixel } from "./picker.ts";
import type { Steering } from "./steering.ts";
import type { SceneObject } from "./types.ts";

/** An object, or a part of it that has a label of its own. */
interface Stop {
  label: string;
  place: [object: string, part: string | undefined];
}

export class KeyboardFocus {
  readonly #steering: Steering;
  readonly #status: HTMLElement;
  #at?: Stop;

  constructor(steering: Steering, status: HTMLElement) {
    this.#steering = steering;
    this.#status = status;
  }

  /** Moves on by 1 or back by -1, round and round. */
  step(by: number): void {
    const names: string[] = JSON.parse(this.#use((core) => core.object_names()));
    const start = this.#at ? names.indexOf(this.#at.place[0]) : -1;
    const here = start < 0 ? [] : this.#stops(names[start]);
    const index = here.findIndex((stop) => this.#isAt(stop));
    let next = index < 0 ? undefined : here[index + by];
    const from = start < 0 && by < 0 ? 0 : start;
    for (let turn = 1; !next && turn <= names.length; turn++) {
      next = this.#stops(names.at((from + turn * by) % names.length)!).at(by > 0 ? 0 : -1);
    }
    this.#at = next;
    this.#status.textContent = next ? this.#describe(next) : "Nothing here can be picked.";
    this.#steering.picker.point(next ? this.#pixelOn(next) : BACKGROUND);
  }

  pick({ shiftKey, ctrlKey, altKey, metaKey }: KeyboardEvent): void {
    const { engine, picker } = this.#steering;
    // The pointer may have moved the hover since, or a patch taken the object away.
    const hovered = this.#use((core) => core.hovered());
    const stop = hovered && this.#stops(hovered.object).find((stop) => this.#isAt(stop));
    if (!stop) return;
    engine.measure();
    const { x, y } = this.#use((core) => core.project_point(JSON.stringify(hovered.point)));
    this.#status.textContent = `Picked ${stop.label}`;
    picker.choose(this.#pixelOn(stop), { x, y, button: 0, shiftKey, ctrlKey, altKey, metaKey });
  }

  leave(): void {
    if (this.#at) this.#steering.picker.point(null);
    this.#at = undefined;
    this.#status.textContent = "";
  }

  #use<T>(call: (core: Core) => T): T {
    return this.#steering.engine.session.use(call);
  }

  #pixelOn({ place }: Stop): PickedPixel {
    return this.#use((core) => core.pixel_on(...place));
  }

  #isAt({ place }: Stop): boolean {
    return place.every((name, index) => name === this.#at?.place[index]);
  }

  #describe({ label, place }: Stop): string {
    return this.#use((core) => core.selection()).includes(place[0]) ? `${label}, selected` : label;
  }

  #stops(name: string): Stop[] {
    const { label = name, parts = {} }: SceneObject = JSON.parse(this.#use((core) => core.object(name)));
    const primitives = this.#use((core) => core.primitives(name));
    // A stop lands on the first primitive that has its name.
    const canPick = (part?: string) => primitives.find(({ names }) => !part || names.includes(part))?.pickable;
    const labelled = Object.keys(parts).filter((part) => parts[part].label && canPick(part));
    const stops = labelled.map((part): Stop => ({ label: parts[part].label!, place: [name, part] }));
    const others = [undefined, ...primitives.flatMap(({ names }) => names)].filter((part) => !labelled.includes(part!));
    const whole = others.findIndex(canPick);
    return whole < 0 ? stops : [{ label, place: [name, others[whole]] }, ...stops];
  }
}
