// An effect that is easing in or out is applied whole and then mixed with what was there.

fn ease_vertex(v: ptr<function, Vertex>, before: Vertex, weight: f32) {
    v.position = mix(before.position, v.position, weight);
    v.normal = mix(before.normal, v.normal, weight);
    v.uv = mix(before.uv, v.uv, weight);
    v.color = mix(before.color, v.color, weight);
}

fn ease_uv(s: ptr<function, Surface>, before: Surface, weight: f32) {
    s.uv = mix(before.uv, s.uv, weight);
}

fn ease_surface(s: ptr<function, Surface>, before: Surface, weight: f32) {
    s.albedo = mix(before.albedo, s.albedo, weight);
    s.alpha = mix(before.alpha, s.alpha, weight);
    s.normal = safe_normalize(mix(before.normal, s.normal, weight));
    s.emission = mix(before.emission, s.emission, weight);
    s.metallic = mix(before.metallic, s.metallic, weight);
    s.roughness = mix(before.roughness, s.roughness, weight);
    s.occlusion = mix(before.occlusion, s.occlusion, weight);
    s.sunlight = mix(before.sunlight, s.sunlight, weight);
    s.coverage = mix(before.coverage, s.coverage, weight);
}

fn ease_finish(color: ptr<function, vec4f>, before: vec4f, weight: f32) {
    *color = mix(before, *color, weight);
}
