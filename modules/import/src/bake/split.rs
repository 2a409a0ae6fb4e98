//! Cuts a batch into pieces whose vertices and indices each fit a binding.

use super::Batch;
use crate::budget::Budget;
use crate::failure::Result;

const ABSENT: u32 = u32::MAX;
/// What the renderer puts before a mesh's vertices.
const HEADER_BYTES: usize = 32;

pub fn split(batch: Batch, budget: &Budget) -> Result<Vec<Batch>> {
    let most_vertices = (budget.limits.binding - HEADER_BYTES) / batch.vertex_bytes();
    let most_indices = budget.limits.binding / size_of::<u32>();
    if batch.vertices.len() <= most_vertices && batch.indices.len() <= most_indices {
        return Ok(vec![batch]);
    }
    let mut pieces = Vec::new();
    let mut triangles = batch.indices.as_chunks::<3>().0.iter().peekable();
    let mut placed = vec![ABSENT; batch.vertices.len()];
    let mut repeated = 0;
    while triangles.peek().is_some() {
        let mut piece = Batch::default();
        let mut taken = Vec::new();
        for corners in triangles.by_ref() {
            for &corner in corners {
                let slot = &mut placed[corner as usize];
                if *slot == ABSENT {
                    *slot = taken.len() as u32;
                    taken.push(corner as usize);
                }
                piece.indices.push(*slot);
            }
            if taken.len() + 3 > most_vertices || piece.indices.len() + 3 > most_indices {
                break;
            }
        }
        // Vertices that the pieces share are stored in each.
        let paid = repeated.max(batch.vertices.len());
        repeated += taken.len();
        budget.keep(repeated.saturating_sub(paid), batch.vertex_bytes())?;
        piece.vertices = taken.iter().map(|&vertex| batch.vertices[vertex]).collect();
        piece.layers = batch.layers.iter().map(|layer| taken.iter().map(|&vertex| layer[vertex]).collect()).collect();
        piece.bounds = piece.vertices.iter().fold(piece.bounds, |bounds, vertex| bounds.with(vertex.position));
        taken.iter().for_each(|&vertex| placed[vertex] = ABSENT);
        pieces.push(piece);
    }
    Ok(pieces)
}
