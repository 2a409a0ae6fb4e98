//! Prepares images for game engines, in the channel layouts of the Unity shaders that the effects follow.

use super::map::Texel;
use super::surface::Surface;
use glam::{Vec2, vec2};

/// Writes `noise` to a flow map's alpha, unless the alpha already varies and so holds noise of its own.
pub fn add_noise(flow: &mut [Texel], noise: &[Texel]) {
    if !alpha_varies(flow) {
        flow.iter_mut().zip(noise).for_each(|(texel, noise)| texel[3] = noise[0]);
    }
}

fn alpha_varies(image: &[Texel]) -> bool {
    image.iter().any(|texel| texel[3] != image[0][3])
}

/// The values of `teamColor` that make its mask. An image is empty where none is named, and otherwise of the albedo's size.
pub struct TeamMask<'a> {
    /// One of the effect's choices, other than `hue`.
    pub source: &'a str,
    pub invert: bool,
    pub mask: &'a [Texel],
    pub paint: &'a [Texel],
}

impl TeamMask<'_> {
    /// Writes the mask to an albedo's alpha: 0 shows the team's colour, and 255 the texture.
    pub fn write(&self, albedo: &mut [Texel]) {
        let is_from_alpha = self.source == "alpha" || self.source == "auto" && alpha_varies(albedo);
        for (index, texel) in albedo.iter_mut().enumerate() {
            let kept = match self.source {
                _ if is_from_alpha => texel[3],
                "mask" => self.mask.get(index).map_or(255, |mask| mask[0]),
                _ => 0,
            };
            let kept = u32::from(if self.invert { !kept } else { kept });
            let [value, .., coverage] = self.paint.get(index).map_or([0; 4], |paint| paint.map(u32::from));
            texel[3] = (value + (kept * (255 - coverage) + 127) / 255).min(255) as u8;
        }
    }
}

/// Keeps the team's colour off the texels that only `plain` uses. Those that it shares with `coloured` cannot be both,
/// and stay as they are.
pub fn exclude_from_team(albedo: &mut [Texel], width: usize, plain: &Surface, coloured: &Surface) {
    let size = [width, albedo.len() / width];
    // Filtering reads a little beyond a triangle's edge.
    let (near_plain, in_coloured) = (uv_coverage(plain, size, 1.5), uv_coverage(coloured, size, 0.0));
    for ((texel, is_near_plain), is_coloured) in albedo.iter_mut().zip(near_plain).zip(in_coloured) {
        if is_near_plain && !is_coloured {
            texel[3] = 255;
        }
    }
}

/// For each texel of a repeating image, whether its centre is within `margin` texels of a triangle.
fn uv_coverage(surface: &Surface, [width, height]: [usize; 2], margin: f32) -> Vec<bool> {
    let (size, mut covered) = (vec2(width as f32, height as f32), vec![false; width * height]);
    for triangle in surface.triangles() {
        let [a, b, c] = triangle.uvs.map(|uv| uv * size);
        let winding = (b - a).perp_dot(c - a).signum();
        let is_inside = |point: Vec2| {
            let edges = [(a, b), (b, c), (c, a)];
            edges.iter().all(|&(from, to)| (to - from).perp_dot(point - from) * winding >= -margin * from.distance(to))
        };
        // A triangle that spans many repeats is followed over two of them.
        let low = (a.min(b).min(c) - margin).floor();
        let (low, high) =
            (low.as_ivec2(), (a.max(b).max(c) + margin).ceil().max(low + 1.0).min(low + size * 2.0).as_ivec2());
        for y in low.y..high.y {
            for x in (low.x..high.x).filter(|&x| is_inside(vec2(x as f32, y as f32) + 0.5)) {
                covered[y.rem_euclid(height as i32) as usize * width + x.rem_euclid(width as i32) as usize] = true;
            }
        }
    }
    covered
}
