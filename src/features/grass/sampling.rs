//! Spreads any number of points evenly over any mesh.
//!
//! The triangles are laid end to end, neighbours together, along a line of 2³² steps on which length is area. Inside
//! a triangle the line follows Sierpiński's curve. Point `k` lies at the scrambled radical inverse of `k` (Basu and
//! Owen, 2015), so the first n points are even for every n. Halving the line again and again gives a tree of compact
//! cells, and a cell at depth d holds exactly every 2ᵈ-th point. `shaders/passes/grass/root.wgsl` finds the points.

use crate::assets::{Bounds, Mesh};
use glam::Vec3;
use std::rc::Rc;

/// Cells with more triangles than this are split at once, so that no triangle is visited at every depth.
const EAGER_TRIANGLES: u32 = 32;
/// How many cells a wandering camera may add before the tree starts afresh.
const SPARE_CELLS: usize = 1 << 17;

pub struct MeshSampler {
    /// For each triangle: where it starts on the line, then four times its index plus its first corner.
    /// A last row closes the line.
    pub line: Rc<[[u32; 2]]>,
    pub area: f32,
    /// The root is cell 0.
    pub cells: Vec<Cell>,
    max_cells: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub bounds: Bounds,
    /// The largest share that each axis has in any of its normals.
    pub facing: Vec3,
    /// Its first and last row of the line.
    pub rows: [u32; 2],
    pub depth: u32,
    start: u32,
    /// The first of two, or 0 until they are needed.
    children: u32,
}

/// Owen scrambling after Laine and Karras (2011), with Vegdahl's constants: each bit depends only on those below it.
pub fn scramble(mut bits: u32, seed: u32) -> u32 {
    let key = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9);
    bits ^= bits.wrapping_mul(0x3d20_adea);
    bits = bits.wrapping_add(key).wrapping_mul(key >> 16 | 1);
    bits ^= bits.wrapping_mul(0x0552_6c56);
    bits ^ bits.wrapping_mul(0x53a2_2864)
}

impl MeshSampler {
    pub fn new(mesh: &Mesh) -> MeshSampler {
        let area_of = |index: usize| f64::from(cross(mesh.triangle(index)).length()) * 0.5;
        let (mut area, mut order) = (0.0, Vec::new());
        let scale = 1023.0 / mesh.bounds.size().max_element().max(1e-30);
        for index in 0..mesh.triangles() {
            let [a, b, c] = mesh.triangle(index);
            let at = (((a + b + c) / 3.0 - mesh.bounds.min) * scale).as_uvec3();
            let morton = (0..30).fold(0, |code, bit| code | (at[bit % 3] >> (bit / 3) & 1) << bit);
            // The curve runs from one end of the longest edge to the other, which keeps its cells compact.
            let edges = [a - c, b - a, c - b].map(Vec3::length_squared);
            let corner = Vec3::from(edges).max_position();
            order.push(u64::from(morton) << 32 | (index * 4 + corner) as u64);
            area += area_of(index);
        }
        order.sort_unstable();
        let (mut line, mut before) = (Vec::with_capacity(order.len() + 1), 0.0);
        for key in order {
            line.push([(before / area * f64::from(u32::MAX)) as u32, key as u32]);
            before += area_of(key as u32 as usize / 4);
        }
        line.push([u32::MAX, 0]);
        MeshSampler { line: line.into(), area: area as f32, cells: Vec::new(), max_cells: 0 }
    }

    /// Call before each descent from the root. The mesh must have an area.
    pub fn begin(&mut self, mesh: &Mesh) {
        if self.cells.len() >= self.max_cells {
            self.cells = vec![Cell::default()];
            self.fill(mesh, 0, 0, 0);
            self.max_cells = self.cells.len() + SPARE_CELLS;
        }
    }

    /// The index of a cell's first half; the second follows it.
    pub fn split(&mut self, mesh: &Mesh, index: usize) -> usize {
        let Cell { start, depth, children, .. } = self.cells[index];
        if children == 0 {
            let first = self.cells.len();
            self.cells[index].children = first as u32;
            self.cells.extend([Cell::default(); 2]);
            self.fill(mesh, first, start, depth + 1);
            self.fill(mesh, first + 1, start | 1 << (31 - depth), depth + 1);
        }
        self.cells[index].children as usize
    }

    fn fill(&mut self, mesh: &Mesh, index: usize, start: u32, depth: u32) {
        let end = start | u32::MAX >> depth;
        let row = |step: u32| self.line[1..self.line.len() - 1].partition_point(|row| row[0] <= step) as u32;
        let mut cell = Cell { rows: [row(start), row(end)], depth, start, ..Cell::default() };
        self.cells[index] = cell;
        if cell.rows[1] - cell.rows[0] > EAGER_TRIANGLES && depth < 24 {
            let first = self.split(mesh, index);
            let (a, b) = (self.cells[first], self.cells[first + 1]);
            cell = Cell { bounds: a.bounds.union(b.bounds), facing: a.facing.max(b.facing), ..self.cells[index] };
        } else {
            for row in cell.rows[0] as usize..=cell.rows[1] as usize {
                let corners = self.corners(mesh, row);
                let (from, to) = (f64::from(self.line[row][0]), f64::from(self.line[row + 1][0]));
                if to > from {
                    let share = |step: f64| (step - from) / (to - from);
                    cover(&mut cell.bounds, corners, share(f64::from(start)), share(f64::from(end) + 1.0));
                    cell.facing = cell.facing.max(cross(corners).normalize_or_zero().abs());
                }
            }
        }
        self.cells[index] = cell;
    }

    /// A row's triangle: where the curve enters, the apex, where it leaves.
    pub fn corners(&self, mesh: &Mesh, row: usize) -> [Vec3; 3] {
        let code = self.line[row][1] as usize;
        let mut corners = mesh.triangle(code / 4);
        for _ in 0..code % 4 {
            corners = [corners[1], corners[2], corners[0]];
        }
        corners
    }
}

fn cross([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// Grows `bounds` round the stretch `from..to` of the curve that crosses a triangle as `0..1`.
fn cover(bounds: &mut Bounds, [a, b, c]: [Vec3; 3], from: f64, to: f64) {
    if to <= 0.0 || from >= 1.0 {
        return;
    }
    if (from <= 0.0 && to >= 1.0) || to - from > 4.0 {
        *bounds = bounds.with(a).with(b).with(c);
    } else {
        let middle = (a + c) * 0.5;
        cover(bounds, [a, middle, b], from * 2.0, to * 2.0);
        cover(bounds, [b, middle, c], from * 2.0 - 1.0, to * 2.0 - 1.0);
    }
}
