// One effect's painted map: the brush's settings, and the patches that the brush makes.
import { signal } from "@preact/signals";
import { type Brush, createBrush, findObstacles, type PaintedMap, type Vec3 } from "shaderyard";
import type { EffectActionProps } from "../../slots.ts";
import { freeName, type Json, patchAt, recordAt, valueAt } from "../../state/json.ts";
import { notify } from "../../state/notices.ts";
import { currentObject, liveView, patch, settings, setValue } from "../../state/store.ts";
import { valuesAt } from "../tool.ts";
import type { Subject } from "./subjects.ts";

const MAP = "map:";

export class Painting {
  readonly subject: Subject;
  readonly object: string;
  readonly #effect: EffectActionProps;
  /** A key of the subject's tools, or any other text while the pointer moves the camera. */
  readonly tool = signal("");
  readonly size = signal(1);
  readonly strength = signal(1);
  /** The slider's ends, which follow the object's size. */
  readonly sizes: [number, number];
  /** Made again whenever the object moves or changes. */
  readonly brush = signal<Brush | null>(null);
  /** Where the latest stroke is in the document. */
  latest?: string[];

  constructor(subject: Subject, effect: EffectActionProps) {
    [this.subject, this.#effect, this.object] = [subject, effect, effect.path[1]!];
    this.tool.value = Object.keys(subject.tools)[0]!;
    const { min, max } = liveView().inspect(this.object).bounds;
    const span = Math.max(...max.map((high, axis) => high - min[axis]!), 0.001);
    const round = (metres: number): number => Number(metres.toPrecision(1));
    this.sizes = [round(span / 100), round(span / 2)];
    this.size.value = Math.max(round(Math.min(span, liveView().camera.distance) / 6), this.sizes[0]);
  }

  get #values(): Json {
    return valuesAt(this.#effect.path) ?? {};
  }

  /** The parts that the effect is on; undefined for all. */
  get parts(): string[] | undefined {
    const { path } = this.#effect;
    return path[2] === "parts" ? [path[3]!] : (this.#values.parts as string[] | undefined);
  }

  /** The map's name, if the effect has one of the right kind. */
  get name(): string | undefined {
    const source = String(this.#values[this.subject.slot]);
    const name = source.slice(MAP.length);
    const suits = source.startsWith(MAP) && valueAt(settings.value, ["maps", name, "kind"]) === this.subject.kind;
    return suits ? name : undefined;
  }

  get map(): PaintedMap | undefined {
    const { name } = this;
    return name === undefined ? undefined : (valueAt(settings.value, ["maps", name]) as PaintedMap);
  }

  makeBrush(): Promise<Brush> {
    return createBrush(liveView(), this.object, { parts: this.parts, oneTexture: this.subject.oneTexture });
  }

  /** Gives the effect a map to paint on, which starts as what its slot showed. Returns the map's place. */
  prepare(step?: unknown): string[] {
    const [{ slot, kind, blank }, { id, path, schema }] = [this.subject, this.#effect];
    const flipY = this.#values.flipY === true;
    if (this.name !== undefined) {
      if (flipY !== !!this.map!.flipY) setValue(["maps", this.name, "flipY"], flipY || null, step);
      return ["maps", this.name];
    }
    const shown = String(this.#values[slot] ?? schema?.params.find(({ name }) => name === slot)?.default ?? "none");
    const base = shown === "none" || shown.startsWith(MAP) ? blank : shown;
    const name = freeName(`${this.object} ${id}`, Object.keys(recordAt(settings.value, ["maps"])));
    const together = step ?? {};
    patch(
      { maps: { [name]: { kind, base, flipY: flipY || undefined } }, ...patchAt([...path, slot], MAP + name) },
      together,
    );
    for (const part of this.brush.value?.otherParts ?? []) {
      setValue(["objects", this.object, "parts", part, "effects", id, slot], "none", together);
    }
    return ["maps", name];
  }

  /** Starts a stroke. The result takes its text so far, again and again, as one undo step. */
  newStroke(): (text: string | undefined) => void {
    const step = {};
    const place = this.prepare(step);
    const numbers = Object.keys(this.map?.strokes ?? {}).filter((id) => /^\d{1,9}$/.test(id));
    const id = String(numbers.reduce((most, each) => Math.max(most, Number(each)), 0) + 1);
    const path = (this.latest = [...place, "strokes", id]);
    let written: string | undefined;
    return (text) => {
      // Undo, or the limit, may take the stroke away while it is being made.
      const isKept = valueAt(settings.value, path) === written && this.name === place[1];
      if (isKept && text !== undefined && text !== written) setValue(path, (written = text), step);
    };
  }

  /** Sets entries of the map, as one undo step. */
  change(entries: Json): void {
    const step = {};
    setValue(this.prepare(step), entries, step);
  }

  /** Gives the slot the map's base again. The map stays while anything else names it. */
  remove(): void {
    const [{ name, map }, { slot }, { id, path }] = [this, this.subject, this.#effect];
    if (name === undefined) return;
    const step = {};
    setValue([...path, slot], typeof map?.base === "string" ? map.base : null, step);
    for (const part of this.brush.value?.otherParts ?? []) {
      const place = ["objects", this.object, "parts", part, "effects", id];
      if (JSON.stringify(valuesAt(place)) === JSON.stringify({ [slot]: "none" })) setValue(place, null, step);
    }
    const isNamed = JSON.stringify(liveView().scene.objects).includes(JSON.stringify(MAP + name));
    if (!isNamed) setValue(["maps", name], null, step);
  }

  /** Without a direction, the base's own current is led round them. */
  async flowAround(direction?: Vec3): Promise<void> {
    const { map, objects } = await findObstacles(liveView(), this.object, { direction, parts: this.parts });
    if (!valuesAt(this.#effect.path)) return;
    this.change(map);
    const named = objects.length > 3 ? `${objects.length} objects` : objects.join(", ");
    notify(named ? `The current now goes round ${named}.` : "Nothing stands in this water, so the current is free.");
  }

  /** Changes when the brush's copy of the surface goes stale. */
  get shape(): string {
    const { model, position, rotation, scale, fit, visible } = currentObject.value ?? {};
    return JSON.stringify([model, position, rotation, scale, fit, visible, this.parts]);
  }
}
