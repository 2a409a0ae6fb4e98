//! Flow around obstacles, as the curl of a stream function ψ: velocity = (∂ψ/∂v, −∂ψ/∂u).
//!
//! Any ψ gives a current without sources or sinks, and one that is level over an obstacle gives none into it. Among
//! those, conjugate gradients find the ψ whose current is nearest to the wanted one. The map's edges are open.

use crate::SIDE;
use crate::outline::{Outline, along, edges, fill};
use glam::{Vec2, vec2};

const CELLS: usize = 256;
const NODES: usize = CELLS + 1;
/// An obstacle holds the nodes this many cells from its outline, so that the current is level before it gets there.
const MARGIN: f32 = 1.4;
const MOST_ROUNDS: usize = 800;
/// Of the squared residual, relative to its start.
const TOLERANCE: f32 = 1e-5;

/// The nodes of each obstacle. Those that touch are one.
fn islands(outlines: &[Outline]) -> Vec<Vec<usize>> {
    let mut solid = fill(outlines, NODES, 0.0, 1.0 / CELLS as f32);
    let scale = CELLS as f32;
    for point in outlines.iter().flat_map(|outline| edges(outline)).flat_map(|(a, b)| along(a * scale, b * scale)) {
        let near = |at: f32| (at - MARGIN).ceil() as usize..=CELLS.min((at + MARGIN) as usize);
        for (x, y) in near(point.y).flat_map(|y| near(point.x).map(move |x| (x, y))) {
            solid[y * NODES + x] |= point.distance_squared(vec2(x as f32, y as f32)) <= MARGIN * MARGIN;
        }
    }
    let mut islands = Vec::new();
    for first in 0..solid.len() {
        if !std::mem::take(&mut solid[first]) {
            continue;
        }
        let (mut island, mut next) = (vec![first], 0);
        while let Some(&node) = island.get(next) {
            let (x, y) = (node % NODES, node / NODES);
            for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
                if x < NODES && y < NODES && std::mem::take(&mut solid[y * NODES + x]) {
                    island.push(y * NODES + x);
                }
            }
            next += 1;
        }
        islands.push(island);
    }
    islands
}

struct Grid {
    islands: Vec<Vec<usize>>,
    /// Of the links along u and along v, so that "nearest" is measured in metres.
    weights: Vec2,
}

impl Grid {
    /// Sums at each node the weighted `rise` of its links, from each link's lower node and its axis. Then levels the
    /// sums over each obstacle.
    fn gather(&self, sums: &mut [f32], rise: impl Fn(usize, usize) -> f32) {
        for (y, row) in sums.chunks_mut(NODES).enumerate() {
            let mut from_left = 0.0;
            for (x, sum) in row[..CELLS].iter_mut().enumerate() {
                let to_right = rise(y * NODES + x, 0) * self.weights.x;
                *sum = from_left - to_right;
                from_left = to_right;
            }
            row[CELLS] = from_left;
        }
        for node in 0..CELLS * NODES {
            let down = rise(node, 1) * self.weights.y;
            sums[node] -= down;
            sums[node + NODES] += down;
        }
        for island in &self.islands {
            let mean = island.iter().map(|&node| sums[node]).sum::<f32>() / island.len() as f32;
            island.iter().for_each(|&node| sums[node] = mean);
        }
    }

    /// A function of its own: browsers swap in optimised wasm only between calls.
    #[inline(never)]
    fn improve(&self, [stream, residual, heading, product]: &mut [Vec<f32>; 4], error: f32) -> f32 {
        self.gather(product, |node, axis| heading[node + [1, NODES][axis]] - heading[node]);
        let stride = error / dot(heading, product).max(1e-30);
        add(stream, heading, stride);
        add(residual, product, -stride);
        let left = dot(residual, residual);
        let kept = left / error;
        heading.iter_mut().zip(residual).for_each(|(heading, residual)| *heading = *residual + *heading * kept);
        left
    }
}

fn add(sum: &mut [f32], values: &[f32], factor: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * factor);
}

/// Row by row, which keeps the rounding small.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.chunks(NODES).zip(b.chunks(NODES)).map(|(a, b)| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>()).sum()
}

/// Velocities are along u and v, for each of a map's texels. The result is slowed as a whole until it fits in ±1.
pub fn around(wanted: &[Vec2], outlines: &[Outline], aspect: f32) -> Vec<Vec2> {
    let aspect = aspect.clamp(0.05, 20.0);
    let grid = Grid { islands: islands(outlines), weights: vec2(1.0 / aspect, aspect) };
    let zeros = vec![0.0; NODES * NODES];
    let mut residual = zeros.clone();
    grid.gather(&mut residual, |node, axis| {
        let texel = |at: usize| (at * SIDE / CELLS).min(SIDE - 1);
        wanted[texel(node / NODES) * SIDE + texel(node % NODES)].perp()[axis]
    });
    let mut error = dot(&residual, &residual);
    let enough = (error * TOLERANCE).max(1e-6);
    let mut state = [zeros.clone(), residual.clone(), residual, zeros];
    for _ in 0..MOST_ROUNDS {
        if error <= enough {
            break;
        }
        error = grid.improve(&mut state, error);
    }

    let stream = |at: Vec2| {
        let corner = at.floor().min(Vec2::splat(CELLS as f32 - 1.0));
        let (share, node) = (at - corner, corner.y as usize * NODES + corner.x as usize);
        let row = |node: usize| state[0][node] + (state[0][node + 1] - state[0][node]) * share.x;
        row(node) + (row(node + NODES) - row(node)) * share.y
    };
    let velocity = |index: usize| {
        let at = (vec2((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) * (CELLS as f32 / SIDE as f32);
        let (low, high) = ((at - 0.5).max(Vec2::ZERO), (at + 0.5).min(Vec2::splat(CELLS as f32)));
        let rise_u = stream(at.with_x(high.x)) - stream(at.with_x(low.x));
        let rise_v = stream(at.with_y(high.y)) - stream(at.with_y(low.y));
        -(vec2(rise_u, rise_v) / (high - low)).perp()
    };
    let mut velocities: Vec<Vec2> = (0..SIDE * SIDE).map(velocity).collect();
    let fastest = velocities.iter().fold(1.0, |most, velocity| velocity.abs().max_element().max(most));
    velocities.iter_mut().for_each(|velocity| *velocity /= fastest);
    velocities
}
