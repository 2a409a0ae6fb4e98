//! Images before they become textures, and the list of the built-in ones.

use std::sync::LazyLock;

/// Draws each built-in image in a function named `image_NAME`.
pub const IMAGES_SOURCE: &str = wgsl!("passes/images");
const BUILT_IN_SIDE: u32 = 512;

pub struct Image {
    pub pixels: Pixels,
    pub size: [u32; 2],
    /// Its alpha is not the same everywhere.
    pub alpha_varies: bool,
}

/// Fills the first level of an RGBA8 texture of the image's size.
type Upload = dyn Fn(&wgpu::Queue, &wgpu::Texture);

pub enum Pixels {
    BuiltIn(&'static str),
    /// Decoded pixels stay with whoever decoded them, so that they can be uploaded again after a lost device.
    Decoded(Box<Upload>),
}

pub struct BuiltInImage {
    pub name: &'static str,
    alpha_varies: bool,
}

/// Each `fn image_NAME`, and whether its comment says `@alpha`.
pub static BUILT_IN_IMAGES: LazyLock<Vec<BuiltInImage>> = LazyLock::new(|| {
    let image = |block: &'static str| {
        let (comment, function) = block.split_once("fn image_")?;
        Some(BuiltInImage { name: function.split_once('(')?.0, alpha_varies: comment.contains("@alpha") })
    };
    IMAGES_SOURCE.split("\n}").filter_map(image).collect()
});

impl Image {
    pub fn built_in(name: &str) -> Option<Image> {
        let BuiltInImage { name, alpha_varies } = *BUILT_IN_IMAGES.iter().find(|image| image.name == name)?;
        Some(Image { pixels: Pixels::BuiltIn(name), size: [BUILT_IN_SIDE; 2], alpha_varies })
    }

    /// The noise that staggers `flow`'s cycle. Scenes cannot name it.
    pub fn flow_noise() -> Image {
        Image { pixels: Pixels::BuiltIn("stagger"), size: [BUILT_IN_SIDE; 2], alpha_varies: false }
    }

    /// What it takes on the GPU, with its mip levels.
    pub fn gpu_bytes(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1]) * 16 / 3
    }
}
