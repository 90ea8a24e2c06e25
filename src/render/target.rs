//! What a `WindowRenderer` draws on: one of winit's windows.

use std::sync::Arc;

use glam::UVec2;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::gpu::{new_instance, surely_no_gpu};

pub(super) const FENCES: wgpu::GlFenceBehavior = wgpu::GlFenceBehavior::Normal;

#[derive(Clone)]
pub struct Target {
    pub window: Arc<Window>,
    pub display: OwnedDisplayHandle,
}

/// Preloads Mesa's software OpenGL, which is slow to load and to initialise for a display. It stays loaded while the
/// result is kept. A hardware driver is not loaded until the game's settings have chosen a backend.
pub fn load_software_driver(display: Option<OwnedDisplayHandle>) -> Option<impl Send> {
    surely_no_gpu().then(|| new_instance(wgpu::Backends::GL, display.map(|display| Box::new(display) as _)))
}

impl Target {
    pub(super) fn instance(&self, backends: wgpu::Backends) -> wgpu::Instance {
        new_instance(backends, Some(Box::new(self.display.clone())))
    }

    pub(super) fn surface(
        &self,
        instance: &wgpu::Instance,
    ) -> Result<wgpu::Surface<'static>, wgpu::CreateSurfaceError> {
        instance.create_surface(Arc::clone(&self.window))
    }

    pub(super) fn size(&self) -> UVec2 {
        <[u32; 2]>::from(self.window.inner_size()).into()
    }

    pub(super) fn before_present(&self) {
        self.window.pre_present_notify();
    }
}
