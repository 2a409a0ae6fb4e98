//! Linear light to the sRGB that materials and vertices hold.

use glam::Vec3;
use shaderyard::json::Json;

pub fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

pub fn hex_from_srgb(color: Vec3) -> Json {
    let [r, g, b] = color.to_array().map(byte);
    Json::Text(format!("#{r:02x}{g:02x}{b:02x}"))
}

pub fn hex_from_linear(color: Vec3) -> Json {
    hex_from_srgb(color.map(encode))
}

pub fn bytes_from_linear(colors: &[[f32; 4]]) -> Vec<[u8; 4]> {
    // A power for every channel of a scan's million vertices would take longer than the rest of the import.
    const STEPS: usize = 8191;
    static TABLE: std::sync::LazyLock<Vec<u8>> =
        std::sync::LazyLock::new(|| (0..=STEPS).map(|step| byte(encode(step as f32 / STEPS as f32))).collect());
    let table = TABLE.as_slice();
    let channel = |value: f32| table[((value * STEPS as f32 + 0.5) as usize).min(STEPS)];
    colors.iter().map(|&[r, g, b, a]| [channel(r), channel(g), channel(b), byte(a)]).collect()
}
