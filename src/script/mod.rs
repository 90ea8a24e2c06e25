//! The Lua VM: its sandbox, its bindings and the prelude. No other layer uses mlua.

mod access;
#[cfg(test)]
#[path = "../../tests/api/mod.rs"]
mod api_tests;
mod bindings;
mod callbacks;
mod external;
mod faults;
mod input;
mod inspection;
mod keyframe;
mod luajit;
mod mods;
mod module;
mod outside;
mod pattern;
mod plain_data;
mod prelude;
mod probe;
mod shared;
mod source;
mod state;
mod testing;
mod tracing;

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use mlua::{BString, FromLuaMulti, Function, IntoLuaMulti, Lua, LuaSerdeExt, LuaString};

pub use external::ExternalValue;
pub use input::{InputEvent, PAD_AXES, PAD_BUTTONS, PointerPhase, key_names, key_of_code};
pub use inspection::{Controls, InspectorCommand, InspectorEdit, InspectorView, Property, PropertyValue};
pub use keyframe::Keyframe;
pub use luajit::{HangHandler, Stack, Tracing, lines_with_code};
pub use mods::Recovery;
pub use module::Module;
pub use outside::{CursorImage, Deed, HostOptions, Monitor, Photographer, Rumble};
pub use prelude::precompile_prelude;
pub use probe::{Intervention, Probe, Root, ScriptFrame, ValuePath, Variable, Watch, WatchedChange};
pub use shared::{ModFailure, ModOptions, Output, SaveOptions, Setup};
pub use testing::{Params, TestCase, TestReply, TestRequest, TestStats};
pub use tracing::{Actor, Chunk, Chunks, TraceEvent, Tracer};

use shared::Shared;

use crate::files::Settings;
use crate::report::{Fault, catch_engine_bug};
use crate::world::{Slot, UpdatePhase};

/// The stack size that any thread running scripts must have.
pub const STACK_BYTES: usize = 32 << 20;

/// One game's VM, with the state that it shares with the engine and its watchdog.
pub struct Script {
    shared: Rc<Shared>,
    /// The entry points that main/entry.lua exports, by name.
    entry: HashMap<String, Function>,
    callbacks: callbacks::RunCallbacks,
    _watchdog: luajit::Watchdog,
    lua: Lua,
}

impl Script {
    pub fn new(setup: Setup) -> Result<Self, Fault> {
        let failed = |error| Fault::new(format!("the engine's own Lua failed: {error}"));
        let lua = luajit::new_vm();
        let shared = Rc::new(Shared::new(setup, luajit::Hook::new(&lua).map_err(failed)?, lua.weak())?);
        Self::open(lua, shared).map_err(failed)
    }

    fn open(lua: Lua, shared: Rc<Shared>) -> mlua::Result<Self> {
        let entry = prelude::load(
            &lua,
            bindings::bindings_module(&lua, &shared)?,
            luajit::native_module(&lua, &shared)?,
        )?;
        shared.limit_memory(&lua)?;
        let (hook, pause, on_hang) =
            (shared.hook.clone(), shared.watchdog_pause.clone(), shared.setup.on_hang.clone());
        let attention = shared.setup.tracer.as_ref().map(|tracer| tracer.attention()).unwrap_or_default();
        let watchdog = luajit::Watchdog::new(&lua, &entry, hook, pause, attention, on_hang)?;
        shared.guard.get_or_init(|| watchdog.guard());
        let callbacks = callbacks::RunCallbacks::new(&entry.get("functions")?)?;
        Ok(Self { shared, entry: entry.get("functions")?, callbacks, _watchdog: watchdog, lua })
    }

    /// Runs `work` under the time limit. Every call into scripts must be inside one of these.
    pub fn guarded<T>(
        &self,
        activity: &'static str,
        work: impl FnOnce() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let limit = self.shared.settings.borrow().limits.script_time;
        self.guarded_for(limit, activity, false, work)
    }

    /// Like `guarded`, with per-mod timeouts where a mod can be switched off: the time limit restarts after a mod has
    /// used it up, so the rest of the tick still runs.
    pub fn guarded_tick(&self, work: impl FnOnce() -> Result<(), Fault>) -> Result<(), Fault> {
        let limit = self.shared.settings.borrow().limits.script_time;
        let has_mod_timeouts = self.shared.setup.is_editable && !self.shared.setup.mods.is_strict;
        self.guarded_for(limit, "one tick", has_mod_timeouts, work)
    }

    fn guarded_for<T>(
        &self,
        limit: Duration,
        activity: &'static str,
        has_mod_timeouts: bool,
        work: impl FnOnce() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let work = || catch_engine_bug(work).unwrap_or_else(|problem| Err(Fault::new(problem)));
        match self.shared.guard().run(limit, activity, has_mod_timeouts, work) {
            (_, Some(stop)) => {
                Err(self.shared.overrun.take().unwrap_or_else(|| faults::timeout(activity, limit, stop)))
            }
            (result, None) => result,
        }
    }

    /// Prefers the failure that the prelude has reported, which has the script's traceback, to mlua's error.
    fn fault(&self, error: mlua::Error) -> Fault {
        let unreported = || faults::from_mlua(&error, self.settings().limits.memory_mb);
        let fault = self.shared.failure.take().unwrap_or_else(unreported);
        if fault.is_out_of_memory {
            let _ = self.lua.gc_collect();
        }
        fault
    }

    fn call<R: FromLuaMulti>(&self, name: &str, arguments: impl IntoLuaMulti) -> Result<R, Fault> {
        self.entry[name].call(arguments).map_err(|error| self.fault(error))
    }

    /// Runs main.lua.
    pub fn load_main(&self) -> Result<(), Fault> {
        self.call("load_main", ())
    }

    /// Applies what `engine_options()` returns.
    pub fn engine_options(&self) -> Result<(), Fault> {
        self.call("engine_options", ())
    }

    /// Calls `resources` in the first scene's module, and waits until the assets that it requests have loaded.
    pub fn resources(&self, module: &str, params: Option<&Params>) -> Result<(), Fault> {
        self.call("resources", (module, params))
    }

    pub fn scene(&self) -> Result<(), Fault> {
        self.call("scene", ())
    }

    pub fn populate(&self) -> Result<(), Fault> {
        self.call("populate", ())
    }

    pub fn created(&self) -> Result<(), Fault> {
        self.call("created", ())
    }

    pub fn show(&self) -> Result<(), Fault> {
        self.call("show", ())
    }

    pub fn resize(&self) -> Result<(), Fault> {
        self.call("resize", ())
    }

    /// Sends `pause` or `resume` to the game and its top scene.
    pub fn set_suspended(&self, suspended: bool) -> Result<(), Fault> {
        self.call("set_suspended", suspended)
    }

    /// Sends `quit`, and returns whether a handler consumed it.
    pub fn announce_quit(&self, reason: &str) -> Result<bool, Fault> {
        self.call("announce_quit", reason)
    }

    pub fn shut_down(&self) -> Result<(), Fault> {
        self.call("shut_down", ())
    }

    /// Returns the tick's length in game time: `dt` scaled by `ms.time.scale`.
    pub fn begin_tick(&self, dt: f64) -> Result<f64, Fault> {
        self.call("begin_tick", dt)
    }

    pub fn deliver(&self, event: &InputEvent) -> Result<(), Fault> {
        let options = mlua::serde::SerializeOptions::new().serialize_none_to_null(false);
        self.call("deliver", self.lua.to_value_with(event, options).map_err(|error| self.fault(error))?)
    }

    /// Runs after a tick's input events, and advances what depends on real time: gestures, repeats of held UI controls,
    /// preloading and voices.
    pub fn finish_input(&self) -> Result<(), Fault> {
        self.call("finish_input", ())
    }

    pub fn move_cameras(&self, dt: f64) -> Result<(), Fault> {
        self.call("move_cameras", dt)
    }

    /// Advances the transition, and applies the queued scene changes.
    pub fn change_scenes(&self) -> Result<(), Fault> {
        self.call("change_scenes", ())
    }

    /// Steps physics, and runs the handlers of contacts and overlaps.
    pub fn collide(&self) -> Result<(), Fault> {
        self.call("collide", ())
    }

    /// Runs the draw handlers.
    pub fn draw(&self) -> Result<(), Fault> {
        self.call("draw", ())
    }

    pub fn update(&self, phase: UpdatePhase, dt: f64) -> Result<(), Fault> {
        let event = match phase {
            UpdatePhase::Update => "update",
            UpdatePhase::LateUpdate => "late_update",
        };
        self.call("update", (event, dt))
    }

    /// After this, no handle points to the slot of a destroyed entity.
    pub fn end_tick(&self) -> Result<(), Fault> {
        self.call("end_tick", ())
    }

    /// The Lua side's input to the checksum: the entities' Lua state as bytes, and their slots, oldest first.
    pub fn checksum_input(&self) -> Result<(Vec<u8>, Vec<Slot>), Fault> {
        self.call("checksum", ()).map(|(bytes, slots): (LuaString, _)| (bytes.as_bytes().to_vec(), slots))
    }

    /// Updates the speaker to match the game's voices. A stopped game passes false, which silences them all.
    pub fn sync_sound(&self, is_audible: bool) -> Result<(), Fault> {
        self.call("sync_sound", is_audible)
    }

    /// Queues the changed save slots for the writer thread.
    pub fn hand_over_saves(&self) -> Result<(), Fault> {
        self.call("hand_over_saves", ())
    }

    /// Merges the current files into the running game. On failure nothing changes. Returns the notes of the reload
    /// notice, or `None` if `proceeds` refuses after the dry runs.
    ///
    /// If `changed` is `None`, no file is read again, and only the choice of mods differs.
    pub fn merge(
        &self,
        changed: Option<&[String]>,
        proceeds: impl Fn() -> bool,
    ) -> Result<Option<Vec<String>>, Fault> {
        let limit = match changed {
            Some(_) => Settings::read(&self.shared.setup.files)?.limits.script_time,
            None => self.shared.settings.borrow().limits.script_time,
        };
        let merged = self.guarded_for(limit, "the edited game's build", false, || {
            self.shared.untraced(|| self.call::<()>("prepare_merge", changed))?;
            proceeds().then(|| self.call::<Vec<BString>>("apply_merge", ())).transpose()
        });
        // Outside the guard, because after a timeout the hook raises an error in any Lua that runs inside it.
        self.call::<()>("end_merge", ())?;
        Ok(merged?.map(|notes| notes.iter().map(BString::to_string).collect()))
    }
}
