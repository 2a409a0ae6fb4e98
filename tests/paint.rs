//! From rays to strokes to texels, and from meshes to a current round them.

use glam::{Affine3A, IVec2, Vec2, Vec3, ivec2, vec2, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shaderyard::assets::builtin;
use shaderyard::assets::paint::brush::Recorder;
use shaderyard::assets::paint::map::{Kind, Map, Texel};
use shaderyard::assets::paint::obstacles::ObstacleMask;
use shaderyard::assets::paint::stroke::{Run, Stroke, TOOLS, Tip, Tool};
use shaderyard::assets::paint::surface::{RayCaster, Surface};
use shaderyard::assets::paint::units::{MAP_SIZE, STEPS_PER_UV};

const FLOW: Kind = Kind::Flow { flipped: false };
const WHOLE: [IVec2; 2] = [IVec2::ZERO, IVec2::splat(STEPS_PER_UV as i32)];

fn surface(model: &str, scale: Vec3, position: Vec3) -> Surface {
    let mut surface = Surface::default();
    let transform = Affine3A::from_translation(position) * Affine3A::from_scale(scale);
    for primitive in builtin::model(model).unwrap().primitives {
        surface.add(&primitive.mesh.vertices, &primitive.mesh.indices, &transform);
    }
    surface
}

/// A stroke along rays that run in one direction, from points on a line.
fn stroke(surface: Surface, radius: f32, [from, to]: [Vec3; 2], direction: Vec3) -> Stroke {
    let (caster, mut recorder) = (RayCaster::new(surface), Recorder::new(Tool::Raise, radius, 1.0));
    (0..=100).for_each(|step| recorder.add(caster.hit(from.lerp(to, step as f32 / 100.0), direction)));
    recorder.stroke().unwrap()
}

fn plain(kind: Kind, value: Vec2) -> Map {
    Map::new(kind, vec![kind.texel(value, 255); MAP_SIZE * MAP_SIZE])
}

fn at(texels: &[Texel], u: f32, v: f32) -> Texel {
    texels[(v * MAP_SIZE as f32) as usize * MAP_SIZE + (u * MAP_SIZE as f32) as usize]
}

fn line(tool: Tool, width: i32, points: &[IVec2]) -> String {
    let run = Run { tip: Tip { width, shear: 0, height: width }, clip: WHOLE, points: points.into() };
    Stroke { tool, strength: 100, runs: vec![run] }.encode()
}

#[test]
fn the_brush_is_round_in_metres_on_a_stretched_surface() {
    let dab = stroke(surface("plane", vec3(40.0, 1.0, 10.0), Vec3::ZERO), 1.0, [Vec3::Y; 2], Vec3::NEG_Y);
    let texels = plain(Kind::Mask, Vec2::ZERO).draw(vec![dab.encode()]);
    let metres_away = |x: f32, z: f32| at(&texels, 0.5 + x / 40.0, 0.5 + z / 10.0)[0];
    assert_eq!([metres_away(0.0, 0.0), metres_away(1.05, 0.0), metres_away(0.0, 1.05)], [255, 0, 0]);
    assert!(metres_away(0.7, 0.0).abs_diff(128) < 32 && metres_away(0.0, 0.7).abs_diff(128) < 32);
}

#[test]
fn a_stroke_across_a_seam_paints_both_sides_and_nothing_between() {
    let ball = surface("sphere", Vec3::ONE, Vec3::ZERO);
    let across = stroke(ball, 0.05, [vec3(-0.2, 0.0, -2.0), vec3(0.2, 0.0, -2.0)], Vec3::Z);
    let texels = plain(Kind::Mask, Vec2::ZERO).draw(vec![across.encode()]);
    assert_eq!([0.0, 0.05, 0.95, 0.999].map(|u| at(&texels, u, 0.5)[0]), [255; 4]);
    assert!((10..90).all(|percent| at(&texels, percent as f32 / 100.0, 0.5)[0] == 0));
}

#[test]
fn paint_at_an_edge_does_not_come_round_on_the_other_side() {
    let edge = stroke(surface("plane", Vec3::ONE, Vec3::ZERO), 0.2, [vec3(0.49, 1.0, 0.0); 2], Vec3::NEG_Y);
    let texels = plain(Kind::Mask, Vec2::ZERO).draw(vec![edge.encode()]);
    assert_eq!([0.999, 0.0].map(|u| at(&texels, u, 0.5)[0]), [255, 0]);
}

#[test]
fn combing_stilling_and_erasing() {
    let mut map = plain(FLOW, vec2(0.5, 0.0));
    let mut strokes = vec![line(Tool::Raise, 200, &[ivec2(1024, 200), ivec2(1024, 1800)])];
    strokes.push(line(Tool::Lower, 200, &[ivec2(1024, 512)]));
    strokes.push(line(Tool::Erase, 200, &[ivec2(1024, 1536)]));
    let texels = map.draw(strokes);
    for (v, expected) in [(0.5, Vec2::Y), (0.25, Vec2::ZERO), (0.75, vec2(0.5, 0.0))] {
        assert!(FLOW.velocity(at(&texels, 0.5, v)).abs_diff_eq(expected, 0.01), "{v}");
    }
    assert_eq!(at(&texels, 0.5, 0.5), [128, 0, 255, 255], "green is up the image, and blue is the speed");
}

#[test]
fn drawing_step_by_step_gives_what_drawing_at_once_does() {
    let nth = |n: i32| line(TOOLS[n as usize % 3], 60, &[ivec2(900 + n * 5, 900), ivec2(1100, 900 + n * 5)]);
    let mut live = plain(FLOW, Vec2::X);
    for (count, last) in [(40, 40), (40, 41), (41, 7), (39, 39), (17, 17), (3, 9), (36, 1)] {
        let strokes: Vec<String> = (0..count).chain([last]).map(nth).collect();
        assert!(live.draw(strokes.clone()) == plain(FLOW, Vec2::X).draw(strokes), "{count}");
    }
}

#[test]
fn paint_past_the_limit_and_a_damaged_stroke_are_left_out() {
    let mut map = plain(Kind::Mask, Vec2::ZERO);
    let huge = line(Tool::Raise, 4000, &[IVec2::ZERO, ivec2(2048, 2048)].repeat(5000));
    let texels = map.draw(vec![line(Tool::Raise, 50, &[ivec2(512, 512)]), huge]);
    assert_eq!([at(&texels, 0.25, 0.25)[0], at(&texels, 0.5, 0.5)[0]], [255, 0]);
    assert_eq!(map.first_over_limit, Some(1));
    let texels = map.draw(vec![line(Tool::Raise, 50, &[ivec2(1024, 1024)]), "é".into()]);
    assert_eq!((at(&texels, 0.5, 0.5)[0], map.newly_damaged), (255, Some(1)));
}

#[test]
fn the_current_keeps_to_the_river_and_has_no_sources() {
    let mut obstacles = ObstacleMask::new(&surface("plane", Vec3::splat(40.0), Vec3::ZERO)).unwrap();
    assert!(obstacles.add(&surface("valley", Vec3::splat(40.0), Vec3::ZERO)));
    assert!(obstacles.add(&surface("sphere", Vec3::splat(2.0), Vec3::ZERO)));
    assert!(!obstacles.add(&surface("box", vec3(30.0, 1.0, 2.0), vec3(0.0, 3.0, 5.0))), "a bridge");
    let mut map = plain(FLOW, obstacles.direction(Vec3::Z));
    map.avoid(&obstacles.outlines(), obstacles.aspect()).unwrap();
    let texels = map.draw(Vec::new());
    // Still water is stored half a step off zero.
    let velocity = |x: usize, y: usize| FLOW.velocity(texels[y * MAP_SIZE + x]) - FLOW.velocity([128; 4]);
    assert_eq!([velocity(256, 256), velocity(256, 245), velocity(20, 256), velocity(490, 40)], [Vec2::ZERO; 4]);
    // As much passes every cross-section, beside the ball too.
    let passing = |y: usize| (0..MAP_SIZE).map(|x| velocity(x, y).y).sum::<f32>();
    assert!(passing(0) > 8.0, "{}", passing(0));
    for y in (0..MAP_SIZE).step_by(8) {
        assert!((passing(y) / passing(0) - 1.0).abs() < 0.03, "row {y}: {} of {}", passing(y), passing(0));
    }
}

#[test]
fn only_flat_water_can_have_obstacles() {
    assert!(ObstacleMask::new(&surface("sphere", Vec3::ONE, Vec3::ZERO)).is_none());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_stroke_survives_its_text_and_no_damage_to_that_panics(
        tool in 0..3usize,
        (width, shear, height) in (4..200, -200..200, 4..200),
        points in prop::collection::vec((-3000..3000, -3000..3000), 1..4),
        (place, damage) in (any::<prop::sample::Index>(), "[A-Za-z0-9_ -]{0,5}"),
    ) {
        let points = points.into_iter().map(IVec2::from).collect();
        let run = Run { tip: Tip { width, shear, height }, clip: [ivec2(-100, 0), ivec2(300, 200)], points };
        let stroke = Stroke { tool: TOOLS[tool], strength: width / 2, runs: vec![run; 2] };
        let mut text = stroke.encode();
        prop_assert_eq!(Stroke::decode(&text), Some(stroke));
        let at = place.index(text.len());
        text.replace_range(at..=at, &damage);
        let mut map = Map::new(FLOW, vec![[0; 4]; MAP_SIZE * MAP_SIZE]);
        map.draw(vec![text.clone()]);
        let is_drawn = map.first_over_limit.is_none();
        prop_assert!(!is_drawn || map.newly_damaged.is_some() == Stroke::decode(&text).is_none());
    }
}
