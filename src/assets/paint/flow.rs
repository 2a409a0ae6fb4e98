//! Solves for a flow around obstacles, as the curl of a stream function ψ: velocity = (∂ψ/∂v, −∂ψ/∂u).
//! Any such flow is divergence-free, and none enters an obstacle over which ψ is constant. Among those, the
//! conjugate gradient method finds the flow that is nearest to the wanted one. The map's edges are open.

use crate::assets::paint::outline::{Outline, edges, fill, points_along};
use crate::assets::paint::units::MAP_SIZE;
use glam::{Vec2, vec2};

const CELLS: usize = 256;
const NODES: usize = CELLS + 1;
/// Nodes within this many cells of an outline count as solid, so that the flow turns before it reaches the obstacle.
const MARGIN: f32 = 1.4;
const MAX_ITERATIONS: usize = 800;
/// The solver stops when the squared residual has fallen to this fraction of its first value.
const TOLERANCE: f32 = 1e-5;

/// The grid nodes of each obstacle, by flood fill. Obstacles that touch are merged.
fn obstacle_nodes(outlines: &[Outline]) -> Vec<Vec<usize>> {
    let mut solid = fill(outlines, NODES, 0.0, 1.0 / CELLS as f32);
    let scale = CELLS as f32;
    for point in
        outlines.iter().flat_map(|outline| edges(outline)).flat_map(|(a, b)| points_along(a * scale, b * scale))
    {
        let near = |at: f32| (at - MARGIN).ceil() as usize..=CELLS.min((at + MARGIN) as usize);
        for (x, y) in near(point.y).flat_map(|y| near(point.x).map(move |x| (x, y))) {
            solid[y * NODES + x] |= point.distance_squared(vec2(x as f32, y as f32)) <= MARGIN * MARGIN;
        }
    }
    let mut obstacles = Vec::new();
    for first in 0..solid.len() {
        if !std::mem::take(&mut solid[first]) {
            continue;
        }
        let (mut obstacle, mut next) = (vec![first], 0);
        while let Some(&node) = obstacle.get(next) {
            let (x, y) = (node % NODES, node / NODES);
            for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
                if x < NODES && y < NODES && std::mem::take(&mut solid[y * NODES + x]) {
                    obstacle.push(y * NODES + x);
                }
            }
            next += 1;
        }
        obstacles.push(obstacle);
    }
    obstacles
}

struct Grid {
    obstacles: Vec<Vec<usize>>,
    /// The weights of the grid's edges along u and v, so that "nearest" is measured in metres.
    weights: Vec2,
}

impl Grid {
    /// Writes the negated, weighted divergence of `gradient` to `sums`, then averages it over each obstacle.
    /// `gradient` gives the value on a grid edge, from the edge's lower node and its axis.
    fn divergence(&self, sums: &mut [f32], gradient: impl Fn(usize, usize) -> f32) {
        for (y, row) in sums.chunks_mut(NODES).enumerate() {
            let mut from_left = 0.0;
            for (x, sum) in row[..CELLS].iter_mut().enumerate() {
                let to_right = gradient(y * NODES + x, 0) * self.weights.x;
                *sum = from_left - to_right;
                from_left = to_right;
            }
            row[CELLS] = from_left;
        }
        for node in 0..CELLS * NODES {
            let down = gradient(node, 1) * self.weights.y;
            sums[node] -= down;
            sums[node + NODES] += down;
        }
        for obstacle in &self.obstacles {
            let mean = obstacle.iter().map(|&node| sums[node]).sum::<f32>() / obstacle.len() as f32;
            obstacle.iter().for_each(|&node| sums[node] = mean);
        }
    }

    /// One conjugate gradient step. It is not inlined, because browsers swap in optimised wasm only between calls.
    #[inline(never)]
    fn iterate(&self, [stream, residual, direction, product]: &mut [Vec<f32>; 4], error: f32) -> f32 {
        self.divergence(product, |node, axis| direction[node + [1, NODES][axis]] - direction[node]);
        let step = error / dot(direction, product).max(1e-30);
        add(stream, direction, step);
        add(residual, product, -step);
        let new_error = dot(residual, residual);
        let beta = new_error / error;
        direction.iter_mut().zip(residual).for_each(|(direction, residual)| *direction = *residual + *direction * beta);
        new_error
    }
}

fn add(sum: &mut [f32], values: &[f32], factor: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * factor);
}

/// Sums row by row, which keeps the rounding error small.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.chunks(NODES).zip(b.chunks(NODES)).map(|(a, b)| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>()).sum()
}

/// Takes and gives a velocity along u and v for each texel. The result is scaled down as a whole to fit in ±1.
pub fn solve(wanted: &[Vec2], outlines: &[Outline], aspect: f32) -> Vec<Vec2> {
    let aspect = aspect.clamp(0.05, 20.0);
    let grid = Grid { obstacles: obstacle_nodes(outlines), weights: vec2(1.0 / aspect, aspect) };
    let zeros = vec![0.0; NODES * NODES];
    let mut residual = zeros.clone();
    grid.divergence(&mut residual, |node, axis| {
        let texel = |at: usize| (at * MAP_SIZE / CELLS).min(MAP_SIZE - 1);
        wanted[texel(node / NODES) * MAP_SIZE + texel(node % NODES)].perp()[axis]
    });
    let mut error = dot(&residual, &residual);
    let target_error = (error * TOLERANCE).max(1e-6);
    let mut state = [zeros.clone(), residual.clone(), residual, zeros];
    for _ in 0..MAX_ITERATIONS {
        if error <= target_error {
            break;
        }
        error = grid.iterate(&mut state, error);
    }

    let stream = |at: Vec2| {
        let corner = at.floor().min(Vec2::splat(CELLS as f32 - 1.0));
        let (fraction, node) = (at - corner, corner.y as usize * NODES + corner.x as usize);
        let row = |node: usize| state[0][node] + (state[0][node + 1] - state[0][node]) * fraction.x;
        row(node) + (row(node + NODES) - row(node)) * fraction.y
    };
    let velocity = |index: usize| {
        let at = (vec2((index % MAP_SIZE) as f32, (index / MAP_SIZE) as f32) + 0.5) * (CELLS as f32 / MAP_SIZE as f32);
        let (low, high) = ((at - 0.5).max(Vec2::ZERO), (at + 0.5).min(Vec2::splat(CELLS as f32)));
        let delta_u = stream(at.with_x(high.x)) - stream(at.with_x(low.x));
        let delta_v = stream(at.with_y(high.y)) - stream(at.with_y(low.y));
        -(vec2(delta_u, delta_v) / (high - low)).perp()
    };
    let mut velocities: Vec<Vec2> = (0..MAP_SIZE * MAP_SIZE).map(velocity).collect();
    let fastest = velocities.iter().fold(1.0, |max, velocity| velocity.abs().max_element().max(max));
    velocities.iter_mut().for_each(|velocity| *velocity /= fastest);
    velocities
}
