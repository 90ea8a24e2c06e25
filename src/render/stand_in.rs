//! A texture that is drawn on in place of a window's own, which cannot be copied from.

use wgpu::TextureUsages;
use wgpu::util::TextureBlitter;

use super::gpu::{Gpu, create_texture_as, size_of_texture};

pub struct StandIn {
    pub texture: wgpu::Texture,
    blitter: TextureBlitter,
}

impl StandIn {
    /// `old`, if it still serves.
    pub fn of(gpu: &Gpu, surface: &wgpu::Texture, old: Option<Self>) -> Self {
        let (size, format) = (size_of_texture(surface), surface.format());
        old.filter(|old| (size_of_texture(&old.texture), old.texture.format()) == (size, format))
            .unwrap_or_else(|| {
                let usage = TextureUsages::RENDER_ATTACHMENT
                    | TextureUsages::COPY_SRC
                    | TextureUsages::TEXTURE_BINDING;
                Self {
                    texture: create_texture_as(gpu, size, usage, format, 1),
                    blitter: TextureBlitter::new(&gpu.device, format),
                }
            })
    }

    pub fn show(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, surface: &wgpu::Texture) {
        let [source, target] =
            [&self.texture, surface].map(|texture| texture.create_view(&Default::default()));
        self.blitter.copy(&gpu.device, encoder, &source, &target);
    }
}
