//! The device, and the buffers and textures that a view owns on it.

use super::pipelines::Pipelines;
use crate::model::Sampling;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

pub const SAMPLES: u32 = 4;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// What all views on a page share.
pub struct Device {
    pub raw: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The canvases' format, as its sRGB view.
    pub format: TextureFormat,
    pub pipelines: Pipelines,
    samplers: RefCell<Vec<(Filter, wgpu::Sampler)>>,
}

/// One view's use of the device.
pub struct Gpu {
    device: Rc<Device>,
    bytes: Rc<Cell<f64>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Filter {
    /// Mip-mapped and anisotropic.
    Image(Sampling),
    Smooth,
    Exact,
    Shadow,
}

/// Counts toward the view's memory while it lives.
struct Charge(Rc<Cell<f64>>, f64);

/// On the web, dropping a handle frees nothing until the garbage collector runs, so these two destroy theirs.
pub struct Buffer {
    pub raw: wgpu::Buffer,
    _charge: Charge,
}

pub struct Texture {
    pub raw: wgpu::Texture,
    pub view: wgpu::TextureView,
    pub shape: Shape,
    _charge: Charge,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub size: [u32; 2],
    pub format: TextureFormat,
    pub usage: TextureUsages,
    pub samples: u32,
    pub levels: u32,
    /// None for a texture that is not an array.
    pub layers: Option<u32>,
}

impl Shape {
    /// Drawn to and read.
    pub fn new(size: [u32; 2], format: TextureFormat) -> Shape {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        Shape { size, format, usage, samples: 1, levels: 1, layers: None }
    }

    pub fn multisampled(size: [u32; 2], format: TextureFormat) -> Shape {
        Shape { samples: SAMPLES, ..Shape::new(size, format) }
    }

    pub fn descriptor(&self) -> wgpu::TextureDescriptor<'static> {
        let [width, height] = self.size;
        // Like a canvas, every sRGB texture is a plain one with an sRGB view. SwiftShader resolves by the textures'
        // own formats, and would leave the picture linear if they differed.
        let (format, view_formats): (_, &[_]) = match self.format {
            TextureFormat::Rgba8UnormSrgb => (TextureFormat::Rgba8Unorm, &[TextureFormat::Rgba8UnormSrgb]),
            TextureFormat::Bgra8UnormSrgb => (TextureFormat::Bgra8Unorm, &[TextureFormat::Bgra8UnormSrgb]),
            other => (other, &[]),
        };
        wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: self.layers.unwrap_or(1) },
            mip_level_count: self.levels,
            sample_count: self.samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: self.usage,
            texture_binding_view_dimension: None,
            view_formats,
        }
    }

    fn bytes(&self) -> f64 {
        let texel = match self.format {
            TextureFormat::Rgba32Uint => 16,
            TextureFormat::Rg32Float | TextureFormat::Rg32Uint => 8,
            _ => 4,
        };
        let base = f64::from(self.size[0] * self.size[1]) * f64::from(texel * self.samples * self.layers.unwrap_or(1));
        if self.levels > 1 { base * 4.0 / 3.0 } else { base }
    }
}

impl Device {
    pub async fn request(bgra: bool) -> Option<Device> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = instance.request_adapter(&Default::default()).await.ok()?;
        let (raw, queue) = adapter.request_device(&Default::default()).await.ok()?;
        let format = if bgra { TextureFormat::Bgra8UnormSrgb } else { TextureFormat::Rgba8UnormSrgb };
        Some(Device { pipelines: Pipelines::new(raw.clone()), raw, queue, format, samplers: RefCell::default() })
    }

    /// The canvases' own format.
    pub fn plain_format(&self) -> TextureFormat {
        if self.format == TextureFormat::Bgra8UnormSrgb { TextureFormat::Bgra8Unorm } else { TextureFormat::Rgba8Unorm }
    }

    pub fn sampler(&self, filter: Filter) -> wgpu::Sampler {
        use wgpu::{AddressMode, FilterMode};
        if let Some((_, sampler)) = self.samplers.borrow().iter().find(|entry| entry.0 == filter) {
            return sampler.clone();
        }
        let mode = if filter == Filter::Exact { FilterMode::Nearest } else { FilterMode::Linear };
        let mut descriptor = wgpu::SamplerDescriptor { mag_filter: mode, min_filter: mode, ..Default::default() };
        if let Filter::Image(Sampling { wrap, nearest }) = filter {
            let modes = [AddressMode::Repeat, AddressMode::ClampToEdge, AddressMode::MirrorRepeat];
            [descriptor.address_mode_u, descriptor.address_mode_v] = wrap.map(|wrap| modes[usize::from(wrap) % 3]);
            descriptor.mipmap_filter = wgpu::MipmapFilterMode::Linear;
            if nearest {
                descriptor.mag_filter = FilterMode::Nearest;
            } else {
                descriptor.anisotropy_clamp = 8;
            }
        }
        descriptor.compare = (filter == Filter::Shadow).then_some(wgpu::CompareFunction::LessEqual);
        let sampler = self.raw.create_sampler(&descriptor);
        self.samplers.borrow_mut().push((filter, sampler.clone()));
        sampler
    }

    pub fn raw_buffer(&self, size: usize, usage: BufferUsages) -> wgpu::Buffer {
        let (size, usage) = (size as u64, usage | BufferUsages::COPY_DST);
        self.raw.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }
}

impl Gpu {
    pub fn new(device: Rc<Device>) -> Gpu {
        Gpu { device, bytes: Rc::default() }
    }

    pub fn bytes(&self) -> f64 {
        self.bytes.get()
    }

    fn charge(&self, bytes: f64) -> Charge {
        self.bytes.set(self.bytes.get() + bytes);
        Charge(self.bytes.clone(), bytes)
    }

    /// Zeroed, and ready to be written.
    pub fn buffer(&self, size: usize, usage: BufferUsages) -> Buffer {
        Buffer { raw: self.raw_buffer(size, usage), _charge: self.charge(size as f64) }
    }

    /// Holding these slices end to end.
    pub fn buffer_of(&self, slices: &[&[u8]], usage: BufferUsages) -> Buffer {
        // A binding holds at least one row.
        let buffer = self.buffer(slices.iter().map(|slice| slice.len()).sum::<usize>().max(16), usage);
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

    pub fn texture(&self, shape: Shape) -> Texture {
        let raw = self.raw.create_texture(&shape.descriptor());
        let dimension = shape.layers.map(|_| wgpu::TextureViewDimension::D2Array);
        let format = Some(shape.format);
        let view = raw.create_view(&wgpu::TextureViewDescriptor { format, dimension, ..Default::default() });
        Texture { raw, view, shape, _charge: self.charge(shape.bytes()) }
    }

    /// Makes `slot` a texture of this shape. True if it had to make a new one.
    pub fn ensure(&self, slot: &mut Option<Texture>, shape: Shape) -> bool {
        let is_stale = slot.as_ref().is_none_or(|texture| texture.shape != shape);
        if is_stale {
            *slot = None;
            *slot = Some(self.texture(shape));
        }
        is_stale
    }
}

/// One level of one layer.
pub fn slice(texture: &wgpu::Texture, format: TextureFormat, level: u32, layer: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        format: Some(format),
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_mip_level: level,
        mip_level_count: Some(1),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

impl std::ops::Deref for Gpu {
    type Target = Device;

    fn deref(&self) -> &Device {
        &self.device
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.0.set(self.0.get() - self.1);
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
