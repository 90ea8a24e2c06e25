//! The unsafe code: what Lua reaches through pointers, and what reaches into Lua.

#![allow(unsafe_code, reason = "the FFI and the watchdog's hook have no safe form")]

mod frames;
mod late_error;
mod native;
mod watchdog;

use mlua::{Lua, LuaOptions, StdLib};

pub use frames::{script_frames, script_line};
pub use native::{native_module, stack_position};
pub use watchdog::{LastResort, Watchdog, WatchdogPause, take_pardon};

/// A VM with every library. Only the prelude sees them; scripts get the globals of sandbox.lua.
pub fn new_vm() -> Lua {
    // SAFETY: `ffi` and `debug` are unsafe in the hands of scripts, which never get them.
    unsafe { Lua::unsafe_new_with(StdLib::ALL, LuaOptions::default()) }
}
