// Group 0, which every drawing pass binds. `FRAME_LAYOUT` in `src/render/targets.rs` lists the same, and
// `src/frame/uniform.rs` declares the structs.

// Binding 0 is `frame`, in `api/view.wgsl`.
@group(0) @binding(1) var<storage> sorted_instances: array<SortedInstance>;
@group(0) @binding(2) var shadow_map: texture_depth_2d_array;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;
@group(0) @binding(4) var grabbed_color: texture_2d<f32>;
// Metres in front of the camera: the nearest of the pixel's samples, then the farthest.
@group(0) @binding(5) var grabbed_depth: texture_2d<f32>;
@group(0) @binding(6) var smooth_sampler: sampler;
@group(0) @binding(7) var exact_sampler: sampler;
