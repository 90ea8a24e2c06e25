//! Shader uniforms, as equally sized blocks in one buffer, bound with dynamic offsets.

use super::buffers::GrowingBuffer;
use super::gpu::Gpu;
use crate::draw::UNIFORM_FLOATS;

type Block = [f32; UNIFORM_FLOATS];

pub struct Uniforms {
    pub layout: wgpu::BindGroupLayout,
    pub binding: wgpu::BindGroup,
    buffer: GrowingBuffer,
    blocks: Vec<Block>,
}

impl Uniforms {
    pub fn new(gpu: &Gpu) -> Self {
        let entry = |binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: true,
                min_binding_size: None,
            },
            count: None,
        };
        // Binding 0 is the view, and binding 1 an effect's own uniforms.
        let layout = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[entry(0), entry(1)],
        });
        let buffer = GrowingBuffer::new(gpu, wgpu::BufferUsages::UNIFORM);
        Self { binding: bind(gpu, &layout, &buffer.buffer), layout, buffer, blocks: Vec::new() }
    }

    /// Returns the block's offset.
    pub fn push(&mut self, numbers: &[f32]) -> u32 {
        let mut block = [0.0; UNIFORM_FLOATS];
        block[..numbers.len()].copy_from_slice(numbers);
        self.blocks.push(block);
        ((self.blocks.len() - 1) * size_of::<Block>()) as u32
    }

    /// Starts a frame with room for `most` blocks, so that `binding` stays valid until `send`.
    pub fn begin(&mut self, gpu: &Gpu, most: usize) {
        self.blocks.clear();
        if self.buffer.reserve(gpu, most * size_of::<Block>()) {
            self.binding = bind(gpu, &self.layout, &self.buffer.buffer);
        }
    }

    pub fn send(&mut self, gpu: &Gpu) {
        self.buffer.write(gpu, bytemuck::cast_slice(self.blocks.as_flattened()));
    }
}

fn bind(gpu: &Gpu, layout: &wgpu::BindGroupLayout, buffer: &wgpu::Buffer) -> wgpu::BindGroup {
    let size = wgpu::BufferSize::new(size_of::<Block>() as u64);
    let entry = |binding| wgpu::BindGroupEntry {
        binding,
        resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size }),
    };
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &[entry(0), entry(1)],
    })
}
