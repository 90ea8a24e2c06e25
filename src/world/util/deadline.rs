//! Tells long work that the tick's time is up. No hook can stop the engine's own loops, so they stop themselves.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Its clones are one and the same.
#[derive(Clone, Default)]
pub struct Deadline(Arc<AtomicBool>);

impl Deadline {
    pub fn has_passed(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn set_passed(&self, has_passed: bool) {
        self.0.store(has_passed, Ordering::Relaxed);
    }
}
