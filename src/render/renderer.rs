//! Draws a frame on any target.

use glam::UVec2;
use wgpu::BufferUsages;

use super::gpu::Gpu;
use super::pipelines::Pipelines;
use super::textures::Textures;
use crate::report::Fault;
use crate::world::Frame;

pub struct Renderer {
    pub gpu: Gpu,
    pipelines: Pipelines,
    textures: Textures,
    uniforms: wgpu::Buffer,
    uniforms_binding: wgpu::BindGroup,
    instances: wgpu::Buffer,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let layout = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::VERTEX,
                ty: wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                count: None,
            }],
        });
        let uniforms = create_buffer(&gpu, size_of::<[f32; 4]>() as u64, BufferUsages::UNIFORM);
        let uniforms_binding = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }],
        });
        let textures = Textures::new(&gpu);
        let pipelines = Pipelines::new(&gpu.device, &layout, &textures.layout);
        let instances = create_buffer(&gpu, 1 << 14, BufferUsages::VERTEX);
        Self { gpu, pipelines, textures, uniforms, uniforms_binding, instances }
    }

    /// Sends a frame to the device. It can then be drawn any number of times.
    pub fn upload(&mut self, frame: &Frame) -> Result<(), Fault> {
        self.textures.sync(&self.gpu, &frame.pages)?;
        let bytes: &[u8] = bytemuck::cast_slice(&frame.instances);
        if bytes.len() as u64 > self.instances.size() {
            self.instances =
                create_buffer(&self.gpu, (bytes.len() as u64).next_power_of_two(), BufferUsages::VERTEX);
        }
        self.gpu.queue.write_buffer(&self.instances, 0, bytes);
        self.gpu.check()
    }

    /// Draws the frame last uploaded, `progress` of the way from the tick before it.
    pub fn draw(&mut self, frame: &Frame, progress: f32, target: &wgpu::Texture) -> Result<(), Fault> {
        let Gpu { device, queue, .. } = &self.gpu;
        let uniforms = [frame.size.x as f32, frame.size.y as f32, progress, 0.0];
        queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));

        let [r, g, b] = frame.clear.map(|channel| clear_channel(channel, target.format()));
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        pass.set_bind_group(0, &self.uniforms_binding, &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        // While a window is being resized, the newest frame may be for its last size.
        let to_target = |x, y| {
            UVec2::new(x, y) * UVec2::new(target.width(), target.height()) / frame.size.max(UVec2::ONE)
        };
        for batch in &frame.batches {
            let (low, high) =
                (to_target(batch.clip[0], batch.clip[1]), to_target(batch.clip[2], batch.clip[3]));
            pass.set_scissor_rect(low.x, low.y, high.x - low.x, high.y - low.y);
            pass.set_pipeline(self.pipelines.get(device, target.format(), batch.blend));
            pass.set_bind_group(
                1,
                self.textures.binding(batch.page.map(|page| &*frame.pages[page as usize])),
                &[],
            );
            pass.draw(0..4, batch.instances.clone());
        }
        drop(pass);
        queue.submit([encoder.finish()]);
        self.gpu.check()
    }
}

pub fn create_buffer(gpu: &Gpu, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

fn clear_channel(channel: u8, format: wgpu::TextureFormat) -> f64 {
    match f64::from(channel) / 255.0 {
        value if !format.is_srgb() => value,
        value if value <= 0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    }
}
