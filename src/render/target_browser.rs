//! target.rs for a browser: the page's canvas. It also supplies what wgpu expects of EGL and Emscripten lacks.

#![allow(unsafe_code, reason = "a canvas has only a raw handle, and the rest is called from C")]

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};
use std::rc::Rc;

use glam::UVec2;
use wgpu::rwh::{WebDisplayHandle, WebWindowHandle};

use super::gpu::new_instance;

/// WebGL cannot wait for a fence, and has no need to: it reads back in order.
pub(super) const FENCES: wgpu::GlFenceBehavior = wgpu::GlFenceBehavior::AutoFinish;

#[derive(Clone, Default)]
pub struct Target {
    pub size: Rc<Cell<UVec2>>,
}

impl Target {
    pub(super) fn instance(&self, backends: wgpu::Backends) -> wgpu::Instance {
        new_instance(backends, None)
    }

    pub(super) fn surface(
        &self,
        instance: &wgpu::Instance,
    ) -> Result<wgpu::Surface<'static>, wgpu::CreateSurfaceError> {
        let canvas = wgpu::SurfaceTargetUnsafe::RawHandle {
            raw_display_handle: Some(WebDisplayHandle::new().into()),
            raw_window_handle: WebWindowHandle::new(1).into(),
        };
        // SAFETY: Emscripten ignores the handle, and takes the canvas that the page keeps for as long as it lives.
        unsafe { instance.create_surface_unsafe(canvas) }
    }

    pub(super) fn size(&self) -> UVec2 {
        self.size.get()
    }

    pub(super) fn before_present(&self) {}
}

unsafe extern "C" {
    fn __real_eglGetProcAddress(name: *const c_char) -> *const c_void;
    fn glGetBufferSubData(target: u32, offset: isize, size: isize, data: *mut c_void);
}

/// Reading a picture back needs a function that WebGL has and OpenGL ES has not.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_eglGetProcAddress(name: *const c_char) -> *const c_void {
    // SAFETY: the caller passes a C string.
    unsafe {
        match CStr::from_ptr(name) == c"glGetBufferSubData" {
            true => glGetBufferSubData as *const c_void,
            false => __real_eglGetProcAddress(name),
        }
    }
}
