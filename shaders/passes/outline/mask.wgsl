// Added to the surface template, to draw outlined objects into the mask. A sample holds its style's number plus one
// and, for a hull, whether the scene hides it.

@fragment
fn fs_mask(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let entry = sorted_instances[in.instance - FIRST_SORTED];
    if surface_at(in, front).alpha < MIN_VISIBLE_ALPHA || (entry.inflation > 0.0 && front) {
        discard;
    }
    // A hull reaches into the ground that its object stands on, and should not count as hidden for that.
    // Nor should a sole, whose last pixels lie partly in the ground: hence the slack of a few pixels.
    let depth = view_depth(in.position) * (0.998 - min(6.0 / frame.focal, 0.02)) - entry.inflation * 4.0 * model_scale().y;
    let shows = entry.inflation > 0.0 && depth <= scene_depth(in.clip.xy + frame.origin);
    return unpack4x8unorm((entry.tag + 1) | select(0u, MASK_VISIBLE, shows));
}
