//! Prints the output of parallel tests in test order. The earliest unfinished test prints immediately and later ones
//! are buffered, so a test that hangs still shows its output.

use std::sync::{Arc, Mutex, MutexGuard};

use crate::report::print_line;
use crate::script::Output;

#[derive(Clone)]
pub struct OrderedOutput(Arc<Mutex<Queue>>);

struct Queue {
    turn: usize,
    /// For each test: its buffered lines, and whether it has finished. The last entry is a sentinel.
    tests: Vec<(Vec<Vec<u8>>, bool)>,
}

impl OrderedOutput {
    pub fn new(count: usize) -> Self {
        Self(Arc::new(Mutex::new(Queue { turn: 0, tests: vec![Default::default(); count + 1] })))
    }

    pub fn of(&self, test: usize) -> Output {
        let output = self.clone();
        Arc::new(move |line| match &mut *output.queue() {
            Queue { turn, .. } if *turn == test => print_line(line),
            Queue { tests, .. } => tests[test].0.push(line.to_vec()),
        })
    }

    pub fn finish(&self, test: usize) {
        let Queue { turn, tests } = &mut *self.queue();
        tests[test].1 = true;
        while tests[*turn].1 {
            *turn += 1;
            tests[*turn].0.drain(..).for_each(|line| print_line(&line));
        }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().expect("no panic while printing")
    }
}
