//! What both Lua and the engine work on. No borrow is held while Lua runs.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use image::RgbaImage;
use mlua::Lua;
use serde::{Deserialize, Serialize};

use super::external::ExternalInputs;
use super::{Module, Params, bindings, luajit};
use crate::assets::Assets;
use crate::audio::Speaker;
use crate::draw::Painter;
use crate::files::{Backend, GameFiles, Saves, Settings, data_folder};
use crate::report::Fault;
use crate::world::{Surface, View, World};

const MAX_DOUBTFUL_LINES: usize = 10_000;

/// Takes the lines that scripts print.
pub type Output = Arc<dyn Fn(&[u8]) + Send + Sync>;

pub struct Setup {
    pub files: Arc<GameFiles>,
    pub seed: u64,
    /// Over the game's own setting.
    pub backend: Option<Backend>,
    /// Whether to keep what a merge needs.
    pub is_editable: bool,
    pub has_speaker: bool,
    pub output: Output,
    pub last_resort: luajit::LastResort,
    pub mods: ModOptions,
    pub saves: SaveOptions,
    pub modules: Arc<[Module]>,
}

#[derive(Clone, Default, Serialize)]
pub struct ModOptions {
    /// Folders of mods, or mods, from the command line.
    #[serde(skip)]
    pub places: Vec<PathBuf>,
    pub are_ignored: bool,
    /// If given, only these are on, with what they depend on. Each is an id, or the start of a mod's paths.
    pub only: Option<Vec<String>>,
    /// By id: why each has failed, in earlier tries at starting.
    pub failed: BTreeMap<String, ModFailure>,
    /// A mod's failure is the run's.
    pub is_strict: bool,
    /// What is wrong with the installed mods has been said already.
    pub is_quiet: bool,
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
    /// In place of the system's.
    pub folder: Option<PathBuf>,
    /// From an earlier try, for a game that reads a save before `engine_options` has named it.
    pub game_id: Option<String>,
    /// Under test, nothing of the player's is read or written, mods included.
    pub is_in_memory: bool,
    /// What a test wants in the save to begin with.
    pub preset: Option<Params>,
}

pub struct Shared {
    pub setup: Setup,
    pub world: RefCell<World>,
    pub painter: RefCell<Painter>,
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
    /// A mod was switched or has failed, and a merge has to follow.
    pub mods_changed: Cell<bool>,
    /// Saves stay in memory meanwhile.
    pub is_replaying: Cell<bool>,
    /// The window that the first scene is built for, if there is one.
    pub first_surface: Cell<Option<Surface>>,
    /// Raised by scripts and not yet shown, each with how long to show it.
    pub toasts: RefCell<Vec<(String, Duration)>>,
    pub external_inputs: RefCell<ExternalInputs>,
    pub library: RefCell<bindings::AssetLibrary>,
    pub speaker: RefCell<Speaker>,
    pub watchdog_pause: luajit::WatchdogPause,
    /// Why the time ran out, if no script is to blame.
    pub overrun: Cell<Option<Fault>>,
    /// What is kept for merging, which does not count against the scripts' memory.
    pub kept_bytes: Cell<usize>,
    first_id: OnceCell<Option<String>>,
    claimed_folder: OnceCell<Option<PathBuf>>,
    /// A save was read while the id was in doubt, so its folder is yet to be claimed.
    owes_claim: Cell<bool>,
    /// What was printed since a save was read under an id that `engine_options` may yet change.
    doubtful_lines: RefCell<Option<Vec<Vec<u8>>>>,
    pub result_y: Cell<f64>,
    pub stack_base: usize,
    pub hook: Arc<luajit::Hook>,
    /// What the prelude has reported of the error that is on its way out of Lua.
    pub failure: Cell<Option<Fault>>,
}

impl Shared {
    pub fn new(setup: Setup, hook: Arc<luajit::Hook>) -> Result<Self, Fault> {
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
            text_input: Cell::new(None),
            window_changed: Cell::new(false),
            scene_changed: Cell::new(false),
            mods_changed: Cell::new(false),
            is_replaying: Cell::new(false),
            first_surface: Cell::new(None),
            toasts: RefCell::default(),
            external_inputs: RefCell::default(),
            library: RefCell::default(),
            speaker: RefCell::default(),
            overrun: Cell::new(None),
            kept_bytes: Cell::new(0),
            first_id: OnceCell::new(),
            claimed_folder: OnceCell::new(),
            owes_claim: Cell::new(false),
            doubtful_lines: RefCell::default(),
            result_y: Cell::new(0.0),
            stack_base: luajit::stack_position(),
            hook,
            failure: Cell::new(None),
        })
    }

    /// It stays as it was when first asked for.
    pub fn game_id(&self) -> Option<String> {
        let guess = || {
            self.doubtful_lines.replace(Some(Vec::new()));
            self.settings.borrow().id.clone()
        };
        self.first_id.get_or_init(|| self.setup.saves.game_id.clone().or_else(guess)).clone()
    }

    /// The id that the game should have had, if it has used another.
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

    /// The data folder, for saves on the disk.
    pub fn claim_data_folder(&self) -> Option<PathBuf> {
        let id = self.game_id();
        if self.doubtful_lines.borrow().is_some() {
            self.owes_claim.set(true);
            return self.data_folder();
        }
        self.claimed_folder
            .get_or_init(|| data_folder::claim(&self.setup.files.layout, id.as_deref()))
            .clone()
    }

    /// Once the id is certain.
    pub fn settle_claim(&self) {
        self.owes_claim.take().then(|| self.claim_data_folder());
    }

    pub fn print(&self, line: &[u8]) {
        match &mut *self.doubtful_lines.borrow_mut() {
            Some(lines) if lines.len() < MAX_DOUBTFUL_LINES => lines.push(line.to_vec()),
            _ => (self.setup.output)(line),
        }
    }

    pub fn release_output(&self) {
        self.doubtful_lines.take().into_iter().flatten().for_each(|line| (self.setup.output)(&line));
    }

    pub fn limit_memory(&self, lua: &Lua) -> mlua::Result<()> {
        let own = (self.settings.borrow().limits.memory_mb as usize) << 20;
        lua.set_memory_limit(own + self.kept_bytes.get()).map(drop)
    }

    /// Brings the world into line with the settings, on a surface or on one of the view's size.
    pub fn fit_world(&self, surface: Option<Surface>) {
        let (settings, world) = (self.settings.borrow(), &mut *self.world.borrow_mut());
        (world.view, world.entity_limit) = (View::from(&*settings), settings.limits.entities);
        world.set_surface(surface.unwrap_or(Surface::showing(world.view)));
    }
}
