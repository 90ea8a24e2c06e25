//! Draws a frame on any target.

use glam::{UVec4, Vec4Swizzles};
use wgpu::BufferUsages;

use super::gpu::{Gpu, create_texture_as, size_of_texture};
use super::pipelines::{Pipelines, TargetKind};
use super::textures::Textures;
use crate::report::Fault;
use crate::world::{Batch, Frame};

pub struct Renderer {
    pub gpu: Gpu,
    pipelines: Pipelines,
    pub textures: Textures,
    uniforms: wgpu::Buffer,
    uniforms_binding: wgpu::BindGroup,
    instances: wgpu::Buffer,
    /// What is drawn on before it is resolved into the target, with multisampling.
    multisampled: Option<wgpu::Texture>,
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
        Self { gpu, pipelines, textures, uniforms, uniforms_binding, instances, multisampled: None }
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
        let uniforms = [frame.size.x as f32, frame.size.y as f32, progress, 0.0];
        self.gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let (before, inset, after) = (..frame.inset.start, frame.inset.clone(), frame.inset.end..);
        if let Some(texture) = self.textures.inset_for(&self.gpu, frame) {
            self.pass(&mut encoder, frame, progress, &texture, [0; 3], frame.batches[inset].iter());
        }
        self.pass(
            &mut encoder,
            frame,
            progress,
            target,
            frame.clear,
            frame.batches[before].iter().chain(&frame.batches[after]),
        );
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check()
    }

    fn pass<'a>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        progress: f32,
        target: &wgpu::Texture,
        clear: [u8; 3],
        batches: impl Iterator<Item = &'a Batch>,
    ) {
        let (format, size) = (target.format(), size_of_texture(target));
        let kind = TargetKind {
            format,
            samples: self.gpu.sample_count(format, frame.multisampling),
            dithering: frame.dithering,
        };
        self.multisampled.take_if(|old| {
            (size_of_texture(old), old.format(), old.sample_count()) != (size, format, kind.samples)
        });
        let make = || {
            create_texture_as(&self.gpu, size, wgpu::TextureUsages::RENDER_ATTACHMENT, format, kind.samples)
        };
        let multisampled = (kind.samples > 1)
            .then(|| self.multisampled.get_or_insert_with(make).create_view(&Default::default()));

        let view = target.create_view(&Default::default());
        let [r, g, b] = clear.map(|channel| clear_channel(channel, format));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: multisampled.as_ref().unwrap_or(&view),
                depth_slice: None,
                resolve_target: multisampled.as_ref().map(|_| &view),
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
        let to_target = size.as_vec2() / frame.size.as_vec2();
        for batch in batches {
            let [now, before] = batch.clips.map(|clip| UVec4::from(clip).as_vec4());
            let clip = now + (before - now) * (1.0 - progress);
            let [low, high] =
                [clip.xy(), clip.zw()].map(|corner| (corner * to_target).round().as_uvec2().min(size));
            let extent = high.saturating_sub(low);
            pass.set_scissor_rect(low.x, low.y, extent.x, extent.y);
            pass.set_pipeline(self.pipelines.get(&self.gpu.device, kind, batch.blend));
            pass.set_bind_group(1, self.textures.binding(frame, batch.source), &[]);
            pass.draw(0..4, batch.instances.clone());
        }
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
