// Reads the sun's cascaded shadow map.

// Shadow-map coordinates in xyz and the cascade in w, which is negative where no shadow map reaches.
// The point moves along the normal by a texel or so: normal-offset shadow bias.
fn shadow_point(position: vec3f, normal: vec3f) -> vec4f {
    let point = (frame.light_from_world * vec4f(position, 1)).xyz;
    let near = abs(point.xy * frame.near_cascade.z + frame.near_cascade.xy - 0.5);
    let is_far = max(near.x, near.y) > 0.495;
    let cascade = select(frame.near_cascade, frame.far_cascade, is_far);
    let lifted = point + (frame.light_from_world * vec4f(normal, 0)).xyz * cascade.w;
    let uv = lifted.xy * cascade.z + cascade.xy;
    return vec4f(uv, min(lifted.z, 1.0), select(-1.0, f32(is_far), all(abs(uv - 0.5) < vec2f(0.498))));
}

fn shadow_tap(point: vec4f, texels: vec2f) -> f32 {
    let uv = point.xy + texels * frame.shadow_texel;
    return textureSampleCompareLevel(shadow_map, shadow_sampler, uv, i32(point.w), point.z);
}
