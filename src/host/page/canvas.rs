//! The page's canvas and its renderer, which is opened again whenever the browser gives a lost context back.

use std::cell::RefCell;

use glam::UVec2;
use image::RgbaImage;

use crate::draw::Frame;
use crate::files::Backend;
use crate::render::WindowRenderer;
use crate::render::target::Target;
use crate::report::Fault;
use crate::system::page;

#[derive(Default)]
struct Canvas {
    target: Target,
    renderer: Option<WindowRenderer>,
    is_lost: bool,
    /// The GPU's buffers hold the frame that was drawn last.
    is_uploaded: bool,
    /// And the canvas shows the end of it.
    is_finished: bool,
}

thread_local!(static CANVAS: RefCell<Canvas> = RefCell::default());

impl Canvas {
    /// `None` while there is no context. One may be lost in mid-frame, before the page is told.
    fn with_renderer<T>(
        &mut self,
        work: impl FnOnce(&mut WindowRenderer) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        if self.is_lost {
            return Ok(None);
        }
        let open = || {
            WindowRenderer::open(&self.target, Backend::Gl).map_err(|_| {
                Fault::new("this game needs WebGL 2, which this browser lacks or has switched off")
            })
        };
        let opened = self.renderer.take().map_or_else(open, Ok);
        match opened.and_then(|renderer| work(self.renderer.insert(renderer))) {
            Err(_) if page::ask("isContextLost", (), &[]) => Ok(None),
            result => result.map(Some),
        }
    }
}

pub fn resize(size: UVec2) {
    CANVAS.with_borrow_mut(|canvas| {
        canvas.target.size.set(size);
        canvas.is_finished = false;
    });
}

pub fn set_lost(is_lost: bool) {
    CANVAS.with_borrow_mut(|canvas| {
        *canvas = Canvas { target: canvas.target.clone(), is_lost, ..Canvas::default() }
    });
}

pub fn draw(frame: &Frame, is_new: bool, progress: f32) -> Result<(), Fault> {
    CANVAS.with_borrow_mut(|canvas| {
        let is_uploaded = canvas.is_uploaded && !is_new;
        if is_uploaded && canvas.is_finished || frame.size.min_element() == 0 {
            return Ok(());
        }
        let shown = canvas.with_renderer(|renderer| {
            if is_uploaded { Ok(()) } else { renderer.upload(frame) }?;
            renderer.present(frame, progress, true)
        })?;
        (canvas.is_uploaded, canvas.is_finished) = (shown.is_some(), shown == Some(true) && progress >= 1.0);
        Ok(())
    })
}

pub fn photograph(frame: &Frame) -> Option<RgbaImage> {
    CANVAS.with_borrow_mut(|canvas| {
        canvas.is_uploaded = false;
        canvas.with_renderer(|renderer| renderer.capture(frame)).ok()??.into_image()
    })
}
