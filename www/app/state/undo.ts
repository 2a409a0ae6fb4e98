import { computed, signal } from "@preact/signals";
import { isRecord, type Json } from "./json.ts";

/** The patches that take one step back, oldest first. */
type Step = Json[];

const MOST_STEPS = 500;

/** Equal for two patches that set and remove the same places. */
const shapeOf = (patch: Json): string =>
  JSON.stringify(patch, (_, value: unknown) => (isRecord(value) || value === null ? value : 0));

/** Undo and redo from the inverse patches that the view reports. */
export class UndoStack {
  readonly #past = signal<readonly Step[]>([]);
  readonly #future = signal<readonly Step[]>([]);
  readonly #apply: (patch: Json) => void;
  #last?: { group: unknown; shape: string };
  /** While a step is replayed, collects the step that reverses it. */
  #reverse?: Step;

  readonly canUndo = computed(() => this.#past.value.length > 0);
  readonly canRedo = computed(() => this.#future.value.length > 0);

  constructor(apply: (patch: Json) => void) {
    this.#apply = apply;
  }

  record(patch: Json, inverse: Json, group: unknown): void {
    if (this.#reverse) {
      this.#reverse.push(inverse);
      return;
    }
    const shape = shapeOf(patch);
    if (group === undefined || group !== this.#last?.group) {
      this.#past.value = [...this.#past.value, [inverse]].slice(-MOST_STEPS);
      this.#future.value = [];
    } else if (shape !== this.#last.shape) {
      // A drag sets one place over and over, and its first inverse already restores that place.
      this.#past.value.at(-1)?.push(inverse);
    }
    this.#last = { group, shape };
  }

  undo(): void {
    this.#replay("undo");
  }

  redo(): void {
    this.#replay("redo");
  }

  clear(): void {
    this.#past.value = [];
    this.#future.value = [];
    this.#last = undefined;
  }

  #replay(direction: "undo" | "redo"): void {
    const [from, to] = direction === "undo" ? [this.#past, this.#future] : [this.#future, this.#past];
    const step = from.value.at(-1);
    if (!step) return;
    const reverse: Step = (this.#reverse = []);
    try {
      for (const patch of [...step].reverse()) this.#apply(patch);
    } finally {
      this.#reverse = this.#last = undefined;
      from.value = from.value.slice(0, -1);
      to.value = [...to.value, reverse];
    }
  }
}
