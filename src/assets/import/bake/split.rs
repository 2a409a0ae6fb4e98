//! Cuts a batch into pieces whose vertices and indices each fit a binding.

use super::batch::Batch;
use crate::assets::import::budget::Budget;
use crate::assets::import::failure::Result;

const ABSENT: u32 = u32::MAX;
/// What the renderer puts before a mesh's vertices.
const HEADER_BYTES: usize = 32;

pub fn split(batch: Batch, budget: &Budget) -> Result<Vec<Batch>> {
    let max_vertices = (budget.limits.binding - HEADER_BYTES) / batch.vertex_bytes();
    let max_indices = budget.limits.binding / size_of::<u32>();
    if batch.vertices.len() <= max_vertices && batch.indices.len() <= max_indices {
        return Ok(vec![batch]);
    }
    let mut pieces = Vec::new();
    let mut triangles = batch.indices.as_chunks::<3>().0.iter().peekable();
    let mut remap = vec![ABSENT; batch.vertices.len()];
    let mut total_vertices = 0;
    while triangles.peek().is_some() {
        let mut piece = Batch::default();
        let mut piece_vertices = Vec::new();
        for corners in triangles.by_ref() {
            for &corner in corners {
                let slot = &mut remap[corner as usize];
                if *slot == ABSENT {
                    *slot = piece_vertices.len() as u32;
                    piece_vertices.push(corner as usize);
                }
                piece.indices.push(*slot);
            }
            if piece_vertices.len() + 3 > max_vertices || piece.indices.len() + 3 > max_indices {
                break;
            }
        }
        // Vertices that the pieces share are stored in each.
        let already_counted = total_vertices.max(batch.vertices.len());
        total_vertices += piece_vertices.len();
        budget.reserve_output(total_vertices.saturating_sub(already_counted), batch.vertex_bytes())?;
        piece.vertices = piece_vertices.iter().map(|&vertex| batch.vertices[vertex]).collect();
        piece.extras = piece_vertices.iter().filter_map(|&vertex| batch.extras.get(vertex).copied()).collect();
        piece.layers =
            batch.layers.iter().map(|layer| piece_vertices.iter().map(|&vertex| layer[vertex]).collect()).collect();
        piece.bounds = piece.vertices.iter().fold(piece.bounds, |bounds, vertex| bounds.with(vertex.position));
        piece_vertices.iter().for_each(|&vertex| remap[vertex] = ABSENT);
        pieces.push(piece);
    }
    Ok(pieces)
}
