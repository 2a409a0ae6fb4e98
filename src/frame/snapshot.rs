//! One frame: all that the renderer needs to draw the scene as it is now.

use super::batches::{BatchChange, Batches};
use super::camera::{Orbit, Viewport};
use super::draws::{Draw, SortedInstances, opaque_draws, transparent_draws};
use super::shadows::{NO_CASCADE, Shadows};
use super::sun::Sun;
use super::uniform::FrameUniform;
use glam::{Vec2, Vec3};

use std::any::Any;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Background {
    Sky,
    Transparent,
    /// In linear light.
    Color(Vec3),
}

/// Shows what a surface is made of, in place of its colour.
#[derive(Clone, Copy, Debug, PartialEq, TS)]
#[ts(rename_all = "camelCase")]
pub enum DebugView {
    Wireframe = 1,
    Uv,
    Normals,
    Mask,
    Flow,
    Detail,
    NonFinite,
}

impl DebugView {
    /// Each with its name in the API and its constant in WGSL.
    pub const ALL: [(DebugView, &str, &str); 7] = [
        (DebugView::Wireframe, "wireframe", "DEBUG_WIREFRAME"),
        (DebugView::Uv, "uv", "DEBUG_UV"),
        (DebugView::Normals, "normals", "DEBUG_NORMALS"),
        (DebugView::Mask, "mask", "DEBUG_MASK"),
        (DebugView::Flow, "flow", "DEBUG_FLOW"),
        (DebugView::Detail, "detail", "DEBUG_DETAIL"),
        (DebugView::NonFinite, "nonFinite", "DEBUG_NON_FINITE"),
    ];
}

/// What a frame shows beside its batches.
pub struct FrameSettings {
    pub viewport: Viewport,
    pub orbit: Orbit,
    pub sun: Sun,
    pub background: Background,
    pub time: f64,
    pub debug: Option<DebugView>,
}

/// Every frame must reach the renderer, since it lists the changes only once. A new renderer needs no earlier ones.
pub struct Frame<'a> {
    pub batches: &'a Batches,
    pub changes: Vec<BatchChange>,
    pub uniform: FrameUniform,
    pub background: Background,
    pub debug: Option<DebugView>,
    pub shadows: Shadows,
    pub opaque: Vec<Draw>,
    pub transparent: Vec<Draw>,
    pub sorted: SortedInstances,
    /// What features have planned for their own passes, each as a type of its own.
    feature_plans: Vec<Box<dyn Any>>,
}

impl<'a> Frame<'a> {
    /// A frame that draws nothing yet.
    fn empty(batches: &'a mut Batches, settings: &FrameSettings) -> Frame<'a> {
        let uniform = FrameUniform {
            seconds: settings.time as u32,
            fraction: settings.time.fract() as f32,
            debug: settings.debug.map_or(0, |view| view as u32),
            near_cascade: NO_CASCADE,
            far_cascade: NO_CASCADE,
            ..settings.orbit.uniform(settings.viewport)
        };
        Frame {
            changes: batches.refresh(settings.time),
            batches,
            uniform,
            background: if settings.viewport.transparent { Background::Transparent } else { settings.background },
            debug: settings.debug,
            shadows: Shadows::default(),
            opaque: Vec::new(),
            transparent: Vec::new(),
            sorted: SortedInstances::default(),
            feature_plans: Vec::new(),
        }
    }

    pub fn new(batches: &'a mut Batches, settings: &FrameSettings) -> Frame<'a> {
        let mut frame = Frame::empty(batches, settings);
        settings.sun.write(&mut frame.uniform);
        if frame.background == Background::Sky {
            // A model in centimetres, seen from afar, should not stand in fog.
            frame.uniform.haze = 1.0 / (settings.orbit.distance * 25.0).max(500.0);
        }
        if settings.sun.shadows {
            frame.shadows = Shadows::fit(&settings.sun, &settings.orbit, frame.batches, &mut frame.uniform);
        }
        frame.opaque = opaque_draws(frame.batches, &frame.uniform);
        frame.transparent = transparent_draws(frame.batches, &frame.uniform, &mut frame.sorted);
        frame
    }

    /// A frame of the one pixel at `point`, with all that may be there in `opaque`.
    pub fn for_pick(batches: &'a mut Batches, settings: &FrameSettings, point: Vec2) -> Frame<'a> {
        let mut frame = Frame::empty(batches, settings);
        frame.uniform = FrameUniform { picking: 1, ..frame.uniform.cropped(point - 0.5, Vec2::ONE) };
        let in_view = |(id, batch)| Draw::in_view(id, batch, &frame.uniform.clip_from_world);
        frame.opaque = frame.batches.iter().filter_map(in_view).collect();
        frame
    }

    pub fn size(&self) -> [u32; 2] {
        self.uniform.size.as_uvec2().into()
    }

    pub fn add_plan(&mut self, plan: impl Any) {
        self.feature_plans.push(Box::new(plan));
    }

    pub fn plan<T: Any>(&self) -> Option<&T> {
        self.feature_plans.iter().find_map(|plan| plan.downcast_ref())
    }
}
