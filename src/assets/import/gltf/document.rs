//! Opens a .gltf or .glb file: parses its JSON, and gives the bytes of its buffers, buffer views and images.
//! Views that are compressed with meshopt are decoded on first use.

use super::lenient::{self, Index, find};
use super::schema::{MeshoptView, Root};
use crate::assets::import::budget::Budget;
use crate::assets::import::failure::{Damage, Failure, FilePart, Need, Result};
use crate::assets::import::input::Input;
use crate::assets::import::output::Image;
use meshoptimizer_rs::{Workspace, codec};
use std::borrow::Cow;
use std::cell::OnceCell;

/// meshopt never compresses this well, so a view that claims to is damaged.
const MAX_MESHOPT_RATIO: usize = 2048;

pub struct Document<'a> {
    pub root: Root,
    pub budget: Budget,
    input: &'a Input<'a>,
    binary: Option<&'a [u8]>,
    decoded_uris: Vec<OnceCell<Vec<u8>>>,
    decoded_views: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Document<'a> {
    pub fn open(input: &'a Input<'a>) -> Result<Document<'a>> {
        let (text, binary) = if input.bytes.starts_with(b"glTF") { chunks(input.bytes)? } else { (input.bytes, None) };
        let text = String::from_utf8_lossy(text);
        let root: Root = lenient::from_str(text.trim_matches(['\u{feff}', '\0', ' ']))
            .map_err(|error| if error.is_eof() { Failure::JsonCutOff } else { Damage::Syntax(error).into() })?;
        match &root.asset.version.0 {
            Some(version) if version.starts_with('2') => {}
            Some(version) => return Err(Failure::UnsupportedVersion(version.clone())),
            None => return Err(Failure::NotGltf),
        }
        let decoded_uris = vec![OnceCell::new(); root.buffers.len()];
        let decoded_views = vec![OnceCell::new(); root.buffer_views.len()];
        Ok(Document { root, budget: Budget::new(input.limits), input, binary, decoded_uris, decoded_views })
    }

    /// Asks for the buffers and these images, where they are files of their own.
    pub fn require_side_files(&self, images: &[usize]) -> Result<()> {
        let buffers = self.root.buffers.iter();
        let buffers = buffers.filter(|buffer| !buffer.extensions.meshopt().is_some_and(|meshopt| meshopt.fallback));
        let images = images.iter().map(|&index| (&self.root.images[index].uri, true));
        let needs = buffers
            .map(|buffer| (&buffer.uri, false))
            .chain(images)
            .filter(|(uri, _)| is_side_file(uri))
            .map(|(uri, image)| Need { uri: uri.clone(), image, optional: image });
        self.input.require(needs.collect())
    }

    pub fn image(&self, index: usize) -> Result<Image> {
        let image = &self.root.images[index];
        let bytes = match image.uri.as_str() {
            uri if is_side_file(uri) => return Ok(Image::SideFile(uri.into())),
            "" => Cow::Borrowed(self.view(image.buffer_view)?.0),
            uri => decode_data_uri(uri)?.into(),
        };
        self.budget.reserve_scratch(bytes.len(), 1)?;
        let (name, uri) = (image.name.describe("image", index), format!("#/images/{index}"));
        Ok(Image::Embedded { name, uri, bytes: bytes.into_owned() })
    }

    /// A buffer view's bytes, and its stride or 0.
    pub fn view(&self, index: Index) -> Result<(&[u8], usize)> {
        let (index, view) = find(&self.root.buffer_views, index)?;
        let bytes = match view.extensions.meshopt() {
            Some(meshopt) => cached(&self.decoded_views[index], || self.decode_meshopt(meshopt, index))?,
            None => self.slice(view.buffer, view.byte_offset, view.byte_length, index)?,
        };
        Ok((bytes, view.byte_stride))
    }

    fn slice(&self, buffer: Index, offset: usize, length: usize, view: usize) -> Result<&[u8]> {
        let bytes = self.buffer(buffer)?.get(offset..).and_then(|bytes| bytes.get(..length));
        Ok(bytes.ok_or(Damage::ViewOverrun { view })?)
    }

    fn buffer(&self, index: Index) -> Result<&[u8]> {
        let (index, buffer) = find(&self.root.buffers, index)?;
        let uri = buffer.uri.as_str();
        let bytes = match uri {
            _ if is_side_file(uri) => self.input.side_file(uri),
            "" => self.binary,
            _ => Some(cached(&self.decoded_uris[index], || decode_data_uri(uri))?),
        };
        let bytes = bytes.ok_or(Damage::EmptyBuffer { buffer: index })?;
        // Some exporters count padding to four bytes in the length, but do not write it.
        if bytes.len() + 3 < buffer.byte_length {
            let part = if is_side_file(uri) { FilePart::SideFile(uri.into()) } else { FilePart::Buffer(index) };
            return Err(Failure::CutOff { part, found: bytes.len(), promised: buffer.byte_length });
        }
        Ok(bytes)
    }

    fn decode_meshopt(&self, meshopt: &MeshoptView, view: usize) -> Result<Vec<u8>> {
        let source = self.slice(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length, view)?;
        let (count, stride) = (meshopt.count, meshopt.byte_stride);
        let broken = || Failure::from(Damage::Meshopt { view });
        self.budget.reserve_scratch(count, stride)?;
        if count * stride / MAX_MESHOPT_RATIO > source.len() {
            return Err(broken());
        }
        let mode = codec::Mode::parse(&meshopt.mode).map_err(|_| broken())?;
        let filter = meshopt.filter.0.as_deref().unwrap_or("NONE");
        let workspace = &mut Workspace::default();
        // These calls, unlike the crate's EXT-only ones, also read what KHR_meshopt_compression adds.
        let mut bytes = match mode {
            codec::Mode::Attributes => codec::decode_vertex_buffer(count, stride, source, workspace),
            codec::Mode::Triangles => codec::decode_index_buffer(count, stride, source, workspace),
            codec::Mode::Indices => codec::decode_index_sequence(count, stride, source, workspace),
        }
        .map_err(|_| broken())?;
        let decode_filter = match filter {
            "NONE" => return Ok(bytes),
            "OCTAHEDRAL" => codec::decode_filter_oct,
            "QUATERNION" => codec::decode_filter_quat,
            "EXPONENTIAL" => codec::decode_filter_exp,
            "COLOR" => codec::decode_filter_color,
            _ => return Err(broken()),
        };
        decode_filter(&mut bytes, count, stride, workspace).map_err(|_| broken())?;
        Ok(bytes)
    }
}

fn cached(cell: &OnceCell<Vec<u8>>, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value).as_slice()),
    }
}

/// False for no URI, and for a data URI.
fn is_side_file(uri: &str) -> bool {
    !uri.is_empty() && !uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

fn decode_data_uri(uri: &str) -> Result<Vec<u8>> {
    let decoded = data_url::DataUrl::process(uri).ok().and_then(|url| url.decode_to_vec().ok());
    Ok(decoded.ok_or(Damage::DataUri)?.0)
}

/// A .glb's JSON and binary chunks.
fn chunks(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let cut_off = |promised| Failure::CutOff { part: FilePart::Whole, found: file.len(), promised };
    let word = |offset: usize| {
        let bytes = file.get(offset..).and_then(<[u8]>::first_chunk);
        bytes.map(|&bytes| u32::from_le_bytes(bytes) as usize).ok_or_else(|| cut_off(20))
    };
    let (version, length) = (word(4)?, word(8)?);
    if version != 2 {
        return Err(Failure::UnsupportedVersion(version.to_string()));
    }
    if file.len() < length {
        return Err(cut_off(length));
    }
    let (mut text, mut binary, mut offset) = (None, None, 12);
    while offset + 8 <= length && (text.is_none() || binary.is_none()) {
        let body = file[offset + 8..].get(..word(offset)?);
        let body = body.ok_or(Damage::ChunkOverrun)?;
        match &file[offset + 4..offset + 8] {
            b"JSON" => text = Some(body),
            b"BIN\0" => binary = Some(body),
            _ => {}
        }
        offset += 8 + body.len();
    }
    Ok((text.ok_or(Damage::NoJsonChunk)?, binary))
}
