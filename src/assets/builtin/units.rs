//! The tank and the worker. Both stand on y = 0 and face +Z.

use super::piece::{Paint, Piece, Profile, block, cylinder, lathe};

// A team's colour is multiplied by the paint's brightest channel, so these two team paints have one at 255.
const KHAKI: Paint = [255, 214, 140, 1];
const AMBER: Paint = [255, 190, 56, 1];
const IVORY: Paint = [232, 226, 210, 0];
const STEEL: Paint = [138, 146, 156, 0];
const IRON: Paint = [74, 80, 92, 0];
const SOOT: Paint = [30, 34, 44, 0];
const LAMP: Paint = [255, 232, 150, 0];
const EYE: Paint = [150, 245, 255, 0];

const DOME: Profile = &[[0, 100], [45, 80], [80, 25], [100, -100], [0, -100]];
const ROD: Profile = &[[0, 100], [100, 96], [100, -96], [0, -100]];
const DISC: Profile = &[[0, 100], [100, 100], [100, -100]];
const MUZZLE: Profile = &[[0, 30], [56, 30], [60, 100], [86, 100], [100, 76], [100, -60], [66, -100]];
const TYRE: Profile = &[[68, 80], [74, 100], [92, 100], [100, 80], [100, -100], [0, -100]];
const HUB: Profile = &[[0, 100], [30, 90], [38, 10], [38, 10], [100, -30]];
const HARD_HAT: Profile = &[[0, 100], [40, 82], [70, 30], [82, -55], [100, -75], [100, -100], [0, -100]];

pub const HULL: &[Piece] = &[
    block([0, 50, 0], [116, 56, 228], 12, IRON).tapered(-12),
    block([0, 92, -2], [136, 44, 262], 8, IVORY).tapered(16),
    // Track guards, short enough to leave the belts in sight.
    block([86, 92, -26], [66, 16, 142], 5, KHAKI).tapered(8).pair(),
    block([116, 78, -68], [9, 30, 40], 3, KHAKI).row(3, 43).pair(),
    block([90, 105, -62], [34, 14, 48], 3, STEEL).pair(),
    // The nose, with its stripe and lamps.
    block([0, 74, 124], [112, 30, 36], 8, STEEL).rotated([24, 0, 0]),
    block([0, 112, 86], [44, 8, 48], 3, KHAKI),
    cylinder([43, 102, 113], [24, 22, 24], 3, 12, IRON).forward().pair(),
    lathe([43, 102, 126], [18, 6, 18], DOME, 12, LAMP).forward().pair(),
    // The engine.
    block([0, 115, -107], [62, 7, 7], 2, IRON).row(3, 11),
    lathe([46, 118, -122], [19, 46, 19], MUZZLE, 10, IRON).rotated([-22, 0, 0]).pair(),
    cylinder([0, 84, -138], [34, 70, 34], 4, 14, KHAKI).sideways(),
];

pub const TURRET: &[Piece] = &[
    cylinder([0, 118, -6], [100, 14, 100], 2, 20, IRON),
    block([0, 150, -10], [124, 56, 136], 15, KHAKI).tapered(22),
    block([0, 152, -78], [72, 28, 30], 6, IVORY),
    cylinder([56, 149, -8], [30, 12, 30], 3, 14, IVORY).rotated([0, 0, -78]).pair(),
    // The gun.
    block([0, 148, 54], [54, 38, 32], 9, IVORY),
    cylinder([0, 149, 82], [30, 34, 30], 3, 16, IRON).forward(),
    cylinder([0, 149, 124], [21, 76, 21], 1, 16, STEEL).forward(),
    lathe([0, 149, 164], [32, 30, 32], MUZZLE, 16, IRON).forward(),
    lathe([0, 149, 168], [20, 4, 20], DISC, 16, SOOT).forward(),
    // The hatch, a periscope and the aerial.
    cylinder([14, 181, -20], [46, 10, 46], 2, 16, IRON),
    lathe([14, 190, -20], [40, 9, 40], DOME, 16, IVORY),
    block([-20, 181, 14], [20, 12, 16], 3, IRON),
    lathe([-28, 200, -50], [4, 60, 4], ROD, 6, IRON).tapered(40),
    cylinder([-28, 231, -50], [8, 8, 8], 2, 8, KHAKI),
];

pub const WHEELS: &[Piece] = &[
    lathe([86, 32, -78], [49, 48, 49], TYRE, 16, IRON).sideways().row(4, 52).pair(),
    lathe([108, 32, -78], [36, 12, 36], HUB, 16, IVORY).sideways().row(4, 52).pair(),
    lathe([86, 56, -116], [37, 46, 37], TYRE, 14, IRON).sideways().row(2, 232).pair(),
    lathe([107, 56, -116], [27, 12, 27], HUB, 14, STEEL).sideways().row(2, 232).pair(),
];

/// A robot in a hard hat. Armies draw thousands, so its small pieces have few sides.
pub const WORKER: &[Piece] = &[
    block([14, 7, 4], [21, 14, 32], 4, IRON).tapered(16).pair(),
    lathe([13, 24, 0], [13, 26, 13], DISC, 6, STEEL).pair(),
    block([0, 53, 0], [42, 42, 32], 8, AMBER).tapered(-16),
    lathe([0, 56, 18], [17, 4, 17], DISC, 8, IVORY).forward(),
    block([0, 57, -23], [32, 34, 16], 4, STEEL),
    lathe([31, 59, 1], [12, 26, 12], ROD, 6, IVORY).rotated([-10, 0, 24]).pair(),
    lathe([37, 42, 4], [18, 17, 18], DOME, 6, IRON).rotated([-10, 0, 18]).pair(),
    block([0, 93, 1], [54, 38, 44], 9, IVORY),
    block([0, 92, 21], [41, 23, 8], 3, SOOT),
    lathe([10, 92, 25], [9, 2, 13], DISC, 8, EYE).forward().pair(),
    lathe([0, 119, 2], [68, 24, 64], HARD_HAT, 12, AMBER).rotated([-7, 0, 0]),
    lathe([0, 123, 23], [13, 9, 13], DISC, 8, LAMP).rotated([80, 0, 0]),
];
