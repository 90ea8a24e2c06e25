//! Draws a frame on any target texture.
//!
//! Off-screen passes are drawn first, from the highest index down, and the surface last. A target's render pass is
//! split in two cases: to copy the backdrop for a blend mode that reads it, and to submit in slices on a software
//! device (software.rs).

use std::ops::Range;

use glam::{IVec4, UVec2, Vec2, Vec4Swizzles};
use wgpu::BufferUsages;

use super::buffers::GrowingBuffer;
use super::gpu::{Gpu, create_texture_as, size_of_texture};
use super::intermediate::IntermediateTarget;
use super::pipelines::{Pipelines, TargetKind};
use super::quads::Quads;
use super::software::{BatchNeeds, SLICE_GROWTH, first_slice, needs_instancing};
use super::textures::Textures;
use super::uniforms::Uniforms;
use crate::draw::{Batch, Frame};
use crate::report::Fault;

pub struct Renderer {
    pub gpu: Gpu,
    pipelines: Pipelines,
    pub textures: Textures,
    uniforms: Uniforms,
    quads: Quads,
    vertices: GrowingBuffer,
    /// The multisampled attachments: the surface's, then one for each pass.
    multisampled: Vec<Option<wgpu::Texture>>,
    intermediate: Option<IntermediateTarget>,
    is_software: bool,
    submits_slices: bool,
    /// The shader features that each batch of the uploaded frame needs. Empty unless the device is a software one.
    needs: Vec<BatchNeeds>,
}

/// The surface, or one of the frame's passes.
struct Target {
    pass: Option<u32>,
    texture: wgpu::Texture,
    origin: Vec2,
    /// The size that the frame's batches assume. During a resize, the surface's real size may differ.
    size: UVec2,
    clear: [u8; 4],
    batches: Range<usize>,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let (textures, uniforms) = (Textures::new(&gpu), Uniforms::new(&gpu));
        let pipelines =
            Pipelines::new(&gpu.device, &uniforms.layout, &textures.layout, &textures.images_layout);
        let (quads, vertices) = (Quads::new(&gpu), GrowingBuffer::new(&gpu, BufferUsages::VERTEX));
        let info = gpu.adapter.get_info();
        // The environment variable lets tests run the hardware code paths on a software device.
        let is_software =
            info.device_type == wgpu::DeviceType::Cpu && std::env::var_os("MOONSTAGE_AS_GPU").is_none();
        Self {
            gpu,
            pipelines,
            textures,
            uniforms,
            quads,
            vertices,
            multisampled: Vec::new(),
            intermediate: None,
            is_software,
            // Slices do not help Mesa's Vulkan, which finishes each submission before it begins the next.
            submits_slices: is_software && info.backend == wgpu::Backend::Gl,
            needs: Vec::new(),
        }
    }

    /// Sends a frame to the device. It can then be drawn any number of times.
    pub fn upload(&mut self, frame: &Frame) -> Result<(), Fault> {
        self.textures.sync(&self.gpu, frame)?;
        let is_instanced = !self.is_software || needs_instancing(frame);
        self.quads.upload(&self.gpu, &frame.instances, is_instanced);
        self.vertices.write(&self.gpu, bytemuck::cast_slice(&frame.vertices));
        if self.is_software {
            self.needs.clear();
            self.needs.extend(frame.batches.iter().map(|batch| BatchNeeds::of(frame, batch, is_instanced)));
        }
        self.pipelines.trim(frame);
        self.gpu.check()
    }

    /// Draws the frame last uploaded, interpolated from the previous frame (`progress` 0) to this tick (1).
    pub fn draw(&mut self, frame: &Frame, progress: f32, surface: &wgpu::Texture) -> Result<(), Fault> {
        let mut encoders = vec![self.gpu.device.create_command_encoder(&Default::default())];
        let shaded = frame.batches.iter().filter(|batch| batch.custom_effect.is_some()).count();
        self.uniforms.begin(&self.gpu, 2 * (1 + frame.passes.len() + shaded));
        self.multisampled.resize(1 + frame.passes.len(), None);
        for (index, pass) in frame.passes.iter().enumerate().rev() {
            let texture = self.textures.pass_texture(index).clone();
            let target = Target {
                pass: Some(index as u32),
                origin: pass.origin.as_vec2(),
                size: size_of_texture(&texture),
                clear: pass.clear.to_le_bytes(),
                batches: pass.batches.clone(),
                texture,
            };
            self.draw_on(&target, &mut encoders, frame, progress);
        }
        let [red, green, blue] = frame.clear;
        let needs_copies = frame
            .batches
            .iter()
            .any(|batch| batch.target.is_none() && batch.blend.backdrop_index().is_some());
        let intermediate = self.intermediate.take().filter(|_| needs_copies);
        self.intermediate = (needs_copies && !surface.usage().contains(wgpu::TextureUsages::COPY_SRC))
            .then(|| IntermediateTarget::of(&self.gpu, surface, intermediate));
        let target = Target {
            pass: None,
            texture: self.intermediate.as_ref().map_or(surface, |intermediate| &intermediate.texture).clone(),
            origin: Vec2::ZERO,
            size: frame.size,
            clear: [red, green, blue, 255],
            batches: 0..frame.batches.len(),
        };
        self.draw_on(&target, &mut encoders, frame, progress);
        self.intermediate
            .iter()
            .zip(encoders.last_mut())
            .for_each(|(own, encoder)| own.show(&self.gpu, encoder, surface));
        self.uniforms.send(&self.gpu);
        for encoder in encoders {
            self.gpu.queue.submit([encoder.finish()]);
        }
        self.gpu.check()
    }

    /// Begins a render pass that clears the target. With `resumes`, it keeps the contents and starts a new encoder.
    fn begin(
        &mut self,
        target: &Target,
        samples: u32,
        encoders: &mut Vec<wgpu::CommandEncoder>,
        resumes: bool,
    ) -> wgpu::RenderPass<'static> {
        let (format, size) = (target.texture.format(), size_of_texture(&target.texture));
        let kept = &mut self.multisampled[target.pass.map_or(0, |pass| pass as usize + 1)];
        kept.take_if(|old| {
            (size_of_texture(old), old.format(), old.sample_count()) != (size, format, samples)
        });
        let make =
            || create_texture_as(&self.gpu, size, wgpu::TextureUsages::RENDER_ATTACHMENT, format, samples);
        let multisampled =
            (samples > 1).then(|| kept.get_or_insert_with(make).create_view(&Default::default()));

        let view = target.texture.create_view(&Default::default());
        let a = f64::from(target.clear[3]) / 255.0;
        let [r, g, b, _] = target.clear.map(|channel| clear_channel(channel, format) * a);
        let load = if resumes { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }) };
        encoders.extend(resumes.then(|| self.gpu.device.create_command_encoder(&Default::default())));
        let encoder = encoders.last_mut().expect("a frame begins with one");
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: multisampled.as_ref().unwrap_or(&view),
                depth_slice: None,
                resolve_target: multisampled.as_ref().map(|_| &view),
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        pass.forget_lifetime()
    }

    fn draw_on(
        &mut self,
        target: &Target,
        encoders: &mut Vec<wgpu::CommandEncoder>,
        frame: &Frame,
        progress: f32,
    ) {
        let (format, size) = (target.texture.format(), size_of_texture(&target.texture));
        let kind = TargetKind {
            format,
            samples: self.gpu.sample_count(format, frame.multisampling),
            dithering: frame.dithering,
            is_opaque: target.pass.is_none(),
        };
        let mut pass = self.begin(target, kind.samples, encoders, false);
        let time = frame.times[0] + (frame.times[1] - frame.times[0]) * (1.0 - progress);
        // The layout must match `MsView` in common.wgsl.
        let view = |picture: Vec2, is_nearest: bool| {
            let (finishes, page) =
                ([f32::from(kind.dithering), f32::from(format.is_srgb())], [is_nearest.into(), 0.0]);
            [
                target.origin.into(),
                target.size.as_vec2().into(),
                picture.into(),
                [progress, time],
                finishes,
                page,
            ]
        };
        let plain = [false, true]
            .map(|is_nearest| [self.uniforms.push(view(Vec2::ZERO, is_nearest).as_flattened()); 2]);
        // While a window is being resized, the newest frame may have been built for its previous size.
        let to_target = size.as_vec2() / target.size.as_vec2();
        let batches = || target.batches.clone().filter(|&index| frame.batches[index].target == target.pass);
        let quads = |batch: &Batch| if batch.has_triangles { 0 } else { batch.range.len() as u32 };
        let mut slice = match self.submits_slices && kind.samples == 1 {
            true => first_slice(batches().map(|index| quads(&frame.batches[index])).sum()),
            false => u32::MAX,
        };
        let mut room = slice;
        for index in batches() {
            let batch = &frame.batches[index];
            let needs = self.needs.get(index).copied().unwrap_or(BatchNeeds::ALL);
            let filters = needs.filtering || size != target.size;
            let Some(source) = self.textures.binding(frame, batch.source, filters).cloned() else { continue };
            let [now, before] = batch.clips.map(|clip| IVec4::from(clip).as_vec4());
            let clip = now + (before - now) * (1.0 - progress);
            let [low, high] = [clip.xy(), clip.zw()]
                .map(|corner| ((corner - target.origin) * to_target).round().as_uvec2().min(size));
            let extent = high.saturating_sub(low);

            let custom_effect = batch.custom_effect.map(|index| &frame.effect_uniforms[index as usize]);
            let is_nearest = Textures::uses_nearest_filter(frame, batch.source);
            let blocks = custom_effect.map_or(plain[usize::from(is_nearest)], |custom_effect| {
                [
                    self.uniforms.push(view(custom_effect.size, is_nearest).as_flattened()),
                    self.uniforms.push(&custom_effect.numbers),
                ]
            });
            let shader = custom_effect.map(|custom_effect| &*custom_effect.shader);
            let pipeline = self.pipelines.get(&self.gpu.device, kind, batch, needs.shader_features, shader);
            // The third group is an effect's images, or else the backdrop.
            let with_images = custom_effect.filter(|custom_effect| !custom_effect.shader.images.is_empty());
            let mut third_group = with_images
                .map(|custom_effect| self.textures.images_binding(&self.gpu, frame, custom_effect.images));
            if batch.blend.backdrop_index().is_some() {
                drop(pass);
                let encoder = encoders.last_mut().expect("a frame begins with one");
                third_group = Some(self.textures.backdrop(&self.gpu, encoder, &target.texture));
                pass = self.begin(target, kind.samples, encoders, true);
            }
            let mut rest = batch.range.clone();
            while !rest.is_empty() {
                if room == 0 {
                    slice *= SLICE_GROWTH;
                    (pass, room) = (self.begin(target, kind.samples, encoders, true), slice);
                }
                pass.set_scissor_rect(low.x, low.y, extent.x, extent.y);
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &self.uniforms.binding, &blocks);
                pass.set_bind_group(1, &source, &[]);
                third_group.iter().for_each(|group| pass.set_bind_group(2, group, &[]));
                if batch.has_triangles {
                    pass.set_vertex_buffer(0, self.vertices.buffer.slice(..));
                    pass.draw(std::mem::take(&mut rest), 0..1);
                } else {
                    let count = room.min(rest.len() as u32);
                    self.quads.draw(&mut pass, rest.start..rest.start + count);
                    (rest.start, room) = (rest.start + count, room - count);
                }
            }
        }
    }
}

/// An sRGB target takes its clear colour in linear values.
fn clear_channel(channel: u8, format: wgpu::TextureFormat) -> f64 {
    match f64::from(channel) / 255.0 {
        value if !format.is_srgb() => value,
        value if value <= 0.04045 => value / 12.92,
        value => libm::pow((value + 0.055) / 1.055, 2.4),
    }
}
