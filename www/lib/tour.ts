// The keyboard's pointer: it steps through what can be picked, and says each label. Loaded at the first step.
import type { Steering } from "./pointer.ts";
import type { Hit } from "./types.ts";

/** An object, or a part of it that has a label of its own. */
interface Stop {
  label: string;
  place: [object: string, part: string | null];
}

export class Tour {
  readonly #steering: Steering;
  readonly #status: HTMLElement;
  #at?: Stop;

  constructor(steering: Steering, status: HTMLElement) {
    this.#steering = steering;
    this.#status = status;
  }

  /** Moves on by 1 or back by -1, round and round. */
  step(by: number): void {
    const { view, picker } = this.#steering;
    const names = view.objectNames;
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
    picker.point(next?.place ?? []);
  }

  pick({ shiftKey, ctrlKey, altKey, metaKey }: KeyboardEvent): void {
    const { view, picker } = this.#steering;
    // The pointer may have moved the hover since, or a patch taken the object away.
    const object = view.hovered?.object;
    const stop = object === undefined ? undefined : this.#stops(object).find((stop) => this.#isAt(stop));
    if (!stop) return;
    const { x, y } = view.project(view.hovered!.point);
    this.#status.textContent = `Picked ${stop.label}`;
    picker.choose(stop.place, { x, y, button: 0, shiftKey, ctrlKey, altKey, metaKey });
  }

  leave(): void {
    if (this.#at) this.#steering.picker.point(null);
    this.#at = undefined;
    this.#status.textContent = "";
  }

  #isAt({ place }: Stop): boolean {
    return place.every((name, index) => name === this.#at?.place[index]);
  }

  #describe({ label, place }: Stop): string {
    return this.#steering.view.selection.includes(place[0]) ? `${label}, selected` : label;
  }

  #stops(name: string): Stop[] {
    const { view, engine } = this.#steering;
    const { label = name, pickable = true, parts = {} } = view.object(name);
    const { parts: known } = view.inspect(name);
    const canPick = (part: string | null) => {
      const hit = engine.session.ask<Hit | null>("hit", [name, part]);
      const overrides = [hit?.part, hit?.material, part].map((key) => (key ? parts[key]?.pickable : undefined));
      return !!hit && (overrides.find((value) => value !== undefined) ?? pickable);
    };
    const labelled = Object.keys(parts).filter((part) => parts[part].label && known.includes(part) && canPick(part));
    const stops = labelled.map((part): Stop => ({ label: parts[part].label!, place: [name, part] }));
    const whole = [null, ...known].find((part) => !labelled.includes(part!) && canPick(part));
    return whole === undefined ? stops : [{ label, place: [name, whole] }, ...stops];
  }
}
