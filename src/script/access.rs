//! What the engine may read and set of the state that it shares with scripts.

use std::cell::{Ref, RefCell};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use image::RgbaImage;

use super::{ExternalValue, Script};
use crate::draw::Frame;
use crate::files::Settings;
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

    /// Appends the world to `frame`.
    pub fn paint(&self, frame: &mut Frame) {
        let (world, assets) = (&mut *self.world().borrow_mut(), &mut *self.shared.assets.borrow_mut());
        self.shared.painter.borrow_mut().paint(world, frame, assets);
    }

    /// Whether the last tick has to be painted even if nobody is to see it.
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

    /// What the game has asked to quit with, if it has.
    pub fn exit_code(&self) -> Option<u8> {
        self.shared.exit_code.get()
    }

    /// The window that the first scene is to be built for, if there is one.
    pub fn set_first_surface(&self, surface: Option<Surface>) {
        self.shared.first_surface.set(surface);
    }

    /// Where text is being typed, if it is: left, top, width and height in the surface's pixels.
    pub fn text_input_area(&self) -> Option<[f64; 4]> {
        self.shared.text_input.get()
    }

    /// The icon that was read along with the settings.
    pub fn take_icon(&self) -> Option<Arc<RgbaImage>> {
        self.shared.icon.take()
    }

    /// Each with how long to show it.
    pub fn take_toasts(&self) -> Vec<(String, Duration)> {
        self.shared.toasts.take()
    }

    pub fn take_window_changed(&self) -> bool {
        self.shared.window_changed.take()
    }

    pub fn take_scene_changed(&self) -> bool {
        self.shared.scene_changed.take()
    }

    /// Whether a mod was switched or has failed, so that a merge has to follow.
    pub fn take_mods_changed(&self) -> bool {
        self.shared.mods_changed.take()
    }

    /// While it is set, saves stay in memory.
    pub fn set_replaying(&self, is_replaying: bool) {
        self.shared.is_replaying.set(is_replaying);
    }

    /// Gives scripts these values in place of the real ones.
    pub fn supply_external_values(&self, values: Vec<ExternalValue>) {
        self.shared.external_inputs.borrow_mut().recorded = values.into();
    }

    /// The external values that scripts have read since the last call. None are kept before the first.
    pub fn take_external_values(&self) -> Vec<ExternalValue> {
        self.shared.external_inputs.borrow_mut().given.replace(Vec::new()).unwrap_or_default()
    }

    /// Why saves could not be written, since the last call.
    pub fn take_save_failures(&self) -> Vec<String> {
        self.shared.setup.saves.store.take_failures()
    }

    /// Waits until all that scripts have saved is on the disk.
    pub fn flush_saves(&self) -> Result<(), Fault> {
        self.hand_over_saves()?;
        self.shared.setup.saves.store.flush().map_err(Fault::new)
    }

    pub fn game_id(&self) -> Option<String> {
        self.shared.game_id()
    }

    /// The id that `engine_options` gave, if a save was already read under another. The start must then be repeated.
    pub fn corrected_id(&self) -> Option<String> {
        self.shared.corrected_id()
    }

    /// Prints what was held back while the id was uncertain.
    pub fn release_output(&self) {
        self.shared.release_output();
    }

    /// Claims the data folder, if a save was read while the id was uncertain.
    pub fn settle_claim(&self) {
        self.shared.settle_claim();
    }

    pub fn data_folder(&self) -> Option<PathBuf> {
        self.shared.data_folder()
    }
}
