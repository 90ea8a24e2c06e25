//! What every layer needs of the system, and a browser does in another way: threads, and files that last.
//! mod_browser.rs has the same names.

use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub const HAS_THREADS: bool = true;
/// How many times as long as their limits scripts may take.
pub const TIME_ALLOWANCE: u32 = 1;

/// Does `work` without waiting for it.
pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) {
    thread::Builder::new().name(name.to_owned()).spawn(work).expect("a thread can be started");
}

/// Does `work` on a stack of this size, and waits for it. An error is its panic.
pub fn with_stack<T: Send>(name: &str, bytes: usize, work: impl FnOnce() -> T + Send) -> thread::Result<T> {
    let builder = thread::Builder::new().name(name.to_owned()).stack_size(bytes);
    thread::scope(|scope| builder.spawn_scoped(scope, work).expect("a thread can be started").join())
}

/// A duty that is done again and again until this is dropped, however busy its owner is.
pub struct Periodic(Option<(Sender<()>, JoinHandle<()>)>);

impl Periodic {
    pub fn start(name: &str, interval: Duration, mut duty: impl FnMut() + Send + 'static) -> Self {
        let (owner, ending) = channel();
        let repeat = move || {
            while ending.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                duty();
            }
        };
        let thread = thread::Builder::new().name(name.to_owned()).spawn(repeat);
        Self(Some((owner, thread.expect("a thread can be started"))))
    }

    /// Does every duty now, where no thread does.
    #[inline(always)]
    pub fn catch_up() {}

    /// The same at one call in many, for a loop.
    #[inline(always)]
    pub fn catch_up_sometimes() {}
}

impl Drop for Periodic {
    fn drop(&mut self) {
        if let Some((owner, thread)) = self.0.take() {
            drop(owner);
            _ = thread.join();
        }
    }
}

/// Makes what has been written to a folder outlast the run.
pub fn keep_files(_: &Path) {}

/// Lets the player get at some files of a folder. Returns the end of a sentence that says where they are.
pub fn offer_files(folder: &Path, _: &[&str]) -> String {
    format!(" in {}", folder.display())
}
