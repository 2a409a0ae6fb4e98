//! Stores integers as URL-safe text: zigzag-encoded, then as a variable-length quantity in base64url digits.
//! Each character holds five bits, low bits first, and a continuation bit. This is not base64 of bytes.

use glam::{IVec2, ivec2};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// The bound on stored coordinates. It is small enough for an `f32` to hold them exactly.
pub const MAX_MAGNITUDE: i32 = (1 << 19) - 1;

#[derive(Default)]
pub struct Writer(pub String);

impl Writer {
    pub fn number(&mut self, value: i32) {
        let mut bits = ((value << 1) ^ (value >> 31)) as u32;
        while bits >= 32 {
            self.0.push(DIGITS[(bits & 31 | 32) as usize].into());
            bits >>= 5;
        }
        self.0.push(DIGITS[bits as usize].into());
    }

    /// Writes their count, then each point as its difference from the one before.
    pub fn points(&mut self, points: &[IVec2]) {
        self.number(points.len() as i32);
        let mut last = IVec2::ZERO;
        for &point in points {
            self.number(point.x - last.x);
            self.number(point.y - last.y);
            last = point;
        }
    }
}

/// Each method gives `None` where the text is damaged.
pub struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    pub fn number(&mut self) -> Option<i32> {
        let mut bits = 0;
        for shift in [0, 5, 10, 15, 20] {
            let character = self.0.split_off_first()?;
            let digit = DIGITS.iter().position(|digit| digit == character)? as i32;
            bits |= (digit & 31) << shift;
            if digit < 32 {
                return Some((bits >> 1) ^ -(bits & 1));
            }
        }
        None
    }

    /// Reads what [`Writer::points`] writes. An empty list counts as damage.
    pub fn points(&mut self) -> Option<Vec<IVec2>> {
        let count = self.number().filter(|&count| count > 0)?;
        let mut last = IVec2::ZERO;
        let next = |_| {
            last += ivec2(self.number()?, self.number()?);
            (last.abs().max_element() <= MAX_MAGNITUDE).then_some(last)
        };
        (0..count).map(next).collect()
    }
}
