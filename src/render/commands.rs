//! Passes as they are recorded. Each ends when it is dropped.

use super::gpu::Buffer;
use std::ops::Range;
use web_sys::{
    GpuBindGroup, GpuCommandEncoder, GpuComputePassEncoder, GpuComputePipeline, GpuIndexFormat, GpuRenderPassEncoder,
    GpuRenderPipeline,
};

pub struct RenderPass(pub GpuRenderPassEncoder);

pub struct ComputePass(GpuComputePassEncoder);

impl RenderPass {
    pub fn set_pipeline(&self, pipeline: &GpuRenderPipeline) {
        self.0.set_pipeline(pipeline);
    }

    /// With an offset for each of the group's uniforms.
    pub fn set_bind_group(&self, index: u32, group: &GpuBindGroup, offsets: &[u32]) {
        let (pass, count) = (&self.0, offsets.len() as u32);
        pass.set_bind_group_with_u32_slice_and_u32_and_dynamic_offsets_data_length(
            index,
            Some(group),
            offsets,
            0,
            count,
        )
        .unwrap();
    }

    /// Left, top, width and height.
    pub fn set_scissor(&self, [left, top, width, height]: [u32; 4]) {
        self.0.set_scissor_rect(left, top, width, height);
    }

    /// Draws the one triangle that covers the target.
    pub fn cover(&self, instance: u32) {
        self.0.draw_with_instance_count_and_first_vertex_and_first_instance(3, 1, 0, instance);
    }

    pub fn set_index_buffer(&self, indices: &Buffer, format: GpuIndexFormat) {
        self.0.set_index_buffer(&indices.raw, format);
    }

    pub fn draw_indexed(&self, indices: Range<u32>, instances: Range<u32>) {
        self.0.draw_indexed_with_instance_count_and_first_index_and_base_vertex_and_first_instance(
            indices.end - indices.start,
            instances.end - instances.start,
            indices.start,
            0,
            instances.start,
        );
    }
}

impl ComputePass {
    pub fn begin(encoder: &GpuCommandEncoder) -> ComputePass {
        ComputePass(encoder.begin_compute_pass())
    }

    /// With an offset for each of the group's uniforms.
    pub fn set_bind_group(&self, index: u32, group: &GpuBindGroup, offsets: &[u32]) {
        let (pass, count) = (&self.0, offsets.len() as u32);
        pass.set_bind_group_with_u32_slice_and_u32_and_dynamic_offsets_data_length(
            index,
            Some(group),
            offsets,
            0,
            count,
        )
        .unwrap();
    }

    pub fn dispatch(&self, pipeline: &GpuComputePipeline, across: u32, down: u32) {
        self.0.set_pipeline(pipeline);
        self.0.dispatch_workgroups_with_workgroup_count_y(across, down);
    }
}

impl Drop for RenderPass {
    fn drop(&mut self) {
        self.0.end();
    }
}

impl Drop for ComputePass {
    fn drop(&mut self) {
        self.0.end();
    }
}
