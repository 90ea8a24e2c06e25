//! Drawing without a window, and reading the pixels back.

use std::path::Path;

use glam::UVec2;
use wgpu::TextureUsages;

use super::buffers::create_buffer;
use super::gpu::{Gpu, create_texture, first_that_opens, new_instance, size_of_texture};
use super::renderer::Renderer;
use crate::draw::Frame;
use crate::files::Backend;
use crate::report::Fault;

pub struct Offscreen {
    /// With its target. `None` once the device is lost.
    opened: Option<(Renderer, Option<wgpu::Texture>)>,
    backend: Backend,
}

impl Offscreen {
    pub fn open(backend: Backend) -> Result<Self, Fault> {
        let mut offscreen = Self { opened: None, backend };
        offscreen.renderer()?;
        Ok(offscreen)
    }

    /// How many atlas pages the device holds.
    pub fn texture_count(&self) -> usize {
        self.opened.as_ref().map_or(0, |(renderer, _)| renderer.textures.count())
    }

    /// Simulates a device loss, as after a driver reset.
    pub fn destroy_device(&self) {
        self.opened.iter().for_each(|(renderer, _)| renderer.gpu.device.destroy());
    }

    /// A lost device is dropped before another is opened, as a page has only one context.
    fn renderer(&mut self) -> Result<&mut (Renderer, Option<wgpu::Texture>), Fault> {
        let kept = self.opened.take().filter(|(renderer, _)| !renderer.gpu.is_lost());
        let open = |backends, allow_software| Gpu::open(&new_instance(backends, None), None, allow_software);
        let opened = kept
            .map_or_else(|| first_that_opens(self.backend, open).map(|gpu| (Renderer::new(gpu), None)), Ok)?;
        Ok(self.opened.insert(opened))
    }

    /// Draws a frame and waits until the device has finished.
    pub fn draw(&mut self, frame: &Frame) -> Result<(), Fault> {
        let (renderer, target) = self.renderer()?;
        render(renderer, target, frame)?;
        wait(&renderer.gpu)
    }

    /// Renders the frame without interpolation, and reads it back.
    pub fn capture(&mut self, frame: &Frame) -> Result<Picture, Fault> {
        let (renderer, target) = self.renderer()?;
        capture(renderer, target, frame)
    }
}

fn render(
    renderer: &mut Renderer,
    target: &mut Option<wgpu::Texture>,
    frame: &Frame,
) -> Result<wgpu::Texture, Fault> {
    renderer.gpu.check_size("the view", frame.size)?;
    target.take_if(|target| size_of_texture(target) != frame.size);
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let target = target.get_or_insert_with(|| create_texture(&renderer.gpu, frame.size, usage));
    renderer.upload(frame)?;
    renderer.draw(frame, 1.0, target).map(|()| target.clone())
}

pub(super) fn capture(
    renderer: &mut Renderer,
    target: &mut Option<wgpu::Texture>,
    frame: &Frame,
) -> Result<Picture, Fault> {
    let target = render(renderer, target, frame)?;
    let gpu = &renderer.gpu;
    let row = (frame.size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = create_buffer(gpu, u64::from(row) * u64::from(frame.size.y), wgpu::BufferUsages::MAP_READ);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        target.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        target.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    // A failure to map shows in `get_mapped_range`.
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    wait(gpu)?;

    let padded = buffer
        .get_mapped_range(..)
        .map_err(|error| Fault::new(format!("cannot read the picture back: {error}")))?;
    let rows = padded.chunks_exact(row as usize).map(|row| &row[..frame.size.x as usize * 4]);
    Ok(Picture { size: frame.size, rgba: rows.collect::<Vec<_>>().concat() })
}

fn wait(gpu: &Gpu) -> Result<(), Fault> {
    let polled = gpu.device.poll(wgpu::PollType::wait_indefinitely());
    polled.map_err(|error| Fault::new(format!("the graphics driver failed: {error}")))?;
    gpu.check()
}

pub struct Picture {
    pub size: UVec2,
    pub rgba: Vec<u8>,
}

impl Picture {
    pub fn load(path: &Path) -> Result<Self, image::ImageError> {
        let image = image::load_from_memory(&std::fs::read(path)?)?.into_rgba8();
        Ok(Self { size: image.dimensions().into(), rgba: image.into_raw() })
    }

    pub fn into_image(self) -> Option<image::RgbaImage> {
        image::RgbaImage::from_raw(self.size.x, self.size.y, self.rgba)
    }

    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        (x < self.size.x && y < self.size.y).then(|| self.rgba.as_chunks().0[(y * self.size.x + x) as usize])
    }

    /// Saves a PNG, making its folder if need be.
    pub fn save(&self, path: &Path) -> Result<(), Fault> {
        let explain =
            |error: &dyn std::fmt::Display| Fault::new(format!("cannot save {}: {error}", path.display()));
        std::fs::create_dir_all(path.parent().unwrap_or(path)).map_err(|error| explain(&error))?;
        let (color, format) = (image::ColorType::Rgba8, image::ImageFormat::Png);
        image::save_buffer_with_format(path, &self.rgba, self.size.x, self.size.y, color, format)
            .map_err(|error| explain(&error))
    }
}
