//! Structs that both Rust and WGSL read. Each is declared once, in Rust, and its WGSL is generated.

use glam::{IVec2, Mat4, UVec2, Vec2, Vec3, Vec4};

/// A Rust type with the bytes of a WGSL type.
pub trait WgslType {
    const NAME: &str;
}

macro_rules! wgsl_types {
    ($($rust:ty = $name:literal),*) => {
        $(impl WgslType for $rust { const NAME: &str = $name; })*
    };
}

wgsl_types! {
    u32 = "u32", i32 = "i32", f32 = "f32", [u8; 4] = "u32", UVec2 = "vec2u", IVec2 = "vec2i",
    Vec2 = "vec2f", Vec3 = "vec3f", Vec4 = "vec4f", Mat4 = "mat4x4f"
}

pub struct Field {
    pub name: &'static str,
    pub wgsl_type: &'static str,
    /// In bytes.
    pub offset: usize,
    pub size: usize,
}

pub struct Layout {
    pub name: &'static str,
    pub fields: &'static [Field],
    pub size: usize,
}

/// Declares a plain struct with a `LAYOUT`, under which WGSL knows it by the name after `as`.
macro_rules! shared_struct {
    (
        $(#[$meta:meta])*
        pub struct $name:ident as $wgsl_name:ident { $($(#[$field_meta:meta])* pub $field:ident: $ty:ty,)* }
    ) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $ty,)*
        }

        impl $name {
            pub const LAYOUT: $crate::shared_struct::Layout = $crate::shared_struct::Layout {
                name: stringify!($wgsl_name),
                fields: &[$($crate::shared_struct::Field {
                    name: stringify!($field),
                    wgsl_type: <$ty as $crate::shared_struct::WgslType>::NAME,
                    offset: std::mem::offset_of!($name, $field),
                    size: size_of::<$ty>(),
                }),*],
                size: size_of::<$name>(),
            };
        }
    };
}

pub(crate) use shared_struct;

impl Layout {
    /// The struct alone. Where a binding holds it, WGSL must add no padding: put a scalar after each `Vec3`.
    pub fn declaration(&self) -> String {
        let fields = join(self.fields.iter().map(|field| format!("{}: {}", field.name, field.wgsl_type)));
        format!("struct {} {{ {fields} }}\n", self.name)
    }

    /// For a struct that is stored as rows of four words: its declaration, `ROWS_Name`, and `read_Name(row, …)`.
    pub fn reader(&self) -> String {
        let (name, rows) = (self.name, self.size / 16);
        let parameters = join((0..rows).map(|row| format!("r{row}: vec4u")));
        let values = join(self.fields.iter().map(|field| {
            let words =
                (field.offset / 4..(field.offset + field.size) / 4).map(|at| format!("r{}[{}]", at / 4, at % 4));
            format!("bitcast<{}>({}({}))", field.wgsl_type, field.bits_type(), join(words))
        }));
        let function = format!("fn read_{name}({parameters}) -> {name} {{ return {name}({values}); }}");
        format!("{}const ROWS_{name} = {rows}u;\n{function}\n", self.declaration())
    }

    /// Its declaration, and `write_Name(value)`, which gives its rows. No field may cross from one row to the next.
    pub fn writer(&self) -> String {
        let (name, rows) = (self.name, self.size / 16);
        let values = join((0..rows).map(|row| {
            let fields = self.fields.iter().filter(|field| field.offset / 16 == row);
            let bits = fields.map(|field| format!("bitcast<{}>(value.{})", field.bits_type(), field.name));
            format!("vec4u({})", join(bits))
        }));
        let function = format!("fn write_{name}(value: {name}) -> array<vec4u, {rows}> {{ return array({values}); }}");
        format!("{}{function}\n", self.declaration())
    }
}

impl Field {
    /// The unsigned type of the same size.
    fn bits_type(&self) -> &'static str {
        ["u32", "vec2u", "vec3u", "vec4u"][self.size / 4 - 1]
    }
}

fn join(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
