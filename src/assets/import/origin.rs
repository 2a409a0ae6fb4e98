//! Models far from their file's origin. At survey coordinates an `f32` steps by half a metre, here and on the GPU, so
//! such a model is read again about a point of its own, which is subtracted in `f64`.

use crate::assets::Bounds;
use glam::DVec3;

/// From here on an `f32` steps by a centimetre or so.
pub const FAR: f32 = 65_536.0;
/// A far model within this many of its own sizes would gain little by being moved.
const MIN_GAIN: f32 = 8.0;
/// At this many of its own sizes, in any unit, an `f32` steps by a thousandth of a model.
const COARSE: f32 = 16_384.0;

/// A round point near the middle of a model that must be moved. Any other stays where its author put it.
pub fn choose(bounds: Bounds) -> Option<DVec3> {
    let (distance, size) = (bounds.center().abs().max_element(), bounds.size().max_element());
    let is_far = distance >= FAR && distance > size * MIN_GAIN;
    if bounds.is_empty() || !distance.is_finite() || !(is_far || size > 0.0 && distance > size * COARSE) {
        return None;
    }
    let step = if size > 0.0 { 10f64.powf(f64::from(size).log10().floor()) } else { 1.0 };
    Some(((bounds.min.as_dvec3() + bounds.max.as_dvec3()) / (2.0 * step)).round() * step)
}
