//! panics.rs for a browser. Unwinding would add a tenth to the download, so there a panic leaves through the page and
//! drops nothing on its way.

#![allow(unsafe_code, reason = "only JavaScript can catch what stops WebAssembly")]

use std::cell::Cell;
use std::ffi::c_void;
use std::panic;
use std::sync::Once;

thread_local!(static IS_SILENT: Cell<bool> = const { Cell::new(false) });

unsafe extern "C" {
    /// In web/bridge.js. It also returns if `call` panics or fills the stack.
    fn page_attempt(call: unsafe extern "C" fn(*mut c_void), work: *mut c_void);
}

unsafe extern "C" fn call(work: *mut c_void) {
    // SAFETY: `catch_panic_silently` passes this type, and holds it until the call is over.
    unsafe { (*work.cast::<&mut dyn FnMut()>())() }
}

/// For crates that panic on a corrupt file. What `work` owned then leaks, so it must take no lock that is used again.
pub fn catch_panic_silently<T>(work: impl FnOnce() -> T) -> Option<T> {
    static INSTALL_HOOK: Once = Once::new();
    INSTALL_HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| _ = (!IS_SILENT.get()).then(|| usual(panic))));
    });
    let (mut work, mut result) = (Some(work), None);
    let mut attempt: &mut dyn FnMut() = &mut || result = work.take().map(|work| work());
    let outer = IS_SILENT.replace(true);
    // SAFETY: the page only passes the pointer on to `call`.
    unsafe { page_attempt(call, (&raw mut attempt).cast()) };
    IS_SILENT.set(outer);
    result
}

/// Nothing is dropped after a panic, so none can follow it.
pub fn with_double_panic_handler<T>(_: impl FnOnce() + 'static, work: impl FnOnce() -> T) -> T {
    work()
}

/// A panic in the engine's own code ends the game. The page says so, and the console has its message.
#[inline(always)]
pub fn catch_engine_bug<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    Ok(work())
}
