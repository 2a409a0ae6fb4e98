//! Lists what is outlined this frame, and the part of the screen that the outlines can touch.

use super::Stage;
use super::compose::Ordered;
use crate::frame::{Frame, Listed, MOST_OUTLINE_GROUPS, Uniform};
use crate::model::Bounds;
use glam::{Vec2, Vec4Swizzles};

/// Of an object's radius: how deep it can sink into something and keep its line.
const SLACK: f32 = 0.06;

impl Stage {
    pub(super) fn list_outlines(&mut self, frame: &mut Frame) {
        let uniform = &frame.uniform;
        let (mut low, mut high) = (uniform.size, Vec2::ZERO);
        let (mut order, mut entries) = (Vec::new(), Vec::new());
        for slot in std::mem::take(&mut self.outlined) {
            let actor = &mut self.actors[slot];
            if !std::mem::take(&mut actor.outlined) {
                continue;
            }
            let (first_style, mut shows) = (frame.listed.len(), false);
            let mut whole = Bounds::EMPTY;
            for (_, piece) in actor.pieces().filter(|entry| entry.1.outline.as_ref().is_some_and(|o| o.weight > 0.0)) {
                whole = whole.union(self.batches[piece.batch].boxes[piece.instance]);
            }
            let half_depth = whole.size().dot(uniform.back.abs()) * 0.5;
            let behind = ((uniform.eye - whole.center()).dot(uniform.back) + half_depth) * 1.001;
            for (_, piece) in actor.pieces() {
                let Some(style) = piece.outline.as_deref().filter(|style| style.weight > 0.0) else { continue };
                shows = true;
                let swell = style.hull * actor.placement.scale.abs().max_element();
                let bounds = self.batches[piece.batch].boxes[piece.instance].grown(swell);
                if !bounds.in_view(&uniform.clip_from_world) || frame.listed.len() > MOST_OUTLINE_GROUPS {
                    continue;
                }
                let [width, reach] = [style.width, style.reach].map(|css| (css * uniform.pixel_ratio).min(1000.0));
                let [from, to] = on_screen(bounds, uniform);
                (low, high) = (low.min(from - reach - 2.0), high.max(to + reach + 2.0));
                frame.outlines.reach = frame.outlines.reach.max(reach);
                // A hull is the swollen mesh, and the mesh itself to hide its middle.
                let body = Listed { weight: style.weight, ..Listed::default() };
                let mut line = Listed { width, reach, slack: whole.radius() * SLACK + 1e-9, ..*style };
                if style.hull > 0.0 {
                    line.hull_depth = uniform.near / behind.max(uniform.near);
                    line.slack += half_depth;
                    frame.outlines.has_hulls = true;
                }
                let styles = [line, body];
                for style in &styles[..1 + usize::from(style.hull > 0.0)] {
                    let known = frame.listed[first_style..].iter().position(|other| other == style);
                    let group = known.map_or(frame.listed.len(), |index| first_style + index);
                    if known.is_none() {
                        frame.listed.push(*style);
                    }
                    order.push(Ordered { rank: 0, batch: piece.batch, index: entries.len() });
                    entries.push(Listed { instance: piece.instance as u32, group: group as u32, ..*style });
                }
            }
            if shows {
                self.outlined.push(slot);
            }
        }
        for &slot in &self.outlined {
            self.actors[slot].outlined = true;
        }
        let (low, high) = (low.floor().max(Vec2::ZERO), high.ceil().min(uniform.size));
        if (high - low).min_element() > 0.0 {
            frame.outlines.area = [low.x, low.y, high.x - low.x, high.y - low.y].map(|pixels| pixels as u32);
            order.sort_unstable();
            for Ordered { batch, index, .. } in order {
                Frame::list(&mut frame.listed, &mut frame.outlines.draws, batch, entries[index]);
            }
        }
    }
}

/// The corners of a rectangle of pixels that holds the box.
fn on_screen(bounds: Bounds, uniform: &Uniform) -> [Vec2; 2] {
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
