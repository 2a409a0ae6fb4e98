//! Closed polygons in UV space: traced from a grid, stored as text, and filled again by the even-odd rule.

use crate::assets::paint::codec::{Reader, Writer};
use crate::assets::paint::error::MapError;
use crate::assets::paint::units::STEPS_PER_UV;
use glam::{IVec2, Vec2, ivec2};

/// Bounds the time to fill them, which grows with points × rows.
pub const MAX_POINTS: usize = 50_000;

pub type Outline = Vec<Vec2>;

pub fn encode(outlines: &[Outline]) -> String {
    let mut out = Writer::default();
    for outline in outlines {
        out.points(&outline.iter().map(|point| (point * STEPS_PER_UV).round().as_ivec2()).collect::<Vec<_>>());
    }
    out.0
}

pub fn decode(text: &str) -> Result<Vec<Outline>, MapError> {
    let mut input = Reader(text.as_bytes());
    let (mut outlines, mut count) = (Vec::new(), 0);
    while !input.0.is_empty() {
        let is_on_map = |point: &IVec2| point.min_element() >= 0 && point.max_element() <= STEPS_PER_UV as i32;
        let points = input.points().filter(|points| points.iter().all(is_on_map)).ok_or(MapError::DamagedObstacles)?;
        count += points.len();
        if count > MAX_POINTS {
            return Err(MapError::TooMuchWork);
        }
        outlines.push(points.iter().map(|point| point.as_vec2() / STEPS_PER_UV).collect());
    }
    Ok(outlines)
}

pub fn edges(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// The x at which an edge crosses a scanline. It does not depend on the direction, so shared edges leave no gaps.
pub fn crossing(a: Vec2, b: Vec2, y: f32) -> Option<f32> {
    let (top, bottom) = if a.y < b.y { (a, b) } else { (b, a) };
    (top.y <= y && y < bottom.y).then(|| top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y))
}

/// Which of `side` × `side` points, `spacing` apart from (`first`, `first`), lie inside.
pub fn fill(outlines: &[Outline], side: usize, first: f32, spacing: f32) -> Vec<bool> {
    let mut inside = vec![false; side * side];
    for (a, b) in outlines.iter().flat_map(|outline| edges(outline)) {
        let [a, b] = [a, b].map(|point| (point - first) / spacing);
        for y in a.y.min(b.y) as usize..side.min(a.y.max(b.y) as usize + 1) {
            if let Some(x) = crossing(a, b, y as f32).map(|x| x.ceil() as usize).filter(|&x| x < side) {
                inside[y * side + x] ^= true;
            }
        }
    }
    for row in inside.chunks_mut(side) {
        (1..side).for_each(|x| row[x] ^= row[x - 1]);
    }
    inside
}

/// Points along a line, less than one unit apart.
pub fn points_along(a: Vec2, b: Vec2) -> impl Iterator<Item = Vec2> {
    let steps = a.distance(b) as usize + 1;
    (0..=steps).map(move |step| a.lerp(b, step as f32 / steps as f32))
}

/// Traces the contours of a square grid's solid cells, to within one cell.
pub fn trace(solid: &[bool], side: usize) -> Vec<Outline> {
    const DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
    let size = side as i32;
    let is_solid = |at: IVec2| at.min_element() >= 0 && at.max_element() < size && solid[(at.y * size + at.x) as usize];
    let corner = |at: IVec2| (at.y * (size + 1) + at.x) as usize;
    let grid = |count: i32| (0..count).flat_map(move |y| (0..count).map(move |x| ivec2(x, y)));
    // For each corner, a bit for each direction in which a border leaves it.
    let mut exits = vec![0u8; (side + 1) * (side + 1)];
    for cell in grid(size).filter(|&cell| is_solid(cell)) {
        let mut at = cell;
        for (bit, direction) in DIRECTIONS.into_iter().enumerate() {
            exits[corner(at)] |= u8::from(!is_solid(cell - direction.perp())) << bit;
            at += direction;
        }
    }
    let mut outlines = Vec::new();
    for mut at in grid(size + 1) {
        let mut path = vec![at.as_vec2()];
        while let exit @ 1.. = &mut exits[corner(at)] {
            at += DIRECTIONS[exit.trailing_zeros() as usize];
            *exit &= *exit - 1;
            path.push(at.as_vec2());
        }
        if path.len() > 1 {
            // The last point is the first again.
            outlines.push(simplify(&path, 1.0).iter().skip(1).map(|&index| path[index] / side as f32).collect());
        }
    }
    outlines
}

/// Ramer-Douglas-Peucker simplification. Gives the indices of the points that are kept.
pub fn simplify(path: &[Vec2], tolerance: f32) -> Vec<usize> {
    let mut kept = vec![0];
    let mut open = if path.len() > 1 { vec![path.len() - 1] } else { Vec::new() };
    while let (Some(&start), Some(&end)) = (kept.last(), open.last()) {
        let chord = path[end] - path[start];
        let mut farthest = (tolerance, None);
        for index in start + 1..end {
            let offset = path[index] - path[start];
            let gap = offset.distance(chord * (offset.dot(chord) / chord.length_squared().max(1e-12)).clamp(0.0, 1.0));
            if gap > farthest.0 {
                farthest = (gap, Some(index));
            }
        }
        match farthest.1 {
            Some(index) => open.push(index),
            None => kept.extend(open.pop()),
        }
    }
    kept
}
