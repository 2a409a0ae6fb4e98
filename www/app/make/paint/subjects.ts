// What the brush can paint. An effect qualifies by its fields, so that forks do too.
import type { PaintedMap, StrokeOptions } from "shaderyard";
import type { EffectActionProps } from "../../slots.ts";
import type { DebugView } from "../../state/playback.ts";

export interface Subject {
  title: string;
  suits(effect: EffectActionProps): boolean;
  /** The image slot that names the map. */
  slot: string;
  kind: PaintedMap["kind"];
  /** The base where the slot showed nothing. */
  blank?: PaintedMap["base"];
  /** The base for painting from nothing, and the button that chooses it. */
  empty?: { base: PaintedMap["base"]; label: string };
  /** By their buttons' names. */
  tools: Record<string, StrokeOptions["tool"]>;
  /** It lies over the model's colour map, so it keeps to the parts that share that. */
  oneTexture?: boolean;
  /** Shows the map itself. */
  debug?: NonNullable<DebugView>;
}

const hasImage = ({ schema }: EffectActionProps, slot: string): boolean =>
  !!schema?.params.some(({ name, type }) => name === slot && type === "image");

export const SUBJECTS: readonly Subject[] = [
  {
    title: "Comb the current",
    suits: (effect) => hasImage(effect, "flowMap"),
    slot: "flowMap",
    kind: "flow",
    empty: { base: 0, label: "Start still" },
    tools: { Comb: "raise", Still: "lower", Erase: "erase" },
    debug: "flow",
  },
  {
    title: "Paint the grass",
    suits: ({ schema }) => schema?.kind === "grass",
    slot: "mask",
    kind: "mask",
    blank: 1,
    empty: { base: 0, label: "Start bare" },
    tools: { Mow: "lower", Grow: "raise", Erase: "erase" },
  },
  {
    title: "Paint the team's colour",
    suits: (effect) => hasImage(effect, "paint"),
    slot: "paint",
    kind: "mask",
    empty: { base: 1, label: "Start plain" },
    tools: { Team: "lower", Plain: "raise", Erase: "erase" },
    oneTexture: true,
    debug: "mask",
  },
];
