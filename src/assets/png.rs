//! PNG to pixels. Safari multiplies colour by alpha whatever it is asked, which destroys team masks and data.

use png::{ColorType, Decoder, Transformations};
use std::io::Cursor;

/// Straight RGBA bytes, top row first.
pub struct Rgba {
    pub bytes: Vec<u8>,
    pub width: usize,
    pub height: usize,
}

/// `None` for a damaged file. A side longer than `max_side` is scaled down to it. The caller has checked the size.
pub fn decode(file: &[u8], max_side: usize) -> Option<Rgba> {
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().ok()?;
    let mut bytes = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut bytes).ok()?;
    bytes.truncate(frame.buffer_size());
    match frame.color_type {
        ColorType::Rgba => {}
        ColorType::GrayscaleAlpha => {
            let pixels = bytes.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]);
            bytes = pixels.collect::<Vec<_>>().into_flattened();
        }
        _ => return None,
    }
    let image = Rgba { bytes, width: frame.width as usize, height: frame.height as usize };
    Some(if image.width.max(image.height) > max_side { image.scaled_down(max_side) } else { image })
}

impl Rgba {
    /// A box filter. Each channel is averaged on its own, so that colour under zero alpha counts.
    fn scaled_down(&self, max_side: usize) -> Rgba {
        let (width, height) = (self.width.min(max_side), self.height.min(max_side));
        let span = |index: usize, from: usize, to: usize| index * from / to..(index + 1) * from / to;
        let pixels = self.bytes.as_chunks::<4>().0;
        let mut bytes = Vec::with_capacity(width * height * 4);
        for rows in (0..height).map(|y| span(y, self.height, height)) {
            for columns in (0..width).map(|x| span(x, self.width, width)) {
                let covered = rows.clone().flat_map(|row| &pixels[row * self.width..][columns.clone()]);
                let sum = covered.fold(glam::UVec4::ZERO, |sum, pixel| sum + glam::UVec4::from(pixel.map(u32::from)));
                let count = (rows.len() * columns.len()) as u32;
                bytes.extend(((sum + count / 2) / count).to_array().map(|mean| mean as u8));
            }
        }
        Rgba { bytes, width, height }
    }
}
