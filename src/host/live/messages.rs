//! What the host tells the game: input, the state of its window, and saved files.

use std::time::Duration;

use super::Live;
use crate::engine::Engine;
use crate::report::Fault;
use crate::script::{InputEvent, PointerPhase};
use crate::world::Surface;

/// Messages from the host to the game, delivered in order.
pub enum Message {
    Input(InputEvent),
    Resized(Surface),
    Minimized(bool),
    /// The system has taken the surface away, or given it back.
    Suspended(bool),
    FilesChanged(Vec<String>),
    Restart,
    ToggleStats,
    ToggleInspector,
    TakeScreenshot,
    Announce(String),
    CloseRequested,
    /// The window was destroyed or has failed. Unlike with `CloseRequested`, the game cannot veto this.
    Quit,
}

impl Live {
    pub(super) fn handle_messages(&mut self) -> Result<(), Fault> {
        let (mut restarts, mut resized) = (false, None);
        for message in std::mem::take(&mut self.inbox) {
            match message {
                Message::Input(event) => self.queue_input(event),
                Message::Resized(surface) => resized = Some(surface),
                Message::Minimized(is_minimized) => self.is_minimized = is_minimized,
                Message::Suspended(is_suspended) => self.is_suspended = is_suspended,
                Message::FilesChanged(paths) => self.saves.add(paths, self.engine.as_ref()),
                Message::Restart => restarts = true,
                Message::ToggleStats => self.toggle_stats(),
                Message::ToggleInspector => self.toggle_inspector()?,
                Message::TakeScreenshot => self.take_screenshot(),
                Message::Announce(text) => self.announce(&text),
                Message::CloseRequested | Message::Quit if self.quitting => {}
                Message::CloseRequested | Message::Quit => {
                    self.return_to_present()?;
                    let agrees = self.with_game(Engine::ask_to_close)?;
                    self.quitting = agrees != Some(false) || matches!(message, Message::Quit);
                }
            }
        }
        if let Some(surface) = resized.filter(|surface| Some(*surface) != self.surface) {
            self.surface = Some(surface);
            self.sync_surface()?;
            self.publish(Duration::ZERO);
        }
        self.reload(restarts)?;
        self.sync_suspension()
    }

    pub(super) fn sync_surface(&mut self) -> Result<(), Fault> {
        let differs =
            |surface: &Surface| self.engine.as_ref().is_some_and(|engine| engine.surface() != *surface);
        let Some(surface) = self.surface.filter(differs).filter(|_| !self.is_in_past()) else {
            return Ok(());
        };
        self.with_game(|engine| engine.resize(surface)).map(drop)
    }

    fn queue_input(&mut self, event: InputEvent) {
        let Some(event) = self.offer_to_inspector(event) else { return };
        self.held.note(&event);
        if self.is_in_past() {
            return;
        }
        if self.offers_mod_menu() && asks_for_mod_menu(&event) {
            self.engine.iter_mut().for_each(|engine| engine.queue_input(InputEvent::ModMenu));
            self.reset_clock();
            self.overlay.clear_error();
            self.stopped_by = None;
            return;
        }
        // A stopped game still receives releases, so that no key or button is stuck down when it resumes.
        let should_deliver = self.clock.is_some() || event.is_release();
        self.engine
            .iter_mut()
            .filter(|_| should_deliver)
            .for_each(|engine| engine.queue_input(event.clone()));
    }

    /// The menu opens over the stopped game, which goes on from where it was once the menu is closed.
    pub(super) fn offers_mod_menu(&self) -> bool {
        let has_mods = || self.engine.as_ref().is_some_and(Engine::has_mods);
        self.stopped_by.is_some() && !self.is_in_past() && self.screen.is_some() && has_mods()
    }

    pub(super) fn sync_suspension(&mut self) -> Result<(), Fault> {
        let (is_minimized, is_suspended) = (self.is_minimized, self.is_suspended);
        let is_in_past = self.is_in_past();
        let Some(engine) = self.running().filter(|_| !is_in_past) else { return Ok(()) };
        let wanted = is_suspended || (is_minimized && engine.settings().pause_when_minimized);
        if wanted != engine.is_suspended() && !engine.is_replaying() {
            self.reset_clock();
            self.with_game(|engine| engine.set_suspended(wanted))?;
        }
        Ok(())
    }
}

/// None of these is likely to be pressed by a player who has not yet seen that the game has stopped.
fn asks_for_mod_menu(event: &InputEvent) -> bool {
    match event {
        InputEvent::Key { key, down, .. } => key == "f10" && *down,
        InputEvent::PadChanged { control, value, .. } => control == "pad_select" && *value > 0.5,
        InputEvent::Pointer { phase, button, .. } => {
            *phase == PointerPhase::Down && button.as_deref() == Some("right")
        }
        _ => false,
    }
}
