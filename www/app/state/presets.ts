import { signal } from "@preact/signals";
import { getPresets } from "shaderyard";
import { titleOf } from "./schemas.ts";

export const FRONT_PAGE = "skirmish";

/** What to try in each preset. One that is not here gets the general hint. */
const HINTS = new Map([
  ["skirmish", "Click a tank, then click the ground to send it there."],
  ["meadow", "Sweep the pointer through the grass."],
  ["river", "A flow map carries the ripples downstream."],
  ["campfire", "The flames are one shape, bent by rising noise."],
  ["army", "Two thousand units. Hover or click any one of them."],
  ["ocean", "Gerstner waves move the mesh itself."],
  ["portal", "A swirl in the texture coordinates."],
  ["wheat", "Watch the gusts roll across the field."],
  ["lava", "Two copies of one texture take turns to flow."],
  ["glass", "Orbit to see the scene bend behind the glass."],
  ["dissolve", "The shadow and the outline follow the holes."],
  ["team-colors", "One model and one draw, in any number of colours."],
  ["outline", "Hover an object to outline it."],
  ["shimmer", "A band of light that says: you can pick this up."],
  ["treads", "The tracks stand still while their texture scrolls."],
  ["marker", "Click the ground to give a move order."],
  ["fur", "The grass effect, short and dense, on any mesh."],
  ["heat-haze", "Rising noise displaces what lies behind it."],
  ["flow", "A flow map moves a still texture without stretching it."],
  ["lawn", "Sweep the pointer over the lawn."],
  ["grass-ball", "Blades grow along the normal, all the way round."],
  ["grass-classic", "The well-known tutorial grass, with its original values."],
]);

export const presetNames = signal<readonly string[]>([]);

export const presetTitle = titleOf;

export const presetHint = (name?: string): string =>
  HINTS.get(name ?? "") ?? "Drag to look around. Click an object to edit it.";

const thumbnails = import.meta.glob<string>("../thumbnails/*.webp", {
  eager: true,
  query: "?url&no-inline",
  import: "default",
});

export const thumbnailOf = (name?: string): string | undefined => thumbnails[`../thumbnails/${name}.webp`];

export async function loadPresetNames(): Promise<void> {
  presetNames.value = Object.keys(await getPresets());
}
