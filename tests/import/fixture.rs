//! Writes small glTF files, and runs the importer as the page does.

use bytemuck::Pod;
use draco_core::{DataType, GeometryAttributeType, PointAttribute};
use glam::Vec3;
use meshoptimizer_rs::{Workspace, codec};
use serde_json::{Value, json};
use shaderyard::assets::import::{Failure, Format, Imported, Input, Limits};
use std::collections::HashMap;

pub const BYTE: u32 = 5121;
pub const SHORT: u32 = 5122;
pub const UNSIGNED_SHORT: u32 = 5123;
pub const UNSIGNED: u32 = 5125;
pub const FLOAT: u32 = 5126;

/// A unit square in the XY plane that faces +Z.
pub const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
pub const SQUARE_INDICES: [u16; 6] = [0, 1, 2, 0, 2, 3];
pub const SQUARE_UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
pub const QUARTER_TURN: [f32; 4] = [0.0, 0.0, std::f32::consts::FRAC_1_SQRT_2, std::f32::consts::FRAC_1_SQRT_2];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub bytes: Vec<u8>,
}

impl Gltf {
    /// One node that shows one primitive, which is still empty.
    pub fn new() -> Gltf {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "name": "Sheet", "primitives": [{ "attributes": {} }] }],
        });
        Gltf { json, bytes: Vec::new() }
    }

    pub fn bare(positions: &[[f32; 3]], indices: &[u16]) -> Gltf {
        let mut gltf = Gltf::new();
        gltf.attribute("POSITION", positions);
        if !indices.is_empty() {
            gltf.primitive()["indices"] = gltf.accessor(indices, UNSIGNED_SHORT, "SCALAR").into();
        }
        gltf
    }

    pub fn square() -> Gltf {
        let mut gltf = Gltf::bare(&SQUARE, &SQUARE_INDICES);
        gltf.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 4]);
        gltf.attribute("TEXCOORD_0", &SQUARE_UVS);
        gltf
    }

    /// The square, with its top edge bound to a joint at (0, 1, 0) that the clip "Bend" turns a quarter in a second.
    pub fn skinned() -> Gltf {
        let mut gltf = Gltf::square();
        let joints = gltf.accessor(&[[0u8; 4], [0; 4], [1, 0, 0, 0], [1, 0, 0, 0]], BYTE, "VEC4");
        gltf.primitive()["attributes"]["JOINTS_0"] = joints.into();
        gltf.attribute("WEIGHTS_0", &[[1.0, 0.0, 0.0, 0.0]; 4]);
        let binds = gltf.floats(&[Vec3::ZERO, Vec3::NEG_Y].map(|at| glam::Mat4::from_translation(at).to_cols_array()));
        gltf.json["nodes"] = json!([
            { "mesh": 0, "skin": 0, "translation": [9, 9, 9] },
            { "name": "Hip", "children": [2] },
            { "name": "Neck", "translation": [0, 1, 0] },
        ]);
        gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
        gltf.json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": binds }]);
        gltf.clip("Bend", 2, "rotation", "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], QUARTER_TURN]);
        gltf
    }

    /// The square with two targets: one lifts it along Z and tilts its normals, and one moves it along X.
    pub fn morphing() -> Gltf {
        let mut gltf = Gltf::square();
        let [lift, slide] = [[0.0, 0.0, 2.0], [1.0, 0.0, 0.0]].map(|shift| gltf.floats(&[shift; 4]));
        gltf.primitive()["targets"] = json!([{ "POSITION": lift, "NORMAL": slide }, { "POSITION": slide }]);
        gltf.json["meshes"][0]["weights"] = json!([0.25, 1.0]);
        gltf.clip("Lift", 0, "weights", "LINEAR", &[0.0, 1.0], &[[0.0], [1.0], [1.0], [1.0]]);
        gltf
    }

    /// The square with its third corner moved to (2, 2, 0) by a sparse accessor.
    pub fn sparse() -> Gltf {
        let mut gltf = Gltf::square();
        let (places, values) = (gltf.view(&[2u8]), gltf.view(&[2.0f32, 2.0, 0.0]));
        gltf.json["accessors"][0]["sparse"] = json!({
            "count": 1, "indices": { "bufferView": places, "componentType": BYTE }, "values": { "bufferView": values },
        });
        gltf
    }

    /// Three squares in a row, the last one mirrored.
    pub fn instanced() -> Gltf {
        let mut gltf = Gltf::square();
        let places = gltf.floats(&[[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [5.0, 0.0, 0.0]]);
        let scales = gltf.floats(&[[1.0; 3], [1.0; 3], [-1.0, 1.0, 1.0]]);
        let attributes = json!({ "TRANSLATION": places, "SCALE": scales });
        gltf.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
        gltf
    }

    /// The square with this material, and two textures whose images are in the buffer.
    pub fn with_material(material: Value) -> Gltf {
        let mut gltf = Gltf::square();
        gltf.primitive()["material"] = 0.into();
        gltf.json["materials"] = json!([material]);
        gltf.json["textures"] = json!([{ "source": 0, "sampler": 0 }, { "source": 1 }]);
        gltf.json["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728 }]);
        gltf.json["images"] = json!([{ "bufferView": gltf.view(b"first") }, { "bufferView": gltf.view(b"second") }]);
        gltf
    }

    pub fn draco() -> Gltf {
        let mut positions = PointAttribute::new();
        positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
        positions.buffer_mut().write(0, bytemuck::cast_slice(&SQUARE));
        let mut mesh = draco_core::Mesh::new();
        mesh.set_num_points(4);
        mesh.add_attribute(positions);
        mesh.set_num_faces(2);
        mesh.set_faces_from_flat_indices(&SQUARE_INDICES.map(u32::from));
        let (mut encoder, mut encoded) = (draco_core::MeshEncoder::new(), draco_core::EncoderBuffer::new());
        encoder.set_mesh(mesh);
        encoder.encode(&draco_core::EncoderOptions::new(), &mut encoded).unwrap();

        let mut gltf = Gltf::new();
        gltf.json["accessors"] = json!([
            { "componentType": FLOAT, "type": "VEC3", "count": 4 },
            { "componentType": UNSIGNED_SHORT, "type": "SCALAR", "count": 6 },
        ]);
        let draco = json!({ "bufferView": gltf.view(encoded.data()), "attributes": { "POSITION": 0 } });
        let extensions = json!({ "KHR_draco_mesh_compression": draco });
        *gltf.primitive() = json!({ "attributes": { "POSITION": 0 }, "indices": 1, "extensions": extensions });
        gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
        gltf
    }

    pub fn meshopt(extension: &str, version: u8) -> Gltf {
        let mut gltf = Gltf::bare(&SQUARE, &SQUARE_INDICES);
        let (workspace, encoding) = (&mut Workspace::default(), codec::VertexEncoding::new(version, 2).unwrap());
        let vertices = codec::encode_vertex_buffer(bytemuck::cast_slice(&SQUARE), 4, 12, encoding, workspace);
        let indices =
            codec::encode_index_buffer(&SQUARE_INDICES.map(u32::from), codec::IndexEncoding::DEFAULT, workspace);
        gltf.bytes.clear();
        let streams = [(vertices, "ATTRIBUTES", 4, 12), (indices, "TRIANGLES", 6, 2)];
        for (view, (bytes, mode, count, stride)) in streams.into_iter().enumerate() {
            let source = gltf.view(&bytes.unwrap());
            let mut packing = gltf.json["bufferViews"][source].clone();
            (packing["mode"], packing["count"], packing["byteStride"]) = (mode.into(), count.into(), stride.into());
            gltf.json["bufferViews"][view] = json!({ "buffer": 1, "extensions": { extension: packing } });
        }
        gltf.push("buffers", json!({ "uri": "absent.bin", "extensions": { extension: { "fallback": true } } }));
        gltf.json["extensionsRequired"] = json!([extension]);
        gltf
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let items = self.json[list].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view<T: Pod>(&mut self, items: &[T]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": size_of_val(items) });
        self.bytes.extend(bytemuck::cast_slice(items));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        if self.json["buffers"].is_null() {
            self.json["buffers"] = json!([{}]);
        }
        self.json["buffers"][0]["byteLength"] = self.bytes.len().into();
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod>(&mut self, items: &[T], component: u32, kind: &str) -> usize {
        let view = self.view(items);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": items.len() }),
        )
    }

    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize
    where
        [f32; N]: Pod,
    {
        self.accessor(items, FLOAT, ["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).unwrap_or(&"MAT4"))
    }

    pub fn attribute<const N: usize>(&mut self, name: &str, items: &[[f32; N]])
    where
        [f32; N]: Pod,
    {
        self.primitive()["attributes"][name] = self.floats(items).into();
    }

    pub fn clip<const N: usize>(
        &mut self,
        name: &str,
        node: usize,
        path: &str,
        easing: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) where
        [f32; N]: Pod,
    {
        let (input, output) = (self.accessor(times, FLOAT, "SCALAR"), self.floats(values));
        let samplers = json!([{ "input": input, "output": output, "interpolation": easing }]);
        let channels = json!([{ "sampler": 0, "target": { "node": node, "path": path } }]);
        self.push("animations", json!({ "name": name, "samplers": samplers, "channels": channels }));
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.bytes.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.bytes.len()), b"BIN\0", &self.bytes].concat()
    }

    pub fn load_within(&self, limits: Limits) -> Result<Imported, Failure> {
        run(Format::Gltf, &self.glb(), limits, &|_| None)
    }

    pub fn load(&self) -> Imported {
        self.load_within(Limits::default()).unwrap()
    }
}

/// Answers the importer's needs from `files`. A missing file that it cannot do without ends it with those needs.
pub fn run(
    format: Format,
    bytes: &[u8],
    limits: Limits,
    files: &dyn Fn(&str) -> Option<Vec<u8>>,
) -> Result<Imported, Failure> {
    let mut side_files = HashMap::new();
    loop {
        match shaderyard::assets::import::import(&Input {
            format,
            bytes,
            side_files: &side_files,
            limits,
            progress: &|_| {},
        }) {
            Err(Failure::Needs(needs)) if needs.iter().all(|need| need.optional || files(&need.uri).is_some()) => {
                side_files.extend(needs.into_iter().map(|need| (need.uri.clone(), files(&need.uri))));
            }
            outcome => return outcome,
        }
    }
}
