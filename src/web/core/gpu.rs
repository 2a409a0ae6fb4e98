//! Getting the device that a page's views share, and what can be asked of it without a scene.

use super::image::ImageHandle;
use crate::values::to_js;
use js_sys::{Function, Promise, Uint8Array};
use shaderyard::render::{self, Device, GpuError, Readback};
use std::rc::Rc;
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

#[wasm_bindgen]
pub struct Adapter {
    instance: wgpu::Instance,
    raw: wgpu::Adapter,
}

#[wasm_bindgen]
pub struct Gpu {
    pub(super) instance: wgpu::Instance,
    pub(super) device: Rc<Device>,
}

#[wasm_bindgen]
impl Adapter {
    pub async fn request() -> Option<Adapter> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let raw = instance.request_adapter(&Default::default()).await.ok()?;
        Some(Adapter { instance, raw })
    }

    /// The browser is asked before this returns. `bgra` says that it prefers that order for canvases.
    #[wasm_bindgen(unchecked_return_type = "Promise<Gpu>")]
    pub fn request_device(self, bgra: bool) -> Promise {
        let request = self.raw.request_device(&Default::default());
        let format = if bgra { wgpu::TextureFormat::Bgra8Unorm } else { wgpu::TextureFormat::Rgba8Unorm };
        let instance = self.instance.clone();
        future_to_promise(async move {
            let (device, queue) = request.await.map_err(|error| error.to_string())?;
            Ok(Gpu { instance, device: Rc::new(Device::new(device, queue, format)) }.into())
        })
    }
}

#[wasm_bindgen]
impl Gpu {
    /// Resolves if the device is lost.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn lost(&self) -> Promise {
        Promise::new(&mut |resolve, _| {
            self.device.raw.set_device_lost_callback(move |_, _| drop(resolve.call0(&JsValue::NULL)));
        })
    }

    /// Hears of the errors that no `ErrorScope` catches.
    pub fn on_error(&self, #[wasm_bindgen(unchecked_param_type = "(error: GpuError) => void")] listener: Function) {
        let forward = move |error| drop(listener.call1(&JsValue::NULL, &to_js(&GpuError::from(error))));
        self.device.raw.on_uncaptured_error(Arc::new(forward));
    }

    /// Catches the errors of all work until the scope ends, so that they reach only the view that caused them.
    pub fn begin_error_scope(&self) -> ErrorScope {
        ErrorScope(render::ErrorScope::begin(&self.device))
    }

    /// Resolves when all work so far is done, or the device is lost.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn idle(&self) -> Promise {
        Promise::new(&mut |resolve, _| {
            self.device.queue.on_submitted_work_done(move || drop(resolve.call0(&JsValue::NULL)));
        })
    }

    /// An image's RGBA rows from the top, scaled to this size.
    #[wasm_bindgen(unchecked_return_type = "Promise<Uint8Array<ArrayBuffer>>")]
    pub fn read_image(&self, image: ImageHandle, width: u32, height: u32) -> Promise {
        read_bytes(render::read_image(&render::Gpu::new(self.device.clone()), &image.0, [width, height]))
    }
}

#[wasm_bindgen]
pub struct ErrorScope(render::ErrorScope);

#[wasm_bindgen]
impl ErrorScope {
    #[wasm_bindgen(unchecked_return_type = "Promise<GpuError | null>")]
    pub fn end(self) -> Promise {
        let error = self.0.end();
        future_to_promise(async move { Ok(to_js(&error.await)) })
    }
}

/// A promise of a readback's bytes.
pub(super) fn read_bytes(readback: Readback) -> Promise {
    future_to_promise(async move {
        let (bytes, mut filled) = (Uint8Array::new_with_length(readback.size() as u32), 0);
        let append = |row: &[u8]| {
            bytes.subarray(filled, filled + row.len() as u32).copy_from(row);
            filled += row.len() as u32;
        };
        match readback.read(append).await {
            true => Ok(bytes.into()),
            false => Err(JsError::new("The GPU did not answer.").into()),
        }
    })
}
