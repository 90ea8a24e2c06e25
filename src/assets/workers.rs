//! The decoder thread pool, whose threads start on demand. A job that panics or hangs fails only its own asset.
//!
//! A hung thread cannot be killed. Its job is reported as failed after `JOB_TIMEOUT`, and a caller that is waiting for
//! a job which is still queued starts an extra thread each second.
//!
//! Without threads, a job is done when it is waited for, or when it is asked about in a tick that has time left.

use std::cell::Cell;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crate::report::{catch_panic_silently, with_double_panic_handler};
use crate::system::HAS_THREADS;

const MAX_WORKERS: usize = 8;
/// Includes the threads that are started to replace hung ones.
const MAX_THREADS: usize = 64;
/// Parsers recurse, and a stack overflow would abort the process.
const STACK_BYTES: usize = 32 << 20;
pub const JOB_TIMEOUT: Duration = Duration::from_secs(30);
/// Without threads: how long to decode before a loading screen gets to move.
const WORK_IN_A_TICK: Duration = Duration::from_millis(8);

thread_local!(static RESTED_AT: Cell<Option<Instant>> = const { Cell::new(None) });

type Work = Box<dyn FnOnce() + Send>;

pub enum Failure {
    Panicked,
    TimedOut,
}

enum Stage<T> {
    Queued,
    Begun(Instant),
    Ended(Result<T, Failure>),
}

type Shared<T> = (Mutex<Stage<T>>, Condvar);

/// A handle to a job's result. Dropping it before the job starts cancels the job.
pub struct Job<T>(Arc<Shared<T>>, Weak<Mutex<Receiver<Work>>>);

pub struct Workers {
    jobs: Sender<Work>,
    queue: Arc<Mutex<Receiver<Work>>>,
    started: usize,
}

impl Default for Workers {
    fn default() -> Self {
        let (jobs, queue) = channel();
        Self { jobs, queue: Arc::new(Mutex::new(queue)), started: 0 }
    }
}

impl<T> Job<T> {
    fn stage(&self) -> MutexGuard<'_, Stage<T>> {
        self.0.0.lock().expect("no panic while locked")
    }

    /// Does the next job here, unless this one has begun.
    fn advance_queue(&self) -> bool {
        let is_queued = matches!(*self.stage(), Stage::Queued);
        let next =
            self.1.upgrade().filter(|_| is_queued).and_then(|queue| queue.lock().ok()?.try_recv().ok());
        next.map(|work| work()).is_some()
    }

    /// Whether the job has finished or timed out.
    pub fn is_finished(&self) -> bool {
        if !HAS_THREADS && RESTED_AT.get().is_none_or(|then| then <= Instant::now()) {
            let started = Instant::now();
            while started.elapsed() < WORK_IN_A_TICK && self.advance_queue() {}
            RESTED_AT.set(Some(Instant::now() + WORK_IN_A_TICK / 2));
        }
        match &*self.stage() {
            Stage::Queued => false,
            Stage::Begun(then) => then.elapsed() > JOB_TIMEOUT,
            Stage::Ended(_) => true,
        }
    }
}

/// Sets the job's stage and wakes its waiter. Returns `None` if the `Job` has been dropped.
fn set_stage<T>(job: &Weak<Shared<T>>, stage: Stage<T>) -> Option<()> {
    let job = job.upgrade()?;
    *job.0.lock().expect("no panic while locked") = stage;
    job.1.notify_all();
    Some(())
}

impl Workers {
    pub fn run<T: Send + 'static>(&mut self, work: impl FnOnce() -> T + Send + 'static) -> Job<T> {
        if HAS_THREADS
            && self.started < MAX_WORKERS.min(thread::available_parallelism().map_or(1, usize::from))
        {
            self.start_thread();
        }
        let job = Arc::new((Mutex::new(Stage::Queued), Condvar::new()));
        let [own, if_stuck] = [(); 2].map(|()| Arc::downgrade(&job));
        let give_up = move || _ = set_stage(&if_stuck, Stage::Ended(Err(Failure::Panicked)));
        _ = self.jobs.send(Box::new(move || {
            if set_stage(&own, Stage::Begun(Instant::now())).is_some() {
                let result = with_double_panic_handler(give_up, || catch_panic_silently(work));
                set_stage(&own, Stage::Ended(result.ok_or(Failure::Panicked)));
            }
        }));
        Job(job, Arc::downgrade(&self.queue))
    }

    fn start_thread(&mut self) {
        self.started += 1;
        // Held weakly, so that queued jobs are dropped with the game that wanted them.
        let queue = Arc::downgrade(&self.queue);
        let work = move || {
            while let Some(job) = queue.upgrade().and_then(|queue| queue.lock().ok()?.recv().ok()) {
                job();
            }
        };
        let thread = thread::Builder::new().name("decoder".to_owned()).stack_size(STACK_BYTES);
        thread.spawn(work).expect("a thread can be started");
    }

    pub fn wait<T>(&mut self, job: Job<T>) -> Result<T, Failure> {
        while !HAS_THREADS && job.advance_queue() {}
        loop {
            let is_busy = |stage: &mut Stage<T>| !matches!(stage, Stage::Ended(_));
            let waited = job.0.1.wait_timeout_while(job.stage(), Duration::from_secs(1), is_busy);
            let mut stage = waited.expect("no panic while locked").0;
            match std::mem::replace(&mut *stage, Stage::Queued) {
                Stage::Ended(result) => return result,
                Stage::Begun(then) if then.elapsed() <= JOB_TIMEOUT => *stage = Stage::Begun(then),
                // The jobs ahead of it in the queue may have hung.
                Stage::Queued if self.started < MAX_THREADS => self.start_thread(),
                _ => return Err(Failure::TimedOut),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct PanicsAgain;

    impl Drop for PanicsAgain {
        fn drop(&mut self) {
            panic!("while unwinding");
        }
    }

    #[test]
    fn a_job_that_panics_twice_fails_alone() {
        // The harness cannot end while a thread is parked in the panic hook, so this runs in a process of its own.
        if std::env::var_os("PANICS_TWICE").is_none() {
            let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
            let output = alone.arg("a_job_that_panics_twice").env("PANICS_TWICE", "1").output().unwrap();
            return assert_eq!(output.status.code(), Some(7));
        }
        let mut workers = Workers::default();
        for _ in 0..3 {
            let job = workers.run(|| {
                let _guard = PanicsAgain;
                panic!("at first")
            });
            assert!(matches!(workers.wait::<()>(job), Err(Failure::Panicked)));
        }
        let job = workers.run(|| 7);
        std::process::exit(workers.wait(job).unwrap_or(1));
    }
}
