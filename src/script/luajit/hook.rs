//! The one owner of the VM's debug hook.
//!
//! A VM has a single hook, and scripts run slowly while it is set. So each user arms it with its own `Reason`, and the
//! hook is installed only while some reason is armed. It then fires before every instruction, or for a debugger at each of
//! the scripts' lines and returns.

use std::ffi::{CStr, c_int};
use std::sync::{Arc, Mutex, MutexGuard};

use mlua::{LightUserData, Lua, ffi};

use super::{debugging, deferred_error, watchdog};

const REGISTRY_KEY: &CStr = c"moonstage hook";

#[derive(Clone, Copy)]
pub(super) enum Reason {
    DeferredError,
    Timeout,
    Lines,
    Returns,
    /// Like `Lines`, until the next event. The watchdog's thread arms it for the debugger.
    Attention,
}

/// Indexed by `Reason`.
const MASKS: [c_int; 5] =
    [ffi::LUA_MASKCOUNT, ffi::LUA_MASKCOUNT, ffi::LUA_MASKLINE, ffi::LUA_MASKRET, ffi::LUA_MASKLINE];

pub struct Hook {
    state: State,
    /// Indexed by `Reason`. The lock also keeps two threads from setting the hook at once.
    armed: Mutex<[bool; MASKS.len()]>,
}

struct State(*mut ffi::lua_State);

// SAFETY: it is only passed to `lua_sethook`, which LuaJIT allows from any thread.
unsafe impl Send for State {}
// SAFETY: as above.
unsafe impl Sync for State {}

impl Hook {
    /// The hook must not be armed or disarmed after the VM has closed.
    pub fn new(lua: &Lua) -> mlua::Result<Arc<Self>> {
        let hook = Arc::new(Self { state: State(lua.state()), armed: Mutex::default() });
        // The VM holds a strong reference, so the pointer is valid for as long as the hook can fire.
        lua.set_app_data(Arc::clone(&hook));
        let pointer = LightUserData(Arc::as_ptr(&hook).cast_mut().cast());
        lua.set_named_registry_value(&REGISTRY_KEY.to_string_lossy(), pointer)?;
        Ok(hook)
    }

    /// May be called from any thread. Arming twice is harmless.
    pub(super) fn set(&self, reason: Reason, is_armed: bool) {
        let mut armed = self.armed();
        armed[reason as usize] = is_armed;
        let mask =
            MASKS.iter().zip(*armed).fold(0, |all, (mask, is_armed)| all | if is_armed { *mask } else { 0 });
        // SAFETY: the VM is open, as `new` requires. A mask of 0 removes the hook.
        unsafe { ffi::lua_sethook(self.state.0, Some(fire), mask, 1) };
    }

    pub(super) fn main_thread(&self) -> *mut ffi::lua_State {
        self.state.0
    }

    pub(super) fn is_armed(&self, reason: Reason) -> bool {
        self.armed()[reason as usize]
    }

    fn armed(&self) -> MutexGuard<'_, [bool; MASKS.len()]> {
        self.armed.lock().expect("no panic while locked")
    }
}

unsafe extern "C-unwind" fn fire(state: *mut ffi::lua_State, frame: *mut ffi::lua_Debug) {
    // SAFETY: LuaJIT calls a hook with a valid state and frame and room for a few values, and allows it to raise an
    // error. `new` has put the pointer in the registry. Nothing that needs dropping is alive across the calls that can
    // raise.
    unsafe {
        if (*frame).event != ffi::LUA_HOOKCOUNT {
            return debugging::report(state, (*frame).currentline.max(0));
        }
        ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, REGISTRY_KEY.as_ptr());
        let hook = &*ffi::lua_touserdata(state, -1).cast::<Hook>();
        ffi::lua_pop(state, 1);
        if hook.is_armed(Reason::DeferredError) {
            hook.set(Reason::DeferredError, false);
            deferred_error::raise(state);
        }
        if hook.is_armed(Reason::Timeout) {
            watchdog::interrupt(state, frame);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

    use super::*;

    /// The VM marks a running hook in the byte that arming writes. If that mark is ever written back, no hook fires again.
    #[test]
    fn a_hook_that_is_armed_again_while_it_fires_goes_on_firing() {
        static CALLS: AtomicUsize = AtomicUsize::new(0);
        unsafe extern "C-unwind" fn count(_: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
            CALLS.fetch_add(1, Relaxed);
        }
        // SAFETY: the VM outlives the thread.
        let arm = |state: &State| unsafe { ffi::lua_sethook(state.0, Some(count), ffi::LUA_MASKCOUNT, 1) };
        let lua = Lua::new();
        let (state, is_over) = (State(lua.state()), AtomicBool::new(false));
        let spin = lua.load("jit.off() for _ = 1, ... do end").into_function().unwrap();
        arm(&state);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_over.load(Relaxed) {
                    arm(&state);
                }
            });
            let outcome = spin.call::<()>(1e6);
            is_over.store(true, Relaxed);
            outcome.unwrap();
        });
        CALLS.store(0, Relaxed);
        spin.call::<()>(10).unwrap();
        assert!(CALLS.load(Relaxed) >= 10);
    }
}
