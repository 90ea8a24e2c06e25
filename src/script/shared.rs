//! The state that the engine shares with the bindings and native calls. No borrow is held while Lua runs.
//!
//! The game's id selects its data folder, but main.lua may read a save before `engine_options` has set the id. The id
//! from runtime.toml is then used provisionally: printed lines are buffered, and the folder is not claimed. If the
//! final id differs, engine/launch.rs starts again with it in a new VM.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use image::RgbaImage;
use mlua::{Lua, WeakLua};
use serde::{Deserialize, Serialize};

use super::external::ExternalInputs;
use super::state::SavedStates;
use super::tracing::{TraceState, Tracer};
use super::{CursorImage, ExternalValue, HostOptions, Module, Params, bindings, luajit};
use crate::assets::Assets;
use crate::audio::Speaker;
use crate::draw::Painter;
use crate::files::{Backend, GameFiles, Saves, Settings, data_folder};
use crate::report::Fault;
use crate::world::collision::Found;
use crate::world::{Hit, NO_SLOT, Slot, Surface, View, World};

const MAX_BUFFERED_LINES: usize = 10_000;

/// Receives the lines that scripts print.
pub type Output = Arc<dyn Fn(&[u8]) + Send + Sync>;

pub struct Setup {
    pub files: Arc<GameFiles>,
    pub seed: u64,
    /// Overrides the game's own setting.
    pub backend: Option<Backend>,
    /// Whether to keep the snapshots and build graphs that a merge needs.
    pub is_editable: bool,
    /// Whether an error comes with the variables of its frame, at a small cost in speed.
    pub keeps_locals: bool,
    pub tracer: Option<Arc<dyn Tracer>>,
    pub has_speaker: bool,
    pub output: Output,
    pub on_hang: luajit::HangHandler,
    pub mods: ModOptions,
    pub saves: SaveOptions,
    pub host: HostOptions,
    pub modules: Arc<[Module]>,
}

#[derive(Clone, Default, Serialize)]
pub struct ModOptions {
    /// From the command line. Each is a mod or a folder of mods.
    #[serde(skip)]
    pub search_paths: Vec<PathBuf>,
    pub are_ignored: bool,
    /// If set, only these mods and their dependencies are enabled. Each is an id, or a mod's path prefix.
    pub only: Option<Vec<String>>,
    /// The mods that failed in earlier attempts to start, by id.
    pub failed: BTreeMap<String, ModFailure>,
    /// An error in a mod fails the whole run, instead of switching the mod off.
    pub is_strict: bool,
    /// Suppresses warnings about the installed mods, which have been reported already.
    pub is_quiet: bool,
    /// Keeps what mods can reach, such as the locals of modules, even if no mod is on.
    pub keeps_reach: bool,
    /// Switches on again the mods that the player has switched off.
    pub revives_disabled: bool,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct ModFailure {
    pub message: String,
    /// What follows the message in a log, such as the traceback.
    pub details: String,
}

impl From<&Fault> for ModFailure {
    fn from(fault: &Fault) -> Self {
        Self { message: fault.message.clone(), details: fault.details() }
    }
}

#[derive(Clone, Default)]
pub struct SaveOptions {
    pub store: Saves,
    /// Overrides the default folder for saves.
    pub folder: Option<PathBuf>,
    /// The id found by an earlier attempt to start, for a game that reads a save before `engine_options` sets it.
    pub game_id: Option<String>,
    /// Set under test: none of the player's files is read or written, mods included.
    pub is_in_memory: bool,
    /// The save's initial contents, from a test's `save` option.
    pub preset: Option<Params>,
}

pub struct Shared {
    pub setup: Setup,
    pub world: RefCell<World>,
    pub painter: RefCell<Painter>,
    pub assets: RefCell<Assets>,
    /// Set by `ms.quit`.
    pub exit_code: Cell<Option<u8>>,
    /// `ms.window` changes some of them while the game runs.
    pub settings: RefCell<Settings>,
    /// The window's icon, loaded when the settings are applied, until the engine takes it.
    pub icon: Cell<Option<Arc<RgbaImage>>>,
    /// It replaces the cursor in the settings.
    pub cursor_image: RefCell<Option<Arc<CursorImage>>>,
    /// The active text input area: left, top, width and height in the surface's pixels.
    pub text_input: Cell<Option<[f64; 4]>>,
    /// A phone's sensor stays off, and asks the player nothing, until a script reads the tilt.
    pub wants_tilt: Cell<bool>,
    /// Whether `settings`, `text_input` or `wants_tilt` has changed since the host last checked.
    pub window_changed: Cell<bool>,
    /// The mod menu needs the usual cursor, whatever the game has chosen.
    pub is_cursor_forced: Cell<bool>,
    pub scene_changed: Cell<bool>,
    /// A mod was switched on or off, or has failed, so a merge must follow.
    pub mods_changed: Cell<bool>,
    /// During a replay, saves stay in memory.
    pub is_replaying: Cell<bool>,
    /// The game repeats what it has done before, or tries out another past. It saves nothing.
    pub is_in_past: Cell<bool>,
    /// Drops what scripts print, on the way to an earlier tick.
    pub is_muted: Cell<bool>,
    /// The surface that the first scene is built for. `None` without a window.
    pub first_surface: Cell<Option<Surface>>,
    /// The toasts that are yet to be shown, each with its duration.
    pub toasts: RefCell<Vec<(String, Duration)>>,
    pub external_inputs: RefCell<ExternalInputs>,
    pub library: RefCell<bindings::AssetLibrary>,
    pub speaker: RefCell<Speaker>,
    pub watchdog_pause: luajit::WatchdogPause,
    /// Replaces the usual timeout message when the time ran out in the engine's physics or overlap search.
    pub overrun: Cell<Option<Fault>>,
    /// The Lua heap that is retained for merging. It is added to the memory limit, so scripts do not pay for it.
    pub retained_bytes: Cell<usize>,
    /// Also added to the limit: room for the game to go on after a mod has filled the heap.
    pub spare_bytes: Cell<usize>,
    /// And so is this, for the garbage that keyframes keep alive.
    pub keyframe_bytes: Rc<Cell<usize>>,
    pub saved_states: RefCell<SavedStates>,
    pub tracing: TraceState,
    /// Set once the watchdog has started.
    pub guard: OnceCell<luajit::Guard>,
    /// The game's id, fixed at its first use.
    fixed_id: OnceCell<Option<String>>,
    claimed_folder: OnceCell<Option<PathBuf>>,
    /// A save was accessed under a provisional id, so the data folder is yet to be claimed.
    is_claim_deferred: Cell<bool>,
    /// The lines printed while the id is provisional. `None` at other times.
    buffered_lines: RefCell<Option<Vec<Vec<u8>>>>,
    /// The y of the last point that a native call returned.
    pub result_y: Cell<f64>,
    /// What the last search of a group found.
    pub found: RefCell<Vec<Found>>,
    /// The last path or field of view.
    pub points: RefCell<Vec<glam::DVec2>>,
    /// The point, the normal and the distance of the last cast that hit.
    pub last_hit: Cell<[f64; 5]>,
    pub layout_changes: RefCell<Vec<Slot>>,
    /// The native stack's address when the VM was created, from which its depth is measured.
    pub stack_base: usize,
    pub hook: Arc<luajit::Hook>,
    pub vm: WeakLua,
    /// The prelude's report of the error that is propagating out of Lua.
    pub failure: Cell<Option<Fault>>,
}

impl Shared {
    pub fn new(setup: Setup, hook: Arc<luajit::Hook>, vm: WeakLua) -> Result<Self, Fault> {
        let settings = Settings::read(&setup.files)?;
        let world = World::new(View::from(&settings), settings.limits.entities, setup.seed);
        Ok(Self {
            watchdog_pause: luajit::WatchdogPause::new(world.deadline.clone()),
            world: RefCell::new(world),
            setup,
            painter: RefCell::default(),
            assets: RefCell::default(),
            exit_code: Cell::new(None),
            settings: RefCell::new(settings),
            icon: Cell::new(None),
            cursor_image: RefCell::default(),
            text_input: Cell::new(None),
            wants_tilt: Cell::new(false),
            window_changed: Cell::new(false),
            is_cursor_forced: Cell::new(false),
            scene_changed: Cell::new(false),
            mods_changed: Cell::new(false),
            is_replaying: Cell::new(false),
            first_surface: Cell::new(None),
            toasts: RefCell::default(),
            external_inputs: RefCell::default(),
            library: RefCell::default(),
            speaker: RefCell::default(),
            overrun: Cell::new(None),
            retained_bytes: Cell::new(0),
            spare_bytes: Cell::new(0),
            keyframe_bytes: Rc::default(),
            saved_states: RefCell::default(),
            tracing: TraceState::default(),
            guard: OnceCell::new(),
            is_in_past: Cell::new(false),
            is_muted: Cell::new(false),
            fixed_id: OnceCell::new(),
            claimed_folder: OnceCell::new(),
            is_claim_deferred: Cell::new(false),
            buffered_lines: RefCell::default(),
            result_y: Cell::new(0.0),
            found: RefCell::default(),
            points: RefCell::default(),
            last_hit: Cell::default(),
            layout_changes: RefCell::default(),
            stack_base: luajit::stack_position(),
            hook,
            vm,
            failure: Cell::new(None),
        })
    }

    /// The game's id, which the first call fixes. Unless an earlier attempt supplied it, that call starts buffering
    /// printed lines.
    pub fn game_id(&self) -> Option<String> {
        let guess = || {
            self.buffered_lines.replace(Some(Vec::new()));
            self.settings.borrow().id.clone()
        };
        self.fixed_id.get_or_init(|| self.setup.saves.game_id.clone().or_else(guess)).clone()
    }

    /// The id in the settings, if it differs from the provisional one that was used.
    pub fn corrected_id(&self) -> Option<String> {
        let used = self.game_id();
        self.settings
            .borrow()
            .id
            .clone()
            .filter(|id| self.setup.saves.game_id.is_none() && used.as_ref() != Some(id))
    }

    pub fn data_folder(&self) -> Option<PathBuf> {
        let find = || data_folder::find(&self.setup.files.layout, self.game_id().as_deref());
        self.claimed_folder.get().cloned().unwrap_or_else(find)
    }

    /// Returns the data folder, and claims it for this game. While the id is provisional, the claim is deferred.
    pub fn claim_data_folder(&self) -> Option<PathBuf> {
        let id = self.game_id();
        if self.buffered_lines.borrow().is_some() {
            self.is_claim_deferred.set(true);
            return self.data_folder();
        }
        self.claimed_folder
            .get_or_init(|| data_folder::claim(&self.setup.files.layout, id.as_deref()))
            .clone()
    }

    /// Makes the deferred claim, if any. Call it once the id is final.
    pub fn finish_deferred_claim(&self) {
        self.is_claim_deferred.take().then(|| self.claim_data_folder());
    }

    /// Leaves a cast's hit where the prelude reads it, and returns the slot that was hit.
    pub fn keep_hit(&self, hit: Option<Hit>) -> Slot {
        hit.map_or(NO_SLOT, |Hit { slot, point, normal, amount }| {
            self.last_hit.set([point.x, point.y, normal.x, normal.y, amount]);
            slot
        })
    }

    /// A text from outside the game, as a recording has it or else as `real` gives it. A dry run is not recorded.
    pub fn external_text(&self, source: &str, is_recorded: bool, real: impl FnOnce() -> String) -> String {
        let recorded = is_recorded.then(|| self.external_inputs.borrow_mut().take_named(source)).flatten();
        let text = recorded.unwrap_or_else(|| self.watchdog_pause.during(real));
        if let Some(captured) = self.external_inputs.borrow_mut().captured.as_mut().filter(|_| is_recorded) {
            captured.push(ExternalValue::Named { source: source.to_owned(), text: text.clone() });
        }
        text
    }

    pub fn print(&self, line: &[u8]) {
        match &mut *self.buffered_lines.borrow_mut() {
            _ if self.is_muted.get() => {}
            Some(lines) if lines.len() < MAX_BUFFERED_LINES => lines.push(line.to_vec()),
            _ => (self.setup.output)(line),
        }
    }

    pub fn flush_buffered_output(&self) {
        self.buffered_lines.take().into_iter().flatten().for_each(|line| (self.setup.output)(&line));
    }

    pub fn limit_memory(&self, lua: &Lua) -> mlua::Result<()> {
        let own = (self.settings.borrow().limits.memory_mb as usize).saturating_mul(1 << 20);
        let extra = self.retained_bytes.get() + self.spare_bytes.get() + self.keyframe_bytes.get();
        lua.set_memory_limit(own.saturating_add(extra).min(isize::MAX as usize)).map(drop)
    }

    pub fn guard(&self) -> &luajit::Guard {
        self.guard.get().expect("the watchdog starts before any script")
    }

    /// Applies the settings to the world. Without `surface`, it uses one of the view's size.
    pub fn apply_settings_to_world(&self, surface: Option<Surface>) {
        let (settings, world) = (self.settings.borrow(), &mut *self.world.borrow_mut());
        (world.view, world.entity_limit) = (View::from(&*settings), settings.limits.entities);
        world.set_surface(surface.unwrap_or(Surface::showing(world.view)));
    }
}
