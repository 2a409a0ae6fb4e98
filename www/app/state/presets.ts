import { signal } from "@preact/signals";
import { getPresets } from "shaderyard";

export const FRONT_PAGE = "skirmish";

/** The effect that each preset shows off, and what to try in it. A preset works without an entry. */
const GUIDE = new Map([
  ["skirmish", { subject: "grass", hint: "Click a tank, then click the ground to send it there." }],
  ["meadow", { subject: "grass", hint: "Sweep the pointer through the grass." }],
  ["river", { subject: "water", hint: "A flow map carries the ripples downstream." }],
  ["campfire", { subject: "fire", hint: "The flames are one shape, bent by rising noise." }],
  ["army", { subject: "teamColor", hint: "Two thousand units. Hover or click any one of them." }],
  ["ocean", { subject: "water", hint: "Gerstner waves move the mesh itself." }],
  ["portal", { subject: "warp", hint: "A swirl in the texture coordinates." }],
  ["wheat", { subject: "grass", hint: "Watch the gusts roll across the field." }],
  ["lava", { subject: "flow", hint: "Two copies of one texture take turns to flow." }],
  ["glass", { subject: "refraction", hint: "Orbit to see the scene bend behind the glass." }],
  ["dissolve", { subject: "dissolve", hint: "The shadow and the outline follow the holes." }],
  ["team-colors", { subject: "teamColor", hint: "One model and one draw, in any number of colours." }],
  ["outline", { subject: "outline", hint: "Several kinds of outline. Click an object to see its settings." }],
  ["shimmer", { subject: "shimmer", hint: "A band of light that says: you can pick this up." }],
  ["treads", { subject: "scroll", hint: "The tracks stand still while their texture scrolls." }],
  ["marker", { subject: "marker", hint: "Click the ground to give a move order." }],
  ["fur", { subject: "grass", hint: "The grass effect, short and dense, on any mesh." }],
  ["heat-haze", { subject: "refraction", hint: "Rising noise displaces what lies behind it." }],
  ["flow", { subject: "flow", hint: "A flow map moves a still texture without stretching it." }],
  ["lawn", { subject: "grass", hint: "Sweep the pointer over the lawn." }],
  ["grass-ball", { subject: "grass", hint: "Blades grow along the normal, all the way round." }],
  ["grass-classic", { subject: "grass", hint: "Roystan's tutorial grass, with its original values." }],
]);

export const presetNames = signal<readonly string[]>([]);

export const presetHint = (name?: string): string =>
  GUIDE.get(name ?? "")?.hint ?? "Drag to look around. Click an object to edit it.";

export const presetSubject = (name?: string): string | undefined => GUIDE.get(name ?? "")?.subject;

export async function loadPresetNames(): Promise<void> {
  presetNames.value = Object.keys(await getPresets());
}
