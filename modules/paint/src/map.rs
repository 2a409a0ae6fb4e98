//! A map's pixels: its base, led round obstacles, under its strokes.

use crate::layer::{Layer, Painter, work};
use crate::stroke::Stroke;
use crate::{SIDE, current, outline};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

pub type Texel = [u8; 4];

/// Texel visits: a few seconds on a slow machine, and some thousands of ordinary strokes.
const MOST_WORK: f32 = 4e8;
/// Undo starts again from the last multiple of this many strokes.
const CHECKPOINT_STROKES: usize = 16;

#[derive(Clone, Copy)]
pub enum Kind {
    Mask,
    /// Green runs up the image, or down it when `flipped`.
    Flow {
        flipped: bool,
    },
}

#[derive(PartialEq, Debug)]
pub enum Fault {
    DamagedObstacles,
    TooMuchWork,
}

pub struct Map {
    kind: Kind,
    base: Vec<Texel>,
    /// The texels inside obstacles, which no stroke moves. Empty without obstacles.
    solid: Vec<bool>,
    painter: Painter,
    /// As last drawn, each with its work; `None` where it is damaged.
    strokes: Vec<(String, Option<(Stroke, f32)>)>,
    /// The place of the first stroke that was new to the last `draw` and could not be read.
    pub newly_damaged: Option<usize>,
    /// Layers, each with the count of `strokes` in it: an older one for undo, and all but the last for a live stroke.
    kept: Vec<(usize, Layer)>,
}

fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

impl Kind {
    /// From the image's signs to those of u and v, and back.
    fn signs(self) -> Vec2 {
        vec2(1.0, if matches!(self, Kind::Flow { flipped: true }) { 1.0 } else { -1.0 })
    }

    /// Along u and v.
    pub fn velocity(self, texel: Texel) -> Vec2 {
        (vec2(texel[0].into(), texel[1].into()) / 127.5 - 1.0) * self.signs()
    }

    /// A velocity, or a grey in `x`.
    pub fn texel(self, value: Vec2, alpha: u8) -> Texel {
        if let Kind::Mask = self {
            return [byte(value.x), byte(value.x), byte(value.x), alpha];
        }
        let stored = value * self.signs() * 0.5 + 0.5;
        [byte(stored.x), byte(stored.y), byte(value.length()), alpha]
    }
}

impl Map {
    /// `base` is `SIDE` texels square.
    pub fn new(kind: Kind, base: Vec<Texel>) -> Map {
        let (solid, painter, strokes, kept) = Default::default();
        Map { kind, base, solid, painter, strokes, newly_damaged: None, kept }
    }

    /// Makes the base the nearest current that has no sources or sinks and stays out of the outlines.
    /// `aspect` is the metres that u spans over those that v does.
    pub fn avoid(&mut self, obstacles: &str, aspect: f32) -> Result<(), Fault> {
        let outlines = outline::decode(obstacles)?;
        let wanted: Vec<Vec2> = self.base.iter().map(|&texel| self.kind.velocity(texel)).collect();
        let velocities = current::around(&wanted, &outlines, aspect);
        self.solid = outline::fill(&outlines, SIDE, 0.5 / SIDE as f32, 1.0 / SIDE as f32);
        for ((texel, velocity), &solid) in self.base.iter_mut().zip(velocities).zip(&self.solid) {
            *texel = self.kind.texel(if solid { Vec2::ZERO } else { velocity }, texel[3]);
        }
        Ok(())
    }

    /// Its cost follows what changed since the last call.
    pub fn draw(&mut self, texts: Vec<String>) -> Result<Vec<Texel>, Fault> {
        let same = texts.iter().zip(&self.strokes).take_while(|(new, old)| **new == old.0).count();
        self.strokes.truncate(same);
        self.kept.retain(|(count, _)| *count <= same);
        let mut total: f32 = self.strokes.iter().flat_map(|stroke| &stroke.1).map(|stroke| stroke.1).sum();
        for text in texts.into_iter().skip(same) {
            let stroke = Stroke::decode(&text).map(|stroke| (work(&stroke), stroke));
            total += stroke.as_ref().map_or(0.0, |stroke| stroke.0);
            if total > MOST_WORK {
                return Err(Fault::TooMuchWork);
            }
            self.strokes.push((text, stroke.map(|(work, stroke)| (stroke, work))));
        }
        self.newly_damaged = (same..self.strokes.len()).find(|&index| self.strokes[index].1.is_none());

        let (start, mut layer) = self.kept.last().cloned().unwrap_or_else(|| (0, vec![Vec3::ZERO; SIDE * SIDE]));
        let settled = self.strokes.len().saturating_sub(1);
        let checkpoint = (settled / CHECKPOINT_STROKES).saturating_sub(1) * CHECKPOINT_STROKES;
        for (index, (_, stroke)) in self.strokes.iter().enumerate().skip(start) {
            if index > start && (index == settled || index >= checkpoint && index % CHECKPOINT_STROKES == 0) {
                self.kept.retain(|(count, _)| *count >= checkpoint && count % CHECKPOINT_STROKES == 0);
                self.kept.push((index, layer.clone()));
            }
            if let Some((stroke, _)) = stroke {
                self.painter.draw(&mut layer, stroke, matches!(self.kind, Kind::Flow { .. }));
            }
        }
        Ok(self.under(&layer))
    }

    fn under(&self, layer: &Layer) -> Vec<Texel> {
        let mut texels = self.base.clone();
        for (index, (texel, paint)) in texels.iter_mut().zip(layer).enumerate() {
            if paint.z == 0.0 || self.solid.get(index) == Some(&true) {
                continue;
            }
            let over = |value: f32, below: u8| value + f32::from(below) / 255.0 * (1.0 - paint.z);
            *texel = match self.kind {
                Kind::Mask => self.kind.texel(Vec2::splat(over(paint.x, texel[0])), byte(over(paint.z, texel[3]))),
                flow => flow.texel(paint.xy() + flow.velocity(*texel) * (1.0 - paint.z), texel[3]),
            };
        }
        texels
    }
}
