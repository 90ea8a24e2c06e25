//! An error from a call that cannot raise one. Unwinding through the FFI would abort the process, so the call returns,
//! and a hook raises the error at the next instruction.

use std::cell::RefCell;

use mlua::ffi;

use super::frames::push_script_line;

thread_local!(static PROBLEM: RefCell<String> = const { RefCell::new(String::new()) });

#[cold]
pub fn raise_on_return(state: *mut ffi::lua_State, problem: String) {
    PROBLEM.set(problem);
    // SAFETY: the state is running the caller. If this displaces the watchdog's hook, that is set again.
    unsafe { ffi::lua_sethook(state, Some(raise), ffi::LUA_MASKCOUNT, 1) };
}

unsafe extern "C-unwind" fn raise(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    let (text, length) = PROBLEM.with_borrow(|problem| (problem.as_ptr(), problem.len()));
    // SAFETY: LuaJIT calls hooks with a valid state, room for a few values, and leave to raise an error. The text stays
    // until the next problem on this thread.
    unsafe {
        ffi::lua_sethook(state, None, 0, 0);
        push_script_line(state);
        ffi::lua_pushlstring(state, text.cast(), length);
        ffi::lua_concat(state, 2);
        ffi::lua_error(state);
    }
}
