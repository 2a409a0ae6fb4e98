//! Pickups and scenery, standing on y = 0. Pieces in greys take their colour from the material, which a scene can set.

use super::piece::{Paint, Piece, Profile, block, cylinder, lathe};

const PLAIN: Paint = [255, 255, 255, 0];
const DIM: Paint = [218, 218, 218, 0];
const PLANK: Paint = [214, 158, 92, 0];
const BATTEN: Paint = [158, 104, 58, 0];
const BARK: Paint = [112, 76, 52, 0];
const CHAR: Paint = [46, 38, 36, 0];
const IRON: Paint = [104, 112, 124, 0];
const GLASS: Paint = [206, 232, 240, 0];

const BALL: Profile = &[
    [0, 100],
    [43, 90],
    [68, 73],
    [86, 51],
    [97, 26],
    [100, 0],
    [97, -26],
    [86, -51],
    [68, -76],
    [43, -100],
    [0, -100],
];
const LUMP: Profile = &[[0, 100], [58, 80], [96, 26], [96, -34], [60, -82], [0, -100]];
const BOULDER: Profile = &[[0, 100], [56, 88], [90, 20], [100, -50], [84, -100], [0, -100]];
const HOOP: Profile = &[[56, 0], [62, 70], [78, 100], [94, 70], [100, 0], [94, -70], [78, -100], [62, -70], [56, 0]];
const RIM: Profile = &[[76, 40], [82, 100], [95, 100], [100, 60], [100, -60], [95, -100], [82, -100], [76, -40]];
const BRILLIANT: Profile = &[[0, 100], [54, 100], [84, 72], [100, 36], [58, -36], [0, -100]];
const TRUNK: Profile = &[[0, 100], [46, 100], [52, -20], [66, -72], [100, -100], [0, -100]];
const BOUGHS: Profile = &[[0, 100], [48, -10], [100, -84], [84, -100], [0, -80]];

pub const GEM: &[Piece] = &[lathe([0, 35, 0], [76, 70, 76], BRILLIANT, 8, PLAIN)];

pub const COIN: &[Piece] = &[
    lathe([0, 38, 0], [76, 13, 76], RIM, 32, PLAIN).forward(),
    cylinder([0, 38, 0], [62, 6, 62], 1, 16, DIM).forward(),
    block([0, 38, 0], [27, 27, 13], 3, PLAIN).rotated([0, 0, 45]),
];

pub const KEY: &[Piece] = &[
    lathe([0, 70, 0], [40, 10, 40], HOOP, 24, PLAIN).forward(),
    cylinder([0, 27, 0], [9, 54, 9], 2, 12, PLAIN),
    cylinder([0, 45, 0], [16, 6, 16], 2, 12, DIM),
    block([11, 8, 0], [20, 8, 6], 2, PLAIN),
    block([9, 20, 0], [16, 8, 6], 2, PLAIN),
];

pub const CRATE: &[Piece] = &[
    block([0, 36, -20], [62, 62, 21], 2, PLANK).row(3, 20),
    block([29, 36, 29], [11, 60, 11], 2, BATTEN).ring(4),
    block([0, 6, 29], [60, 11, 11], 2, BATTEN).ring(4),
    block([0, 65, 29], [60, 11, 11], 2, BATTEN).ring(4),
    block([0, 36, 30], [72, 10, 6], 1, BATTEN).rotated([0, 0, 45]).ring(4),
    block([29, 7, 29], [14, 14, 14], 2, IRON).ring(4),
    block([29, 65, 29], [14, 14, 14], 2, IRON).ring(4),
];

pub const FLASK: &[Piece] = &[lathe([0, 28, 0], [60, 56, 60], BALL, 24, PLAIN)];

pub const NECK: &[Piece] = &[
    cylinder([0, 59, 0], [24, 20, 24], 1, 16, GLASS).tapered(20),
    cylinder([0, 69, 0], [28, 7, 28], 2, 16, GLASS),
    cylinder([0, 54, 0], [28, 5, 28], 2, 16, BATTEN),
    cylinder([0, 77, 0], [15, 14, 15], 2, 12, PLANK).tapered(-24),
];

pub const ROCK: &[Piece] = &[
    lathe([-8, 30, 0], [112, 66, 92], BOULDER, 7, PLAIN).dented(4),
    lathe([46, 15, 22], [56, 36, 52], BOULDER, 6, DIM).dented(3),
];

pub const TREE_TRUNK: &[Piece] = &[lathe([0, 90, 0], [72, 180, 72], TRUNK, 7, BARK)];

pub const LEAVES: &[Piece] = &[
    lathe([0, 280, 0], [200, 180, 200], LUMP, 8, PLAIN).dented(8),
    lathe([64, 204, 20], [150, 126, 150], LUMP, 7, DIM).dented(7).ring(4),
];

pub const NEEDLES: &[Piece] = &[
    lathe([0, 155, 0], [230, 170, 230], BOUGHS, 9, DIM).dented(5),
    lathe([0, 245, 0], [180, 150, 180], BOUGHS, 8, DIM).dented(4),
    lathe([0, 335, 0], [124, 140, 124], BOUGHS, 7, PLAIN).dented(3),
];

pub const LOGS: &[Piece] = &[
    lathe([0, 3, 0], [100, 6, 100], BOULDER, 9, CHAR),
    cylinder([0, 23, 22], [14, 56, 14], 2, 7, BARK).tapered(20).rotated([-48, 16, 0]).ring(5),
];

pub const STONES: &[Piece] = &[lathe([0, 9, 56], [32, 20, 26], BOULDER, 6, PLAIN).dented(2).ring(10)];
