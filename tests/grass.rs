//! Which blades a view gets, and what presses them.

use glam::{Affine3A, Mat4, Vec2, Vec3, vec3};
use shaderyard::assets::{Mesh, Vertex};
use shaderyard::features::grass::sampling::{MeshSampler, scramble};
use shaderyard::features::grass::{Frustum, GpuPatch, GrassSettings, Lawn, Plan, Planner, Pusher, Trail, View};
use shaderyard::ids::ObjectId;

/// A level unit square, cut across at these places.
fn strips(cuts: &[f32]) -> Mesh {
    let corner = |x: f32, z: f32| Vertex::new(vec3(x - 0.5, 0.0, z), Vec3::Y, Vec2::ZERO);
    let vertices = cuts.iter().flat_map(|&x| [corner(x, -0.5), corner(x, 0.5)]).collect();
    let indices = (0..cuts.len() as u32 - 1).flat_map(|strip| [0, 1, 2, 2, 1, 3].map(|at| strip * 2 + at)).collect();
    Mesh::new(vertices, indices)
}

fn lawn(mesh: &Mesh, scale: Vec3, density: f32, lod: f32) -> Lawn {
    let transform = Affine3A::from_scale(scale);
    Lawn {
        object: ObjectId(0),
        record_row: 0,
        transform,
        bounds: mesh.bounds.transformed(&transform),
        displacement: 0.0,
        min_rows: 1,
        grass: GrassSettings {
            density,
            width: 0.04,
            length: 1.0,
            reach: 1.0,
            segments: 3,
            seed: 7,
            lod,
            regrow: 2.0,
            is_pushable: true,
        },
    }
}

/// Along −Z, 90° wide.
fn view(eye: Vec3) -> View {
    let perspective = Mat4::from_cols_array(&[1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 0., -1., 0., 0., 0.1, 0.]);
    let frustum = Frustum::of(&(perspective * Mat4::from_translation(-eye)));
    View { frustum, shadow_frustum: Frustum::default(), eye, pitch_sine: 0.0, focal: 1300.0, sun: Vec3::Y, floor: 0.0 }
}

fn plan(mesh: &Mesh, lawn: &Lawn, eye: Vec3, max_blades: u32) -> Plan {
    let (mut sampler, mut planner) = (MeshSampler::new(mesh), Planner::default());
    planner.add(&view(eye), mesh, &mut sampler, lawn, &[]);
    planner.finish(max_blades)
}

/// The blades' numbers, in order.
fn blades(plan: &Plan) -> Vec<u32> {
    let numbers = |patch: &GpuPatch| {
        let (first, depth) = (patch.first_blade, patch.depth_rows_presses & 31);
        (0..patch.slot_count).map(move |index| first + (index << depth))
    };
    let mut all: Vec<u32> = plan.patches.iter().flat_map(numbers).collect();
    all.sort_unstable();
    all
}

/// Where a blade stands on the unit square, as `shaders/passes/grass/root.wgsl` finds it.
fn root(mesh: &Mesh, sampler: &MeshSampler, blade: u32) -> Vec3 {
    let at = scramble(blade, 7).reverse_bits();
    let row = sampler.line.partition_point(|row| row[0] <= at) - 1;
    let mut share = f64::from(at - sampler.line[row][0]) / f64::from(sampler.line[row + 1][0] - sampler.line[row][0]);
    let [mut a, mut b, mut c] = sampler.corners(mesh, row);
    for _ in 0..32 {
        [a, b, c] = if share < 0.5 { [a, (a + c) / 2.0, b] } else { [b, (a + c) / 2.0, c] };
        share = (share * 2.0).fract();
    }
    (a + b + c) / 3.0
}

#[test]
fn blades_spread_evenly_over_two_triangles_and_over_a_million_slivers() {
    let slivers: Vec<f32> = (0..=500_000).map(|cut| (cut as f32 / 500_000.0).powi(3)).collect();
    for (mesh, tolerance) in [(strips(&[0.0, 1.0]), 0.02), (strips(&slivers), 0.1)] {
        let sampler = MeshSampler::new(&mesh);
        let mut counts = [0.0f32; 25];
        for blade in 0..25_000 {
            let cell = ((root(&mesh, &sampler, blade) + 0.5) * 4.9999).as_uvec3();
            counts[(cell.x * 5 + cell.z) as usize] += 1.0;
        }
        assert!(counts.iter().all(|count| (count / 1000.0 - 1.0).abs() < tolerance), "{counts:?}");
    }
}

#[test]
fn a_lawn_in_view_has_density_times_its_scaled_area_each_once() {
    let mesh = strips(&[0.0, 0.1, 1.0]);
    let plan = plan(&mesh, &lawn(&mesh, vec3(20.0, 300.0, 5.0), 75.0, 0.0), vec3(0.0, 2.0, 20.0), 1 << 20);
    assert_eq!(blades(&plan), (0..7500).collect::<Vec<_>>());
}

#[test]
fn every_blade_in_view_is_planned_and_few_others() {
    let mesh = strips(&[0.0, 0.3, 0.35, 1.0]);
    let (sampler, eye) = (MeshSampler::new(&mesh), vec3(3.0, 1.7, 5.0));
    let planned = blades(&plan(&mesh, &lawn(&mesh, Vec3::splat(60.0), 20.0, 0.0), eye, 1 << 20));
    let mut seen = 0;
    for blade in 0..72_000 {
        let away = root(&mesh, &sampler, blade) * 60.0 - eye;
        if away.x.abs().max(away.y.abs()) < -away.z + 1.0 {
            seen += 1;
            assert!(planned.binary_search(&blade).is_ok(), "blade {blade} is missing at {away}");
        }
    }
    assert!(planned.len() < seen * 5 / 4, "{} planned for {seen} seen", planned.len());
}

#[test]
fn work_follows_the_view_not_the_field() {
    let mesh = strips(&[0.0, 1.0]);
    let [small, huge] = [100.0, 1000.0]
        .map(|side| plan(&mesh, &lawn(&mesh, Vec3::splat(side), 100.0, 1.0), vec3(0.0, 1.7, 45.0), 1 << 20));
    assert!(huge.blades < small.blades * 2, "{} against {}", huge.blades, small.blades);
    assert!(huge.words().len() < small.words().len() * 2);
}

#[test]
fn a_full_buffer_thins_the_far_field_and_leaves_no_holes() {
    let mesh = strips(&[0.0, 1.0]);
    let plan = plan(&mesh, &lawn(&mesh, Vec3::splat(100.0), 100.0, 0.0), vec3(0.0, 1.7, 50.0), 50_000);
    assert!((49_000..=50_000).contains(&plan.blades), "{}", plan.blades);
    let sampler = MeshSampler::new(&mesh);
    let mut counts = [0; 10];
    for blade in blades(&plan) {
        let at = root(&mesh, &sampler, blade) * 100.0;
        counts[((50.0 - at.z) / 10.001) as usize] += u32::from(at.x.abs() < 5.0);
    }
    assert!(counts[9] > 20 && counts[1..].is_sorted_by(|near, far| near > far), "{counts:?}");
}

#[test]
fn a_trail_moves_with_its_lawn_and_fades() {
    let mesh = strips(&[0.0, 1.0]);
    let mut lawn = lawn(&mesh, Vec3::splat(40.0), 100.0, 1.0);
    let mut trail = Trail::default();
    for step in 0..=10 {
        trail.advance(&lawn, &[Pusher::new(Some(ObjectId(1)), Affine3A::from_translation(Vec3::X * step as f32))], 0.0);
    }
    lawn.transform.translation.z = 5.0;
    let presses = trail.advance(&lawn, &[], 1.0);
    for x in 0..=10 {
        let centres = presses.iter().map(|press| press.shape.center);
        assert!(centres.into_iter().any(|centre| centre.distance(vec3(x as f32, 0.0, 5.0)) < 0.6), "a gap at {x}");
    }
    assert_eq!(presses.last().unwrap().shape.strength, 0.5);
    assert!(trail.advance(&lawn, &[], 2.0).is_empty());
}

#[test]
fn sheets_and_rooms_press_nothing() {
    let mesh = strips(&[0.0, 1.0]);
    let pushers =
        [vec3(3.0, 0.0, 3.0), Vec3::splat(50.0)].map(|half| Pusher::new(Some(ObjectId(1)), Affine3A::from_scale(half)));
    assert!(Trail::default().advance(&lawn(&mesh, Vec3::splat(10.0), 100.0, 1.0), &pushers, 0.0).is_empty());
}
