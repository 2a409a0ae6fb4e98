//! The container: JSON, buffers, and buffer views with meshopt's compression undone.

use crate::budget::Budget;
use crate::failure::{Failure, Need, Result};
use crate::values::{describe, extension, from_serde, whole};
use crate::{Image, Input};
use meshoptimizer_rs::{Workspace, codec};
use shaderyard::json::Json;
use std::borrow::Cow;
use std::cell::OnceCell;

/// No stream that meshopt writes is this much smaller than its contents.
const MESHOPT_BEST_RATIO: usize = 2048;

pub struct Document<'a> {
    pub json: Json,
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
        let json = serde_json::from_str(text.trim_matches(['\u{feff}', '\0', ' '])).map_err(|error| {
            if error.is_eof() {
                Failure::Bad("It is cut off: its JSON ends early. Download or export it again.".into())
            } else {
                Failure::damaged(format!("its JSON does not parse ({error})"))
            }
        })?;
        let json = from_serde(json);
        match json.get("asset").get("version").text() {
            Some(version) if version.starts_with('2') => {}
            Some(version) => return Err(other_version(version)),
            None => return Err(Failure::Bad("It is JSON, but not glTF. Export the model as glTF 2.0.".into())),
        }
        let decoded_uris = vec![OnceCell::new(); json.get("buffers").items().len()];
        let decoded_views = vec![OnceCell::new(); json.get("bufferViews").items().len()];
        Ok(Document { json, budget: Budget::new(input.limits), input, binary, decoded_uris, decoded_views })
    }

    pub fn list(&self, kind: &str) -> &[Json] {
        self.json.get(kind).items()
    }

    /// The item of a top-level list that `reference` points to, and its index.
    pub fn item(&self, kind: &str, reference: &Json) -> Result<(usize, &Json)> {
        find(self.list(kind), kind, reference)
    }

    /// Some exporters write −1 for "none".
    pub fn optional_item(&self, kind: &str, reference: &Json) -> Result<Option<(usize, &Json)>> {
        let absent = reference.is_null() || reference.number() == Some(-1.0);
        if absent { Ok(None) } else { self.item(kind, reference).map(Some) }
    }

    /// Asks for the buffers and these images, where they are files of their own.
    pub fn require_side_files(&self, images: &[usize]) -> Result<()> {
        let buffers = self.list("buffers").iter().filter(|buffer| !meshopt(buffer).get("fallback").flag(false));
        let images = images.iter().map(|&index| (&self.list("images")[index], true));
        let needs = buffers
            .map(|buffer| (buffer, false))
            .chain(images)
            .filter_map(|(owner, image)| Some(Need { uri: side_file_uri(owner)?.into(), image, optional: false }));
        self.input.require(needs.collect())
    }

    pub fn image(&self, index: usize) -> Result<Image> {
        let image = &self.list("images")[index];
        if let Some(uri) = side_file_uri(image) {
            return Ok(Image::SideFile(uri.into()));
        }
        let bytes = match image.get("uri").text() {
            Some(uri) if !uri.is_empty() => decode_data_uri(uri)?.into(),
            _ => Cow::Borrowed(self.view(image.get("bufferView"))?.0),
        };
        self.budget.read(bytes.len(), 1)?;
        Ok(Image::Embedded { name: describe("image", index, image), bytes: bytes.into_owned() })
    }

    /// A buffer view's bytes, and its stride or 0.
    pub fn view(&self, reference: &Json) -> Result<(&[u8], usize)> {
        let (index, view) = self.item("bufferViews", reference)?;
        let stride = whole(view.get("byteStride"));
        let packing = meshopt(view);
        if packing.is_null() {
            return Ok((self.range(view, index)?, stride));
        }
        Ok((cached(&self.decoded_views[index], || self.decode_meshopt(packing, index))?, stride))
    }

    fn range(&self, view: &Json, index: usize) -> Result<&[u8]> {
        let bytes = self.buffer(view.get("buffer"))?.get(whole(view.get("byteOffset"))..);
        let bytes = bytes.and_then(|bytes| bytes.get(..whole(view.get("byteLength"))));
        bytes.ok_or_else(|| Failure::damaged(format!("buffer view {index} runs past the end of its buffer")))
    }

    fn buffer(&self, reference: &Json) -> Result<&[u8]> {
        let (index, buffer) = self.item("buffers", reference)?;
        let file = side_file_uri(buffer);
        let bytes = match (file, buffer.get("uri").text()) {
            (Some(uri), _) => self.input.side_file(uri),
            (None, Some(uri)) if !uri.is_empty() => Some(cached(&self.decoded_uris[index], || decode_data_uri(uri))?),
            (None, _) => self.binary,
        };
        let bytes = bytes.ok_or_else(|| Failure::damaged(format!("buffer {index} has no data")))?;
        let promised = whole(buffer.get("byteLength"));
        // A length may count the padding to four bytes that the file leaves out.
        if bytes.len() + 3 < promised {
            let what = file.map_or_else(|| format!("Its buffer {index}"), |uri| format!("Its side file \"{uri}\""));
            return Err(Failure::cut_off(&what, bytes.len(), promised));
        }
        Ok(bytes)
    }

    fn decode_meshopt(&self, packing: &Json, index: usize) -> Result<Vec<u8>> {
        let source = self.range(packing, index)?;
        let (count, stride) = (whole(packing.get("count")), whole(packing.get("byteStride")));
        let broken = || Failure::damaged(format!("the meshopt data of buffer view {index} does not decode"));
        self.budget.read(count, stride)?;
        if count * stride / MESHOPT_BEST_RATIO > source.len() {
            return Err(broken());
        }
        let mode = codec::Mode::parse(packing.get("mode").text().unwrap_or_default()).map_err(|_| broken())?;
        let filter = packing.get("filter").text().unwrap_or("NONE");
        let workspace = &mut Workspace::default();
        // These calls, unlike the crate's EXT-only ones, also read what KHR_meshopt_compression adds.
        let mut bytes = match mode {
            codec::Mode::Attributes => codec::decode_vertex_buffer(count, stride, source, workspace),
            codec::Mode::Triangles => codec::decode_index_buffer(count, stride, source, workspace),
            codec::Mode::Indices => codec::decode_index_sequence(count, stride, source, workspace),
        }
        .map_err(|_| broken())?;
        let undo = match filter {
            "NONE" => return Ok(bytes),
            "OCTAHEDRAL" => codec::decode_filter_oct,
            "QUATERNION" => codec::decode_filter_quat,
            "EXPONENTIAL" => codec::decode_filter_exp,
            "COLOR" => codec::decode_filter_color,
            _ => return Err(broken()),
        };
        undo(&mut bytes, count, stride, workspace).map_err(|_| broken())?;
        Ok(bytes)
    }
}

pub fn find<'a>(list: &'a [Json], kind: &str, reference: &Json) -> Result<(usize, &'a Json)> {
    let number = reference.number().ok_or_else(|| Failure::damaged(format!("an index into its {kind} is missing")))?;
    let item = list.get(number as usize).filter(|_| number >= 0.0).ok_or_else(|| {
        Failure::damaged(format!("index {number} into its {kind} is out of range, as there are {}", list.len()))
    })?;
    Ok((number as usize, item))
}

fn cached(cell: &OnceCell<Vec<u8>>, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value).as_slice()),
    }
}

fn meshopt(owner: &Json) -> &Json {
    extension(owner, "KHR_meshopt_compression").or(extension(owner, "EXT_meshopt_compression"))
}

fn side_file_uri(owner: &Json) -> Option<&str> {
    let inline = |uri: &str| uri.is_empty() || uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"));
    owner.get("uri").text().filter(|uri| !inline(uri))
}

fn decode_data_uri(uri: &str) -> Result<Vec<u8>> {
    let decoded = data_url::DataUrl::process(uri).ok().and_then(|url| url.decode_to_vec().ok());
    decoded.map(|(bytes, _)| bytes).ok_or_else(|| Failure::damaged("one of its data URIs does not decode"))
}

fn other_version(version: impl std::fmt::Display) -> Failure {
    Failure::Bad(format!("It is glTF version {version}, and only 2.0 is read. Convert it, or export it as glTF 2.0."))
}

/// A .glb's JSON and binary chunks.
fn chunks(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |offset: usize| {
        let bytes = file.get(offset..).and_then(<[u8]>::first_chunk);
        bytes.map(|&bytes| u32::from_le_bytes(bytes) as usize).ok_or_else(|| Failure::cut_off("It", file.len(), 20))
    };
    let (version, length) = (word(4)?, word(8)?);
    if version != 2 {
        return Err(other_version(version));
    }
    if file.len() < length {
        return Err(Failure::cut_off("It", file.len(), length));
    }
    let (mut text, mut binary, mut offset) = (None, None, 12);
    while offset + 8 <= length && (text.is_none() || binary.is_none()) {
        let body = file[offset + 8..].get(..word(offset)?);
        let body = body.ok_or_else(|| Failure::damaged("a chunk runs past the end of the file"))?;
        match &file[offset + 4..offset + 8] {
            b"JSON" => text = Some(body),
            b"BIN\0" => binary = Some(body),
            _ => {}
        }
        offset += 8 + body.len();
    }
    Ok((text.ok_or_else(|| Failure::damaged("it has no JSON chunk"))?, binary))
}
