//! Deduplicates output when start-up is retried, so that no line is printed twice.
//!
//! Each attempt keeps the hashes of its lines. The next attempt's lines are matched against them in order, as a
//! subsequence, and only those without a match are printed.

use std::sync::{Arc, Mutex};

use crate::script::Output;

/// Lines beyond this many in one attempt are not remembered.
const MAX_LINES: usize = 10_000;

#[derive(Clone)]
pub struct OutputDeduplicator {
    output: Output,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// Hashes of the lines from earlier attempts that this one has not reached yet, last line first.
    earlier: Vec<u64>,
    current: Vec<u64>,
}

impl OutputDeduplicator {
    pub fn new(output: Output) -> Self {
        Self { output, state: Arc::default() }
    }

    /// Returns the output for the next attempt. That may skip earlier lines, as when a mod has been disabled.
    pub fn next_attempt(&self) -> Output {
        let Self { output, state } = self.clone();
        let mut begun = state.lock().expect("no panic while printing");
        let printed = std::mem::take(&mut begun.current);
        begun.earlier.extend(printed.into_iter().rev());
        drop(begun);
        Arc::new(move |line| {
            let (State { earlier, current }, digest) =
                (&mut *state.lock().expect("no panic while printing"), crate::files::digest_of(line));
            current.extend((current.len() < MAX_LINES).then_some(digest));
            match earlier.iter().rposition(|other| *other == digest) {
                Some(place) => earlier.truncate(place),
                None => output(line),
            }
        })
    }

    /// Stops deduplicating: every later line is printed.
    pub fn stop_deduplicating(&self) {
        self.state.lock().expect("no panic while printing").earlier.clear();
    }
}
