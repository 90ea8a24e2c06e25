//! Keeps the GPU's textures in sync with a frame's atlas pages and off-screen passes.

use std::collections::HashMap;
use std::sync::Arc;

use glam::UVec2;
use wgpu::TextureUsages;

use super::gpu::{Gpu, create_texture, create_texture_as, extent, size_of_texture};
use crate::draw::{EFFECT_IMAGES, Filter, Frame, Patch, Texture};
use crate::report::Fault;

/// A pass's texture size is rounded up to a multiple of this, so that small changes of size need no new texture.
const PASS_STEP: u32 = 64;

pub struct Textures {
    pub layout: wgpu::BindGroupLayout,
    /// For an effect's images: a texture and a sampler for each.
    pub images_layout: wgpu::BindGroupLayout,
    /// For the frame that was last uploaded.
    image_bindings: HashMap<[Texture; EFFECT_IMAGES], wgpu::BindGroup>,
    by_page: HashMap<u64, PageTexture>,
    /// For frames that have only shapes.
    white: PageTexture,
    pass_textures: Vec<PageTexture>,
    backdrops: HashMap<wgpu::TextureFormat, PageTexture>,
}

struct PageTexture {
    texture: wgpu::Texture,
    view: wgpu::TextureView,
    sampler: wgpu::Sampler,
    binding: wgpu::BindGroup,
    unfiltered: wgpu::BindGroup,
    filter: Filter,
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
        let [layout, images_layout] = [1, EFFECT_IMAGES as u32].map(|count| {
            let pair = |index: u32| {
                [
                    entry(2 * index, wgpu::ShaderStages::VERTEX_FRAGMENT, texture),
                    entry(2 * index + 1, wgpu::ShaderStages::FRAGMENT, sampler),
                ]
            };
            let entries = Vec::from_iter((0..count).flat_map(pair));
            gpu.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        });
        let mut white = PageTexture::new(gpu, &layout, UVec2::ONE, Filter::Nearest, TextureUsages::COPY_DST);
        white.upload(
            gpu,
            &[Patch { serial: 0, corner: UVec2::ZERO, size: UVec2::ONE, pixels: Arc::from([255; 4]) }],
        );
        Self {
            layout,
            images_layout,
            image_bindings: HashMap::new(),
            by_page: HashMap::new(),
            white,
            pass_textures: Vec::new(),
            backdrops: HashMap::new(),
        }
    }

    /// Uploads new patches, and frees the textures of pages that the frame no longer has.
    pub fn sync(&mut self, gpu: &Gpu, frame: &Frame) -> Result<(), Fault> {
        self.sync_passes(gpu, frame)?;
        self.image_bindings.clear();
        let pages = &frame.pages;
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

    fn sync_passes(&mut self, gpu: &Gpu, frame: &Frame) -> Result<(), Fault> {
        self.pass_textures.truncate(frame.passes.len());
        for (index, pass) in frame.passes.iter().enumerate() {
            let size = pass.size.map(|side| side.max(1).next_multiple_of(PASS_STEP));
            gpu.check_size("a canvas or an effect", size)?;
            let make = || {
                PageTexture::new(
                    gpu,
                    &self.layout,
                    size,
                    pass.filter,
                    TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
                )
            };
            let serves = |old: &PageTexture| {
                let has = size_of_texture(&old.texture);
                old.filter == pass.filter && has.cmpge(size).all() && has.cmple(size * 2).all()
            };
            match self.pass_textures.get_mut(index) {
                Some(old) if serves(old) => {}
                Some(old) => *old = make(),
                None => self.pass_textures.push(make()),
            }
        }
        Ok(())
    }

    pub fn pass_texture(&self, index: usize) -> &wgpu::Texture {
        &self.pass_textures[index].texture
    }

    pub fn uses_nearest_filter(frame: &Frame, source: Texture) -> bool {
        let filter = match source {
            Texture::White => None,
            Texture::Page(index) => {
                frame.pages.get(index as usize).and_then(|page| Some(page.as_ref()?.filter))
            }
            Texture::Pass(index) => Some(frame.passes[index as usize].filter),
        };
        filter == Some(Filter::Nearest)
    }

    /// Copies what has been drawn on `target` so far, for a blend mode to read.
    pub fn backdrop(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
    ) -> wgpu::BindGroup {
        let size = size_of_texture(target);
        let old = self.backdrops.remove(&target.format());
        let needed = old.as_ref().map_or(size, |old| size.max(size_of_texture(&old.texture)));
        let copy = old.filter(|old| size_of_texture(&old.texture) == needed).unwrap_or_else(|| {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            let texture = create_texture_as(gpu, needed, usage, target.format(), 1);
            PageTexture::of(gpu, &self.layout, texture, Filter::Nearest)
        });
        encoder.copy_texture_to_texture(target.as_image_copy(), copy.texture.as_image_copy(), extent(size));
        self.backdrops.entry(target.format()).or_insert(copy).binding.clone()
    }

    /// Returns `None` for a freed page, which a trail may still refer to.
    fn texture(&self, frame: &Frame, source: Texture) -> Option<&PageTexture> {
        Some(match source {
            Texture::White => &self.white,
            Texture::Page(index) => &self.by_page[&frame.pages.get(index as usize)?.as_ref()?.id],
            Texture::Pass(index) => &self.pass_textures[index as usize],
        })
    }

    pub fn binding(&self, frame: &Frame, source: Texture, filters: bool) -> Option<&wgpu::BindGroup> {
        self.texture(frame, source)
            .map(|texture| if filters { &texture.binding } else { &texture.unfiltered })
    }

    pub fn images_binding(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        images: [Texture; EFFECT_IMAGES],
    ) -> wgpu::BindGroup {
        if !self.image_bindings.contains_key(&images) {
            let textures = images.map(|image| self.texture(frame, image).unwrap_or(&self.white));
            let binding =
                bind(gpu, &self.images_layout, &textures.map(|texture| (&texture.view, &texture.sampler)));
            self.image_bindings.insert(images, binding);
        }
        self.image_bindings[&images].clone()
    }
}

fn bind(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    textures: &[(&wgpu::TextureView, &wgpu::Sampler)],
) -> wgpu::BindGroup {
    let resources = textures.iter().flat_map(|(view, sampler)| {
        [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
    });
    let entries = Vec::from_iter(
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
    );
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

impl PageTexture {
    fn new(
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        size: UVec2,
        filter: Filter,
        usage: TextureUsages,
    ) -> Self {
        Self::of(gpu, layout, create_texture(gpu, size, TextureUsages::TEXTURE_BINDING | usage), filter)
    }

    fn of(gpu: &Gpu, layout: &wgpu::BindGroupLayout, texture: wgpu::Texture, filter: Filter) -> Self {
        let view = texture.create_view(&Default::default());
        let [sampler, nearest] = [filter, Filter::Nearest].map(|filter| {
            let mode = match filter {
                Filter::Linear => wgpu::FilterMode::Linear,
                Filter::Nearest => wgpu::FilterMode::Nearest,
            };
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: mode,
                min_filter: mode,
                ..Default::default()
            })
        });
        let [binding, unfiltered] =
            [&sampler, &nearest].map(|sampler| bind(gpu, layout, &[(&view, sampler)]));
        Self { texture, view, sampler, binding, unfiltered, filter, next_serial: 0 }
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
