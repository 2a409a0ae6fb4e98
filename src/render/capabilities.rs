//! What a device can do. Code that has a choice asks here, and never looks at a vendor's name.

#[derive(Clone, Copy)]
pub struct Capabilities {
    /// Samples in a pixel of the picture and of the outline's mask.
    pub samples: u32,
    pub max_texture_side: u32,
    /// The bytes that one storage binding can hold.
    pub max_storage_bytes: usize,
}

impl Capabilities {
    /// What every WebGPU device has. The renderer asks for nothing more.
    pub const WEBGPU: Capabilities = Capabilities { samples: 4, max_texture_side: 8192, max_storage_bytes: 128 << 20 };
}
