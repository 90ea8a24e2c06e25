//! Turns panics into errors that the game can survive.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    /// The number of panics so far inside `catch_panic_silently`, or `None` outside it.
    static PANICS: Cell<Option<u32>> = const { Cell::new(None) };
    static DOUBLE_PANIC_HANDLER: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) };
}

/// Catches a panic without printing it, for crates that panic on a corrupt file. The caller reports the file, so a
/// backtrace would only alarm the user.
pub fn catch_panic_silently<T>(work: impl FnOnce() -> T) -> Option<T> {
    static INSTALL_HOOK: Once = Once::new();
    INSTALL_HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match PANICS.get() {
            None => usual(panic),
            Some(0) => PANICS.set(Some(1)),
            Some(_) => DOUBLE_PANIC_HANDLER.take().into_iter().for_each(|last_resort| {
                last_resort();
                loop {
                    std::thread::park();
                }
            }),
        }));
    });
    let outer = PANICS.replace(Some(0));
    let result = panic::catch_unwind(AssertUnwindSafe(work)).ok();
    PANICS.set(outer);
    result
}

/// Guards against a double panic, which tiny-skia can cause and which would abort the process. If one occurs in
/// `catch_panic_silently` during `work`, `last_resort` is called and the thread is parked for ever.
pub fn with_double_panic_handler<T>(last_resort: impl FnOnce() + 'static, work: impl FnOnce() -> T) -> T {
    DOUBLE_PANIC_HANDLER.set(Some(Box::new(last_resort)));
    let result = work();
    DOUBLE_PANIC_HANDLER.take();
    result
}

/// Turns a panic in the engine's own code into an error message. It costs nothing unless there is a panic.
#[inline(always)]
pub fn catch_engine_bug<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(describe)
}

#[cold]
fn describe(panic: Box<dyn Any + Send>) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!(
        "the engine failed here ({}). That is a bug in Moonstage; please report it",
        text.unwrap_or("a panic")
    )
}
