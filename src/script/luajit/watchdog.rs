//! Stops a script that runs for too long.
//!
//! A thread sets a hook on the VM when the time is up; until then scripts pay nothing. The hook raises an
//! error at every instruction, so `pcall` cannot keep the script alive.

use std::cell::RefCell;
use std::ffi::CStr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use mlua::{Lua, ffi};

use crate::world::Deadline;

/// How often the thread looks at the deadline, and sets the hook again: LuaJIT loses about 1 in 4,000.
const PATROL: Duration = Duration::from_millis(20);
/// No hook stops a C function. After this much longer the host is told.
const LAST_RESORT: Duration = Duration::from_secs(3);

/// Takes the message for a script that cannot be stopped, on the watchdog's thread.
pub type LastResort = Arc<dyn Fn(String) + Send + Sync>;

thread_local! {
    /// The traceback of the place where the hook first struck on this thread.
    static STRUCK_AT: RefCell<Option<String>> = const { RefCell::new(None) };
    /// While a mod that overruns may be dropped and the rest go on: the post, and the time to grant again.
    static CLEMENCY: RefCell<Option<(SharedPost, Duration)>> = const { RefCell::new(None) };
    /// Where that mod was struck.
    static PARDONED_AT: RefCell<Option<String>> = const { RefCell::new(None) };
}

type SharedPost = Arc<(Mutex<Post>, Condvar)>;

/// The prelude's file that calls mods. A script that was struck gets there only by leaving a mod's code.
const MOD_GUARD: &CStr = c"=moonstage:ownership";

/// The traceback of a mod that was stopped since this was last asked.
pub fn take_pardon() -> Option<String> {
    PARDONED_AT.take()
}

pub(super) fn has_struck() -> bool {
    STRUCK_AT.with_borrow(Option::is_some)
}

/// Stops the watchdog's clock while a script waits for the engine.
#[derive(Clone)]
pub struct WatchdogPause(Arc<AtomicBool>, Deadline);

impl WatchdogPause {
    pub fn new(deadline: Deadline) -> Self {
        Self(Arc::default(), deadline)
    }

    /// For work that no hook can stop, and that has to stop itself.
    pub fn is_overdue(&self) -> bool {
        self.1.has_passed()
    }

    pub fn during<T>(&self, wait: impl FnOnce() -> T) -> T {
        let before = self.0.swap(true, Ordering::Relaxed);
        let result = wait();
        self.set(before);
        result
    }

    pub fn set(&self, is_paused: bool) {
        self.0.store(is_paused, Ordering::Relaxed);
    }
}

pub struct Watchdog {
    post: SharedPost,
    thread: Option<JoinHandle<()>>,
    /// Keeps the state that `Post` points to open until the thread has been joined.
    _lua: Lua,
}

struct Post {
    state: State,
    /// When the time is up, and what is being run.
    watch: Option<(Instant, &'static str)>,
    hooked: bool,
    dismissed: bool,
    watchdog_pause: WatchdogPause,
}

struct State(*mut ffi::lua_State);

// SAFETY: the other thread only passes it to `lua_sethook`, which LuaJIT allows from any thread.
unsafe impl Send for State {}

impl Watchdog {
    pub fn new(lua: &Lua, watchdog_pause: WatchdogPause, last_resort: LastResort) -> Self {
        let post = Post {
            state: State(lua.state()),
            watch: None,
            hooked: false,
            dismissed: false,
            watchdog_pause: watchdog_pause.clone(),
        };
        let post = Arc::new((Mutex::new(post), Condvar::new()));
        let shared = Arc::clone(&post);
        let thread = thread::Builder::new()
            .name("watchdog".to_owned())
            .spawn(move || patrol(&shared, &watchdog_pause, &last_resort));
        Self { post, thread: Some(thread.expect("a thread can be started")), _lua: lua.clone() }
    }

    /// Within `work`, a mod's handler that overruns is stopped alone, and the time starts again.
    pub fn with_mod_timeouts<T>(&self, limit: Duration, work: impl FnOnce() -> T) -> T {
        CLEMENCY.set(Some((Arc::clone(&self.post), limit)));
        let result = work();
        CLEMENCY.set(None);
        PARDONED_AT.set(None);
        result
    }

    /// Runs `work`. If scripts had to be stopped, the second result is the traceback of where they were.
    pub fn guard<T>(
        &self,
        limit: Duration,
        activity: &'static str,
        work: impl FnOnce() -> T,
    ) -> (T, Option<String>) {
        self.post().watch = Some((Instant::now() + limit, activity));
        let result = work();
        let mut post = self.post();
        post.watch = None;
        post.watchdog_pause.1.set_passed(false);
        if std::mem::take(&mut post.hooked) {
            // SAFETY: the state is open, and the lock keeps the other thread from setting the hook again.
            unsafe { ffi::lua_sethook(post.state.0, None, 0, 0) };
        }
        (result, STRUCK_AT.take())
    }

    fn post(&self) -> MutexGuard<'_, Post> {
        self.post.0.lock().expect("no panic while locked")
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.post().dismissed = true;
        self.post.1.notify_one();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn patrol(
    (post, dismissal): &(Mutex<Post>, Condvar),
    watchdog_pause: &WatchdogPause,
    last_resort: &LastResort,
) {
    let mut post = post.lock().expect("no panic while locked");
    let (mut last_round, mut overdue) = (Instant::now(), Duration::ZERO);
    while !post.dismissed {
        // Time during which the whole process stood still (Ctrl-Z, a debugger) is not the script's.
        let slept = std::mem::replace(&mut last_round, Instant::now()).elapsed();
        let frozen = if slept > PATROL * 25 || watchdog_pause.0.load(Ordering::Relaxed) {
            slept
        } else {
            Duration::ZERO
        };
        let Post { state, watch, hooked, .. } = &mut *post;
        match watch {
            Some((deadline, _)) if !frozen.is_zero() => *deadline += frozen,
            Some((deadline, activity)) if *deadline <= Instant::now() => {
                let before = overdue;
                overdue = if *hooked { overdue + slept } else { Duration::ZERO };
                if before <= LAST_RESORT && overdue > LAST_RESORT {
                    last_resort(format!(
                        "{activity} is stuck inside one library call, which cannot be interrupted. \
                         Look for a huge string or table, or for huge shapes that lie on one another."
                    ));
                }
                *hooked = true;
                watchdog_pause.1.set_passed(true);
                // SAFETY: `Watchdog` keeps the state open until this thread has ended.
                unsafe { ffi::lua_sethook(state.0, Some(strike), ffi::LUA_MASKCOUNT, 1) };
            }
            _ => {}
        }
        post = dismissal.wait_timeout(post, PATROL).expect("no panic while locked").0;
    }
}

/// Says whether the watch was begun again.
fn pardon() -> bool {
    CLEMENCY.with_borrow(|clemency| {
        let Some((post, limit)) = clemency else { return false };
        let mut post = post.0.lock().expect("no panic while locked");
        post.watch.iter_mut().for_each(|(deadline, _)| *deadline = Instant::now() + *limit);
        post.hooked = false;
        post.watchdog_pause.1.set_passed(false);
        // SAFETY: the state is running this hook, and the lock keeps the other thread from setting it again.
        unsafe { ffi::lua_sethook(post.state.0, None, 0, 0) };
        PARDONED_AT.set(STRUCK_AT.take());
        true
    })
}

unsafe extern "C-unwind" fn strike(state: *mut ffi::lua_State, frame: *mut ffi::lua_Debug) {
    // SAFETY: LuaJIT calls hooks with a valid state, room for a few values, and leave to raise an error.
    // Nothing that needs dropping is alive across the calls that can raise one.
    unsafe {
        ffi::lua_getinfo(state, c"S".as_ptr(), frame);
        if has_struck() && CStr::from_ptr((*frame).source) == MOD_GUARD && pardon() {
            return;
        }
        if !has_struck() {
            STRUCK_AT.set(Some(String::new()));
            ffi::luaL_traceback(state, state, std::ptr::null(), 0);
            STRUCK_AT.set(Some(CStr::from_ptr(ffi::lua_tostring(state, -1)).to_string_lossy().into_owned()));
        }
        ffi::lua_pushstring(state, c"the script ran for too long".as_ptr());
        ffi::lua_error(state);
    }
}
