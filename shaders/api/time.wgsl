// The clock, and rates: speeds that accumulate into a phase.

// A speed, and how far it has come. The two halves stay exact however long the page is open.
struct Rate {
    per_second: f32,
    whole: u32,
    fraction: f32,
}

struct Rate2 {
    x: Rate,
    y: Rate,
}

const TWO_32 = 4294967296.0;

// `bits` holds the rate, then the phase at time 0, each as the whole and the fraction of a 32.32 fixed-point number.
fn rate_at_now(bits: vec4u) -> Rate {
    let per_second = f32(bitcast<i32>(bits.x)) + f32(bits.y) / TWO_32;
    let low = bits.y * frame.seconds;
    // The upper word of that product, from 16-bit halves.
    let a = vec2u(bits.y >> 16, bits.y & 0xffff);
    let b = vec2u(frame.seconds >> 16, frame.seconds & 0xffff);
    let middle = a.x * b.y + ((a.y * b.y) >> 16);
    let high = a.x * b.x + (middle >> 16) + (((middle & 0xffff) + a.y * b.x) >> 16);
    let part = (f32(low) + f32(bits.w)) / TWO_32 + per_second * frame.fraction;
    let carry = floor(part);
    return Rate(per_second, bits.z + bits.x * frame.seconds + high + bitcast<u32>(i32(carry)), part - carry);
}

// The fraction of `count × scale`, exact for any count.
fn wrap_count(count: u32, scale: f32) -> f32 {
    return sign(scale) * f32(count * u32(fract(abs(scale)) * TWO_32)) / TWO_32;
}

// The fraction of `phase × scale`, in 0..1.
fn wrap(rate: Rate, scale: f32) -> f32 {
    return fract(wrap_count(rate.whole, scale) + rate.fraction * scale);
}

// The phase as radians, less whole turns.
fn angle(rate: Rate) -> f32 {
    const TURNS_PER_RADIAN = 683565276u; // 2^32 / τ
    return f32(bitcast<i32>(rate.whole * TURNS_PER_RADIAN)) * (TAU / TWO_32) + rate.fraction;
}

// The phase as one number. It grows coarse after hours: prefer `wrap` for what repeats.
fn total(rate: Rate) -> f32 {
    return f32(bitcast<i32>(rate.whole)) + rate.fraction;
}

// Scene time.
fn clock() -> Rate {
    return Rate(1.0, frame.seconds, frame.fraction);
}
