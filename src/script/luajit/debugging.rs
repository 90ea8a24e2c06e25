//! The hook's line and return events, and the calls that luajit/lj_debugging.c adds to the VM.

use std::collections::BTreeSet;
use std::ffi::{CStr, c_int, c_void};

use mlua::{Function, Lua, ffi};

use super::hook::{Hook, Reason};

const LISTENER_KEY: &CStr = c"moonstage trace";

unsafe extern "C" {
    fn debugging_keep_locals(state: *mut ffi::lua_State);
    fn debugging_prototype(state: *mut ffi::lua_State) -> *const c_void;
    fn debugging_depth(state: *mut ffi::lua_State) -> c_int;
    fn debugging_set_in_hook(state: *mut ffi::lua_State, is_in_hook: c_int) -> c_int;
}

/// Which events scripts report. Any at all keeps them in the interpreter.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Tracing {
    #[default]
    Off,
    Lines,
    LinesAndReturns,
}

/// Makes compiled code keep the locals that it no longer uses.
pub fn keep_locals(lua: &Lua) {
    // SAFETY: the state is open.
    unsafe { debugging_keep_locals(lua.state()) }
}

/// `listener` gets the address of the running prototype, and the line that begins or else 0 for a return.
pub fn set_trace_listener(lua: &Lua, listener: Function) -> mlua::Result<()> {
    lua.set_named_registry_value(&LISTENER_KEY.to_string_lossy(), listener)
}

/// Creates a Lua function that returns the address of a prototype, as the trace listener gets it.
pub fn prototype_address(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn push_address(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: a C function may read its argument and push a result.
        unsafe { ffi::lua_pushnumber(state, ffi::lua_topointer(state, 1) as usize as f64) };
        1
    }
    // SAFETY: it follows the rules for a Lua C function.
    unsafe { lua.create_c_function(push_address) }
}

/// The lines of a script that have code, or `None` if it does not compile.
pub fn lines_with_code(text: &str) -> Option<BTreeSet<u32>> {
    const LIST_LINES: &str = "local util, lines = require('jit.util'), {}
        local function add(code)
          local info = util.funcinfo(code)
          for pc = 1, info.bytecodes - 1 do lines[#lines + 1] = util.funcinfo(code, pc).currentline end
          for index = 1, info.gcconsts do
            if type(util.funck(code, -index)) == 'proto' then add(util.funck(code, -index)) end
          end
        end
        add(assert(load(..., '@', 't')))
        return lines";
    super::new_vm().load(LIST_LINES).call::<Vec<u32>>(text).ok().map(BTreeSet::from_iter)
}

/// Which thread is running, and how many scripts' frames it has.
#[derive(Clone, Copy)]
pub struct Stack {
    /// Its address.
    pub thread: usize,
    pub depth: u32,
    /// For a coroutine: the main thread's frames.
    outer_depth: u32,
}

impl Stack {
    pub fn total_depth(self) -> u32 {
        self.depth + self.outer_depth
    }
}

impl Hook {
    /// Without `thread`, that of the running one.
    pub fn stack(&self, lua: &Lua, thread: Option<&mlua::Thread>) -> Stack {
        let state = thread.map_or(lua.state(), |thread| thread.to_pointer().cast_mut().cast());
        // SAFETY: these threads are alive. Each is running, or is waiting for another, so its frames are whole.
        let depth = |state| unsafe { debugging_depth(state) } as u32;
        let outer_depth = if state == self.main_thread() { 0 } else { depth(self.main_thread()) };
        Stack { thread: state as usize, depth: depth(state), outer_depth }
    }

    pub fn end_attention(&self) {
        self.is_armed(Reason::Attention).then(|| self.set(Reason::Attention, false));
    }

    pub fn tracing(&self) -> Tracing {
        match (self.is_armed(Reason::Lines), self.is_armed(Reason::Returns)) {
            (false, _) => Tracing::Off,
            (true, false) => Tracing::Lines,
            (true, true) => Tracing::LinesAndReturns,
        }
    }

    pub fn set_tracing(&self, lua: &Lua, tracing: Tracing) -> mlua::Result<()> {
        let before = self.tracing();
        if tracing == before {
            return Ok(());
        }
        self.set(Reason::Lines, tracing >= Tracing::Lines);
        self.set(Reason::Returns, tracing == Tracing::LinesAndReturns);
        // Compiled code reports nothing.
        lua.load(if tracing == Tracing::Off { "jit.on()" } else { "jit.off() jit.flush()" }).exec()
    }
}

/// Lets the watchdog interrupt the Lua that `work` runs, even if this is called from the hook.
pub fn outside_hook<T>(lua: &Lua, work: impl FnOnce() -> T) -> T {
    // SAFETY: the state is open, and the flag is as it was before the hook returns.
    unsafe {
        let was_in_hook = debugging_set_in_hook(lua.state(), 0);
        let result = work();
        debugging_set_in_hook(lua.state(), was_in_hook);
        result
    }
}

/// # Safety
/// Call it only from the hook, with the hook's state.
pub(super) unsafe fn report(state: *mut ffi::lua_State, line: c_int) {
    // SAFETY: a hook may push a few values. The call is protected, since it may run out of stack or memory.
    unsafe {
        let prototype = debugging_prototype(state);
        ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, LISTENER_KEY.as_ptr());
        ffi::lua_pushnumber(state, prototype as usize as f64);
        ffi::lua_pushnumber(state, line.into());
        if ffi::lua_pcall(state, 2, 0, 0) != ffi::LUA_OK {
            ffi::lua_pop(state, 1);
        }
    }
}
