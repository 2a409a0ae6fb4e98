//! Team colour
//!
//! One model for every player. A mask, usually the albedo's unused alpha, marks where the team's colour replaces the
//! texture: black shows the team, white shows the texture. The colour is per-instance data, so an army of any colours
//! is one draw.

struct Params {
    /// The team's colour.
    /// @default #d33a2c
    color: Color,
    /// Where it shows. `auto` takes the map's alpha where that varies and is not opacity, and otherwise `all`.
    /// @choices auto alpha mask hue all
    source: u32,
    /// A grey image for `source: mask`.
    mask: Image,
    /// The colour to replace, for `source: hue`.
    /// @default #ff00ff
    key: Color,
    /// How far from `key` a texel may be.
    /// @default 0.25 @range 0 1 @min 0
    tolerance: f32,
    /// Swaps where the team's colour and the texture show.
    invert: bool,
    /// Paint over all of the above, as the brush makes it: alpha says how much counts, and red is premultiplied.
    paint: Image,
}

fn brightness(color: vec3f) -> f32 {
    return max(max(color.r, color.g), max(color.b, 1e-5));
}

// Hue and saturation alone, on a scale that is close to even for the eye.
fn chroma(color: vec3f) -> vec3f {
    return sqrt(max(color, vec3f(0)) / brightness(color));
}

fn surface(s: ptr<function, Surface>, p: Params) {
    let has_mask = material().map.alpha_varies && !map_is_opacity();
    let source = select(p.source, select(SOURCE_ALL, SOURCE_ALPHA, has_mask), p.source == SOURCE_AUTO);
    var keep = 0.0;
    var shading = brightness(s.mesh_color);
    switch source {
        case SOURCE_ALPHA {
            keep = s.map_alpha;
            s.map_alpha = 1.0;
        }
        case SOURCE_MASK {
            keep = sample_mask(s.uv).r;
        }
        case SOURCE_HUE {
            let away = distance(chroma(s.albedo), chroma(p.key)) / 1.732;
            keep = smoothstep(0.75 * p.tolerance + 0.002, p.tolerance + 0.004, away);
            shading = brightness(s.albedo) / max(brightness(p.key), 0.01);
        }
        default {
            shading = brightness(s.albedo);
        }
    }
    keep = select(keep, 1.0 - keep, p.invert);
    if p.paint.present {
        let painted = sample_paint(s.mesh_uv);
        keep = saturate(keep * (1.0 - painted.a) + painted.r);
    }
    s.albedo = mix(p.color * shading, s.albedo, keep);
    s.mask = keep;
}
