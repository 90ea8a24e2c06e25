//! Output for a start that may have to be tried again, so that no line is printed twice.

use std::sync::{Arc, Mutex};

use crate::script::Output;

/// Past this many, lines are no longer remembered.
const MAX_LINES: usize = 10_000;

#[derive(Clone)]
pub struct Reprint {
    output: Output,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// What earlier tries printed, as far as this one has not come yet, last line first.
    earlier: Vec<u64>,
    current: Vec<u64>,
}

impl Reprint {
    pub fn new(output: Output) -> Self {
        Self { output, state: Arc::default() }
    }

    /// For the next try. It may leave lines out, as when a mod is.
    pub fn next_try(&self) -> Output {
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

    /// From now on every line is new.
    pub fn catch_up(&self) {
        self.state.lock().expect("no panic while printing").earlier.clear();
    }
}
