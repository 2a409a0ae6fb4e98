//! Asks the GPU's compiler whether a custom effect is sound, without troubling the scene.

use super::device::Device;
use super::gpu_batches::batch_layout;
use super::pipelines::PipelineKey;
use super::shaders::surface_shader;
use super::targets::FRAME_LAYOUT;
use crate::effect::{Effect, ImageState, Stack, line_breaks};
use crate::limits::MAX_STACK_IMAGES;
use serde::Serialize;
use std::rc::Rc;
use ts_rs::TS;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CompileFailure {
    /// The compiler's first error, then its notes. Empty where only the pipeline was refused.
    pub messages: Vec<CompilerMessage>,
    /// Why the device refused it.
    pub reason: String,
    /// The shader starts with this many lines of the effect's own.
    pub effect_lines: usize,
}

#[derive(Debug, Serialize, TS)]
pub struct CompilerMessage {
    pub text: String,
    pub line: Option<u32>,
}

/// Compiles the effect alone on the plain material, with every image there: reading one is not allowed everywhere.
pub fn try_compile(
    device: &Device,
    material: &Rc<Effect>,
    effect: &Rc<Effect>,
) -> impl Future<Output = Option<CompileFailure>> + use<> {
    let mut images = vec![ImageState::default(); material.images().count()];
    let slots = 0..effect.images().count();
    images.extend(slots.map(|index| ImageState { present: index < MAX_STACK_IMAGES, ..ImageState::default() }));
    let layout = batch_layout(&images);
    let stack = Stack { effects: vec![material.clone(), effect.clone()], images, strict: true, ..Stack::default() };

    let scopes = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation].map(|it| device.raw.push_error_scope(it));
    let shader = device.create_shader("", &[FRAME_LAYOUT, &layout], surface_shader(&stack, ""));
    // Some faults show only against the real layout, or in the driver's compiler. The colour pass calls every hook.
    shader.render_pipeline(PipelineKey::plain("fs_color", device.format));
    let [internal, validation] = scopes;
    let (validation, internal) = (validation.pop(), internal.pop());
    let effect_lines = line_breaks(&effect.source) + 1;
    async move {
        let (wgpu::Error::Validation { description, .. } | wgpu::Error::Internal { description, .. }) =
            validation.await.or(internal.await)?
        else {
            return None;
        };
        let info = shader.module.get_compilation_info().await;
        let from_first_error =
            info.messages.into_iter().skip_while(|it| it.message_type != wgpu::CompilationMessageType::Error);
        let messages =
            from_first_error.map(|it| CompilerMessage { text: it.message, line: it.location.map(|at| at.line_number) });
        Some(CompileFailure { messages: messages.collect(), reason: description, effect_lines })
    }
}
