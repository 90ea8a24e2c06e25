//! A fast stack walk that finds the innermost script lines. It runs for every entity that a build creates, and the
//! equivalent in mlua or in Lua's `debug` library costs several times as much as creating the entity.

use std::ffi::{CStr, c_int};
use std::io::Write;

use mlua::{Function, Lua, ffi};

const MAX_LEVEL: c_int = 20;
const MAX_FRAMES: usize = 3;
const BUFFER_BYTES: usize = 1024;

/// Creates a Lua function that returns the innermost script frames as one string, with a `path:line` line for each.
pub fn script_frames(lua: &Lua) -> mlua::Result<Function> {
    // SAFETY: `push_script_frames` follows the rules for a Lua C function.
    unsafe { lua.create_c_function(push_script_frames) }
}

unsafe extern "C-unwind" fn push_script_frames(state: *mut ffi::lua_State) -> c_int {
    // Not on the heap: pushing the result can raise a Lua error, which may skip destructors.
    let mut text = [0; BUFFER_BYTES];
    let (mut free, mut found) = (&mut text[..], 0);
    // SAFETY: the state is the caller's. `lua_Debug` is plain data, and its `source` is a C string that lives
    // as long as the frame does.
    unsafe {
        let mut frame: ffi::lua_Debug = std::mem::zeroed();
        for level in 1..MAX_LEVEL {
            if found == MAX_FRAMES || ffi::lua_getstack(state, level, &mut frame) == 0 {
                break;
            }
            ffi::lua_getinfo(state, c"S".as_ptr(), &mut frame);
            if let Some(path) = CStr::from_ptr(frame.source).to_bytes().strip_prefix(b"@") {
                ffi::lua_getinfo(state, c"l".as_ptr(), &mut frame);
                let _ = free.write_all(path).and_then(|()| writeln!(free, ":{}", frame.currentline));
                found += 1;
            }
        }
        let length = BUFFER_BYTES - free.len();
        ffi::lua_pushlstring(state, text.as_ptr().cast(), length);
    }
    1
}
