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
mod luajit;
mod module;
mod pattern;
mod prelude;
mod shared;
mod source;
mod testing;

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaSerdeExt, LuaString, Value};

pub use external::ExternalValue;
pub use input::{InputEvent, PAD_BUTTONS, PointerPhase, key_names};
pub use inspection::{InspectorCommand, InspectorView, Property, Setting};
pub use luajit::LastResort;
pub use module::Module;
pub use prelude::parse_ahead;
pub use shared::{ModFailure, ModOptions, Output, SaveOptions, Setup};
pub use testing::{Params, TestCase, TestReply, TestRequest, TestStats};

use shared::Shared;

use crate::files::Settings;
use crate::report::{Fault, catch_engine_bug};
use crate::world::{Slot, UpdatePhase};

/// What any thread that runs scripts must have.
pub const STACK_BYTES: usize = 32 << 20;

pub struct Script {
    shared: Rc<Shared>,
    /// The functions of main/entry.lua.
    entry: HashMap<String, Function>,
    callbacks: callbacks::RunCallbacks,
    watchdog: luajit::Watchdog,
    lua: Lua,
}

impl Script {
    pub fn new(setup: Setup) -> Result<Self, Fault> {
        let failed = |error| Fault::new(format!("the engine's own Lua failed: {error}"));
        let lua = luajit::new_vm();
        let shared = Rc::new(Shared::new(setup, luajit::Hook::new(&lua).map_err(failed)?)?);
        Self::open(lua, shared).map_err(failed)
    }

    fn open(lua: Lua, shared: Rc<Shared>) -> mlua::Result<Self> {
        let entry = prelude::load(
            &lua,
            bindings::bindings_module(&lua, &shared)?,
            luajit::native_module(&lua, &shared)?,
        )?;
        shared.limit_memory(&lua)?;
        let (hook, pause, last_resort) =
            (shared.hook.clone(), shared.watchdog_pause.clone(), shared.setup.last_resort.clone());
        let watchdog = luajit::Watchdog::new(&lua, &entry, hook, pause, last_resort)?;
        let callbacks = callbacks::RunCallbacks::new(&entry.get("functions")?)?;
        Ok(Self { shared, entry: entry.get("functions")?, callbacks, watchdog, lua })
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

    /// Like `guarded`, but a mod that takes all the time costs the others none.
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
        match self.watchdog.guard(limit, activity, has_mod_timeouts, work) {
            (_, Some(frames)) => {
                Err(self.shared.overrun.take().unwrap_or_else(|| faults::timeout(activity, limit, frames)))
            }
            (result, None) => result,
        }
    }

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

    /// Calls the `resources` of the module that makes the first scene, and waits for all that it loads.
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

    /// Sends the game and its top scene `pause` or `resume`.
    pub fn set_suspended(&self, suspended: bool) -> Result<(), Fault> {
        self.call("set_suspended", suspended)
    }

    /// Sends `quit`, and says whether a handler consumed it.
    pub fn announce_quit(&self, reason: &str) -> Result<bool, Fault> {
        self.call("announce_quit", reason)
    }

    pub fn shut_down(&self) -> Result<(), Fault> {
        self.call("shut_down", ())
    }

    /// Returns the tick's length in game time, which `ms.time.scale` stretches.
    pub fn begin_tick(&self, dt: f64) -> Result<f64, Fault> {
        self.call("begin_tick", dt)
    }

    pub fn deliver(&self, event: &InputEvent) -> Result<(), Fault> {
        let options = mlua::serde::SerializeOptions::new().serialize_none_to_null(false);
        self.call("deliver", self.lua.to_value_with(event, options).map_err(|error| self.fault(error))?)
    }

    /// What follows a tick's input events: gestures that take time, and the progress of preloading.
    pub fn finish_input(&self) -> Result<(), Fault> {
        self.call("finish_input", ())
    }

    pub fn move_cameras(&self, dt: f64) -> Result<(), Fault> {
        self.call("move_cameras", dt)
    }

    /// Moves the transition on, and lands the changes that were asked for.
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

    /// The state that entities keep in Lua, as bytes to hash, and their slots from the oldest on.
    pub fn digest(&self) -> Result<(Vec<u8>, Vec<Slot>), Fault> {
        self.call("checksum", ()).map(|(bytes, slots): (LuaString, _)| (bytes.as_bytes().to_vec(), slots))
    }

    /// Looks for mods, and says whether there are any.
    pub fn find_mods(&self) -> Result<bool, Fault> {
        self.call("find_mods", ())
    }

    pub fn load_mod(&self, index: usize) -> Result<bool, Fault> {
        self.call("load_mod", index)
    }

    /// Switches off the mod that a fault is due to, if there is one, and returns its id and the reason. After an
    /// edit, only one that was not running yet.
    pub fn blame_mod(&self, fault: &Fault, is_edit: bool) -> Result<Option<(String, ModFailure)>, Fault> {
        // A mod may have left no memory to think with. The merge that takes it out sets the limit again.
        self.lua.set_memory_limit(0).map_err(|error| self.fault(error))?;
        let describe = || {
            let table = self
                .lua
                .create_table_from([("message", fault.message.clone()), ("details", fault.details())])?;
            table.raw_set("owner", fault.owner.as_deref())?;
            table.raw_set("has_location", fault.location().is_some())?;
            table.raw_set("is_out_of_memory", fault.is_out_of_memory).map(|()| table)
        };
        let described = describe().map_err(|error| self.fault(error))?;
        let blamed: Result<(Option<String>, Value), _> = self.call("blame_mod", (described, is_edit));
        if !matches!(blamed, Ok((Some(_), _))) {
            self.shared.limit_memory(&self.lua).map_err(|error| self.fault(error))?;
        }
        let (id, failure) = blamed?;
        Ok(id.zip(self.lua.from_value(failure).map_err(|error| self.fault(error))?))
    }

    /// Says what has become of mods, after the start or a merge.
    pub fn settle_mods(&self) -> Result<(), Fault> {
        self.guarded("a mods_changed handler", || self.call("settle_mods", ()))
    }

    pub fn report_mods(&self) -> Result<String, Fault> {
        self.call("report_mods", ()).map(|text: LuaString| text.to_string_lossy())
    }

    /// Makes what is heard follow the game. While it is stopped, nothing is.
    pub fn sync_sound(&self, is_audible: bool) -> Result<(), Fault> {
        self.call("sync_sound", is_audible)
    }

    /// Hands what scripts have saved to the writer.
    pub fn hand_over_saves(&self) -> Result<(), Fault> {
        self.call("hand_over_saves", ())
    }

    /// Merges the files as they are now into the game, or changes nothing. Returns a line for each thing
    /// that goes on with old code.
    ///
    /// With no `changed`, the files stay as the game has them, and only the choice of mods is new.
    pub fn merge(&self, changed: Option<&[String]>) -> Result<Vec<String>, Fault> {
        let limit = match changed {
            Some(_) => Settings::read(&self.shared.setup.files)?.limits.script_time,
            None => self.shared.settings.borrow().limits.script_time,
        };
        let merged =
            self.guarded_for(limit, "the edited game's build", false, || self.call("merge", changed));
        // Outside the guard, since a script that it stopped can run no more of its own code.
        self.call::<()>("end_merge", ())?;
        merged.map(|notes: Vec<LuaString>| notes.iter().map(LuaString::to_string_lossy).collect())
    }
}
