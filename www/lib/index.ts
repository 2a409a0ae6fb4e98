export { type ErrorCode, ShaderyardError } from "./error.ts";
export type * from "./generated/effects.ts";
export * from "./maps/index.ts";
export { getPresets } from "./presets/index.ts";
export * from "./sharing.ts";
export { isSupported } from "./support.ts";
export { describeEffect, getEffects, getSettings, type Settings } from "./schemas.ts";
export type * from "./types.ts";
export { mount, type View } from "./view.ts";
