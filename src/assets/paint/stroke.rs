//! A stroke and its stored text form. Everything is in UV steps, so a map can be drawn without its model.

use crate::assets::paint::codec::{Reader, Writer};
use crate::assets::paint::units::STEPS_PER_UV;
use glam::{IVec2, Mat2, ivec2, vec2};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Tool {
    /// Toward black, or still water.
    Lower,
    /// Toward white, or full speed along the stroke.
    Raise,
    /// Back toward the base.
    Erase,
}

pub const TOOLS: [Tool; 3] = [Tool::Lower, Tool::Raise, Tool::Erase];

#[derive(Clone, PartialEq, Debug)]
pub struct Stroke {
    pub tool: Tool,
    /// In percent.
    pub strength: i32,
    pub runs: Vec<Run>,
}

/// A part of a stroke over which the UVs neither jump nor change much in scale.
#[derive(Clone, PartialEq, Debug)]
pub struct Run {
    pub tip: Tip,
    /// The bounds of the UV island that it lies on. It paints nothing outside them.
    pub clip: [IVec2; 2],
    pub points: Vec<IVec2>,
}

/// The brush's ellipse in UV space: the unit disc under (x, y) → (width × x, shear × x + height × y).
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Tip {
    pub width: i32,
    pub shear: i32,
    pub height: i32,
}

impl Tip {
    /// A smaller tip could fall between texels, and a larger one covers the map anyway.
    pub const MIN_SIZE: i32 = 4;
    pub const MAX_SIZE: i32 = 4096;

    pub fn matrix(self) -> Mat2 {
        Mat2::from_cols(vec2(self.width as f32, self.shear as f32), vec2(0.0, self.height as f32))
    }

    fn is_valid(self) -> bool {
        let sizes = Tip::MIN_SIZE..=Tip::MAX_SIZE;
        sizes.contains(&self.width) && sizes.contains(&self.height) && self.shear.abs() <= Tip::MAX_SIZE
    }
}

/// A clip's far corner is stored relative to this, so that the usual clip, the whole map, is four zeros.
const MAP_CORNER: IVec2 = IVec2::splat(STEPS_PER_UV as i32);

impl Stroke {
    pub fn encode(&self) -> String {
        let mut out = Writer::default();
        out.number(self.tool as i32);
        out.number(self.strength);
        for Run { tip, clip: [low, high], points } in &self.runs {
            let inset = MAP_CORNER - *high;
            for number in [tip.width, tip.shear, tip.height - tip.width, low.x, low.y, inset.x, inset.y] {
                out.number(number);
            }
            out.points(points);
        }
        out.0
    }

    pub fn decode(text: &str) -> Option<Stroke> {
        let mut input = Reader(text.as_bytes());
        let tool = *TOOLS.get(input.number()? as usize)?;
        let strength = input.number().filter(|strength| (0..=100).contains(strength))?;
        let mut runs = Vec::new();
        while !input.0.is_empty() {
            let mut next = || input.number();
            let width = next()?;
            let tip = Some(Tip { width, shear: next()?, height: width + next()? }).filter(|tip| tip.is_valid())?;
            let clip = [ivec2(next()?, next()?), MAP_CORNER - ivec2(next()?, next()?)];
            runs.push(Run { tip, clip, points: input.points()? });
        }
        Some(Stroke { tool, strength, runs })
    }
}
