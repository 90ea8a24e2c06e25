//! Runs: the modifiers, animations, timers and tasks that are in progress.

pub(super) mod ease;
pub(super) mod modifier;
pub(super) mod schedule;

pub use modifier::Target;
pub use schedule::overwrite::{modifiers_of, take_property};
pub use schedule::revise::{
    RunCopy, copy_runs, describe_runs, is_run_paused, last_run_id, order_runs, restart_task, restore_run,
    revise_run, run_ids, skip_run_ids,
};
pub use schedule::{
    advance, cancel_queue, cancel_run, is_run_over, pause_run, pop_released_run, run_times, start_modifier,
    start_task,
};
