//! Refraction
//!
//! The grab pass: the scene behind is copied, and the surface shows that copy displaced. Glass displaces it by the
//! normal, heat haze by rising noise, `sine` by waves. The depth buffer keeps things in front out of it.

struct Params {
    /// What displaces the scene. `haze` and `sine` also bend fire and other see-through things.
    /// @choices glass haze sine @layers glass haze haze
    mode: u32,
    /// How far the scene is displaced.
    /// @default 0.5 @range 0 2
    strength: f32,
    /// Colours what shows through.
    /// @default #ffffff
    tint: Color,
    /// Splits the colours, as a prism does.
    /// @default 0.1 @range 0 1
    dispersion: f32,
    /// How much glass mirrors the sky and the sun.
    /// @default 1 @range 0 2 @min 0
    reflection: f32,
    /// Bends across the surface, for `haze` and `sine`.
    /// @default 7 @range 1 30
    scale: f32,
    /// How fast they rise.
    /// @default 1.5 @range 0 6
    speed: Rate,
    /// Turns a quad to face the camera.
    /// @reach billboard * size
    billboard: bool,
}

fn vertex(v: ptr<function, Vertex>, p: Params) {
    if p.billboard {
        face_camera(v);
    }
}

fn surface(s: ptr<function, Surface>, p: Params) {
    s.unlit = true;
}

fn finish(color: ptr<function, vec4f>, s: Surface, p: Params) {
    let depth = view_depth(s.position);
    let q = s.mesh_uv * p.scale;
    var bend: vec2f;
    var fade = 1.0;
    switch p.mode {
        case MODE_HAZE {
            let rising = q + vec2f(0, wrap(p.speed, 1.0 / 64.0) * 64.0);
            let edge = fract(s.mesh_uv) * (1.0 - fract(s.mesh_uv)) * 4.0;
            fade = smoothstep(0.0, 0.6, edge.x * edge.y) * smoothstep(0.0, 0.4, abs(dot(s.mesh_normal, s.view)));
            bend = (vec2f(noise(rising, 64), noise(rising.yx + 23.0, 64)) - 0.5) * 0.25 * fade;
        }
        case MODE_SINE {
            bend = sin((q.yx * 0.5 + wrap(p.speed, 0.5)) * TAU) * 0.06;
        }
        default {
            // Toward the middle, as a lens gathers. Only the tilt away from the eye counts, so a flat pane bends little.
            let tilt = s.normal - s.view * dot(s.normal, s.view);
            bend = vec2f(-dot(tilt, frame.right), dot(tilt, frame.up)) * 0.7;
        }
    }
    let offset = bend * p.strength * frame.focal / depth;
    var seen = scene_color(scene_pixel(s.pixel, offset, depth));
    if p.dispersion != 0.0 {
        seen.r = scene_color(scene_pixel(s.pixel, offset * (1.0 - 0.25 * p.dispersion), depth)).r;
        seen.b = scene_color(scene_pixel(s.pixel, offset * (1.0 + 0.25 * p.dispersion), depth)).b;
    }
    let tint = mix(vec3f(1), p.tint, fade);
    // Over an empty background a tint has nothing to colour, so it shows itself.
    let stain = (1.0 - min(tint.r, min(tint.g, tint.b))) * 0.5 * (1.0 - seen.a);
    seen = vec4f((seen.rgb + stain) * tint + s.emission, seen.a + stain);
    if p.mode == MODE_GLASS {
        // What bends no light reflects none.
        let fresnel = (0.06 + grazing(s.normal, s.view)) * p.reflection * saturate(abs(p.strength) * 8.0);
        let sun = frame.sun_color * glint(s.normal, s.view, 0.13) * shadow_sample(s.position, s.mesh_normal);
        seen = mix(seen, vec4f(tone_map(sky(reflect(-s.view, s.normal), 0.0)), 1), saturate(fresnel));
        seen += vec4f(sun * fresnel * 0.3, 0);
    }
    *color = seen;
}
