//! Keeps the device's textures equal to a frame's atlas pages.

use std::collections::HashMap;
use std::sync::Arc;

use glam::UVec2;
use wgpu::TextureUsages;

use super::gpu::{Gpu, create_texture, extent, size_of_texture};
use crate::report::Fault;
use crate::world::{Filter, Frame, Page, Patch, Source};

pub struct Textures {
    pub layout: wgpu::BindGroupLayout,
    by_page: HashMap<u64, PageTexture>,
    /// For frames that have only shapes.
    white: PageTexture,
    /// Kept only while frames have an inset.
    inset: Option<PageTexture>,
}

struct PageTexture {
    texture: wgpu::Texture,
    binding: wgpu::BindGroup,
    /// Patches below this serial number have been uploaded.
    next_serial: u64,
}

impl Textures {
    pub fn new(gpu: &Gpu) -> Self {
        let entry =
            |binding, visibility, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let layout = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[
                entry(0, wgpu::ShaderStages::VERTEX_FRAGMENT, texture),
                entry(1, wgpu::ShaderStages::FRAGMENT, sampler),
            ],
        });
        let mut white = PageTexture::new(gpu, &layout, UVec2::ONE, Filter::Nearest, TextureUsages::COPY_DST);
        white.upload(
            gpu,
            &[Patch { serial: 0, corner: UVec2::ZERO, size: UVec2::ONE, pixels: Arc::from([255; 4]) }],
        );
        Self { layout, by_page: HashMap::new(), white, inset: None }
    }

    /// Uploads what is new, and frees the textures of pages that have gone.
    pub fn sync(&mut self, gpu: &Gpu, pages: &[Option<Arc<Page>>]) -> Result<(), Fault> {
        for page in pages.iter().flatten() {
            gpu.check_size("an image with its border", page.size)?;
            let make =
                || PageTexture::new(gpu, &self.layout, page.size, page.filter, TextureUsages::COPY_DST);
            self.by_page.entry(page.id).or_insert_with(make).upload(gpu, &page.patches);
        }
        if self.by_page.len() > pages.iter().flatten().count() {
            self.by_page.retain(|id, _| pages.iter().flatten().any(|page| page.id == *id));
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.by_page.len()
    }

    /// The texture to draw a frame's inset on, if it has one.
    pub fn inset_for(&mut self, gpu: &Gpu, frame: &Frame) -> Option<wgpu::Texture> {
        let is_needed = frame.batches.iter().any(|batch| batch.source == Source::Inset);
        self.inset.take_if(|inset| !is_needed || size_of_texture(&inset.texture) != frame.size);
        let make = || {
            PageTexture::new(gpu, &self.layout, frame.size, Filter::Nearest, TextureUsages::RENDER_ATTACHMENT)
        };
        is_needed.then(|| self.inset.get_or_insert_with(make).texture.clone())
    }

    pub fn binding(&self, frame: &Frame, source: Source) -> &wgpu::BindGroup {
        let texture = match source {
            Source::White => None,
            Source::Page(index) => frame.pages[index as usize].as_ref().map(|page| &self.by_page[&page.id]),
            Source::Inset => self.inset.as_ref(),
        };
        &texture.unwrap_or(&self.white).binding
    }
}

impl PageTexture {
    fn new(
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        size: UVec2,
        filter: Filter,
        usage: TextureUsages,
    ) -> Self {
        let texture = create_texture(gpu, size, TextureUsages::TEXTURE_BINDING | usage);
        let filter = match filter {
            Filter::Linear => wgpu::FilterMode::Linear,
            Filter::Nearest => wgpu::FilterMode::Nearest,
        };
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        });
        let view = texture.create_view(&Default::default());
        let binding = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&sampler) },
            ],
        });
        Self { texture, binding, next_serial: 0 }
    }

    fn upload(&mut self, gpu: &Gpu, patches: &[Patch]) {
        for patch in &patches[patches.partition_point(|patch| patch.serial < self.next_serial)..] {
            let origin = wgpu::Origin3d { x: patch.corner.x, y: patch.corner.y, z: 0 };
            let target = wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() };
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(patch.size.x * 4),
                rows_per_image: None,
            };
            gpu.queue.write_texture(target, &patch.pixels, layout, extent(patch.size));
            self.next_serial = patch.serial + 1;
        }
    }
}
