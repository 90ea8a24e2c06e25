//! Threads for decoding, started as they are needed.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, Once};
use std::thread;

const MAX_WORKERS: usize = 8;
const NAME: &str = "moonstage decoder";

static HUSH: Once = Once::new();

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
            HUSH.call_once(hush_decoders);
            // Held weakly, so that queued jobs are dropped with the game that wanted them.
            let queue = Arc::downgrade(&self.queue);
            let work = move || {
                while let Some(job) = queue.upgrade().and_then(|queue| queue.lock().ok()?.recv().ok()) {
                    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(job));
                }
            };
            thread::Builder::new().name(NAME.to_owned()).spawn(work).expect("a thread can be started");
        }
        let (reply, result) = channel();
        let _ = self.jobs.send(Box::new(move || _ = reply.send(job())));
        result
    }
}

/// A decoder's panic is reported as a damaged file, so its backtrace would only alarm.
fn hush_decoders() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if thread::current().name() != Some(NAME) {
            usual(panic);
        }
    }));
}
