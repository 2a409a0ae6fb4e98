// Each preset is a module of its own, so a page downloads only the one that it shows.
import { ShaderyardError } from "../error.ts";
import type { Scene } from "../types.ts";

/** In the gallery's order. */
const PRESETS: Record<string, () => Promise<{ default: Scene }>> = {
  skirmish: () => import("./skirmish.ts"),
  river: () => import("./river.ts"),
  ocean: () => import("./ocean.ts"),
  glass: () => import("./glass.ts"),
  "heat-haze": () => import("./heat-haze.ts"),
  portal: () => import("./portal.ts"),
  campfire: () => import("./campfire.ts"),
  dissolve: () => import("./dissolve.ts"),
  meadow: () => import("./meadow.ts"),
  wheat: () => import("./wheat.ts"),
  lawn: () => import("./lawn.ts"),
  fur: () => import("./fur.ts"),
  "grass-classic": () => import("./grass-classic.ts"),
  "grass-ball": () => import("./grass-ball.ts"),
  army: () => import("./army.ts"),
  lava: () => import("./lava.ts"),
  "team-colors": () => import("./team-colors.ts"),
  outline: () => import("./outline.ts"),
  shimmer: () => import("./shimmer.ts"),
  treads: () => import("./treads.ts"),
  marker: () => import("./marker.ts"),
  flow: () => import("./flow.ts"),
};

export async function loadPreset(name: string): Promise<Scene> {
  if (!Object.hasOwn(PRESETS, name)) {
    const known = Object.keys(PRESETS).join(", ");
    throw new ShaderyardError("invalid-scene", `Unknown preset "${name}". Use one of: ${known}.`);
  }
  return structuredClone({ version: 1, ...(await PRESETS[name]()).default });
}

/** Every preset's scene, by name. */
export async function getPresets(): Promise<Record<string, Scene>> {
  return Object.fromEntries(
    await Promise.all(Object.keys(PRESETS).map(async (name) => [name, await loadPreset(name)])),
  );
}
