//! mod.rs for a browser, which gives the game one thread and no disk.

pub mod page;

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::{Rc, Weak};
use std::time::Duration;

pub const HAS_THREADS: bool = false;
/// Scripts have no JIT here, and a game's limits were chosen on the desktop.
pub const TIME_ALLOWANCE: u32 = 10;

/// Reading the clock is a call into the page, which costs as much as several turns of a loop.
const CALLS_BETWEEN_DUTIES: u32 = 64;

type Duty = RefCell<dyn FnMut()>;

thread_local! {
    static DUTIES: RefCell<Vec<Weak<Duty>>> = RefCell::default();
    static CALLS: Cell<u32> = const { Cell::new(0) };
}

pub fn spawn(_: &str, work: impl FnOnce() + Send + 'static) {
    work();
}

pub fn with_stack<T: Send>(_: &str, _: usize, work: impl FnOnce() -> T + Send) -> std::thread::Result<T> {
    Ok(work())
}

pub struct Periodic(Rc<Duty>);

impl Periodic {
    pub fn start(_: &str, _: Duration, duty: impl FnMut() + Send + 'static) -> Self {
        let duty: Rc<Duty> = Rc::new(RefCell::new(duty));
        DUTIES.with_borrow_mut(|duties| duties.push(Rc::downgrade(&duty)));
        Self(duty)
    }

    pub fn catch_up() {
        DUTIES.with_borrow_mut(|duties| {
            duties.retain(|duty| duty.upgrade().inspect(|duty| duty.borrow_mut()()).is_some());
        });
    }

    pub fn catch_up_sometimes() {
        CALLS.set((CALLS.get() + 1) % CALLS_BETWEEN_DUTIES);
        (CALLS.get() == 0).then(Self::catch_up);
    }
}

/// Files live in memory, and the page copies those that have changed to the browser's storage.
pub fn keep_files(folder: &Path) {
    page::tell("keepFiles", [folder]);
}

pub fn offer_files(folder: &Path, names: &[&str]) -> String {
    page::tell("offerFiles", (folder, names));
    ", which the page offers for download".to_owned()
}
