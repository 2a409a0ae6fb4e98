//! Pictures drawn natively through wgpu, with no browser. Without a GPU, real or in software, these fail.

use glam::{Vec2, Vec3, vec2};
use serde_json::{Value, json};
use shaderyard::features;
use shaderyard::frame::{PickedPixel, Viewport};
use shaderyard::render::{Device, ErrorScope, Gpu, Readback, Renderer, Stats, TextureDesc};
use shaderyard::scene::Mode;
use shaderyard::world::World;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

const SIDE: usize = 128;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const VIEWPORT: Viewport =
    Viewport { size: Vec2::splat(SIDE as f32), pixel_ratio: 1.0, transparent: false, detail: 1.0 };

struct Studio {
    device: Rc<Device>,
    world: World,
    renderer: Renderer,
}

struct Picture {
    pixels: Vec<[u8; 4]>,
    stats: Stats,
}

impl Studio {
    /// Looks along −Z at the origin, over black, unless the scene says otherwise.
    fn new(scene: Value) -> Studio {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("a GPU");
        let (raw, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        let device = Rc::new(Device::new(raw, queue, FORMAT));
        let stage =
            json!({ "background": "#000", "camera": { "target": [0, 0, 0], "yaw": 0, "pitch": 0, "distance": 4 } });
        let mut world = World::load(stage, Mode::File, 0.0, features::all()).unwrap();
        world.update(scene).unwrap();
        let renderer = Renderer::new(device.clone(), world.feature_passes());
        Studio { device, world, renderer }
    }

    fn draw(&mut self) -> Picture {
        let (gpu, scope) = (Gpu::new(self.device.clone()), ErrorScope::begin(&self.device));
        let desc = TextureDesc::new("picture", [SIDE as u32; 2], self.device.format);
        let texture = gpu.texture(TextureDesc { usage: desc.usage | wgpu::TextureUsages::COPY_SRC, ..desc });
        let stats = self.renderer.draw(&self.world.frame(VIEWPORT), &texture.raw);
        assert!(pollster::block_on(scope.end()).inspect(|error| eprintln!("{error:?}")).is_none());
        let encoder = self.device.raw.create_command_encoder(&Default::default());
        Picture {
            pixels: bytemuck::pod_collect_to_vec(&self.read(Readback::submit(&gpu, encoder, &[&texture]))),
            stats,
        }
    }

    fn pick(&mut self, point: Vec2) -> PickedPixel {
        let readback = self.renderer.pick(&self.world.pick_frame(VIEWPORT, point));
        bytemuck::pod_read_unaligned(&self.read(readback))
    }

    fn read(&self, readback: Readback) -> Vec<u8> {
        let mut bytes = Vec::new();
        {
            let mut reading = pin!(readback.read(|row| bytes.extend_from_slice(row)));
            while reading.as_mut().poll(&mut Context::from_waker(Waker::noop())) == Poll::Pending {
                self.device.raw.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            }
        }
        bytes
    }

    fn pixel_at(&self, point: Vec3) -> usize {
        let place = self.world.project(point, VIEWPORT);
        place.y as usize * SIDE + place.x as usize
    }
}

impl Picture {
    fn count(&self, test: impl Fn([u8; 4]) -> bool) -> usize {
        self.pixels.iter().filter(|pixel| test(**pixel)).count()
    }
}

fn unlit_box(color: &str) -> Value {
    json!({ "model": "box", "material": { "color": color, "unlit": true } })
}

#[test]
fn unlit_and_background_colours_are_exact_and_follow_a_patch() {
    let mut studio = Studio::new(json!({ "background": "#204060", "objects": { "a": unlit_box("#ff8000") } }));
    let (picture, middle) = (studio.draw(), studio.pixel_at(Vec3::ZERO));
    assert_eq!([picture.pixels[0], picture.pixels[middle]], [[0x20, 0x40, 0x60, 255], [255, 128, 0, 255]]);
    studio.world.update(json!({ "objects": { "a": { "material": { "color": "#00f" } } } })).unwrap();
    assert_eq!(studio.draw().pixels[middle], [0, 0, 255, 255]);
}

#[test]
fn a_box_shades_the_ground_away_from_the_sun() {
    let mut studio = Studio::new(json!({
        "camera": { "pitch": 80, "distance": 8 },
        "sun": { "azimuth": 90, "elevation": 30 },
        "objects": { "ground": { "model": "plane", "scale": 10 }, "box": { "model": "box", "position": [0, 0.5, 0] } },
    }));
    let picture = studio.draw();
    let [shaded, lit] = [-1.2, 1.2].map(|x| picture.pixels[studio.pixel_at(Vec3::X * x)][1]);
    assert!(shaded + 30 < lit, "{shaded} in shade and {lit} in the sun");
}

#[test]
fn a_pick_finds_the_box_and_its_hover_draws_an_outline() {
    let mut object = unlit_box("#fff");
    object["effects"] = json!({ "outline": { "color": "#f00", "width": 4, "when": "hover" } });
    let mut studio = Studio::new(json!({ "objects": { "a": object } }));
    let is_red = |pixel| pixel == [255, 0, 0, 255];
    assert_eq!(studio.draw().count(is_red), 0);
    let (corner, middle) = (studio.pick(vec2(2.0, 2.0)), studio.pick(VIEWPORT.size / 2.0));
    assert_eq!(studio.world.hit(&corner), None);
    let hit = studio.world.hit(&middle).unwrap();
    assert!(&*hit.object == "a" && hit.point.abs_diff_eq(Vec3::Z * 0.5, 0.02) && hit.normal.abs_diff_eq(Vec3::Z, 0.01));
    studio.world.hover(&middle);
    studio.world.advance(0.0, 0.0, true).unwrap();
    let picture = studio.draw();
    let side = (picture.count(|pixel| pixel == [255; 4]) as f32).sqrt();
    let width = picture.count(is_red) as f32 / (4.0 * (side + 4.0));
    assert!((3.0..=4.5).contains(&width), "{width} px");
}

#[test]
fn grass_grows_on_a_plane_that_is_seen_edge_on() {
    let mut studio =
        Studio::new(json!({ "objects": { "lawn": { "model": "plane", "scale": 2, "effects": { "grass": {} } } } }));
    let picture = studio.draw();
    assert!(picture.stats.blades > 100);
    assert!(picture.count(|[red, green, blue, _]| green > red.max(blue).max(30)) > 300);
}

#[test]
fn one_more_sphere_does_not_change_how_a_crowd_is_lit() {
    let sphere = |index: usize| {
        let position = [(index % 20) as f32 - 9.5, (index / 20) as f32 - 4.5, 0.0];
        let object = json!({ "model": "sphere", "position": position, "material": { "normalMap": "stoneNormal" } });
        (index.to_string(), object)
    };
    let [few, many] = [199, 200].map(|count| {
        let objects: Value = (0..count).map(sphere).collect();
        Studio::new(json!({ "camera": { "distance": 40 }, "sun": { "shadows": false }, "objects": objects })).draw()
    });
    let changed = few.pixels.iter().zip(&many.pixels).filter(|(a, b)| a != b).count();
    assert!((1..50).contains(&changed), "{changed} pixels changed");
}
