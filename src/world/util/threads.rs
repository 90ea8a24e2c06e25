//! Spreads a large pass over the cores. The parts of a pass share nothing that they write, so the result is the
//! same however it is spread.

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// The passes wait for memory, and more threads than this would only wait together.
const MOST_THREADS: usize = 4;

thread_local! {
    /// Made when first needed. The thread that owns the world is one of its workers, so sharing work allocates
    /// nothing, and a pass never waits for a thread that has not woken yet.
    static POOL: Option<ThreadPool> = {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("pass {index}"));
        (threads > 1).then(|| builder.use_current_thread().build().ok()).flatten()
    };
}

/// Calls `work` with each item and its index.
pub fn for_each<T: Send>(items: &mut [T], is_large: bool, work: &(impl Fn(usize, &mut T) + Sync)) {
    if is_large {
        for_each_pair(items, &mut vec![(); items.len()], &|index, item, ()| work(index, item));
    } else {
        items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
    }
}

/// For a large pass over two lists of one length.
pub fn for_each_pair<A: Send, B: Send>(
    a: &mut [A],
    b: &mut [B],
    work: &(impl Fn(usize, &mut A, &mut B) + Sync),
) {
    halve(a, b, 0, work);
}

/// Does two large jobs, side by side if there is a core for it.
pub fn join(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    // A helper has no pool of its own, and must not make one.
    if rayon_core::current_thread_index().is_some() || POOL.with(Option::is_some) {
        rayon_core::join(first, second);
    } else {
        first();
        second();
    }
}

fn halve<A: Send, B: Send>(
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
            join(|| halve(a, b, first, work), || halve(later_a, later_b, first + half, work));
        }
    }
}
