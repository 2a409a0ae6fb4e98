//! Seeded damage to every fixture. The importer may refuse the result, but it must not panic, hang, allocate hugely
//! or hand the core an unsound model. `MUTATIONS` sets how many are tried on each.

use crate::fixture::{Gltf, run};
use crate::obj::{HOUSE, LIBRARY};
use crate::pose::assert_sound;
use serde_json::{Value, json};
use shaderyard::assets::import::{Format, Limits};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// Small limits, so that what they allow is quick and what slips past them stands out.
const LIMITS: Limits = Limits { triangles: 10_000, bytes: 1 << 20, binding: 1 << 16 };
const LARGEST_ALLOCATION: usize = 16 << 20;

thread_local!(static LARGEST: Cell<usize> = const { Cell::new(0) });

struct Watched;

// SAFETY: it only forwards to the system's allocator.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.set(LARGEST.get().max(layout.size()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watched = Watched;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as usize % limit
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn damage_bytes(&mut self, bytes: &mut [u8]) {
        let at = self.below(bytes.len() - 3);
        match self.below(3) {
            0 => bytes[at] ^= 1 << self.below(8),
            1 => bytes[at] = self.below(256) as u8,
            _ => {
                let word = self.pick(&[0, u32::MAX, 1 << 31, 0x7fc0_0000, 0x7f80_0000, 0x7f7f_ffff, 0xffff, 1]);
                bytes[at / 4 * 4..][..4].copy_from_slice(&word.to_le_bytes());
            }
        }
    }

    fn damage_json(&mut self, root: &mut Value) {
        let mut pointers = vec![String::new()];
        let mut next = 0;
        while let Some(pointer) = pointers.get(next).cloned() {
            match root.pointer(&pointer).unwrap() {
                Value::Array(items) => pointers.extend((0..items.len()).map(|index| format!("{pointer}/{index}"))),
                Value::Object(entries) => pointers.extend(entries.keys().map(|key| format!("{pointer}/{key}"))),
                _ => {}
            }
            next += 1;
        }
        let value = match self.below(5) {
            0 => self.below(8).into(),
            1 => self.pick(&[-1.0, 0.5, 1e-30, 65536.0, 3e6, 4_294_967_295.0, 1e19, 1e38, -1e300]).into(),
            2 => self.pick(&[json!(null), json!(true), json!(""), json!([]), json!({}), json!([0, 0])]),
            3 => self.pick(&[json!("SCALAR"), json!("MAT4"), json!("CUBICSPLINE"), json!("weights"), json!(5120)]),
            _ => root.pointer(&self.pick(&pointers)).unwrap().clone(),
        };
        *root.pointer_mut(&self.pick(&pointers)).unwrap() = value;
    }

    fn damage_text(&mut self, text: &str) -> Vec<u8> {
        let mut words: Vec<&str> = text.split_inclusive([' ', '\n', '/']).collect();
        for _ in 0..=self.below(3) {
            let odd =
                ["", "0 ", "-9 ", "4294967296 ", "nan ", "1e39 ", "é ", "\n", "f 1 3 2 4 5 ", "-s ", "//", "\\\n"];
            let (at, word) = (self.below(words.len()), [self.pick(&odd), self.pick(&words)]);
            words[at] = self.pick(&word);
        }
        let mut bytes = words.concat().into_bytes();
        self.damage_bytes(&mut bytes);
        bytes
    }
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("MUTATIONS").map_or(500, |count| count.parse().unwrap())
}

/// Whether it loaded.
fn survives(label: &str, format: Format, bytes: &[u8], side_file: &[u8]) -> bool {
    LARGEST.set(0);
    let outcome = std::panic::catch_unwind(|| {
        run(format, bytes, LIMITS, &|_| Some(side_file.to_vec())).map(|imported| assert_sound(&imported.model)).is_ok()
    });
    assert!(LARGEST.get() <= LARGEST_ALLOCATION, "{label} allocated {} bytes at once", LARGEST.get());
    outcome.unwrap_or_else(|_| panic!("{label} panicked"))
}

#[test]
fn damaged_gltf_files() {
    let moved = json!({ "KHR_texture_transform": { "rotation": 1, "scale": [2, 2] } });
    let material = json!({
        "alphaMode": "MASK",
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "extensions": moved } },
        "normalTexture": { "index": 1, "texCoord": 0 },
    });
    let fixtures = [
        Gltf::skinned(),
        Gltf::morphing(),
        Gltf::sparse(),
        Gltf::instanced(),
        Gltf::draco(),
        Gltf::meshopt("KHR_meshopt_compression", 1),
        Gltf::with_material(material),
    ];
    for (number, fixture) in fixtures.iter().enumerate() {
        let loaded = seeds().filter(|&seed| {
            let (mut random, mut gltf) = (Random(seed), fixture.clone());
            for _ in 0..=random.below(3) {
                if random.below(2) == 0 {
                    random.damage_json(&mut gltf.json)
                } else {
                    random.damage_bytes(&mut gltf.bytes)
                }
            }
            let mut file = gltf.glb();
            if random.below(10) == 0 {
                random.damage_bytes(&mut file[..24]);
            }
            survives(&format!("fixture {number} with seed {seed}"), Format::Gltf, &file, &[])
        });
        assert!(loaded.count() > seeds().count() / 20, "the damage to fixture {number} hardly gets past the parser");
    }
}

#[test]
fn damaged_obj_files() {
    let loaded = seeds().filter(|&seed| {
        let mut random = Random(seed);
        survives(&format!("seed {seed}"), Format::Obj, &random.damage_text(HOUSE), &random.damage_text(LIBRARY))
    });
    assert!(loaded.count() > seeds().count() / 20);
}
