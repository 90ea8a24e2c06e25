//! An intermediate render target, for when a blend mode needs a copy of the backdrop and the window's surface cannot be
//! copied from. It is blitted to the surface at the end of the frame.

use wgpu::TextureUsages;
use wgpu::util::TextureBlitter;

use super::gpu::{Gpu, create_texture_as, size_of_texture};

pub struct IntermediateTarget {
    pub texture: wgpu::Texture,
    blitter: TextureBlitter,
}

impl IntermediateTarget {
    /// Reuses `old` if its size and format still match the surface.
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
