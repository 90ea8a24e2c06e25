//! Ctrl-C and SIGTERM end a run after the current tick. A second signal exits immediately.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::system::HAS_THREADS;

/// The exit code that shells report for a process killed by Ctrl-C (128 + SIGINT).
const INTERRUPTED: i32 = 130;

static ASKED_TO_QUIT: AtomicBool = AtomicBool::new(false);
/// An editor ends its debugger by closing stdin and sending a signal, which must not count as the second.
static HAS_HAD_SIGNAL: AtomicBool = AtomicBool::new(false);

pub fn listen() {
    if !HAS_THREADS {
        return;
    }
    // This fails if an embedding program has already set a handler, which then stays in place.
    let _ = ctrlc::set_handler(|| {
        ask_to_quit();
        if HAS_HAD_SIGNAL.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED);
        }
    });
}

pub fn ask_to_quit() {
    ASKED_TO_QUIT.store(true, Ordering::Relaxed);
}

pub fn asked_to_quit() -> bool {
    ASKED_TO_QUIT.load(Ordering::Relaxed)
}
