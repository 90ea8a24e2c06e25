//! The engine's accessors for the state that it shares with scripts.

use std::cell::{Ref, RefCell};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use image::RgbaImage;

use super::{ExternalValue, Script};
use crate::draw::Frame;
use crate::files::{GameFiles, Settings};
use crate::report::Fault;
use crate::world::{Surface, World};

impl Script {
    /// No borrow may be held while Lua runs.
    pub fn world(&self) -> &RefCell<World> {
        &self.shared.world
    }

    pub fn settings(&self) -> Ref<'_, Settings> {
        self.shared.settings.borrow()
    }

    /// Draws the world, appending to `frame`.
    pub fn paint(&self, frame: &mut Frame) {
        let (world, assets) = (&mut *self.world().borrow_mut(), &mut *self.shared.assets.borrow_mut());
        self.shared.painter.borrow_mut().paint(world, frame, assets);
    }

    /// Whether the last tick must be painted even if it is not shown, because a canvas has a trail.
    pub fn must_paint(&self) -> bool {
        self.shared.painter.borrow().must_paint(&self.world().borrow())
    }

    pub fn end_world_tick(&self) {
        self.world().borrow_mut().end_tick(&mut *self.shared.assets.borrow_mut());
    }

    pub fn memory_bytes(&self) -> usize {
        self.lua.used_memory()
    }

    pub fn asset_count(&self) -> usize {
        self.shared.library.borrow().loaded.len()
    }

    /// The exit code, if the game has called `ms.quit`.
    pub fn exit_code(&self) -> Option<u8> {
        self.shared.exit_code.get()
    }

    /// Sets the surface that the first scene is built for. `None` without a window.
    pub fn set_first_surface(&self, surface: Option<Surface>) {
        self.shared.first_surface.set(surface);
    }

    /// The active text input area: left, top, width and height in the surface's pixels.
    pub fn wants_tilt(&self) -> bool {
        self.shared.wants_tilt.get()
    }

    pub fn text_input_area(&self) -> Option<[f64; 4]> {
        self.shared.text_input.get()
    }

    /// The window's icon, which is loaded when the settings are applied.
    pub fn take_icon(&self) -> Option<Arc<RgbaImage>> {
        self.shared.icon.take()
    }

    /// The pending toasts, each with its duration.
    pub fn take_toasts(&self) -> Vec<(String, Duration)> {
        self.shared.toasts.take()
    }

    pub fn take_window_changed(&self) -> bool {
        self.shared.window_changed.take()
    }

    pub fn take_scene_changed(&self) -> bool {
        self.shared.scene_changed.take()
    }

    /// Whether a mod was switched on or off, or has failed, so that a merge must follow.
    pub fn take_mods_changed(&self) -> bool {
        self.shared.mods_changed.take()
    }

    /// During a replay, saves stay in memory.
    pub fn set_replaying(&self, is_replaying: bool) {
        self.shared.is_replaying.set(is_replaying);
    }

    /// In the past, nothing is saved at all.
    pub fn set_in_past(&self, is_in_past: bool) {
        self.shared.is_in_past.set(is_in_past);
    }

    /// Drops what scripts print.
    pub fn set_muted(&self, is_muted: bool) {
        self.shared.is_muted.set(is_muted);
    }

    pub fn is_editable(&self) -> bool {
        self.shared.setup.is_editable
    }

    pub fn files(&self) -> &GameFiles {
        &self.shared.setup.files
    }

    /// Supplies recorded values, which scripts read in place of the real ones.
    pub fn supply_external_values(&self, values: Vec<ExternalValue>) {
        self.shared.external_inputs.borrow_mut().recorded = values.into();
    }

    /// The external values that scripts have read since the last call. The first call starts the collection.
    pub fn take_external_values(&self) -> Vec<ExternalValue> {
        self.shared.external_inputs.borrow_mut().captured.replace(Vec::new()).unwrap_or_default()
    }

    /// The errors from writing saves since the last call.
    pub fn take_save_failures(&self) -> Vec<String> {
        self.shared.setup.saves.store.take_failures()
    }

    /// Blocks until every changed save is on the disk.
    pub fn flush_saves(&self) -> Result<(), Fault> {
        self.hand_over_saves()?;
        self.shared.setup.saves.store.flush().map_err(Fault::new)
    }

    pub fn game_id(&self) -> Option<String> {
        self.shared.game_id()
    }

    /// The id that `engine_options` set, if a save was already read under another. The game must then start again.
    pub fn corrected_id(&self) -> Option<String> {
        self.shared.corrected_id()
    }

    /// Prints the lines that were buffered while the game's id was provisional.
    pub fn flush_buffered_output(&self) {
        self.shared.flush_buffered_output();
    }

    /// Claims the data folder, if a save was accessed while the game's id was provisional.
    pub fn finish_deferred_claim(&self) {
        self.shared.finish_deferred_claim();
    }

    pub fn data_folder(&self) -> Option<PathBuf> {
        self.shared.data_folder()
    }
}
