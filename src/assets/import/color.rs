//! Converts colours to the 8-bit sRGB that materials and vertices hold.

use glam::Vec3;

pub fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

fn srgb_from_linear(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

pub fn srgb_bytes(srgb: Vec3) -> [u8; 3] {
    srgb.to_array().map(byte)
}

pub fn srgb_bytes_from_linear(linear: Vec3) -> [u8; 3] {
    srgb_bytes(linear.map(srgb_from_linear))
}

/// A colour that may be brighter than white, as one that is not and a strength.
pub fn split_strength(color: Vec3) -> (Vec3, f32) {
    let strength = color.max_element().max(1.0);
    (color / strength, strength.min(1e6))
}

pub fn vertex_colors_from_linear(colors: &[[f32; 4]]) -> Vec<[u8; 4]> {
    // A lookup table, because `powf` on a million vertices would take longer than the rest of the import.
    const STEPS: usize = 8191;
    static TABLE: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
        (0..=STEPS).map(|step| byte(srgb_from_linear(step as f32 / STEPS as f32))).collect()
    });
    let table = TABLE.as_slice();
    let channel = |value: f32| table[((value * STEPS as f32 + 0.5) as usize).min(STEPS)];
    colors.iter().map(|&[r, g, b, a]| [channel(r), channel(g), channel(b), byte(a)]).collect()
}
