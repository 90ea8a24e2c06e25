//! A flag that tells long loops that the tick has timed out. A Lua hook cannot interrupt Rust, so they poll it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::system::Periodic;

/// Clones share one flag.
#[derive(Clone, Default)]
pub struct Deadline(Arc<AtomicBool>);

impl Deadline {
    pub fn has_passed(&self) -> bool {
        Periodic::catch_up_sometimes();
        self.0.load(Ordering::Relaxed)
    }

    pub fn set_passed(&self, has_passed: bool) {
        self.0.store(has_passed, Ordering::Relaxed);
    }
}
