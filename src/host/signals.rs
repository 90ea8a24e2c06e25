//! Ctrl-C and SIGTERM end a run after its tick. A second one ends it at once.

use std::sync::atomic::{AtomicBool, Ordering};

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static ASKED_TO_QUIT: AtomicBool = AtomicBool::new(false);

pub fn listen() {
    // If a program that embeds us has its own handler, that one stands.
    let _ = ctrlc::set_handler(|| {
        if ASKED_TO_QUIT.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED);
        }
    });
}

pub fn asked_to_quit() -> bool {
    ASKED_TO_QUIT.load(Ordering::Relaxed)
}
