//! A stroke as the document stores it. Everything is in steps of UV, so a map needs no model to be drawn.

use crate::STEPS;
use crate::codec::{Reader, Writer};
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

/// A stretch of a stroke over which the UVs neither jump nor change much in scale.
#[derive(Clone, PartialEq, Debug)]
pub struct Run {
    pub tip: Tip,
    /// The corners of the UV island that it lies on. It paints nothing beyond them.
    pub clip: [IVec2; 2],
    pub points: Vec<IVec2>,
}

/// What a round brush becomes in UV: the unit disc under (x, y) → (width × x, shear × x + height × y).
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Tip {
    pub width: i32,
    pub shear: i32,
    pub height: i32,
}

impl Tip {
    /// A smaller tip could fall between texels, and a larger one covers the map anyway.
    pub const SMALLEST: i32 = 4;
    pub const LARGEST: i32 = 4096;

    pub fn matrix(self) -> Mat2 {
        Mat2::from_cols(vec2(self.width as f32, self.shear as f32), vec2(0.0, self.height as f32))
    }

    fn is_sound(self) -> bool {
        let sizes = Tip::SMALLEST..=Tip::LARGEST;
        sizes.contains(&self.width) && sizes.contains(&self.height) && self.shear.abs() <= Tip::LARGEST
    }
}

/// The far corner is stored from here, so that the usual clip, the whole map, is four zeros.
const WHOLE: IVec2 = IVec2::splat(STEPS as i32);

impl Stroke {
    pub fn encode(&self) -> String {
        let mut out = Writer::default();
        out.number(self.tool as i32);
        out.number(self.strength);
        for Run { tip, clip: [low, high], points } in &self.runs {
            let inset = WHOLE - *high;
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
            let tip = Some(Tip { width, shear: next()?, height: width + next()? }).filter(|tip| tip.is_sound())?;
            let clip = [ivec2(next()?, next()?), WHOLE - ivec2(next()?, next()?)];
            runs.push(Run { tip, clip, points: input.points()? });
        }
        Some(Stroke { tool, strength, runs })
    }
}
