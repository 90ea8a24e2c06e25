//! A pool of threads that can each run a game.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::channel;
use std::thread;

use super::update_thread;
use crate::system::HAS_THREADS;

/// Runs `work` for each index below `count` on a pool of threads, and passes the results to `take` in index order.
pub fn in_parallel<T: Send>(
    count: usize,
    threads: usize,
    work: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(T),
) {
    if !HAS_THREADS {
        return (0..count).map(work).for_each(take);
    }
    let (next, (sender, results)) = (AtomicUsize::new(0), channel());
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for sender in vec![sender; threads.min(count)] {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let results = indices.take_while(|index| *index < count).map(|index| (index, work(index)));
            let run = move || results.for_each(|result| _ = sender.send(result));
            workers.push(update_thread().spawn_scoped(scope, run).expect("a thread can be started"));
        }
        let (mut early, mut taken) = (std::collections::HashMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&taken) {
                take(result);
                taken += 1;
            }
        }
        // Join explicitly: a scope does not wait for thread-local destructors, and a graphics driver's must finish
        // before the process exits.
        for worker in workers {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}
