// The kinds of value that scenes and effects are made of.

export type Vec2 = readonly [number, number];
export type Vec3 = readonly [number, number, number];
/** sRGB hex: three or six digits, with or without `#`. */
export type Color = string;
/** A URL, or `asset:NAME`. The intersection keeps built-in names in an editor's suggestions. */
export type Source = string & {};
