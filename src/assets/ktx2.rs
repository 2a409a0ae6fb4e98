//! KTX2 (Basis Universal) to pixels. It is a module of its own because the transcoder outweighs the importer.

use basisu::{DecodeFlags, TargetFormat, Transcoder};

/// The largest level's RGBA bytes, top row first. The caller has checked its size.
pub fn transcode(file: &[u8]) -> Option<Vec<u8>> {
    let texture = Transcoder::new(file).ok()?;
    // The transcoder allocates whatever the level's index says that it inflates to. No block takes more than a byte a pixel.
    let inflated = u64::from_le_bytes(*file.get(96..)?.first_chunk()?);
    let (width, height) = texture.base_dimensions();
    if inflated > (u64::from(width) + 12) * (u64::from(height) + 12) * u64::from(texture.face_count().min(6)) {
        return None;
    }
    texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).ok()
}
