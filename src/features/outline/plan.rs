//! Lists what is outlined in a frame, and the part of the screen that the outlines can touch.

use crate::assets::Bounds;
use crate::effect::{Kind, Values};
use crate::frame::{Draw, Frame, FrameUniform, SortedInstance};
use crate::shared_struct::shared_struct;
use crate::world::{Instance, Object};
use glam::{UVec2, Vec2, Vec3, Vec4Swizzles};
use rustc_hash::FxHashMap;

/// The bit of a mask sample which says that the scene does not hide the point. The style's number lies below it.
pub const MASK_VISIBLE: usize = 1 << 21;
const MAX_STYLES: usize = MASK_VISIBLE - 4;
/// CSS pixels that a glow reaches beyond its line.
const GLOW_REACH: f32 = 24.0;
/// Of an object's radius: how deep it can sink into something and keep its line.
const SINK_TOLERANCE: f32 = 0.06;

shared_struct! {
    /// No line is drawn between instances that share one of these.
    pub struct OutlineStyle as OutlineStyle {
        pub color: Vec3,
        /// How far the outline has eased in.
        pub weight: f32,
        /// Model units by which the mesh swells, in `hull` mode.
        pub hull: f32,
        /// The line's width: in CSS pixels as resolved, and in real ones as planned.
        pub width: f32,
        /// The width with the glow.
        pub reach: f32,
        pub glow: f32,
        /// The line's opacity where the object is hidden.
        pub hidden_opacity: f32,
        /// Metres by which something must be in front to hide the line. What an object is set into does not.
        pub slack: f32,
        /// For a part's line: how many styles on its object's main line is. Otherwise 0.
        pub to_main: i32,
        pub unused: f32,
    }
}

impl OutlineStyle {
    pub fn new(values: &Values) -> OutlineStyle {
        let is_hull = values.choice("mode") == "hull";
        let (width, glow) = (if is_hull { 0.0 } else { values.number("width") }, values.number("glow"));
        OutlineStyle {
            color: values.vector("color"),
            hull: if is_hull { values.number("thickness") } else { 0.0 },
            width,
            reach: width + if glow > 0.0 { GLOW_REACH } else { 0.0 },
            glow,
            hidden_opacity: match values.choice("occluded") {
                "show" => 1.0,
                "dim" => 0.3,
                _ => 0.0,
            },
            ..OutlineStyle::default()
        }
    }
}

pub struct OutlinePlan {
    /// Of sorted instances, whose `tag` is their place in `styles`.
    pub draws: Vec<Draw>,
    pub styles: Vec<OutlineStyle>,
    /// The rectangle of pixels that the outlines can touch.
    pub origin: UVec2,
    pub size: UVec2,
}

/// The instances whose outline shows, each with its style at its present weight.
pub fn outlined(object: &Object) -> impl Iterator<Item = (&Instance, OutlineStyle)> {
    object.visible().filter_map(|(_, instance)| {
        let style = OutlineStyle { weight: instance.weight(Kind::Outline), ..*instance.settings()? };
        (style.weight > 0.0).then_some((instance, style))
    })
}

impl OutlinePlan {
    /// None where no outline is on screen.
    pub fn new<'a>(objects: impl Iterator<Item = &'a Object>, frame: &mut Frame) -> Option<OutlinePlan> {
        let uniform = &frame.uniform;
        let bounds_of = |instance: &Instance| frame.batches[instance.batch].instance_bounds(instance.index);
        let (mut low, mut high) = (uniform.size, Vec2::ZERO);
        let (mut styles, mut ranked, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        for object in objects {
            let first_style = styles.len();
            lines.clear();
            let whole = outlined(object).fold(Bounds::EMPTY, |all, (instance, _)| all.union(bounds_of(instance)));
            let half_depth = whole.size().dot(uniform.back.abs()) * 0.5;
            let just_behind = ((uniform.eye - whole.center()).dot(uniform.back) + half_depth) * 1.001;
            for (instance, style) in outlined(object) {
                let bounds = bounds_of(instance).grown(style.hull * object.placement.scale.abs().max_element());
                if !bounds.in_view(&uniform.clip_from_world) || styles.len() > MAX_STYLES {
                    continue;
                }
                let [width, reach] = [style.width, style.reach].map(|css| (css * uniform.pixel_ratio).min(1000.0));
                let [from, to] = on_screen(bounds, uniform);
                (low, high) = (low.min(from - reach - 2.0), high.max(to + reach + 2.0));
                let mut add = |style: OutlineStyle, flat_depth: f32| {
                    let known = styles[first_style..].iter().position(|other| *other == style);
                    let tag = known.map_or(styles.len(), |index| first_style + index) as u32;
                    styles.extend(known.is_none().then_some(style));
                    let entry =
                        SortedInstance { instance: instance.index as u32, tag, inflation: style.hull, flat_depth };
                    ranked.push((instance.batch.0 as u64, instance.batch, entry));
                    tag as usize
                };
                let line = OutlineStyle { width, reach, slack: whole.radius() * SINK_TOLERANCE + 1e-9, ..style };
                if style.hull > 0.0 {
                    // A hull is the swollen mesh, drawn flat behind its object, and the mesh itself to hide its middle.
                    add(
                        OutlineStyle { slack: line.slack + half_depth, ..line },
                        uniform.near / just_behind.max(uniform.near),
                    );
                    add(OutlineStyle { weight: style.weight, ..OutlineStyle::default() }, 0.0);
                } else {
                    lines.push((add(line, 0.0), frame.batches[instance.batch].key.mesh.bounds));
                }
            }
            if styles.len() > first_style + 1 {
                link_parts(&mut styles, &lines);
            }
        }
        let (low, high) = (low.floor().max(Vec2::ZERO), high.ceil().min(uniform.size));
        let (origin, size) = (low.as_uvec2(), (high - low).as_uvec2());
        (size.min_element() > 0).then(|| OutlinePlan { draws: frame.sorted.draws(&ranked), styles, origin, size })
    }
}

/// Of one object's lines, each with a mesh that has it, the one round the most is its main line. That goes round the
/// whole object, and the others lie on top. Parts run into each other, so their depths would give no clean order.
fn link_parts(styles: &mut [OutlineStyle], lines: &[(usize, Bounds)]) {
    let mut extents = FxHashMap::default();
    for &(tag, bounds) in lines {
        let extent = extents.entry(tag).or_insert(bounds);
        *extent = extent.union(bounds);
    }
    let Some((&main, _)) = extents.iter().max_by(|a, b| a.1.radius().total_cmp(&b.1.radius())) else { return };
    for &tag in extents.keys() {
        styles[tag].to_main = main as i32 - tag as i32;
    }
}

/// The corners of a rectangle of pixels that holds the box.
fn on_screen(bounds: Bounds, uniform: &FrameUniform) -> [Vec2; 2] {
    let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
    for corner in 0..8 {
        let clip = uniform.clip_from_world * bounds.corner(corner).extend(1.0);
        if clip.w <= 0.0 {
            return [Vec2::ZERO, uniform.size];
        }
        let pixel = uniform.pixel(clip.xy() / clip.w);
        (low, high) = (low.min(pixel), high.max(pixel));
    }
    [low, high]
}
