//! A canvas as a target for frames.

use super::gpu::Gpu;
use shaderyard::render::Device;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type GpuCanvasContext;

    #[wasm_bindgen(method)]
    fn unconfigure(context: &GpuCanvasContext);
}

#[wasm_bindgen]
pub struct CanvasTarget {
    canvas: web_sys::OffscreenCanvas,
    surface: wgpu::Surface<'static>,
    device: Rc<Device>,
}

#[wasm_bindgen]
impl CanvasTarget {
    /// Undefined where the canvas already has another kind of context.
    pub fn create(
        gpu: &Gpu,
        #[wasm_bindgen(unchecked_param_type = "HTMLCanvasElement | OffscreenCanvas")] canvas: web_sys::OffscreenCanvas,
    ) -> Option<CanvasTarget> {
        // wgpu uses only what both kinds of canvas have: `getContext`, `width` and `height`.
        let surface = gpu.instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(canvas.clone())).ok()?;
        Some(CanvasTarget { canvas, surface, device: gpu.device.clone() })
    }

    /// Lets go of the canvas's textures now, and not when it is collected.
    pub fn unconfigure(&self) {
        if let Ok(Some(context)) = self.canvas.get_context("webgpu") {
            context.unchecked_into::<GpuCanvasContext>().unconfigure();
        }
    }

    /// Sets the canvas's size in pixels. Call it before the first frame.
    pub fn configure(&self, width: u32, height: u32) {
        // Canvases have no sRGB format, only sRGB views.
        let configuration = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: self.device.format.remove_srgb_suffix(),
            view_formats: vec![self.device.format],
            color_space: wgpu::SurfaceColorSpace::Auto,
            alpha_mode: wgpu::CompositeAlphaMode::PreMultiplied,
            width,
            height,
            present_mode: wgpu::PresentMode::Fifo,
            desired_maximum_frame_latency: 2,
        };
        self.surface.configure(&self.device.raw, &configuration);
    }
}

impl CanvasTarget {
    /// None where the browser gives no texture, as when the page has taken the context over.
    pub(super) fn draw<T>(&self, draw: impl FnOnce(&wgpu::Texture) -> T) -> Option<T> {
        let wgpu::CurrentSurfaceTexture::Success(current) = self.surface.get_current_texture() else { return None };
        let result = draw(&current.texture);
        self.device.queue.present(current);
        Some(result)
    }
}
