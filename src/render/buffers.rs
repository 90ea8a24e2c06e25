//! GPU buffers that grow on demand.

use wgpu::BufferUsages;

use super::gpu::Gpu;

pub struct GrowingBuffer {
    pub buffer: wgpu::Buffer,
}

impl GrowingBuffer {
    pub fn new(gpu: &Gpu, usage: BufferUsages) -> Self {
        Self { buffer: create_buffer(gpu, 1 << 14, usage) }
    }

    /// Grows to at least `bytes`. Returns `true` if that replaced the buffer, which discards its contents.
    pub fn reserve(&mut self, gpu: &Gpu, bytes: usize) -> bool {
        let is_short = bytes as u64 > self.buffer.size();
        if is_short {
            self.buffer = create_buffer(gpu, (bytes as u64).next_power_of_two(), self.buffer.usage());
        }
        is_short
    }

    pub fn write(&mut self, gpu: &Gpu, bytes: &[u8]) {
        self.reserve(gpu, bytes.len());
        if !bytes.is_empty() {
            gpu.queue.write_buffer(&self.buffer, 0, bytes);
        }
    }
}

pub fn create_buffer(gpu: &Gpu, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}
