//! Fork-join parallelism for large passes, on rayon. The parts of a pass write to disjoint data, so the result does
//! not depend on how it is split.

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::system::HAS_THREADS;

/// The passes are memory-bound, so more threads than this would not help.
const MAX_THREADS: usize = 4;

thread_local! {
    /// Created on first use. The thread that owns the world is one of the workers, so forking allocates nothing,
    /// and a pass never waits for a thread that has not woken yet.
    static POOL: Option<ThreadPool> = {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("pass {index}"));
        (threads > 1).then(|| builder.use_current_thread().build().ok()).flatten()
    };
}

/// Calls `work` with each item and its index, in parallel if `is_large`.
pub fn for_each<T: Send>(items: &mut [T], is_large: bool, work: &(impl Fn(usize, &mut T) + Sync)) {
    if is_large {
        for_each_pair(items, &mut vec![(); items.len()], &|index, item, ()| work(index, item));
    } else {
        items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
    }
}

/// Calls `work` in parallel with each index and the items that two slices of equal length have there.
pub fn for_each_pair<A: Send, B: Send>(
    a: &mut [A],
    b: &mut [B],
    work: &(impl Fn(usize, &mut A, &mut B) + Sync),
) {
    split_recursively(a, b, 0, work);
}

/// Runs two jobs, in parallel if there is more than one core.
pub fn join(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    // Checked first, so that a worker thread does not initialise a thread-local pool of its own.
    if HAS_THREADS && (rayon_core::current_thread_index().is_some() || POOL.with(Option::is_some)) {
        rayon_core::join(first, second);
    } else {
        first();
        second();
    }
}

fn split_recursively<A: Send, B: Send>(
    a: &mut [A],
    b: &mut [B],
    first: usize,
    work: &(impl Fn(usize, &mut A, &mut B) + Sync),
) {
    match (a, b) {
        ([], _) => {}
        ([a], [b]) => work(first, a, b),
        (a, b) => {
            let half = a.len() / 2;
            let ((a, later_a), (b, later_b)) = (a.split_at_mut(half), b.split_at_mut(half));
            join(
                || split_recursively(a, b, first, work),
                || split_recursively(later_a, later_b, first + half, work),
            );
        }
    }
}
