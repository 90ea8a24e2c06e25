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
    if is_large && POOL.with(Option::is_some) {
        halve(items, 0, work);
    } else {
        items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
    }
}

fn halve<T: Send>(items: &mut [T], first: usize, work: &(impl Fn(usize, &mut T) + Sync)) {
    match items {
        [] => {}
        [item] => work(first, item),
        _ => {
            let (left, right) = items.split_at_mut(items.len() / 2);
            let middle = first + left.len();
            rayon_core::join(|| halve(left, first, work), || halve(right, middle, work));
        }
    }
}
