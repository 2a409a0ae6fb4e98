// A blade between growing and drawing.

// Lengths are half floats in these parts of a metre, which spans fur and bamboo.
const HALF_SCALE = 64.0;
// How far up a blade its second colour is.
const MIDDLE = 0.6;
// The byte that holds a shadow's width reads this for the blade's own.
const CAST_UNIT = 64.0 / 255.0;

// Its point at `s` is `root + straight × s + curl × s^curve ± side × (1 − s)^taper`.
struct BladeShape {
    root: vec3f,
    // Rows, which need not be whole, and curve, which is negative for a stalk with an ear. Zero for no blade.
    bend: u32,
    // Straight, then curl.
    spine: vec3u,
    // The root's colour in shade, and taper.
    root_shade: u32,
    // The side at the root, then above it.
    sides: vec3u,
    // The middle's colour in shade, and the width of the blade's shadow.
    middle_shade: u32,
}
