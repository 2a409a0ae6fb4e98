//! The buffers and textures that one view owns, and the count of their bytes.

use super::bindings::BindingResource;
use super::device::Device;
use std::cell::Cell;
use std::rc::Rc;
use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureViewDimension};

/// One view's use of the device.
pub struct Gpu {
    device: Rc<Device>,
    allocated_bytes: Rc<Cell<u64>>,
}

/// Counts toward the view's memory while it lives.
struct Allocation {
    total: Rc<Cell<u64>>,
    bytes: u64,
}

/// On the web, dropping a handle frees nothing until the garbage collector runs, so this and `Texture` destroy theirs.
pub struct Buffer {
    pub raw: wgpu::Buffer,
    _allocation: Allocation,
}

pub struct Texture {
    pub raw: wgpu::Texture,
    /// Of all levels and layers.
    pub view: wgpu::TextureView,
    pub desc: TextureDesc,
    _allocation: Allocation,
}

#[derive(Clone, Copy, PartialEq)]
pub struct TextureDesc {
    pub label: &'static str,
    pub size: [u32; 2],
    pub format: TextureFormat,
    pub usage: TextureUsages,
    pub samples: u32,
    pub mip_levels: u32,
    /// None for a texture that is not an array.
    pub layers: Option<u32>,
}

impl TextureDesc {
    /// A texture that is drawn into and read.
    pub fn new(label: &'static str, size: [u32; 2], format: TextureFormat) -> TextureDesc {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        TextureDesc { label, size, format, usage, samples: 1, mip_levels: 1, layers: None }
    }

    /// A texture that a compute shader writes.
    pub fn storage(label: &'static str, size: [u32; 2], format: TextureFormat) -> TextureDesc {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
        TextureDesc { usage, ..TextureDesc::new(label, size, format) }
    }

    pub(super) fn texel_bytes(&self) -> u32 {
        match self.format {
            TextureFormat::Rgba32Uint => 16,
            TextureFormat::Rg32Float | TextureFormat::Rg32Uint => 8,
            _ => 4,
        }
    }

    fn bytes(&self) -> u64 {
        let texels = u64::from(self.size[0]) * u64::from(self.size[1]);
        let first_level = texels * u64::from(self.texel_bytes() * self.samples * self.layers.unwrap_or(1));
        if self.mip_levels > 1 { first_level * 4 / 3 } else { first_level }
    }
}

impl Gpu {
    pub fn new(device: Rc<Device>) -> Gpu {
        Gpu { device, allocated_bytes: Rc::default() }
    }

    pub fn allocated_bytes(&self) -> u64 {
        self.allocated_bytes.get()
    }

    fn allocate(&self, bytes: u64) -> Allocation {
        self.allocated_bytes.update(|total| total + bytes);
        Allocation { total: self.allocated_bytes.clone(), bytes }
    }

    /// Zeroed, and ready to be written.
    pub fn buffer(&self, label: &'static str, size: usize, usage: BufferUsages) -> Buffer {
        let (size, usage) = (size as u64, usage | BufferUsages::COPY_DST);
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        Buffer { raw: self.raw.create_buffer(&descriptor), _allocation: self.allocate(size) }
    }

    /// Holding these slices end to end.
    pub fn buffer_of(&self, label: &'static str, slices: &[&[u8]], usage: BufferUsages) -> Buffer {
        // A binding holds at least one row.
        let buffer = self.buffer(label, slices.iter().map(|slice| slice.len()).sum::<usize>().max(16), usage);
        let mut offset = 0;
        for slice in slices {
            self.write(&buffer, offset, slice);
            offset += slice.len();
        }
        buffer
    }

    pub fn write(&self, buffer: &Buffer, offset: usize, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.queue.write_buffer(&buffer.raw, offset as u64, bytes);
        }
    }

    pub fn texture(&self, desc: TextureDesc) -> Texture {
        // Like a canvas, every sRGB texture is a plain one with an sRGB view. SwiftShader resolves by the textures'
        // own formats, and would leave the picture linear if they differed.
        let raw = self.raw.create_texture(&wgpu::TextureDescriptor {
            label: Some(desc.label),
            size: wgpu::Extent3d {
                width: desc.size[0],
                height: desc.size[1],
                depth_or_array_layers: desc.layers.unwrap_or(1),
            },
            mip_level_count: desc.mip_levels,
            sample_count: desc.samples,
            dimension: wgpu::TextureDimension::D2,
            format: desc.format.remove_srgb_suffix(),
            usage: desc.usage,
            view_formats: if desc.format != desc.format.remove_srgb_suffix() {
                std::slice::from_ref(&desc.format)
            } else {
                &[]
            },
            texture_binding_view_dimension: None,
        });
        let dimension = desc.layers.map(|_| TextureViewDimension::D2Array);
        let view = raw.create_view(&wgpu::TextureViewDescriptor {
            format: Some(desc.format),
            dimension,
            ..Default::default()
        });
        Texture { raw, view, desc, _allocation: self.allocate(desc.bytes()) }
    }

    /// Makes `slot` a texture of this description. True if it had to make a new one.
    pub fn ensure(&self, slot: &mut Option<Texture>, desc: TextureDesc) -> bool {
        // The old one goes first, so that both are never held at once.
        slot.take_if(|texture| texture.desc != desc);
        let is_new = slot.is_none();
        slot.get_or_insert_with(|| self.texture(desc));
        is_new
    }
}

/// A view of one mip level of one layer.
pub(super) fn level_view(texture: &wgpu::Texture, format: TextureFormat, level: u32, layer: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        format: Some(format),
        dimension: Some(TextureViewDimension::D2),
        base_mip_level: level,
        mip_level_count: Some(1),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

impl Buffer {
    pub fn size(&self) -> usize {
        self.raw.size() as usize
    }

    pub fn binding(&self) -> BindingResource<'_> {
        BindingResource::Buffer(&self.raw)
    }
}

impl Texture {
    pub fn binding(&self) -> BindingResource<'_> {
        BindingResource::Texture(&self.view)
    }
}

impl std::ops::Deref for Gpu {
    type Target = Device;

    fn deref(&self) -> &Device {
        &self.device
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.total.update(|total| total - self.bytes);
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.raw.destroy();
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        self.raw.destroy();
    }
}
