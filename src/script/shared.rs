//! What both Lua and the engine work on. No borrow is held while Lua runs.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use image::RgbaImage;
use mlua::Lua;

use super::{bindings, raw};
use crate::assets::Assets;
use crate::files::{Backend, GameFiles, Settings};
use crate::report::Fault;
use crate::world::{Surface, View, World};

/// Takes the lines that scripts print.
pub type Output = Arc<dyn Fn(&[u8]) + Send + Sync>;

pub struct Setup {
    pub files: Arc<GameFiles>,
    pub seed: u64,
    /// Over the game's own setting.
    pub backend: Option<Backend>,
    /// Whether to keep what a merge needs.
    pub is_editable: bool,
    pub output: Output,
}

pub struct Shared {
    pub setup: Setup,
    pub world: RefCell<World>,
    pub assets: RefCell<Assets>,
    /// Set by `ms.quit`.
    pub exit_code: Cell<Option<u8>>,
    /// `ms.window` changes some while the game runs.
    pub settings: RefCell<Settings>,
    /// Read along with the settings, for the engine to take.
    pub icon: Cell<Option<Arc<RgbaImage>>>,
    /// Where text is being typed, if it is: left, top, width and height in the surface's pixels.
    pub text_input: Cell<Option<[f64; 4]>>,
    /// Whether either of those two has changed since the host last looked.
    pub window_changed: Cell<bool>,
    pub scene_changed: Cell<bool>,
    /// The window that the first scene is built for, if there is one.
    pub first_surface: Cell<Option<Surface>>,
    /// Raised by scripts and not yet shown, each with how long to show it.
    pub toasts: RefCell<Vec<(String, Duration)>>,
    pub outside: RefCell<Outside>,
    pub(super) images: RefCell<bindings::Images>,
    pub(super) excuse: raw::Excuse,
    /// What is kept for merging, which does not count against the scripts' memory.
    pub(super) kept_bytes: Cell<usize>,
    pub(super) result_y: Cell<f64>,
    pub(super) stack_base: usize,
}

/// What scripts learn that is neither a file nor an event: the time, or that an image has loaded.
#[derive(Default)]
pub struct Outside {
    /// Given in place of the real values, while a recording plays.
    pub recorded: VecDeque<f64>,
    /// What they were given, while a recording is made.
    pub given: Option<Vec<f64>>,
}

impl Outside {
    pub(super) fn pass(&mut self, real: f64) -> f64 {
        let value = self.recorded.pop_front().unwrap_or(real);
        self.given.iter_mut().for_each(|given| given.push(value));
        value
    }
}

impl Shared {
    pub(super) fn new(setup: Setup) -> Result<Self, Fault> {
        let settings = Settings::read(&setup.files)?;
        Ok(Self {
            world: RefCell::new(World::new(View::from(&settings), settings.limits.entities, setup.seed)),
            setup,
            assets: RefCell::default(),
            exit_code: Cell::new(None),
            settings: RefCell::new(settings),
            icon: Cell::new(None),
            text_input: Cell::new(None),
            window_changed: Cell::new(false),
            scene_changed: Cell::new(false),
            first_surface: Cell::new(None),
            toasts: RefCell::default(),
            outside: RefCell::default(),
            images: RefCell::default(),
            excuse: raw::Excuse::default(),
            kept_bytes: Cell::new(0),
            result_y: Cell::new(0.0),
            stack_base: raw::stack_position(),
        })
    }

    pub(super) fn limit_memory(&self, lua: &Lua) -> mlua::Result<()> {
        let own = (self.settings.borrow().limits.memory_mb as usize) << 20;
        lua.set_memory_limit(own + self.kept_bytes.get()).map(drop)
    }

    /// Brings the world into line with the settings, on a surface or on one of the view's size.
    pub(super) fn fit_world(&self, surface: Option<Surface>) {
        let (settings, world) = (self.settings.borrow(), &mut *self.world.borrow_mut());
        (world.view, world.entity_limit) = (View::from(&*settings), settings.limits.entities);
        world.set_surface(surface.unwrap_or(Surface::showing(world.view)));
    }
}
