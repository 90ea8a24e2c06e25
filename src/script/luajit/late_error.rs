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

#[cfg(test)]
mod tests {
    use crate::script::{api_tests, luajit::native_module};

    #[test]
    fn a_panic_in_a_native_is_an_error_at_the_scripts_line() {
        let script = api_tests::script();
        let native = native_module(&script.lua, &script.shared).unwrap();
        let source = "local native = ...\nlocal _, problem = pcall(function() native.spawn(9999) end)\n\
                      return problem, native.capacity()";
        let (problem, capacity): (String, u32) =
            script.lua.load(source).set_name("@main.lua").call(native).unwrap();
        assert!(problem.starts_with("main.lua:2: the engine failed here (index out of bounds"), "{problem}");
        assert!(capacity > 0);
    }
}
