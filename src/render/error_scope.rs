//! Catches the device's errors for one piece of work.

use super::device::Device;
use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum GpuError {
    OutOfMemory,
    Refused { reason: String },
}

impl From<wgpu::Error> for GpuError {
    fn from(error: wgpu::Error) -> GpuError {
        match error {
            wgpu::Error::OutOfMemory { .. } => GpuError::OutOfMemory,
            wgpu::Error::Validation { description, .. } | wgpu::Error::Internal { description, .. } => {
                GpuError::Refused { reason: description }
            }
        }
    }
}

pub struct ErrorScope {
    // Scopes end innermost first, and fields are dropped in this order.
    validation: wgpu::ErrorScopeGuard,
    memory: wgpu::ErrorScopeGuard,
}

impl ErrorScope {
    pub fn begin(device: &Device) -> ErrorScope {
        let memory = device.raw.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        ErrorScope { validation: device.raw.push_error_scope(wgpu::ErrorFilter::Validation), memory }
    }

    /// A lack of memory comes first, as each use of what could not be made is then refused too.
    pub fn end(self) -> impl Future<Output = Option<GpuError>> + use<> {
        let (validation, memory) = (self.validation.pop(), self.memory.pop());
        async move { memory.await.or(validation.await).map(GpuError::from) }
    }
}
