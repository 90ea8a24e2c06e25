//! What a host takes from a game between ticks: its frame, window settings, toasts, sound and saves.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use image::RgbaImage;

use super::{Engine, Phase, Stopwatch};
use crate::draw::Frame;
use crate::files::Settings;
use crate::report::Fault;
use crate::script::CursorImage;
use crate::world::Content;

/// The window configuration that a game requests.
#[derive(Clone, Default)]
pub struct WindowConfig {
    pub settings: Settings,
    pub icon: Option<Arc<RgbaImage>>,
    pub cursor: Option<Arc<CursorImage>>,
    /// The active text input area, if any: left, top, width and height in pixels.
    pub text_input: Option<[f64; 4]>,
    #[allow(dead_code, reason = "a desktop has no sensor")]
    pub wants_tilt: bool,
}

impl Engine {
    /// Fills `frame` with the game as it stands. Drawing never changes the game.
    pub fn paint(&self, frame: &mut Frame) {
        self.stopwatch.iter().for_each(Stopwatch::start);
        frame.reset(self.surface().size);
        (frame.multisampling, frame.dithering) = (self.settings().multisampling, self.settings().dithering);
        self.script.paint(frame);
        self.stopwatch.iter().for_each(|stopwatch| stopwatch.lap(Phase::Paint));
    }

    /// Returns the window configuration, if it has changed since the last call.
    pub fn take_window_config(&mut self) -> Option<WindowConfig> {
        let has_changed = std::mem::take(&mut self.window_is_stale) | self.script.take_window_changed();
        has_changed.then(|| {
            let mut settings = self.settings().clone();
            let cursor = self.script.cursor_image().filter(|_| !self.script.is_cursor_forced());
            if self.script.is_cursor_forced() {
                (settings.cursor, settings.pointer_locked) = (Settings::default().cursor, false);
            }
            WindowConfig {
                settings,
                icon: self.icon.clone(),
                cursor,
                text_input: self.script.text_input_area(),
                wants_tilt: self.script.wants_tilt(),
            }
        })
    }

    /// Returns the pending toasts, each with how long to show it.
    pub fn take_toasts(&self) -> Vec<(String, Duration)> {
        self.script.take_toasts()
    }

    /// The game's default font, for its toasts.
    pub fn default_font(&self) -> Option<Content> {
        self.script.world().borrow().assets.fonts(0).default.cloned()
    }

    /// Whether the scene stack has changed since the last call.
    pub fn take_scene_changed(&self) -> bool {
        self.script.take_scene_changed()
    }

    /// Makes the audio output play the game's voices, or silence unless `is_audible`.
    pub fn sync_sound(&self, is_audible: bool) -> Result<(), Fault> {
        self.script.sync_sound(is_audible)
    }

    /// Starts writing what scripts have saved.
    pub fn hand_over_saves(&self) -> Result<(), Fault> {
        self.script.hand_over_saves()
    }

    /// Waits until all that scripts have saved is on the disk.
    pub fn flush_saves(&self) -> Result<(), Fault> {
        self.script.flush_saves()
    }

    pub fn game_id(&self) -> Option<String> {
        self.script.game_id()
    }

    pub fn data_folder(&self) -> Option<PathBuf> {
        self.script.data_folder()
    }
}
