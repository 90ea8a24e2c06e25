//! Runs: the modifiers, animations, timers and tasks that are in progress.

pub mod ease;
pub mod modifier;
pub mod schedule;
