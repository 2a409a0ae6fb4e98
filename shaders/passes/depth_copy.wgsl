// Copies depth for see-through things to read: the nearest and the farthest of a pixel's samples, in metres.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var source: texture_depth_multisampled_2d;
@group(0) @binding(2) var copy: texture_storage_2d<rg32float, write>;

@compute @workgroup_size(8, 8)
fn grab(@builtin(global_invocation_id) id: vec3u) {
    let pixel = min(id.xy, vec2u(frame.size) - 1);
    var range = vec2f(0, 1);
    for (var i = 0; i < 4; i++) {
        let depth = textureLoad(source, pixel, i);
        range = vec2f(max(range.x, depth), min(range.y, depth));
    }
    textureStore(copy, pixel, vec4f(frame.near / max(range, vec2f(1e-12)), 0, 0));
}
