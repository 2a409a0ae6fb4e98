import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { isRecord, type Json } from "./json.ts";

/** A patch, or for a change outside the document a function, which records its own reverse as it runs. */
type Inverse = Json | (() => void);
/** What takes one step back, oldest first. */
type Step = Inverse[];

export interface UndoOffer {
  /** False once the step has been undone, or its scene closed. */
  isOpen: ReadonlySignal<boolean>;
  run(): void;
}

const MAX_STEPS = 500;

/** Equal for two patches that set and remove the same places. */
const shapeOf = (patch: Json): string =>
  JSON.stringify(patch, (_, value: unknown) => (isRecord(value) || value === null ? value : 0));

/** Undo and redo from the inverse patches that the view reports. */
export class UndoStack {
  readonly #past = signal<readonly Step[]>([]);
  readonly #future = signal<readonly Step[]>([]);
  readonly #apply: (patch: Json) => void;
  #last?: { group: unknown; shape?: string };
  /** While a step is replayed, collects the step that reverses it. */
  #reverse?: Step;

  readonly canUndo = computed(() => this.#past.value.length > 0);
  /** Changes with every step that is made, undone or redone. */
  readonly lastStep: ReadonlySignal<unknown> = computed(() => this.#past.value.at(-1));
  readonly canRedo = computed(() => this.#future.value.length > 0);

  constructor(apply: (patch: Json) => void) {
    this.#apply = apply;
  }

  record(patch: Json, inverse: Json, group: unknown): void {
    this.#record(inverse, group, shapeOf(patch));
  }

  recordAction(inverse: () => void, group: unknown): void {
    this.#record(inverse, group);
  }

  /**
   * A way to take back the last step later on. If other steps have followed by then, they stay, and `restore` makes a
   * new step. By default it applies the old step's inverses.
   */
  offerLast(restore?: () => void): UndoOffer {
    const step = this.#past.value.at(-1) ?? [];
    return {
      isOpen: computed(() => this.#past.value.includes(step)),
      run: () => (this.#past.value.at(-1) === step ? this.undo() : restore ? restore() : this.#applyStep(step)),
    };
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

  #record(inverse: Inverse, group: unknown, shape?: string): void {
    if (this.#reverse) {
      this.#reverse.push(inverse);
      return;
    }
    if (group === undefined || group !== this.#last?.group) {
      this.#past.value = [...this.#past.value, [inverse]].slice(-MAX_STEPS);
      this.#future.value = [];
    } else if (shape === undefined || shape !== this.#last.shape) {
      // A drag sets one place over and over, and its first inverse already restores that place.
      this.#past.value.at(-1)?.push(inverse);
    }
    this.#last = { group, shape };
  }

  #applyStep(step: Step): void {
    for (const inverse of step.toReversed()) {
      if (typeof inverse === "function") inverse();
      else this.#apply(inverse);
    }
  }

  #replay(direction: "undo" | "redo"): void {
    const [from, to] = direction === "undo" ? [this.#past, this.#future] : [this.#future, this.#past];
    const step = from.value.at(-1);
    if (!step) return;
    const reverse: Step = (this.#reverse = []);
    try {
      this.#applyStep(step);
    } finally {
      this.#reverse = this.#last = undefined;
      from.value = from.value.slice(0, -1);
      to.value = [...to.value, reverse];
    }
  }
}
