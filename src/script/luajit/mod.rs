//! All of the Rust that is specific to LuaJIT, and nearly all unsafe code: the FFI, the debug hook and stack walking.
//! The Lua counterpart is `lua/luajit`. Porting to another VM would replace these two folders.

#![allow(unsafe_code, reason = "the FFI and the debug hook have no safe form")]

#[cfg_attr(browser, path = "calls_browser.rs")]
mod calls;
mod debugging;
mod deferred_error;
mod frames;
mod hook;
mod maths;
mod native;
mod watchdog;

use mlua::{Lua, LuaOptions, StdLib};

pub use calls::create_binding;
pub use debugging::{
    Stack, Tracing, keep_locals, lines_with_code, outside_hook, prototype_address, set_trace_listener,
};
pub use frames::script_frames;
pub use hook::Hook;
pub use native::{native_module, stack_position};
pub use watchdog::{Guard, HangHandler, Watchdog, WatchdogPause, take_mod_timeout};

/// Creates a VM with every standard library. Only the prelude sees them; scripts get those of sandbox/globals.lua.
pub fn new_vm() -> Lua {
    // SAFETY: `ffi` and `debug` are unsafe in the hands of scripts, which never get them.
    unsafe { Lua::unsafe_new_with(StdLib::ALL, LuaOptions::default()) }
}
