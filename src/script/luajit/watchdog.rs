//! Stops a script that runs for too long.
//!
//! A thread arms the VM's hook when the time is up; until then scripts pay nothing. The hook raises an error at every
//! instruction, so `pcall` cannot keep the script alive. No hook fires in native code, so long loops in Rust poll the
//! `Deadline`, which the thread also sets. In a browser, the interpreter and those loops do the thread's work.
//!
//! With per-mod timeouts, the errors stop once they have unwound to `ownership.protect`, through which the prelude calls
//! into mods, and the time limit restarts. That mod is then switched off, and the rest of the tick runs.
//!
//! Where one mod's code has called another's, the loop may be in either. So the script first runs on for a moment, and
//! the stack is taken where it was shallowest, which is in the function that holds the loop.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::{CStr, c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use mlua::{Function, Lua, Table, ffi};

use super::hook::{Hook, Reason};
use crate::script::faults::Circumstances;
use crate::system::{HAS_THREADS, Periodic};
use crate::world::Deadline;

/// How often the thread checks the deadline. It rearms the hook each time, as LuaJIT loses about 1 arming in 4,000.
const CHECK_INTERVAL: Duration = Duration::from_millis(20);
/// No hook can stop a C function. If a script is still running this long after its timeout, the host is told.
const HANG_GRACE: Duration = Duration::from_secs(3);

/// How many times the limit scripts may take while a debugger or coverage traces them.
const TRACED_ALLOWANCE: u32 = 20;

/// How long to look for the function that holds a loop.
const LOOP_SEARCH_TIME: Duration = Duration::from_millis(100);

/// The registry key of a function that calls `note_stack`.
const RECORD_STACK_KEY: &CStr = c"moonstage note stop";

/// Called on the watchdog's thread, with an error message, when a script cannot be interrupted.
pub type HangHandler = Arc<dyn Fn(String) + Send + Sync>;

thread_local! {
    /// Set while `Guard::run` runs on this thread.
    static GUARD_STATE: RefCell<Option<GuardState>> = const { RefCell::new(None) };
}

/// The state of the current `Guard::run` call, for the hook.
struct GuardState {
    watched: Arc<WatchdogState>,
    /// The address of the prelude's function that calls into mods.
    mod_guard: *const c_void,
    /// With per-mod timeouts: the time limit to restart with.
    mod_time_limit: Option<Duration>,
    /// Where the hook interrupted the scripts.
    stopped_at: Option<Circumstances>,
    /// Until this ends, scripts run on and `stopped_at` may change.
    loop_search: Option<LoopSearch>,
    /// Where a mod was interrupted, after which the tick has continued.
    mod_stopped_at: Option<Circumstances>,
    /// The mods for which the time limit has restarted. It does so once for each, so that a tick always ends.
    excused: BTreeSet<String>,
}

struct LoopSearch {
    /// The coroutine that timed out, and the fewest frames that it has had since.
    shallowest: Option<(*mut ffi::lua_State, c_int)>,
    end: Instant,
}

fn with_guard<T>(work: impl FnOnce(&mut GuardState) -> Option<T>) -> Option<T> {
    GUARD_STATE.with_borrow_mut(|guarded| work(guarded.as_mut()?))
}

/// Where a mod timed out, if one has since the last call.
pub fn take_mod_timeout() -> Option<Circumstances> {
    with_guard(|guarded| guarded.mod_stopped_at.take())
}

pub(super) fn has_timed_out() -> bool {
    with_guard(|guarded| guarded.stopped_at.as_ref().map(drop)).is_some()
}

/// Stops the watchdog's clock while a script waits for the engine.
#[derive(Clone)]
pub struct WatchdogPause {
    is_paused: Arc<AtomicBool>,
    deadline: Deadline,
}

impl WatchdogPause {
    pub fn new(deadline: Deadline) -> Self {
        Self { is_paused: Arc::default(), deadline }
    }

    /// Whether the time is up. Rust code that may run long must poll this, since no hook can interrupt it.
    pub fn is_overdue(&self) -> bool {
        self.deadline.has_passed()
    }

    pub fn during<T>(&self, wait: impl FnOnce() -> T) -> T {
        let before = self.is_paused.load(Ordering::Relaxed);
        self.set(true);
        let result = wait();
        self.set(before);
        result
    }

    pub fn set(&self, is_paused: bool) {
        Periodic::catch_up();
        self.is_paused.store(is_paused, Ordering::Relaxed);
    }
}

pub struct Watchdog {
    watched: Arc<WatchdogState>,
    mod_guard: Function,
    _checks: Periodic,
    /// Keeps the VM open until the thread has been joined.
    _lua: Lua,
}

/// The state that the script thread shares with the watchdog's.
struct WatchdogState {
    timer: Mutex<Timer>,
    hook: Arc<Hook>,
    pause: WatchdogPause,
    attention: Arc<AtomicBool>,
}

#[derive(Default)]
struct Timer {
    /// The script is the debugger's own. Tracing earns no more time then, or once a script is being cut short.
    is_set_aside: bool,
    is_cut_short: bool,
    /// The deadline, and the name of the guarded activity.
    running: Option<(Instant, &'static str)>,
    has_expired: bool,
}

impl WatchdogState {
    fn timer(&self) -> MutexGuard<'_, Timer> {
        self.timer.lock().expect("no panic while locked")
    }

    /// Arms or disarms the timeout. `timer` proves that the lock is held, so the two threads cannot race here.
    fn set_expired(&self, timer: &mut Timer, has_expired: bool) {
        if std::mem::replace(&mut timer.has_expired, has_expired) || has_expired {
            self.pause.deadline.set_passed(has_expired);
            self.hook.set(Reason::Timeout, has_expired);
        }
    }
}

impl Watchdog {
    /// `entry` is the table of main/entry.lua.
    pub fn new(
        lua: &Lua,
        entry: &Table,
        hook: Arc<Hook>,
        pause: WatchdogPause,
        attention: Arc<AtomicBool>,
        on_hang: HangHandler,
    ) -> mlua::Result<Self> {
        let describe_stack: Function = entry.get("describe_stack")?;
        let record_stack = lua.create_function(move |_, ()| {
            let (failure, has_several_mods): (Table, bool) = describe_stack.call(())?;
            Circumstances::of(&failure).map(|stop| note_stack(stop, has_several_mods))
        })?;
        lua.set_named_registry_value(&RECORD_STACK_KEY.to_string_lossy(), record_stack)?;
        let watched = Arc::new(WatchdogState { timer: Mutex::default(), hook, pause, attention });
        let (shared, mut last_check, mut overdue) = (Arc::clone(&watched), Instant::now(), Duration::ZERO);
        let checks = Periodic::start("watchdog", CHECK_INTERVAL, move || {
            let slept = std::mem::replace(&mut last_check, Instant::now()).elapsed();
            check(&shared, slept, &mut overdue, &on_hang);
        });
        Ok(Self { watched, mod_guard: entry.get("mod_guard")?, _checks: checks, _lua: lua.clone() })
    }

    pub fn guard(&self) -> Guard {
        Guard { watched: Arc::clone(&self.watched), mod_guard: self.mod_guard.to_pointer() }
    }
}

/// Sets the watchdog's time limits.
pub struct Guard {
    watched: Arc<WatchdogState>,
    mod_guard: *const c_void,
}

impl Guard {
    /// Runs `work` with no limit, even if the time is up, and then goes on with the time that was left.
    pub fn set_aside<T>(&self, work: impl FnOnce() -> T) -> T {
        let mut timer = self.watched.timer();
        let (started, running, has_expired) = (Instant::now(), timer.running.take(), timer.has_expired);
        let was_set_aside = std::mem::replace(&mut timer.is_set_aside, true);
        self.watched.set_expired(&mut timer, false);
        drop(timer);
        let (outer, was_paused) =
            (GUARD_STATE.take(), self.watched.pause.is_paused.swap(false, Ordering::Relaxed));
        let result = work();
        GUARD_STATE.set(outer);
        self.watched.pause.set(was_paused);
        let mut timer = self.watched.timer();
        timer.running = running.map(|(deadline, activity)| (deadline + started.elapsed(), activity));
        timer.is_set_aside = was_set_aside;
        self.watched.set_expired(&mut timer, has_expired);
        result
    }

    pub fn cut_short(&self, time_left: Duration) {
        let mut timer = self.watched.timer();
        timer.running =
            timer.running.map(|(deadline, activity)| (deadline.min(Instant::now() + time_left), activity));
        timer.is_cut_short = true;
    }

    /// Runs `work` under the time limit. If it timed out, the second result says where it was interrupted.
    pub fn run<T>(
        &self,
        limit: Duration,
        activity: &'static str,
        has_mod_timeouts: bool,
        work: impl FnOnce() -> T,
    ) -> (T, Option<Circumstances>) {
        let outer = GUARD_STATE.replace(Some(GuardState {
            watched: Arc::clone(&self.watched),
            mod_guard: self.mod_guard,
            mod_time_limit: has_mod_timeouts.then_some(limit),
            stopped_at: None,
            loop_search: None,
            mod_stopped_at: None,
            excused: BTreeSet::new(),
        }));
        Periodic::catch_up();
        let mut timer = self.watched.timer();
        (timer.running, timer.is_cut_short) = (Some((Instant::now() + limit, activity)), false);
        drop(timer);
        let result = work();
        let mut timer = self.watched.timer();
        timer.running = None;
        self.watched.set_expired(&mut timer, false);
        let was_stopped = |guarded: &GuardState| guarded.loop_search.is_none();
        (result, GUARD_STATE.replace(outer).filter(was_stopped).and_then(|guarded| guarded.stopped_at))
    }
}

/// `overdue` is how long the script has run on since its time was up.
fn check(watched: &WatchdogState, slept: Duration, overdue: &mut Duration, on_hang: &HangHandler) {
    let mut timer = watched.timer();
    // A very late wake-up means that the process was suspended (Ctrl-Z, a debugger), which is not the script's time.
    let was_suspended = HAS_THREADS && slept > CHECK_INTERVAL * 25;
    let is_paused = was_suspended || watched.pause.is_paused.load(Ordering::Relaxed);
    match timer.running {
        Some((deadline, activity)) if is_paused => timer.running = Some((deadline + slept, activity)),
        Some((deadline, activity)) if deadline <= Instant::now() => {
            let before = *overdue;
            *overdue = if timer.has_expired { before + slept } else { Duration::ZERO };
            if HAS_THREADS && before <= HANG_GRACE && *overdue > HANG_GRACE {
                on_hang(format!(
                    "{activity} is stuck inside one library call, which cannot be interrupted. \
                     Look for a huge string or table, or for huge shapes that lie on one another."
                ));
            }
            watched.set_expired(&mut timer, true);
        }
        Some((deadline, activity))
            if !timer.is_set_aside && !timer.is_cut_short && watched.hook.is_armed(Reason::Lines) =>
        {
            timer.running = Some((deadline + slept - slept / TRACED_ALLOWANCE, activity));
        }
        _ => {}
    }
    if timer.running.is_some() && !timer.is_set_aside && watched.attention.load(Ordering::Relaxed) {
        watched.hook.set(Reason::Attention, true);
    }
}

/// Raises the timeout error, unless a per-mod timeout has finished unwinding and the tick may continue.
///
/// # Safety
/// Call it only from the hook, with the hook's arguments.
pub(super) unsafe fn interrupt(state: *mut ffi::lua_State, frame: *mut ffi::lua_Debug) {
    // SAFETY: a hook may inspect its frame, push a few values and raise an error. Nothing that needs dropping is alive
    // when it does.
    unsafe {
        ffi::lua_getinfo(state, c"f".as_ptr(), frame);
        let running = ffi::lua_topointer(state, -1);
        ffi::lua_pop(state, 1);
        if !has_timed_out() {
            note_stack(Circumstances::default(), false);
            record_stack(state);
            if keeps_looking_for_loop(state) {
                return;
            }
        } else if keeps_looking_for_loop(state) || restart_after_mod_timeout(running) {
            return;
        }
        ffi::lua_pushstring(state, c"the script ran for too long".as_ptr());
        ffi::lua_error(state);
    }
}

/// # Safety
/// Call it only from the hook, with the hook's state.
unsafe fn record_stack(state: *mut ffi::lua_State) {
    // SAFETY: a hook may push a few values. The call is protected, since it may run out of stack or memory. No hook
    // fires inside this one.
    unsafe {
        ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, RECORD_STACK_KEY.as_ptr());
        if ffi::lua_pcall(state, 0, 0, 0) != ffi::LUA_OK {
            ffi::lua_pop(state, 1);
        }
    }
}

fn note_stack(stop: Circumstances, has_several_mods: bool) {
    with_guard(|guarded| {
        if guarded.loop_search.is_none() || stop.owner.is_some() {
            guarded.stopped_at = Some(stop);
        }
        let search = || LoopSearch { shallowest: None, end: Instant::now() + LOOP_SEARCH_TIME };
        has_several_mods.then(|| _ = guarded.loop_search.get_or_insert_with(search))
    });
}

/// # Safety
/// Call it only from the hook, with the hook's state.
unsafe fn keeps_looking_for_loop(state: *mut ffi::lua_State) -> bool {
    // SAFETY: the state is the running one, and `lua_Debug` is plain data.
    let has_depth =
        |depth: c_int| unsafe { ffi::lua_getstack(state, depth - 1, &mut std::mem::zeroed()) != 0 };
    let depth =
        || (0..16).rev().fold(0, |depth, bit| depth | c_int::from(has_depth(depth | 1 << bit)) << bit);
    let has_returned = with_guard(|guarded| {
        guarded.loop_search.take_if(|search| search.end < Instant::now());
        let (thread, least) =
            guarded.loop_search.as_mut()?.shallowest.get_or_insert_with(|| (state, depth()));
        let has_returned = *thread == state && !has_depth(*least);
        *least = if has_returned { depth() } else { *least };
        Some(has_returned)
    });
    if has_returned == Some(true) {
        // SAFETY: as for this function.
        unsafe { record_stack(state) };
    }
    has_returned.is_some()
}

fn restart_after_mod_timeout(running: *const c_void) -> bool {
    with_guard(|guarded| {
        let limit = guarded.mod_time_limit.filter(|_| guarded.mod_guard == running)?;
        guarded.excused.insert(guarded.stopped_at.as_ref()?.owner.clone()?).then_some(())?;
        let mut timer = guarded.watched.timer();
        timer.running = timer.running.map(|(_, activity)| (Instant::now() + limit, activity));
        guarded.watched.set_expired(&mut timer, false);
        guarded.mod_stopped_at = guarded.stopped_at.take();
        Some(())
    })
    .is_some()
}
