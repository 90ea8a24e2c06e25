//! The entry points of the prelude that concern mods.

use mlua::{FromLuaMulti, LuaString, Value};
use serde::Deserialize;

use super::plain_data::from_value;
use super::{ModFailure, Script};
use crate::report::Fault;

/// What has been done about a failed merge.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recovery {
    /// A mod was switched off or a scene was left, so another attempt may succeed.
    Retry,
    /// The mods were switched as far as is possible without a merge.
    Switched,
}

impl Script {
    /// Looks for installed mods, and returns whether there are any.
    pub fn find_mods(&self) -> Result<bool, Fault> {
        self.call("find_mods", ())
    }

    /// Applies the `[window]` of each mod.
    pub fn configure_mods(&self) -> Result<(), Fault> {
        self.call("configure_mods", ())
    }

    /// Their ids, in load order.
    pub fn active_mods(&self) -> Result<Vec<String>, Fault> {
        self.call("active_mods", ())
    }

    /// Whether the player has switched any mod off.
    pub fn has_disabled_mods(&self) -> Result<bool, Fault> {
        self.call("has_disabled_mods", ())
    }

    /// Runs the main.lua of the mod at `index` in the load order, from 1. Past the last mod it sends `mods_loaded`, and
    /// returns false.
    pub fn load_mod(&self, index: usize) -> Result<bool, Fault> {
        self.call("load_mod", index)
    }

    /// Switches off the mod that caused `fault`, if any, and returns its id and failure.
    pub fn blame_mod(&self, fault: &Fault) -> Result<Option<(String, ModFailure)>, Fault> {
        let (id, failure): (Option<String>, Value) = self.call_with_fault("blame_mod", fault, false)?;
        Ok(id.zip(from_value(failure).map_err(|error| self.fault(error))?))
    }

    /// Tries to remove the cause of a failed merge. `is_edit` says whether files have changed.
    pub fn recover_from_merge(&self, fault: &Fault, is_edit: bool) -> Result<Option<Recovery>, Fault> {
        let recover = || self.call_with_fault("recover_from_merge", fault, is_edit);
        from_value(self.guarded("leaving a scene", recover)?).map_err(|error| self.fault(error))
    }

    fn call_with_fault<R: FromLuaMulti>(&self, name: &str, fault: &Fault, is_edit: bool) -> Result<R, Fault> {
        let describe = || {
            // The fault may be that memory has run out.
            self.lua.set_memory_limit(0)?;
            let table = self
                .lua
                .create_table_from([("message", fault.message.clone()), ("details", fault.details())])?;
            table.raw_set("owner", fault.owner.as_deref())?;
            table.raw_set("has_location", fault.location().is_some())?;
            table.raw_set("is_out_of_memory", fault.is_out_of_memory).map(|()| table)
        };
        let result = self.call(name, (describe().map_err(|error| self.fault(error))?, is_edit));
        self.shared.limit_memory(&self.lua).map_err(|error| self.fault(error)).and(result)
    }

    /// Called after the start or a merge. Reports the mods that are off, cleans up after them, and sends `mods_changed`
    /// if the set of mods has changed.
    pub fn settle_mods(&self) -> Result<(), Fault> {
        self.guarded("a mods_changed handler", || self.call("settle_mods", ()))
    }

    pub fn is_cursor_forced(&self) -> bool {
        self.shared.is_cursor_forced.get()
    }

    pub fn report_mods(&self) -> Result<String, Fault> {
        self.call("report_mods", ()).map(|text: LuaString| text.to_string_lossy())
    }

    /// What `moonstage mods --api` prints. It runs every script and builds every scene, so the game is of no more use.
    pub fn report_mod_api(&self) -> Result<String, Fault> {
        for name in self.call::<Vec<LuaString>>("tool", ("mod_api", "module_names"))? {
            // One that runs for too long is listed without its contents.
            _ = self.guarded("a script", || self.call::<()>("tool", ("mod_api", "survey", name)));
        }
        self.call("tool", ("mod_api", "report")).map(|text: LuaString| text.to_string_lossy())
    }
}
