//! The pieces that units and props are built from: bevelled boxes, cylinders and surfaces of revolution (lathes).
//! They are measured in centimetres.

use super::sheet::{Point, Sheets, sin_cos_turns};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

/// sRGB, then a flag that is 1 where a team's colour replaces it.
pub type Paint = [u8; 4];

/// A lathe's outline from top to bottom: radius (0 to 100) and height (100 to −100). A repeated point is a crease.
pub type Profile = &'static [[i8; 2]];

/// The largest scale at which all of the tank's pieces fit in the `palette` image.
const UV_PER_CENTIMETRE: f32 = 0.0005;

/// Packs UV islands in rows into one half of the `palette` image. One half has the team mask set.
#[derive(Default)]
pub struct AtlasPacker {
    next: Vec2,
    bottom: f32,
}

impl AtlasPacker {
    /// Gives the centre of a new rectangle. A margin keeps small mip levels from blending in the image's other half.
    fn allocate(&mut self, half_size: Vec2, half: u8) -> Vec2 {
        let size = half_size * 2.0 + 0.008;
        if self.next.x + size.x > 0.38 {
            self.next = vec2(0.0, self.bottom);
        }
        self.bottom = self.bottom.max(self.next.y + size.y);
        self.next.x += size.x;
        self.next + size * vec2(-0.5, 0.5) + vec2(0.06 + 0.5 * f32::from(half), 0.0)
    }
}

#[derive(Clone, Copy)]
pub struct Piece {
    /// Empty for a box or a cylinder.
    profile: Profile,
    center: [i16; 3],
    size: [i16; 3],
    /// Degrees about X, then Y, then Z.
    angles: [i8; 3],
    paint: Paint,
    /// 0 for a rectangle with bevelled corners.
    sides: u8,
    bevel: u8,
    /// How much narrower the top is than the bottom, in percent.
    taper: i8,
    /// How far its vertices are displaced to roughen it.
    dents: u8,
    mirrored: bool,
    copies: u8,
    /// The distance between copies along Z. With 0, they form a ring about Y.
    spacing: u8,
}

pub const fn block(center: [i16; 3], size: [i16; 3], bevel: u8, paint: Paint) -> Piece {
    Piece { bevel, ..lathe(center, size, &[], 0, paint) }
}

pub const fn cylinder(center: [i16; 3], size: [i16; 3], bevel: u8, sides: u8, paint: Paint) -> Piece {
    Piece { bevel, ..lathe(center, size, &[], sides, paint) }
}

pub const fn lathe(center: [i16; 3], size: [i16; 3], profile: Profile, sides: u8, paint: Paint) -> Piece {
    let angles = [0; 3];
    Piece {
        profile,
        center,
        size,
        angles,
        paint,
        sides,
        bevel: 0,
        taper: 0,
        dents: 0,
        mirrored: false,
        copies: 1,
        spacing: 0,
    }
}

impl Piece {
    pub const fn rotated(self, angles: [i8; 3]) -> Piece {
        Piece { angles, ..self }
    }

    /// Lays it down with its top to the front.
    pub const fn forward(self) -> Piece {
        self.rotated([90, 0, 0])
    }

    /// Lays it down with its top toward +X.
    pub const fn sideways(self) -> Piece {
        self.rotated([0, 0, -90])
    }

    pub const fn tapered(self, taper: i8) -> Piece {
        Piece { taper, ..self }
    }

    pub const fn dented(self, dents: u8) -> Piece {
        Piece { dents, ..self }
    }

    /// Adds its mirror image in X.
    pub const fn pair(self) -> Piece {
        Piece { mirrored: true, ..self }
    }

    pub const fn row(self, copies: u8, spacing: u8) -> Piece {
        Piece { copies, spacing, ..self }
    }

    pub const fn ring(self, copies: u8) -> Piece {
        self.row(copies, 0)
    }

    /// With `palette`, each copy gets its own UV island, in the half of that image that its team flag selects.
    pub fn build(&self, sheets: &mut Sheets, mut palette: Option<&mut [AtlasPacker; 2]>) {
        let columns = if self.sides == 0 { 8 } else { i32::from(self.sides) };
        let rows = if self.profile.is_empty() { 5 } else { self.profile.len() as i32 - 1 };
        let [red, green, blue, team] = self.paint;
        let unwrapped = self.unwrap_uvs(columns as usize, rows as usize);
        let half_size = unwrapped.iter().fold(Vec2::ZERO, |max, point| max.max(point.abs()));
        for copy in 0..self.copies << u8::from(self.mirrored) {
            let middle = palette.as_mut().map(|halves| halves[usize::from(team)].allocate(half_size, team));
            let side = if copy < self.copies { 1 } else { -1 };
            sheets.add_smooth(columns as u32, rows as u32, &|column, row| {
                // A mirrored copy reverses its columns, to keep the winding order.
                let (around, down) = ((column * side).rem_euclid(columns) as usize, row.clamp(0, rows) as usize);
                let local = self.local_position(around, down);
                let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
                // Darker toward its underside, which stands in for ambient occlusion.
                let shade = 0.91 + 0.18 * local.y / f32::from(self.size[1]);
                Point {
                    position: self.model_position(local, f32::from(copy % self.copies))
                        * vec3(side as f32, 1.0, 1.0)
                        * 0.01,
                    uv: middle.map_or(uv, |middle| middle + unwrapped[around * (rows as usize + 1) + down]),
                    color: vec3(red.into(), green.into(), blue.into()) * shade,
                }
            });
        }
    }

    /// Unwraps its UVs radially from its top, column by column, without overlap so that it can be painted.
    fn unwrap_uvs(&self, columns: usize, rows: usize) -> Vec<Vec2> {
        let mut points = Vec::new();
        for column in 0..columns {
            let outward = self.local_position(column, 2).xz().normalize_or_zero();
            let (mut last, mut arc_length) = (self.local_position(column, 0) * Vec3::Y, 0.0);
            for row in 0..=rows {
                let here = self.local_position(column, row);
                // The underside is seldom seen, so it gets little of the image.
                arc_length += here.distance(last) * if here.xz() == Vec2::ZERO { 0.1 } else { 1.0 };
                points.push(outward * arc_length * UV_PER_CENTIMETRE);
                last = here;
            }
        }
        points
    }

    /// A vertex in the piece's own space.
    fn local_position(&self, column: usize, row: usize) -> Vec3 {
        let (half, bevel) = (to_vec3(self.size) * 0.5, f32::from(self.bevel));
        let (scale, inset, y) = match self.profile.get(row) {
            Some(&[radius, height]) => (f32::from(radius) * 0.01, 0.0, f32::from(height) * 0.01 * half.y),
            None => {
                let (from_end, sign) = if row < 3 { (row, 1.0) } else { (5 - row, -1.0) };
                let inset = if from_end < 2 { bevel } else { 0.0 };
                (from_end.min(1) as f32, inset, (half.y - bevel + inset) * sign)
            }
        };
        let radius = vec2(half.x, half.z) - inset;
        let around = if self.sides == 0 {
            let corner = sin_cos_turns((column / 2) as f32 * 0.25 + 0.125).signum();
            (radius - bevel + inset) * corner + sin_cos_turns(column.div_ceil(2) as f32 * 0.25) * (bevel - inset)
        } else {
            radius * sin_cos_turns(column as f32 / f32::from(self.sides))
        };
        let around = around * scale * (1.0 - f32::from(self.taper) * 0.005 * (y / half.y + 1.0));
        vec3(around.x, y, around.y)
    }

    /// Moves a vertex of one copy into the model's space.
    fn model_position(&self, local: Vec3, copy: f32) -> Vec3 {
        let mut point = local;
        for axis in 0..3 {
            point = rotate(point, axis, f32::from(self.angles[axis]) / 360.0);
        }
        point += to_vec3(self.center);
        point.z += copy * f32::from(self.spacing);
        if self.spacing == 0 {
            point = rotate(point, 1, copy / f32::from(self.copies));
        }
        // Dents depend on position alone, so seams stay closed.
        let phase = point.dot(vec3(0.031, 0.047, 0.023));
        point + sin_cos_turns(phase).extend(sin_cos_turns(phase * 1.7).x) * f32::from(self.dents)
    }
}

fn to_vec3([x, y, z]: [i16; 3]) -> Vec3 {
    vec3(x.into(), y.into(), z.into())
}

fn rotate(point: Vec3, axis: usize, turns: f32) -> Vec3 {
    let (mut point, a, b) = (point.to_array(), (axis + 1) % 3, (axis + 2) % 3);
    let Vec2 { x: sin, y: cos } = sin_cos_turns(turns);
    (point[a], point[b]) = (point[a] * cos - point[b] * sin, point[a] * sin + point[b] * cos);
    point.into()
}
