//! A frame's quads on the GPU, drawn either instanced or as indexed triangles.

use std::ops::Range;

use wgpu::BufferUsages;

use super::buffers::GrowingBuffer;
use super::gpu::Gpu;
use crate::draw::{Instance, Instances};

/// The indices of a quad's two triangles, with the corners in triangle strip order.
const CORNERS: [u32; 6] = [0, 1, 2, 2, 1, 3];

pub struct Quads {
    instances: GrowingBuffer,
    /// Used without instancing, when the vertex buffer repeats each instance for its four corners.
    indices: GrowingBuffer,
    /// How many quads the index buffer covers.
    indexed: u32,
    is_instanced: bool,
}

impl Quads {
    pub fn new(gpu: &Gpu) -> Self {
        let [instances, indices] =
            [BufferUsages::VERTEX, BufferUsages::INDEX].map(|usage| GrowingBuffer::new(gpu, usage));
        Self { instances, indices, indexed: 0, is_instanced: true }
    }

    pub fn upload(&mut self, gpu: &Gpu, instances: &Instances, is_instanced: bool) {
        let count = instances.count() as u32;
        let bytes = count as usize * size_of::<Instance>() * if is_instanced { 1 } else { 4 };
        self.is_instanced = is_instanced;
        self.instances.reserve(gpu, bytes);
        if !is_instanced && count > self.indexed {
            self.indexed = count.next_power_of_two();
            let indices = (0..self.indexed).flat_map(|quad| CORNERS.map(|corner| quad * 4 + corner));
            self.indices.write(gpu, bytemuck::cast_slice(&Vec::from_iter(indices)));
        }
        let size = wgpu::BufferSize::new(bytes as u64);
        let Some(mut staged) =
            size.and_then(|size| gpu.queue.write_buffer_with(&self.instances.buffer, 0, size))
        else {
            return;
        };
        let mut offset = 0;
        let mut append = |run: &[Instance]| {
            staged.slice(offset..offset + size_of_val(run)).copy_from_slice(bytemuck::cast_slice(run));
            offset += size_of_val(run);
        };
        match is_instanced {
            true => instances.slices(0..count).for_each(append),
            false => instances.within(0..count).for_each(|instance| append(&[*instance; 4])),
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, quads: Range<u32>) {
        pass.set_vertex_buffer(0, self.instances.buffer.slice(..));
        if self.is_instanced {
            pass.draw(0..4, quads);
        } else {
            pass.set_index_buffer(self.indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(quads.start * 6..quads.end * 6, 0, 0..1);
        }
    }
}
