//! Warp
//!
//! Bends the material's own texture. Panning noise makes it boil, sine waves make it ripple, and a twist that grows
//! toward the middle makes a portal.
//! @needsMap

struct Params {
    /// The kind of distortion.
    /// @choices noise sine swirl
    mode: u32,
    /// How far the texture moves.
    /// @default 0.3 @range 0 1
    strength: f32,
    /// How many bends there are across the surface.
    /// @default 4 @range 0.5 16
    scale: f32,
    /// How fast the distortion moves.
    /// @default 0.5 @range -3 3
    speed: Rate,
}

fn uv(s: ptr<function, Surface>, p: Params) {
    let q = s.mesh_uv * p.scale;
    var moved: vec2f;
    switch p.mode {
        case MODE_SINE {
            moved = sin((q.yx + p.speed.fraction) * TAU) * 0.1 * p.strength;
        }
        case MODE_SWIRL {
            let arm = s.mesh_uv - 0.5;
            // The twist is fixed and the whole turns, so the spiral never winds tighter.
            let twist = p.strength * p.scale * 4.0 * exp(-4.0 * length(arm));
            let turn = twist + select(angle(p.speed), 0.0, p.strength == 0.0);
            moved = arm * cos(turn) + vec2f(-arm.y, arm.x) * sin(turn) - arm;
        }
        default {
            let pan = wrap(p.speed, 1.0 / 64.0) * 64.0;
            moved = (vec2f(noise(q + vec2f(pan, 0), 64), noise(q + vec2f(17.3, pan), 64)) - 0.5) * 0.5 * p.strength;
        }
    }
    s.uv += moved * material().tiling;
}
