// Each preset is a module of its own, so a page downloads only the one that it shows.
import { ShaderyardError } from "../error.ts";
import type { Scene } from "../types.ts";

/** In the gallery's order. */
const PRESETS: Record<string, () => Promise<{ default: Scene }>> = {
  skirmish: () => import("./skirmish.ts"),
  meadow: () => import("./meadow.ts"),
  river: () => import("./river.ts"),
  campfire: () => import("./campfire.ts"),
  army: () => import("./army.ts"),
  ocean: () => import("./ocean.ts"),
  portal: () => import("./portal.ts"),
  wheat: () => import("./wheat.ts"),
  lava: () => import("./lava.ts"),
  glass: () => import("./glass.ts"),
  dissolve: () => import("./dissolve.ts"),
  "team-colors": () => import("./team-colors.ts"),
  outline: () => import("./outline.ts"),
  shimmer: () => import("./shimmer.ts"),
  treads: () => import("./treads.ts"),
  marker: () => import("./marker.ts"),
  fur: () => import("./fur.ts"),
  "heat-haze": () => import("./heat-haze.ts"),
  flow: () => import("./flow.ts"),
  lawn: () => import("./lawn.ts"),
  "grass-ball": () => import("./grass-ball.ts"),
  "grass-classic": () => import("./grass-classic.ts"),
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
