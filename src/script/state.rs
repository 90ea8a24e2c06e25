//! Copies of the game's Rust state, which reloads and keyframes put back.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Duration;

use super::{CursorImage, Shared};
use crate::files::Settings;
use crate::world::World;

/// Everything in `Shared` that a script can change, apart from assets.
#[derive(Clone)]
pub struct GameState {
    pub world: World,
    settings: Settings,
    exit_code: Option<u8>,
    cursor_image: Option<Arc<CursorImage>>,
    text_input: Option<[f64; 4]>,
    toasts: Vec<(String, Duration)>,
    changed: [bool; 2],
}

impl GameState {
    pub fn save(shared: &Shared) -> Self {
        Self {
            world: shared.world.borrow().clone(),
            settings: shared.settings.borrow().clone(),
            exit_code: shared.exit_code.get(),
            cursor_image: shared.cursor_image.borrow().clone(),
            text_input: shared.text_input.get(),
            toasts: shared.toasts.borrow().clone(),
            changed: [shared.window_changed.get(), shared.scene_changed.get()],
        }
    }

    pub fn restore(&self, shared: &Shared) {
        let Self { world, settings, exit_code, cursor_image, text_input, toasts, changed } = self.clone();
        shared.world.replace(world);
        shared.settings.replace(settings);
        shared.exit_code.set(exit_code);
        shared.cursor_image.replace(cursor_image);
        shared.text_input.set(text_input);
        shared.toasts.replace(toasts);
        shared.window_changed.set(changed[0]);
        shared.scene_changed.set(changed[1]);
    }
}

/// What Lua holds of a saved state.
pub struct Ticket(Rc<()>);

/// The states that reloads have saved. They are not in Lua's objects, since a keyframe must bring back those that have
/// been dropped.
#[derive(Clone, Default)]
pub struct SavedStates(Vec<(Weak<()>, Rc<RefCell<GameState>>)>);

impl SavedStates {
    pub fn add(&mut self, state: GameState) -> Ticket {
        let ticket = Rc::new(());
        self.0.retain(|(ticket, _)| ticket.strong_count() > 0);
        self.0.push((Rc::downgrade(&ticket), Rc::new(RefCell::new(state))));
        Ticket(ticket)
    }

    pub fn get(&self, Ticket(wanted): &Ticket) -> mlua::Result<Rc<RefCell<GameState>>> {
        let found = self.0.iter().find(|(ticket, _)| ticket.as_ptr() == Rc::as_ptr(wanted));
        found
            .map(|(_, state)| Rc::clone(state))
            .ok_or_else(|| mlua::Error::runtime("this state has been dropped"))
    }

    pub fn remove(&mut self, Ticket(unwanted): &Ticket) {
        self.0.retain(|(ticket, _)| ticket.as_ptr() != Rc::as_ptr(unwanted));
    }
}
