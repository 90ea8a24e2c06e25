//! The window's cursor: its picture, and whether it is locked.

use std::sync::Arc;

use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorGrabMode, CursorIcon, CustomCursor, Window};

use crate::engine::WindowConfig;
use crate::script::CursorImage;

#[derive(Default)]
pub struct Pointer {
    image: Option<(Arc<CursorImage>, CustomCursor)>,
    is_hidden: bool,
    wants_lock: bool,
    /// The runtime's own screens are using it.
    is_lent: bool,
    is_unfocused: bool,
}

impl Pointer {
    pub fn apply(&mut self, event_loop: &ActiveEventLoop, window: &Window, config: &WindowConfig) {
        let create = |image: &Arc<CursorImage>| {
            let (picture, [x, y]) = (&image.picture, image.tip);
            let source = CustomCursor::from_rgba(
                picture.to_vec(),
                picture.width() as u16,
                picture.height() as u16,
                x,
                y,
            );
            Some((Arc::clone(image), event_loop.create_custom_cursor(source.ok()?)))
        };
        let kept = self.image.take().filter(|(old, _)| config.cursor.as_ref() == Some(old));
        self.image = kept.or_else(|| create(config.cursor.as_ref()?));
        match &self.image {
            Some((_, cursor)) => window.set_cursor(cursor.clone()),
            None => window.set_cursor(
                config.settings.cursor.replace('_', "-").parse::<CursorIcon>().unwrap_or_default(),
            ),
        }
        let is_hidden = config.settings.cursor == "hidden" && self.image.is_none();
        self.change(window, |it| (it.is_hidden, it.wants_lock) = (is_hidden, config.settings.pointer_locked));
    }

    pub fn set_lent(&mut self, window: &Window, is_lent: bool) {
        self.change(window, |it| it.is_lent = is_lent);
    }

    pub fn set_focused(&mut self, window: &Window, has_focus: bool) {
        // A window that is not shown yet cannot grab the pointer, so gaining the focus always tries again.
        self.is_unfocused |= has_focus;
        self.change(window, |it| it.is_unfocused = !has_focus);
    }

    pub fn is_locked(&self) -> bool {
        self.wants_lock && !self.is_lent && !self.is_unfocused
    }

    fn change(&mut self, window: &Window, work: impl FnOnce(&mut Self)) {
        let was_locked = self.is_locked();
        work(self);
        window.set_cursor_visible(!self.is_locked() && (!self.is_hidden || self.is_lent));
        _ = match (was_locked, self.is_locked()) {
            // X11 can only confine it.
            (false, true) => window
                .set_cursor_grab(CursorGrabMode::Locked)
                .or_else(|_| window.set_cursor_grab(CursorGrabMode::Confined)),
            (true, false) => window.set_cursor_grab(CursorGrabMode::None),
            _ => Ok(()),
        };
    }
}
