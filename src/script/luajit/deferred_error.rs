//! Errors from native calls. A native call cannot raise one, since unwinding through the FFI would abort the process.
//! So it stores the message and returns, and the hook raises the error at the next instruction.

use std::cell::RefCell;

use mlua::ffi;

use super::hook::{Hook, Reason};

thread_local!(static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) });

pub fn set_message(message: String) {
    MESSAGE.set(message);
}

#[cold]
pub fn raise_on_return(hook: &Hook, message: String) {
    set_message(message);
    hook.set(Reason::DeferredError, true);
}

/// # Safety
/// Call it only from the hook or a C function, with its state.
pub(super) unsafe fn raise(state: *mut ffi::lua_State) -> ! {
    let (text, length) = MESSAGE.with_borrow(|message| (message.as_ptr(), message.len()));
    // SAFETY: a hook may push a few values and raise an error. The text is valid until this thread's next error.
    unsafe {
        ffi::luaL_where(state, 0);
        ffi::lua_pushlstring(state, text.cast(), length);
        ffi::lua_concat(state, 2);
        ffi::lua_error(state)
    }
}

#[cfg(test)]
mod tests {
    use crate::script::api_tests;

    #[test]
    fn a_panic_in_a_native_is_an_error_at_the_scripts_line() {
        let source = "local native = ...\nlocal _, problem = pcall(function() native.spawn(9999) end)\n\
                      return problem, native.spawn(0)";
        let run = "return require('sandbox/globals').compile(..., '@main.lua')(require('native'))";
        let (problem, slot): (String, u32) = api_tests::script().lua.load(run).call(source).unwrap();
        assert!(problem.starts_with("main.lua:2: the engine failed here (index out of bounds"), "{problem}");
        assert!(slot > 0);
    }
}
