// The sky behind the scene: one triangle at infinite depth, so only uncovered pixels pay for it.

@vertex
fn vs(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1, index >> 1)) * 4.0 - 1.0, 0, 1);
}

@fragment
fn fs(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let screen = (pixel.xy - frame.size * 0.5) / frame.focal;
    let direction = normalize(frame.right * screen.x - frame.up * screen.y - frame.back);
    let off_sun = 1.0 - dot(direction, sun().direction);
    var color = sky(direction, 0.0);
    if direction.y > 0.0 {
        color += sun().color * (0.0004 / (off_sun + 0.0012) + 8.0 * saturate((0.00016 - off_sun) * 4e4));
        let above = direction.xz / (direction.y + 0.14) * 1.3 + 11.0;
        let thickness = fbm(above * vec2f(1.0, 1.5), 64) - 0.53;
        let lit = frame.horizon * 0.75 + sun().color * (0.14 + 0.05 / (off_sun + 0.25) - 0.45 * thickness);
        color = mix(color, lit, smoothstep(0.0, 0.17, thickness) * smoothstep(0.0, 0.16, direction.y) * 0.85);
    }
    // Half a level of dither keeps the gradient from banding.
    return vec4f(tone_map(color) * (1.0 + (random(vec2i(pixel.xy)).x - 0.5) / 100.0), 1);
}
