//! Draws a map's pixels: a base image, optionally steered around obstacles, with strokes blended over it.

use crate::assets::paint::error::MapError;
use crate::assets::paint::layer::{Layer, Painter, cost};
use crate::assets::paint::stroke::Stroke;
use crate::assets::paint::units::MAP_SIZE;
use crate::assets::paint::{flow, outline};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

pub type Texel = [u8; 4];

/// In texels visited. It allows thousands of ordinary strokes, and takes a few seconds on a slow machine.
const MAX_COST: f32 = 4e8;
/// The layer is cached at multiples of this many strokes, so that an undo redraws only the strokes since.
const CHECKPOINT_STROKES: usize = 16;

#[derive(Clone, Copy)]
pub enum Kind {
    Mask,
    /// Green runs up the image, or down it when `flipped`.
    Flow {
        flipped: bool,
    },
}

pub struct Map {
    kind: Kind,
    base: Vec<Texel>,
    /// The texels inside obstacles, which no stroke moves. Empty without obstacles.
    solid: Vec<bool>,
    painter: Painter,
    /// The text of each stroke last drawn, with the decoded stroke and its cost, or `None` if it is damaged.
    strokes: Vec<(String, Option<(Stroke, f32)>)>,
    /// The index of the first stroke that was new to the last `draw` and could not be read.
    pub newly_damaged: Option<usize>,
    /// The index of the first stroke that the last `draw` left out, with all after it, as too much work.
    pub first_over_limit: Option<usize>,
    /// Cached layers, each with the number of strokes in it: checkpoints for undo, and one of all but the last
    /// stroke, which may still be growing.
    cached_layers: Vec<(usize, Layer)>,
}

fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

impl Kind {
    /// Multiplying by this converts a direction between the image's convention and UV space, either way.
    fn signs(self) -> Vec2 {
        vec2(1.0, if matches!(self, Kind::Flow { flipped: true }) { 1.0 } else { -1.0 })
    }

    /// Decodes a flow map's texel to a velocity along u and v.
    pub fn velocity(self, texel: Texel) -> Vec2 {
        (vec2(texel[0].into(), texel[1].into()) / 127.5 - 1.0) * self.signs()
    }

    /// Encodes a velocity, or for a mask the grey level in `value.x`.
    pub fn texel(self, value: Vec2, alpha: u8) -> Texel {
        if let Kind::Mask = self {
            return [byte(value.x), byte(value.x), byte(value.x), alpha];
        }
        let stored = value * self.signs() * 0.5 + 0.5;
        [byte(stored.x), byte(stored.y), byte(value.length()), alpha]
    }
}

impl Map {
    /// `base` is `MAP_SIZE` texels square.
    pub fn new(kind: Kind, base: Vec<Texel>) -> Map {
        let (solid, painter, strokes, cached_layers) = Default::default();
        Map { kind, base, solid, painter, strokes, newly_damaged: None, first_over_limit: None, cached_layers }
    }

    /// Replaces the base by the nearest divergence-free flow that stays out of the outlines.
    /// `aspect` is the surface's length along u divided by its length along v.
    pub fn avoid(&mut self, obstacles: &str, aspect: f32) -> Result<(), MapError> {
        let outlines = outline::decode(obstacles)?;
        let wanted: Vec<Vec2> = self.base.iter().map(|&texel| self.kind.velocity(texel)).collect();
        let velocities = flow::solve(&wanted, &outlines, aspect);
        self.solid = outline::fill(&outlines, MAP_SIZE, 0.5 / MAP_SIZE as f32, 1.0 / MAP_SIZE as f32);
        for ((texel, velocity), &solid) in self.base.iter_mut().zip(velocities).zip(&self.solid) {
            *texel = self.kind.texel(if solid { Vec2::ZERO } else { velocity }, texel[3]);
        }
        Ok(())
    }

    /// Draws the encoded strokes over the base. Only what changed since the last call is rasterized again.
    pub fn draw(&mut self, texts: Vec<String>) -> Vec<Texel> {
        let same = texts.iter().zip(&self.strokes).take_while(|(new, old)| **new == old.0).count();
        self.strokes.truncate(same);
        self.cached_layers.retain(|(count, _)| *count <= same);
        let mut total: f32 = self.strokes.iter().flat_map(|stroke| &stroke.1).map(|stroke| stroke.1).sum();
        self.first_over_limit = None;
        for text in texts.into_iter().skip(same) {
            let stroke = Stroke::decode(&text).map(|stroke| (cost(&stroke), stroke));
            total += stroke.as_ref().map_or(0.0, |stroke| stroke.0);
            if total > MAX_COST {
                self.first_over_limit = Some(self.strokes.len());
                break;
            }
            self.strokes.push((text, stroke.map(|(cost, stroke)| (stroke, cost))));
        }
        self.newly_damaged = (same..self.strokes.len()).find(|&index| self.strokes[index].1.is_none());

        let (start, mut layer) =
            self.cached_layers.last().cloned().unwrap_or_else(|| (0, vec![Vec3::ZERO; MAP_SIZE * MAP_SIZE]));
        let settled = self.strokes.len().saturating_sub(1);
        let checkpoint = (settled / CHECKPOINT_STROKES).saturating_sub(1) * CHECKPOINT_STROKES;
        for (index, (_, stroke)) in self.strokes.iter().enumerate().skip(start) {
            if index > start && (index == settled || index >= checkpoint && index % CHECKPOINT_STROKES == 0) {
                self.cached_layers.retain(|(count, _)| *count >= checkpoint && count % CHECKPOINT_STROKES == 0);
                self.cached_layers.push((index, layer.clone()));
            }
            if let Some((stroke, _)) = stroke {
                self.painter.draw(&mut layer, stroke, matches!(self.kind, Kind::Flow { .. }));
            }
        }
        self.composite(&layer)
    }

    fn composite(&self, layer: &Layer) -> Vec<Texel> {
        let mut texels = self.base.clone();
        for (index, (texel, paint)) in texels.iter_mut().zip(layer).enumerate() {
            if paint.z == 0.0 || self.solid.get(index) == Some(&true) {
                continue;
            }
            let over = |value: f32, below: u8| value + f32::from(below) / 255.0 * (1.0 - paint.z);
            *texel = match self.kind {
                Kind::Mask => self.kind.texel(Vec2::splat(over(paint.x, texel[0])), byte(over(paint.z, texel[3]))),
                kind => kind.texel(paint.xy() + kind.velocity(*texel) * (1.0 - paint.z), texel[3]),
            };
        }
        texels
    }
}
