//! What presses a lawn down: a box for each thing that stands in it, and fading prints where things have been.
//! They are kept in the lawn's own space, so a trail has no resolution, suits any shape and moves with its lawn.

use super::Lawn;
use crate::model::{Bounds, Model};
use glam::{Affine3A, Vec3, Vec3A};

/// Past this many prints on one lawn, the oldest stand up early.
const MOST_PRINTS: usize = 8192;
/// A move of more prints than this in one frame is a jump, and leaves no trail between its ends.
const LONGEST_STRIDE: f32 = 32.0;

/// Something that bends blades: the cube from −1 to 1, placed in the world and rounded off.
pub struct Pusher {
    id: u32,
    world_from_box: Affine3A,
    bounds: Bounds,
    half_size: Vec3,
}

#[derive(Clone, Copy)]
struct Print {
    pusher: u32,
    lawn_from_box: Affine3A,
    heading: Vec3A,
    age: f32,
}

#[derive(Default)]
pub struct Trail {
    /// For each pusher in the lawn, the last print that it made.
    standing: Vec<Print>,
    /// Oldest first.
    prints: Vec<Print>,
}

/// A print or a pusher, in the world.
pub struct Press {
    pub bounds: Bounds,
    /// The three half axes, the centre with the strength, and the heading.
    pub rows: [[f32; 4]; 5],
}

const CUBE: Bounds = Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE };

/// A model's box, narrowed to what stands in the grass: a tree's trunk, a tank's tracks.
pub fn footprint(model: &Model, bounds: Bounds) -> Bounds {
    let ankle = bounds.min.y + bounds.size().y * 0.12;
    let mut feet = Bounds::EMPTY;
    for primitive in &model.primitives {
        for vertex in primitive.mesh.vertices.iter().filter(|vertex| vertex.position.y <= ankle) {
            feet = feet.with(vertex.position);
        }
    }
    feet.max.y = bounds.max.y;
    // What stands on a point still has some width.
    feet.grown(bounds.size().min_element() * 0.04)
}

impl Pusher {
    /// `id` is the object's slot. An object does not push its own grass.
    pub fn new(id: u32, world_from_box: Affine3A) -> Pusher {
        let axes = world_from_box.matrix3;
        let half_size = Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        Pusher { id, world_from_box, bounds: CUBE.transformed(&world_from_box), half_size }
    }

    /// Sheets, and things bigger than the lawn, are the ground, the water or the room: they would flatten all of it.
    fn presses(&self, lawn: &Lawn) -> bool {
        let half = self.half_size;
        self.id != lawn.object
            && overlap(self.bounds, lawn.bounds.grown(lawn.length * 1.2))
            && half.min_element() > half.max_element() * 0.01
            && half.max_element() < lawn.bounds.radius() * 1.5
    }
}

impl Trail {
    pub fn is_regrowing(&self) -> bool {
        !self.prints.is_empty()
    }

    /// Moves on by `seconds`, and lists what presses now, strongest first.
    pub fn advance(&mut self, lawn: &Lawn, pushers: &[Pusher], seconds: f32) -> Vec<Press> {
        let world_from_lawn = &lawn.transform;
        let lawn_from_world = world_from_lawn.inverse();
        for print in &mut self.prints {
            print.age += seconds;
        }
        let mut before = std::mem::take(&mut self.standing);
        // Pushers come in the same order each frame, so each is found at the end.
        before.reverse();
        let mut presses = Vec::new();
        for pusher in pushers.iter().filter(|pusher| pusher.presses(lawn)) {
            let now = lawn_from_world * pusher.world_from_box;
            let mut last = Print { pusher: pusher.id, lawn_from_box: now, heading: Vec3A::ZERO, age: 0.0 };
            if let Some(index) = before.iter().rposition(|print| print.pusher == pusher.id) {
                last = before.remove(index);
            }
            let moved = now.translation - last.lawn_from_box.translation;
            // With the swing of an axis, turning on the spot leaves prints too.
            let swing = now.matrix3.z_axis - last.lawn_from_box.matrix3.z_axis;
            let way = (world_from_lawn.matrix3 * moved).length() + (world_from_lawn.matrix3 * swing).length() * 0.5;
            let strides = way / (pusher.half_size.min_element() * 0.6 + lawn.length * 0.15);
            if strides >= 1.0 {
                let count = if strides > LONGEST_STRIDE { 1 } else { strides as u32 };
                last.heading = moved;
                for _ in 0..count {
                    self.prints.push(last);
                    last.lawn_from_box.translation += moved / count as f32;
                }
                last.lawn_from_box = now;
            }
            self.standing.push(last);
            presses.push(press(&Print { lawn_from_box: now, ..last }, lawn, 1.0));
        }
        self.prints.append(&mut before);
        let faded = self.prints.iter().take_while(|print| print.age >= lawn.regrow).count();
        self.prints.drain(..faded.max(self.prints.len().saturating_sub(MOST_PRINTS)));
        for print in self.prints.iter().rev() {
            let grown = print.age / lawn.regrow;
            presses.push(press(print, lawn, 1.0 - grown * grown * (3.0 - 2.0 * grown)));
        }
        presses
    }
}

fn press(print: &Print, lawn: &Lawn, strength: f32) -> Press {
    let placed = lawn.transform * print.lawn_from_box;
    let (axes, heading) = (placed.matrix3, (lawn.transform.matrix3 * print.heading).normalize_or_zero());
    let rows = [axes.x_axis, axes.y_axis, axes.z_axis, placed.translation, heading];
    Press { bounds: CUBE.transformed(&placed).grown(lawn.length * 1.2), rows: rows.map(|v| [v.x, v.y, v.z, strength]) }
}

pub fn overlap(a: Bounds, b: Bounds) -> bool {
    a.min.cmple(b.max).all() && b.min.cmple(a.max).all()
}
