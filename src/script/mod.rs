//! The Lua VM: its sandbox, its bindings and the prelude. No other layer uses mlua.

#[cfg(test)]
#[path = "../../tests/api/mod.rs"]
mod api_tests;
mod bindings;
mod callbacks;
mod faults;
mod input;
mod prelude;
mod raw;
mod testing;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaSerdeExt, LuaString, Table, Value};

pub use input::{InputEvent, PAD_BUTTONS, PointerPhase, key_names};
pub use testing::{Params, TestCase, TestReply, TestRequest, TestStats};

use crate::assets::Assets;
use crate::files::{GameFiles, Limits, Settings};
use crate::report::Fault;
use crate::world::{UpdatePhase, World};

/// What any thread that runs scripts must have.
pub const STACK_BYTES: usize = 32 << 20;

/// What both Lua and the engine work on. No borrow is held while Lua runs.
pub struct Shared {
    pub world: RefCell<World>,
    pub assets: RefCell<Assets>,
    /// Set by `ms.quit`.
    pub exit_code: Cell<Option<u8>>,
    /// `ms.window` changes some while the game runs.
    pub settings: RefCell<Settings>,
    /// Where text is being typed, if it is: left, top, width and height in the surface's pixels.
    pub text_input: Cell<Option<[f64; 4]>>,
    /// Whether either of those two has changed since the host last looked.
    pub window_changed: Cell<bool>,
    pub scene_changed: Cell<bool>,
    pub has_window: Cell<bool>,
    /// Raised by scripts and not yet shown, each with how long to show it.
    pub toasts: RefCell<Vec<(String, Duration)>>,
    files: Arc<GameFiles>,
    limits: Limits,
    images: RefCell<bindings::Images>,
    excuse: raw::Excuse,
    result_y: Cell<f64>,
    stack_base: usize,
}

pub struct Script {
    pub shared: Rc<Shared>,
    hooks: Table,
    callbacks: callbacks::RunHooks,
    watchdog: raw::Watchdog,
    lua: Lua,
}

impl Script {
    pub fn new(files: Arc<GameFiles>, world: World, settings: Settings) -> Result<Self, Fault> {
        let shared = Rc::new(Shared {
            world: RefCell::new(world),
            assets: RefCell::default(),
            exit_code: Cell::new(None),
            files,
            limits: settings.limits,
            settings: RefCell::new(settings),
            text_input: Cell::new(None),
            window_changed: Cell::new(false),
            scene_changed: Cell::new(false),
            has_window: Cell::new(false),
            toasts: RefCell::default(),
            images: RefCell::default(),
            excuse: raw::Excuse::default(),
            result_y: Cell::new(0.0),
            stack_base: raw::stack_position(),
        });
        Self::open(shared).map_err(|error| Fault::new(format!("the engine's own Lua failed: {error}")))
    }

    fn open(shared: Rc<Shared>) -> mlua::Result<Self> {
        let lua = raw::new_vm();
        let hooks =
            prelude::load(&lua, bindings::host_module(&lua, &shared)?, raw::native_module(&lua, &shared)?)?;
        lua.set_memory_limit((shared.limits.memory_mb as usize) << 20)?;
        let callbacks = callbacks::RunHooks::new(&hooks.get("runs")?)?;
        Ok(Self { watchdog: raw::Watchdog::new(&lua, shared.excuse.clone()), shared, hooks, callbacks, lua })
    }

    /// Runs `work` under the time limit. Every call into scripts must be inside one of these.
    pub fn guarded<T>(
        &self,
        activity: &'static str,
        work: impl FnOnce() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let limit = self.shared.limits.script_time;
        match self.watchdog.guard(limit, activity, work) {
            (_, Some(traceback)) => Err(faults::timeout(activity, limit, &traceback)),
            (result, None) => result,
        }
    }

    fn fault(&self, error: mlua::Error) -> Fault {
        if matches!(error, mlua::Error::MemoryError(_)) {
            let _ = self.lua.gc_collect();
        }
        faults::from_lua(&error, self.shared.limits.memory_mb)
    }

    fn call<R: FromLuaMulti>(&self, hook: &str, arguments: impl IntoLuaMulti) -> Result<R, Fault> {
        self.hooks
            .raw_get::<Function>(hook)
            .and_then(|hook| hook.call(arguments))
            .map_err(|error| self.fault(error))
    }

    /// Runs main.lua.
    pub fn load_main(&self) -> Result<(), Fault> {
        self.call("load_main", ())
    }

    /// Applies what `engine_options()` returns.
    pub fn engine_options(&self) -> Result<(), Fault> {
        let (table, place): (Table, LuaString) = self.call("engine_options", ())?;
        let describe = |key: Value| key.to_string().unwrap_or_else(|_| key.type_name().to_owned());
        let mut options: Vec<(String, Value)> =
            table.pairs().flatten().map(|(key, value)| (describe(key), value)).collect();
        options.sort_by(|a, b| a.0.cmp(&b.0));
        for (name, value) in options {
            let applied =
                self.shared.settings.borrow_mut().set_from_script(&name, &bindings::setting_value(value));
            applied.map_err(|problem| Fault::new(format!("{}{problem}", place.display())))?;
        }
        Ok(())
    }

    /// Calls a scene module's `resources`, and waits for all that it loads.
    pub fn resources(&self, module: &str, dt: f64) -> Result<(), Fault> {
        self.call::<()>("apply_settings", dt)?;
        self.call("resources", module)
    }

    pub fn scene(&self, params: Option<&Params>) -> Result<(), Fault> {
        self.call("scene", params)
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

    pub fn memory_bytes(&self) -> usize {
        self.lua.used_memory()
    }

    pub fn image_count(&self) -> usize {
        self.shared.images.borrow().loaded.len()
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

    /// The state that entities keep in Lua, as bytes to hash.
    pub fn digest(&self) -> Result<Vec<u8>, Fault> {
        self.call("digest", ()).map(|bytes: LuaString| bytes.as_bytes().to_vec())
    }
}
