//! Drawing on a window's surface.

use glam::UVec2;
use wgpu::{CurrentSurfaceTexture, TextureFormat};

use super::Picture;
use super::gpu::{Gpu, first_that_opens};
use super::renderer::Renderer;
use super::target::Target;
use crate::draw::Frame;
use crate::files::Backend;
use crate::report::Fault;

pub struct WindowRenderer {
    surface: wgpu::Surface<'static>,
    renderer: Renderer,
    instance: wgpu::Instance,
    target: Target,
    /// The size and vsync that the surface is set up for.
    configured: Option<(UVec2, bool)>,
}

impl WindowRenderer {
    pub fn open(target: &Target, backend: Backend) -> Result<Self, Fault> {
        first_that_opens(backend, |backends, allow_software| {
            let instance = target.instance(backends);
            let surface = target.surface(&instance).map_err(|_| "none can draw on this window")?;
            let renderer = Renderer::new(Gpu::open(&instance, Some(&surface), allow_software)?);
            Ok(Self { surface, renderer, instance, target: target.clone(), configured: None })
        })
    }

    /// After a device loss, drop this renderer and open another. The next frame restores all textures.
    pub fn is_lost(&self) -> bool {
        self.renderer.gpu.is_lost()
    }

    /// The device's texture size limit. In a larger window, only this much is drawn.
    pub fn largest_size(&self) -> UVec2 {
        UVec2::splat(self.renderer.gpu.max_texture_side())
    }

    pub fn upload(&mut self, frame: &Frame) -> Result<(), Fault> {
        self.renderer.upload(frame)
    }

    /// Shows the frame last uploaded. `false` means that the surface was not ready and it should be tried again.
    pub fn present(&mut self, frame: &Frame, progress: f32, vsync: bool) -> Result<bool, Fault> {
        let size = self.target.size().min(self.largest_size());
        if size.min_element() == 0 {
            // Staged uploads pile up in memory until something is submitted.
            self.renderer.gpu.queue.submit([]);
            return Ok(true);
        }
        if self.configured != Some((size, vsync)) {
            self.configure(size, vsync)?;
        }
        let target = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(target) => target,
            CurrentSurfaceTexture::Suboptimal(target) => {
                self.configured = None;
                target
            }
            unready => {
                if matches!(unready, CurrentSurfaceTexture::Lost) {
                    let surface = self.target.surface(&self.instance);
                    self.surface = surface
                        .map_err(|error| Fault::new(format!("the window's surface was lost: {error}")))?;
                }
                if matches!(unready, CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Outdated) {
                    self.configured = None;
                }
                self.renderer.gpu.queue.submit([]);
                return self.renderer.gpu.check().map(|()| false);
            }
        };
        self.renderer.draw(frame, progress, &target.texture)?;
        self.target.before_present();
        self.renderer.gpu.queue.present(target);
        Ok(true)
    }

    /// Renders the frame off screen, without interpolation, and reads it back.
    pub fn capture(&mut self, frame: &Frame) -> Result<Picture, Fault> {
        super::offscreen::capture(&mut self.renderer, &mut None, frame)
    }

    fn configure(&mut self, size: UVec2, vsync: bool) -> Result<(), Fault> {
        let gpu = &self.renderer.gpu;
        let unusable =
            || Fault::new("the graphics adapter cannot draw on this window; try another --backend");
        let mut config =
            self.surface.get_default_config(&gpu.adapter, size.x, size.y).ok_or_else(unusable)?;
        let formats = self.surface.get_capabilities(&gpu.adapter).formats;
        let plain = formats
            .into_iter()
            .find(|format| matches!(format, TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm));
        config.format = plain.unwrap_or(config.format);
        config.present_mode =
            if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        self.surface.configure(&gpu.device, &config);
        self.configured = Some((size, vsync));
        gpu.check()
    }
}
