//! Scroll
//!
//! Tank treads and conveyor belts. The mesh stays still and its texture slides, so the mesh itself is the belt's path.
//! Unwrap the belt in one straight strip. With `follow`, each side rolls as far as it has travelled.
//! @needsMap @stops follow

struct Params {
    /// UV units a second, or a metre with `follow`.
    /// @default 0 0.5 @range -2 2
    speed: Rate2,
    /// Rolls with the object's own movement, not with time.
    follow: bool,
}

fn uv(s: ptr<function, Surface>, p: Params) {
    if p.follow {
        let metres = travelled(s.local);
        s.uv += vec2f(wrap(metres, p.speed.x.per_second), wrap(metres, p.speed.y.per_second));
    } else {
        s.uv += vec2f(p.speed.x.fraction, p.speed.y.fraction);
    }
}
