//! Refraction
//!
//! The grab pass: the scene behind is copied, and the surface shows that copy displaced. Glass displaces it by the
//! normal, heat haze by rising noise, `sine` by waves. The depth buffer keeps things in front out of it.
//! @casts castShadow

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
    /// Shades what is under it, as thick glass does.
    castShadow: bool,
}

fn vertex(v: ptr<function, Vertex>, p: Params) {
    if p.billboard {
        face_camera(v);
    }
}

fn surface(s: ptr<function, Surface>, p: Params) {
    s.unlit = true;
}

fn through(s: Surface, offset: vec2f) -> vec4f {
    return scene_color(scene_pixel(s.pixel, offset, depth_beside(s, offset)));
}

fn finish(color: ptr<function, vec4f>, s: Surface, p: Params) {
    let q = s.mesh_uv * p.scale;
    var bend: vec2f;
    var fade = 1.0;
    let rim = 1.0 - saturate(dot(s.normal, s.view));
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
            // Toward the middle, as a lens gathers, and most of all at the rim.
            let tilt = s.normal - s.view * dot(s.normal, s.view);
            bend = vec2f(-dot(tilt, frame.right), dot(tilt, frame.up)) * (0.45 + rim * rim * 1.3);
        }
    }
    let offset = bend * p.strength * frame.focal / view_depth(s.position);
    var seen = through(s, offset);
    if p.dispersion != 0.0 {
        seen.r = through(s, offset * (1.0 - 0.25 * p.dispersion)).r;
        seen.b = through(s, offset * (1.0 + 0.25 * p.dispersion)).b;
    }
    let tint = mix(vec3f(1), p.tint, fade);
    // Over an empty background a tint has nothing to colour, so it shows itself.
    let stain = (1.0 - min(tint.r, min(tint.g, tint.b))) * 0.5 * (1.0 - seen.a);
    seen = vec4f((seen.rgb + stain) * tint + s.emission, seen.a + stain);
    if p.mode == MODE_GLASS {
        // What bends no light reflects none.
        let mirror = p.reflection * saturate(abs(p.strength) * 8.0);
        let ray = reflect(-s.view, s.normal);
        // Light trapped inside darkens the rim, and the far wall shows each light a second time.
        seen = mix(seen, vec4f(0, 0, 0, 1), saturate(rim * rim * 1.3 * mirror));
        seen = mix(seen, vec4f(tone_map(sky(ray, 0.0) * 1.4), 1), saturate((0.04 + rim * rim * rim) * mirror));
        let far_wall = reflect(-s.normal, s.view);
        for (var i = 0u; i < light_count(); i++) {
            let light = light_at(i, s.position);
            let highlight = specular(s.normal, s.view, light.direction, 0.16)
                + specular(far_wall, s.view, light.direction, 0.25) * 0.1;
            seen += vec4f(light.color * (highlight * 0.04 * mirror * hard_shadow(i, s.position, s.mesh_normal)), 0);
        }
    }
    *color = seen;
}
