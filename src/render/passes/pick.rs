//! Finds what is under the pointer, by drawing that one pixel with the picture's own shaders. So a pick follows poses,
//! waves and holes.

use super::states::{self, PICK_FORMAT, SURFACE};
use crate::render::attachments::Attachments;
use crate::render::context::PassContext;
use crate::render::pipelines::DEPTH_FORMAT;
use crate::render::readback::Readback;
use crate::render::resources::{Texture, TextureDesc};
use crate::render::targets::{CameraSlot, Reads};

#[derive(Default)]
pub struct PickPass {
    /// One pixel each: the two rows of a `PickedPixel`, and depth.
    targets: Option<[Texture; 3]>,
}

impl PickPass {
    pub fn draw(&mut self, mut context: PassContext) -> Readback {
        let (gpu, frame) = (context.gpu, context.frame);
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = |format| gpu.texture(TextureDesc { usage, ..TextureDesc::new("pick", [1, 1], format) });
        let [first, second, depth] =
            self.targets.get_or_insert_with(|| [PICK_FORMAT, PICK_FORMAT, DEPTH_FORMAT].map(target));
        context.targets.set_camera(gpu, CameraSlot::Cropped, &frame.uniform);
        let colors = [Some(&first.view), Some(&second.view)];
        let attachments = Attachments { colors, depth: Some(&depth.view), ..Attachments::cleared(&first.view) };
        let mut pass = attachments.begin("pick", &mut context.encoder);
        context.targets.bind(gpu, &mut pass, Reads::Nothing, CameraSlot::Cropped);
        context.draw_batches(&mut pass, &frame.opaque, &SURFACE, &states::pick);
        drop(pass);
        Readback::submit(gpu, context.encoder, &[first, second])
    }
}
