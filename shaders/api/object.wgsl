// The object that is being drawn: its transform, its mesh, and how far it has moved.

// Multiply a point from the left: `vec4f(point, 1) * model_rows()`.
fn model_rows() -> mat3x4f {
    return mat3x4f(record_row(ROW_TRANSFORM), record_row(ROW_TRANSFORM + 1), record_row(ROW_TRANSFORM + 2));
}

fn to_world(local: vec3f) -> vec3f {
    return vec4f(local, 1) * model_rows();
}

// The object's scale along its own axes.
fn model_scale() -> vec3f {
    let m = model_rows();
    return sqrt(m[0].xyz * m[0].xyz + m[1].xyz * m[1].xyz + m[2].xyz * m[2].xyz);
}

fn vertex_count() -> u32 {
    return mesh_header().vertex_count;
}

// Clip lengths played, or a marker's seconds since it was spawned.
fn age() -> Rate {
    return rate_at_now(records[record + ROW_AGE]);
}

// Metres that the side of the object at `local` has travelled forward.
fn travelled(local: vec3f) -> Rate {
    let sides = records[record + ROW_TRAVEL];
    let side = select(sides.zw, sides.xy, local.x > 0.0);
    return Rate(0.0, side.x, f32(side.y) / TWO_32);
}
