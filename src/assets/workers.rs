//! Threads for decoding, started as they are needed.

use std::cell::Cell;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, Once};
use std::thread;

const MAX_WORKERS: usize = 8;

type Job = Box<dyn FnOnce() + Send>;

pub struct Workers {
    jobs: Sender<Job>,
    queue: Arc<Mutex<Receiver<Job>>>,
    started: usize,
}

impl Default for Workers {
    fn default() -> Self {
        let (jobs, queue) = channel();
        Self { jobs, queue: Arc::new(Mutex::new(queue)), started: 0 }
    }
}

impl Workers {
    /// The receiver fails if `job` panics, as a decoder may on a damaged file.
    pub fn run<T: Send + 'static>(&mut self, job: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
        if self.started < MAX_WORKERS && self.started < thread::available_parallelism().map_or(1, usize::from)
        {
            self.started += 1;
            // Held weakly, so that queued jobs are dropped with the game that wanted them.
            let queue = Arc::downgrade(&self.queue);
            let work = move || {
                while let Some(job) = queue.upgrade().and_then(|queue| queue.lock().ok()?.recv().ok()) {
                    unless_it_panics(job);
                }
            };
            thread::Builder::new().name("decoder".to_owned()).spawn(work).expect("a thread can be started");
        }
        let (reply, result) = channel();
        let _ = self.jobs.send(Box::new(move || _ = reply.send(job())));
        result
    }
}

/// For a crate that panics on a damaged file. That is reported as such, so its backtrace would only alarm.
pub fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    static HUSH: Once = Once::new();
    thread_local!(static IS_HUSHED: Cell<bool> = const { Cell::new(false) });
    HUSH.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !IS_HUSHED.get() {
                usual(panic);
            }
        }));
    });
    let outer = IS_HUSHED.replace(true);
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok();
    IS_HUSHED.set(outer);
    result
}
