//! The device, and the buffers and textures that a view owns on it.

use super::pipelines::Pipelines;
use crate::model::Sampling;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use web_sys::{GpuAddressMode, GpuBuffer, GpuFilterMode, GpuSampler, GpuTexture, GpuTextureView};
use web_sys::{GpuTextureFormat as TextureFormat, GpuTextureViewDescriptor, GpuTextureViewDimension};
use web_sys::{gpu_buffer_usage as buffer_usage, gpu_texture_usage as texture_usage};

pub const SAMPLES: u32 = 4;
pub const DEPTH: TextureFormat = TextureFormat::Depth32float;

/// What all views on a page share.
pub struct Device {
    pub raw: web_sys::GpuDevice,
    pub queue: web_sys::GpuQueue,
    /// The canvases' format, as its sRGB view.
    pub format: TextureFormat,
    /// Paints the background where nothing covers it, instead of clearing all. NVIDIA's server cards have no fast
    /// clear, and none of its cards is a tiled one, which would have to load and store the samples.
    pub overpaints: bool,
    pub pipelines: Pipelines,
    samplers: RefCell<Vec<(Filter, GpuSampler)>>,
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

/// Dropping a handle frees nothing until the garbage collector runs, so these two destroy theirs.
pub struct Buffer {
    pub raw: GpuBuffer,
    pub size: usize,
    _charge: Charge,
}

pub struct Texture {
    pub raw: GpuTexture,
    pub view: GpuTextureView,
    pub shape: Shape,
    _charge: Charge,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub size: [u32; 2],
    pub format: TextureFormat,
    pub usage: u32,
    pub samples: u32,
    pub levels: u32,
    /// None for a texture that is not an array.
    pub layers: Option<u32>,
}

impl Shape {
    /// Drawn to and read.
    pub fn new(size: [u32; 2], format: TextureFormat) -> Shape {
        let usage = texture_usage::RENDER_ATTACHMENT | texture_usage::TEXTURE_BINDING;
        Shape { size, format, usage, samples: 1, levels: 1, layers: None }
    }

    pub fn multisampled(size: [u32; 2], format: TextureFormat) -> Shape {
        Shape { samples: SAMPLES, ..Shape::new(size, format) }
    }

    fn bytes(&self) -> f64 {
        let texel = match self.format {
            TextureFormat::Rgba32uint => 16,
            TextureFormat::Rg32float | TextureFormat::Rg32uint => 8,
            _ => 4,
        };
        let base = f64::from(self.size[0] * self.size[1]) * f64::from(texel * self.samples * self.layers.unwrap_or(1));
        if self.levels > 1 { (base * 4.0 / 3.0).round() } else { base }
    }
}

/// The format that stores the same bytes without decoding them.
pub fn plain(format: TextureFormat) -> TextureFormat {
    match format {
        TextureFormat::Rgba8unormSrgb => TextureFormat::Rgba8unorm,
        TextureFormat::Bgra8unormSrgb => TextureFormat::Bgra8unorm,
        other => other,
    }
}

pub fn extent([width, height]: [u32; 2], layers: u32) -> [js_sys::Number; 3] {
    [width.into(), height.into(), layers.into()]
}

impl Device {
    pub fn new(raw: web_sys::GpuDevice, bgra: bool, overpaints: bool) -> Device {
        let format = if bgra { TextureFormat::Bgra8unormSrgb } else { TextureFormat::Rgba8unormSrgb };
        Device {
            pipelines: Pipelines::new(raw.clone()),
            queue: raw.queue(),
            raw,
            format,
            overpaints,
            samplers: RefCell::default(),
        }
    }

    pub fn sampler(&self, filter: Filter) -> GpuSampler {
        if let Some((_, sampler)) = self.samplers.borrow().iter().find(|entry| entry.0 == filter) {
            return sampler.clone();
        }
        let descriptor = web_sys::GpuSamplerDescriptor::new();
        if filter != Filter::Exact {
            descriptor.set_min_filter(GpuFilterMode::Linear);
            descriptor.set_mag_filter(GpuFilterMode::Linear);
        }
        if let Filter::Image(Sampling { wrap, nearest }) = filter {
            let modes = [GpuAddressMode::Repeat, GpuAddressMode::ClampToEdge, GpuAddressMode::MirrorRepeat];
            descriptor.set_address_mode_u(modes[usize::from(wrap[0]) % 3]);
            descriptor.set_address_mode_v(modes[usize::from(wrap[1]) % 3]);
            descriptor.set_mipmap_filter(web_sys::GpuMipmapFilterMode::Linear);
            if nearest {
                descriptor.set_mag_filter(GpuFilterMode::Nearest);
            } else {
                descriptor.set_max_anisotropy(8);
            }
        } else if filter == Filter::Shadow {
            descriptor.set_compare(web_sys::GpuCompareFunction::LessEqual);
        }
        let sampler = self.raw.create_sampler_with_descriptor(&descriptor);
        self.samplers.borrow_mut().push((filter, sampler.clone()));
        sampler
    }

    pub fn raw_buffer(&self, size: usize, usage: u32) -> GpuBuffer {
        self.raw.create_buffer(&web_sys::GpuBufferDescriptor::new(size as u32, usage | buffer_usage::COPY_DST)).unwrap()
    }

    pub fn submit(&self, encoder: &web_sys::GpuCommandEncoder) {
        self.queue.submit(&[encoder.finish()]);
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
    pub fn buffer(&self, size: usize, usage: u32) -> Buffer {
        Buffer { raw: self.raw_buffer(size, usage), size, _charge: self.charge(size as f64) }
    }

    /// Holding these slices end to end.
    pub fn buffer_of(&self, slices: &[&[u8]], usage: u32) -> Buffer {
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
            self.queue.write_buffer_with_u32_and_u8_slice(&buffer.raw, offset as u32, bytes).unwrap();
        }
    }

    pub fn texture(&self, shape: Shape) -> Texture {
        // Like a canvas, every sRGB texture is a plain one with an sRGB view. SwiftShader resolves by the textures'
        // own formats, and would leave the picture linear if they differed.
        let size = extent(shape.size, shape.layers.unwrap_or(1));
        let descriptor = web_sys::GpuTextureDescriptor::new(plain(shape.format), &size, shape.usage);
        descriptor.set_mip_level_count(shape.levels);
        descriptor.set_sample_count(shape.samples);
        if plain(shape.format) != shape.format {
            let name =
                if shape.format == TextureFormat::Bgra8unormSrgb { "bgra8unorm-srgb" } else { "rgba8unorm-srgb" };
            descriptor.set_view_formats(&[name.into()]);
        }
        let raw = self.raw.create_texture(&descriptor).unwrap();
        let whole = GpuTextureViewDescriptor::new();
        whole.set_format(shape.format);
        if shape.layers.is_some() {
            whole.set_dimension(GpuTextureViewDimension::N2dArray);
        }
        let view = raw.create_view_with_descriptor(&whole).unwrap();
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
pub fn slice(texture: &GpuTexture, format: TextureFormat, level: u32, layer: u32) -> GpuTextureView {
    let descriptor = GpuTextureViewDescriptor::new();
    descriptor.set_format(format);
    descriptor.set_dimension(GpuTextureViewDimension::N2d);
    descriptor.set_base_mip_level(level);
    descriptor.set_mip_level_count(1);
    descriptor.set_base_array_layer(layer);
    texture.create_view_with_descriptor(&descriptor).unwrap()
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
