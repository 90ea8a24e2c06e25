//! Panics, as errors that the game can outlive.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    /// While panics are hushed: how many there have been.
    static PANICS: Cell<Option<u32>> = const { Cell::new(None) };
    static LAST_RESORT: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) };
}

/// For a crate that panics on a damaged file. That is reported as such, so its backtrace would only alarm.
pub fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    static HUSH: Once = Once::new();
    HUSH.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match PANICS.get() {
            None => usual(panic),
            Some(0) => PANICS.set(Some(1)),
            Some(_) => LAST_RESORT.take().into_iter().for_each(|last_resort| {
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

/// A second panic while the first unwinds, as tiny-skia has, aborts the process. If one comes in `unless_it_panics`
/// during `work`, `last_resort` is called instead, and the thread never runs again.
pub fn with_last_resort<T>(last_resort: impl FnOnce() + 'static, work: impl FnOnce() -> T) -> T {
    LAST_RESORT.set(Some(Box::new(last_resort)));
    let result = work();
    LAST_RESORT.take();
    result
}

/// For a mistake of the engine's own. It costs nothing until there is one.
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
