// Grows and bends one blade a thread, so that drawing it needs next to no arithmetic.
// `src/features/grass/plan.rs` writes the plan, and `draw.wgsl` reads the blades.

@group(2) @binding(2) var<storage> plan: array<vec4u>;
@group(2) @binding(3) var<storage, read_write> shapes: array<BladeShape>;
@group(2) @binding(4) var<storage, read_write> colors: array<vec4u>;

fn plan_header() -> PlanHeader {
    return read_PlanHeader(plan[0]);
}

fn plan_patch(index: u32) -> GpuPatch {
    let row = ROWS_PlanHeader + index * ROWS_GpuPatch;
    return read_GpuPatch(plan[row], plan[row + 1], plan[row + 2]);
}

fn plan_press(index: u32) -> GpuPress {
    let row = plan_header().first_press_row + index * ROWS_GpuPress;
    return read_GpuPress(plan[row], plan[row + 1], plan[row + 2], plan[row + 3]);
}

fn four_random(seed: u32) -> vec4f {
    return vec4f(unpack2x16unorm(hash(seed)), unpack2x16unorm(hash(seed ^ 0x68bc21eb)));
}

struct Clump {
    // From its middle to the blade, in clumps.
    offset: vec3f,
    random: vec4f,
}

// The nearest of the eight jittered grid points round a place.
fn find_clump(place: vec3f, seed: u32) -> Clump {
    var best = Clump(vec3f(9), vec4f(0));
    for (var i = 0u; i < 8; i++) {
        let cell = floor(place) + vec3f(vec3u(i, i >> 1, i >> 2) & vec3u(1));
        let bits = hash(bitcast<u32>(dot(vec3i(cell), vec3i(1, 0x1f123bb5, 0x2c1b3c6d))) + seed);
        let offset = place - cell - unpack4x8snorm(bits).xyz * 0.4;
        if dot(offset, offset) < dot(best.offset, best.offset) {
            best = Clump(offset, unpack4x8snorm(bits * 0x2c1b3c6d));
        }
    }
    return best;
}

// The way that a blade is pressed, in the surface, and how hard, in 0..1. Each press is a box with rounded edges.
fn find_push(root: Root, height: f32, first: u32, count: u32) -> vec4f {
    var push = vec4f(0);
    for (var i = first; i < first + count; i++) {
        let press = plan_press(plan[i / 4][i % 4]);
        let axes = mat3x3f(press.half_x, press.half_y, press.half_z);
        let half = vec3f(length(axes[0]), length(axes[1]), length(axes[2]));
        // The nearer to a cube its box is, the likelier that the thing is a ball.
        let least = min(half.x, min(half.y, half.z));
        let radius = least * (0.3 + 0.55 * pow(least / max(half.x, max(half.y, half.z)), 3.0));
        let away = root.position + root.normal * height * 0.5 - press.center;
        let gap = (length(max(abs(away * axes) / half - half + radius, vec3f(0))) - radius) / height;
        let amount = press.strength * (1.0 - smoothstep(-0.1, 0.7, gap));
        let outward = safe_normalize(away - root.normal * dot(away, root.normal));
        push = vec4f(push.xyz + (outward + press.heading * 0.8) * amount * amount, max(push.w, amount));
    }
    return vec4f(safe_normalize(push.xyz - root.normal * dot(push.xyz, root.normal)), push.w);
}

// Turns `v` as the normal turns when it leans by so many radians in a direction.
fn leaned(v: vec3f, normal: vec3f, lean: vec3f) -> vec3f {
    let axis = safe_normalize(cross(normal, lean));
    let turn = length(lean);
    return mix(axis * dot(axis, v), v, cos(turn)) + cross(axis, v) * sin(turn);
}

// A blade seen edge on would vanish, so it is turned a little toward the eye.
fn thickened(side: vec3f, along: vec3f, view: vec3f) -> vec3f {
    let across = cross(view, along);
    let shown = dot(side, safe_normalize(across));
    return side + across * select(-1.0, 1.0, shown > 0.0) * max(0.28 - abs(shown), 0.0);
}

// The share of its bounding rectangle that a blade of so many rows fills.
fn fullness(taper: f32, rows: f32) -> f32 {
    return mix(1.0 / (1.0 + taper), 0.5, pow(rows, -1.5));
}

fn pack_pair(a: vec3f, b: vec3f) -> vec3u {
    let x = clamp(a * HALF_SCALE, vec3f(-6e4), vec3f(6e4));
    let y = clamp(b * HALF_SCALE, vec3f(-6e4), vec3f(6e4));
    return vec3u(pack2x16float(x.xy), pack2x16float(vec2f(x.z, y.x)), pack2x16float(y.yz));
}

@compute @workgroup_size(BLADES_PER_INSTANCE)
fn grow(@builtin(global_invocation_id) thread: vec3u) {
    let slot = thread.x;
    var index = 0u;
    let patch_count = plan_header().patch_count;
    // A binary search for the patch that holds this slot.
    for (var stride = 1u << firstLeadingBit(patch_count); stride > 0; stride >>= 1) {
        if index + stride < patch_count && plan_patch(index + stride).first_slot <= slot {
            index += stride;
        }
    }
    let cell = plan_patch(index);
    shapes[slot].bend = 0;
    if slot - cell.first_slot >= cell.slot_count {
        return;
    }
    record = cell.record_row;
    let p = grass_load(record + ROW_GRASS);
    let blade = cell.first_blade + ((slot - cell.first_slot) << (cell.depth_rows_presses & 31));
    let root = find_root(blade, p.seed, cell.line_rows);
    let up = root.normal;
    let own = four_random(blade * 2 + hash(p.seed));
    let more = four_random(blade * 2 + 1 + hash(p.seed));

    // Blades leave in reverse order, each narrowing to nothing as the others widen, so none pops.
    let range = distance(frame.eye, root.position) + 1e-6;
    let rank = (f32(blade) + 0.5) / (cell.lawn_blades * root.stretch);
    let exposure = grass_exposure(p, range);
    let planned_reach = cell.thinning_reach * mix(1.0, grass_EXPOSED_REACH, exposure);
    let reach = min(planned_reach, plan_header().max_reach);
    let kept = grass_kept(reach, cell.clearance, range);
    let cover = grass_cover(p, root.uv, up);
    if rank >= min(kept, 1.0) || more.w * 0.9999 >= cover {
        return;
    }
    let share = grass_drawn(kept);
    let view = (frame.eye - root.position) / range;
    // Where the buffer is full, fewer blades cover as much as was planned.
    let planned = grass_drawn(grass_kept(planned_reach, cell.clearance, range));
    let shown = planned * grass_widening(p, planned, range, dot(up, view));
    let eared = fract(more.w * 251.0) < p.ears;
    let fewest = min(1.0 + f32(p.bladeMap.present), f32(p.segments));
    // A row that is drawn costs the same wherever it is, so it slides away only just before it goes.
    let wanted = min(cell.curve_distance * mix(1.0, grass_EXPOSED_CURVE, exposure) / range, 99.0);
    let rows = clamp(floor(wanted) + min(fract(wanted) * 4.0, 1.0), fewest, f32((cell.depth_rows_presses >> 8) & 255));
    let width = max(p.width + p.widthRandom * (own.x * 2.0 - 1.0), 0.0) * saturate((1.0 - rank / kept) / grass_FADE)
        * shown / share * fullness(p.taper, f32(p.segments)) / fullness(p.taper, rows);

    let clump = find_clump(root.rest / (p.height * 1.3 + 1e-4), p.seed);
    let tuft = 1.0 + p.clumping * (clump.random.w * 0.4 - (dot(clump.offset, clump.offset) - 0.3) * 0.3);
    let size = effect_weight(ROW_GRASS) * (0.5 + 0.5 * cover);
    // One blade that stands for many is as tall as the tallest of them, which keeps the skyline where it is.
    let fewer = mix(shown, 1.0, sqrt(abs(dot(up, view))));
    let luck = select(pow(own.y + 1e-6, pow(fewer, 1.6)), 0.4 + 0.6 * own.y, eared);
    let height = max(p.height + p.heightRandom * (luck * 2.0 - 1.0), 0.0) * clamp(tuft, 0.4, 1.4) * size;
    let splay = vec4f((clump.offset * 2.0 + clump.random.xyz * 1.2) / (model_scale() + 1e-9), 0) * model_rows();
    let heading = root.tangent * cos(own.z * TAU) + cross(up, root.tangent) * sin(own.z * TAU);
    let ahead = safe_normalize(heading + (splay - up * dot(splay, up)) * p.clumping * 1.5);
    let side = cross(ahead, up);

    let push = find_push(root, p.height + 1e-6, cell.first_press_word, cell.depth_rows_presses >> 16);
    let pressed = min(push.w * p.push, 1.0);
    var wind = grass_wind(p, root.position, up);
    // Stiffness and flutter differ from blade to blade. The flutter quickens with the gusts' speed over the ground.
    let quickness = (0.3 + more.x * 0.3) / max(abs(p.windScale), 1e-3);
    let flutter = sin(TAU * (wrap(p.windSpeed.x, quickness) + wrap(p.windSpeed.y, quickness * 0.7) + more.y));
    wind += (wind * (more.x - 0.5) * 0.5 + heading * length(wind) * flutter * 0.16) * p.flex;
    let lean = mix(wind, (push.xyz + heading * 0.25) * 1.3, pressed);
    let upright = 1.0 - 0.9 * pressed;
    let tilt = ahead * more.z * p.bendRandom * (TAU / 4) * upright;
    let stem = leaned(up * height, up, tilt);
    let tip = leaned(stem + leaned(ahead * own.w * p.forward * size * upright, up, tilt), up, lean);
    let straight = leaned(stem, up, lean * (1.0 - 0.75 * p.flex * upright));
    let curl = tip - straight;
    // An ear is round: it shows its whole width from any side.
    let turned = select(leaned(side, up, lean), safe_normalize(cross(view, tip + curl)), eared);

    let casting = in_sharp_shadows(root.position);
    let top = grass_tip_color(p, root.rest, lean, (clump.random.x * 0.35 + (more.y - 0.5) * 0.2) * p.clumping)
        * (1.0 + p.clumping * (clump.random.y * 0.25 + (more.x - 0.5) * 0.25));
    let ear = vec4f(p.dryColor * (0.8 + 0.3 * more.x), f32(eared));
    let stature = height / ((p.height + p.heightRandom) * size + 1e-9);
    let grown = Blade(straight, curl, turned, wind, top, ear, stature, upright, cover, shown, fewer, rows);
    var lit = light_blade(p, root, grown);
    // With fewer rows, those left keep near the tip, which shows most.
    lit.sunny[2].a = pow(max(rows / f32(p.segments), 0.66), 1.3);

    // Shadows thin out sooner than blades, unless each one shows.
    let casters = grass_kept(reach * mix(0.6, 1.0, exposure), cell.clearance, range);
    let cast_width = casting * saturate((1.0 - rank / casters) / grass_FADE) * min(share / grass_drawn(casters), 4.0);

    let half_width = width * 0.5 * min(size * 2.0, 1.0);
    shapes[slot] = BladeShape(
        root.position,
        pack2x16float(vec2f(rows, select(p.curve, -p.curve, eared))),
        pack_pair(straight, curl),
        pack4x8unorm(vec4f(lit.shaded[0].rgb, p.taper)),
        pack_pair(thickened(select(side, safe_normalize(cross(view, up)), eared), up, view) * half_width, thickened(turned, safe_normalize(tip), view) * half_width),
        pack4x8unorm(vec4f(lit.shaded[1].rgb, cast_width * CAST_UNIT)),
    );
    colors[slot] = vec4u(
        pack4x8unorm(lit.sunny[0]), pack4x8unorm(lit.sunny[1]),
        pack4x8unorm(lit.sunny[2]), pack4x8unorm(lit.shaded[2]),
    );
}
