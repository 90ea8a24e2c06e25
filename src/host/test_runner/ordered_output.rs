//! What tests print, in the order of the tests however they are spread over threads. The earliest one that
//! is still running prints at once, so a hang hides nothing.

use std::sync::{Arc, Mutex, MutexGuard};

use crate::report::print_line;
use crate::script::Output;

#[derive(Clone)]
pub struct OrderedOutput(Arc<Mutex<Queue>>);

struct Queue {
    turn: usize,
    /// For each test: the lines that wait, and whether it has finished.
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
