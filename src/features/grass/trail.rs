//! What presses a lawn down: a box for each thing that stands in it, and fading prints where things have been.
//! They are kept in the lawn's own space, so a trail has no resolution, suits any shape and moves with its lawn.

use super::lawn::Lawn;
use crate::assets::Bounds;
use crate::ids::ObjectId;
use crate::shared_struct::shared_struct;
use glam::{Affine3A, Vec3, Vec3A};

/// Past this many prints on one lawn, the oldest stand up early.
const MAX_PRINTS: usize = 8192;
/// A move of more prints than this in one frame is a jump, and leaves no trail between its ends.
const MAX_PRINTS_PER_STEP: f32 = 32.0;

/// Something that bends blades: the cube from −1 to 1, placed in the world and rounded off.
pub struct Pusher {
    /// None for the pointer.
    id: Option<ObjectId>,
    world_from_box: Affine3A,
    bounds: Bounds,
    half_size: Vec3,
}

/// A footprint: where a pusher has been.
#[derive(Clone, Copy)]
struct Print {
    pusher: Option<ObjectId>,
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
#[derive(PartialEq)]
pub struct Press {
    pub bounds: Bounds,
    pub shape: GpuPress,
}

shared_struct! {
    /// A box with rounded edges.
    pub struct GpuPress as GpuPress {
        pub half_x: Vec3,
        pub half_y: Vec3,
        pub half_z: Vec3,
        pub center: Vec3,
        /// The way that it was moving.
        pub heading: Vec3,
        /// Falls from 1 as the grass stands up again.
        pub strength: f32,
    }
}

const CUBE: Bounds = Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE };

impl Pusher {
    pub fn new(id: Option<ObjectId>, world_from_box: Affine3A) -> Pusher {
        let axes = world_from_box.matrix3;
        let half_size = Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        Pusher { id, world_from_box, bounds: CUBE.transformed(&world_from_box), half_size }
    }

    /// An object does not push its own grass.
    /// Sheets, and things bigger than the lawn, are the ground, the water or the room: they would flatten all of it.
    fn presses(&self, lawn: &Lawn) -> bool {
        let half = self.half_size;
        self.id != Some(lawn.object)
            && self.bounds.overlaps(lawn.bounds.grown(lawn.grass.length * 1.2))
            && half.min_element() > half.max_element() * 0.01
            && half.max_element() < lawn.bounds.radius() * 1.5
    }
}

impl Trail {
    pub fn is_regrowing(&self) -> bool {
        !self.prints.is_empty()
    }

    /// Moves on by `seconds`, and lists what presses now, strongest first.
    pub fn advance<'a>(
        &mut self,
        lawn: &Lawn,
        pushers: impl IntoIterator<Item = &'a Pusher>,
        seconds: f32,
    ) -> Vec<Press> {
        let world_from_lawn = &lawn.transform;
        let lawn_from_world = world_from_lawn.inverse();
        for print in &mut self.prints {
            print.age += seconds;
        }
        let mut before = std::mem::take(&mut self.standing);
        // Pushers come in the same order each frame, so each is found at the end.
        before.reverse();
        let mut presses = Vec::new();
        for pusher in pushers.into_iter().filter(|pusher| pusher.presses(lawn)) {
            let now = lawn_from_world * pusher.world_from_box;
            let mut last = Print { pusher: pusher.id, lawn_from_box: now, heading: Vec3A::ZERO, age: 0.0 };
            if let Some(index) = before.iter().rposition(|print| print.pusher == pusher.id) {
                last = before.remove(index);
            }
            let moved = now.translation - last.lawn_from_box.translation;
            // With the swing of an axis, turning on the spot leaves prints too.
            let swing = now.matrix3.z_axis - last.lawn_from_box.matrix3.z_axis;
            let way = (world_from_lawn.matrix3 * moved).length() + (world_from_lawn.matrix3 * swing).length() * 0.5;
            let strides = way / (pusher.half_size.min_element() * 0.6 + lawn.grass.length * 0.15);
            if strides >= 1.0 {
                let count = if strides > MAX_PRINTS_PER_STEP { 1 } else { strides as u32 };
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
        let faded = self.prints.iter().take_while(|print| print.age >= lawn.grass.regrow).count();
        self.prints.drain(..faded.max(self.prints.len().saturating_sub(MAX_PRINTS)));
        for print in self.prints.iter().rev() {
            let grown = print.age / lawn.grass.regrow;
            presses.push(press(print, lawn, 1.0 - grown * grown * (3.0 - 2.0 * grown)));
        }
        presses
    }
}

fn press(print: &Print, lawn: &Lawn, strength: f32) -> Press {
    let placed = lawn.transform * print.lawn_from_box;
    let heading = (lawn.transform.matrix3 * print.heading).normalize_or_zero();
    let shape = GpuPress {
        half_x: placed.x_axis.into(),
        half_y: placed.y_axis.into(),
        half_z: placed.z_axis.into(),
        center: placed.translation.into(),
        heading: heading.into(),
        strength,
    };
    Press { bounds: CUBE.transformed(&placed).grown(lawn.grass.length * 1.2), shape }
}
