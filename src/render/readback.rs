//! Copies textures back to the CPU.

use super::resources::{Buffer, Gpu, Texture};
use futures_channel::oneshot;

/// So that a large image does not pass through the wasm's memory all at once.
const MAX_STRIP_BYTES: usize = 1 << 20;

pub struct Readback {
    buffer: Buffer,
    row_bytes: usize,
    /// From one row to the next in the buffer.
    row_stride: usize,
}

impl Readback {
    /// Adds the copies to `encoder` and submits it. The textures have one size and format, and their rows follow each other.
    pub fn submit(gpu: &Gpu, mut encoder: wgpu::CommandEncoder, textures: &[&Texture]) -> Readback {
        let [width, height] = textures[0].desc.size;
        let row_bytes = width * textures[0].desc.texel_bytes();
        let row_stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let texture_bytes = row_stride as usize * height as usize;
        let buffer = gpu.buffer("readback", texture_bytes * textures.len(), wgpu::BufferUsages::MAP_READ);
        for (index, texture) in textures.iter().enumerate() {
            let offset = (index * texture_bytes) as u64;
            let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(row_stride), rows_per_image: None };
            let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer.raw, layout };
            encoder.copy_texture_to_buffer(texture.raw.as_image_copy(), destination, texture.raw.size());
        }
        gpu.queue.submit([encoder.finish()]);
        Readback { buffer, row_bytes: row_bytes as usize, row_stride: row_stride as usize }
    }

    /// The bytes of all rows.
    pub fn size(&self) -> usize {
        self.buffer.size() / self.row_stride * self.row_bytes
    }

    /// Waits for the GPU, then hands `on_row` each row from the top. False if the device could not deliver them.
    /// Natively, something must poll the device meanwhile.
    pub async fn read(self, mut on_row: impl FnMut(&[u8])) -> bool {
        let (sender, receiver) = oneshot::channel();
        self.buffer.raw.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        if !matches!(receiver.await, Ok(Ok(()))) {
            return false;
        }
        let (size, strip) = (self.buffer.size(), (MAX_STRIP_BYTES / self.row_stride).max(1) * self.row_stride);
        for start in (0..size).step_by(strip) {
            let Ok(rows) = self.buffer.raw.get_mapped_range(start as u64..size.min(start + strip) as u64) else {
                return false;
            };
            rows.chunks(self.row_stride).for_each(|row| on_row(&row[..self.row_bytes]));
        }
        true
    }
}
