//! Drives an engine: in a window, headless, in the test runner or as a benchmark. Owns the threads.

mod bench;
mod debugger;
mod error_report;
mod explore;
mod frame_exchange;
mod headless;
#[cfg_attr(browser, path = "inspector/mod_browser.rs")]
mod inspector;
mod line_map;
mod live;
mod overlay;
mod pool;
mod screen_capture;
mod shared_renderer;
mod signals;
mod stats;
mod test_runner;
mod time_control;
mod watcher;
#[cfg_attr(browser, path = "page/mod.rs")]
mod window;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

pub use bench::{bench, bench_rewinds};
use debugger::Debugger;
pub use debugger::debug;
pub use explore::{ExploreOptions, explore};
use pool::in_parallel;
pub use test_runner::{Shard, TestOptions, test};

use crate::draw::Frame;
use crate::engine::{Engine, Findings, Launch, QuitReason, WindowConfig};
use crate::files::{Backend, GameFiles, Settings};
use crate::render::Picture;
use crate::report::{Fault, print_line, say, shell_word};
use crate::script::STACK_BYTES;
use crate::system::with_stack;

#[derive(Clone, Default)]
pub struct RunOptions {
    pub headless: bool,
    pub watch: bool,
    pub reload: Reload,
    pub ticks: Option<u64>,
    pub screenshot: Option<PathBuf>,
    pub animation: Option<PathBuf>,
    pub hash: bool,
    /// Whether the runtime handles the debug keys F3, F9 and F12. Otherwise the game receives them.
    pub has_tools: bool,
    pub debugger: Option<Arc<Debugger>>,
}

/// The reload mode: how a saved file is applied to the running game.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Reload {
    /// Merge the edit into the running game, which keeps its state
    #[default]
    Merge,
    /// Restart the game
    Restart,
    /// Restart the game, and replay the input so far
    Replay,
}

impl RunOptions {
    /// Whether the `--ticks` count is reached or, without that flag, the `--replay` recording has ended.
    fn has_reached_end(&self, launch: &Launch, engine: &Engine, ticks: u64) -> bool {
        self.ticks.map_or(launch.replay.is_some() && !engine.is_replaying(), |wanted| ticks >= wanted)
    }

    /// Whether a debugger's game has no window and an end. It then runs as fast as it can.
    fn is_unthrottled(&self, launch: &Launch) -> bool {
        self.debugger.is_some() && self.headless && (self.ticks.is_some() || launch.replay.is_some())
    }
}

/// Plays a game, and returns the code to exit with.
pub fn run(mut launch: Launch, options: RunOptions) -> Result<u8, Fault> {
    signals::listen();
    (launch.host.is_online, launch.host.has_window) = (true, !options.headless);
    let warnings = launch.replay.iter().flat_map(|recording| recording.warnings(&launch.layout));
    warnings.for_each(|warning| say(format!("warning: {warning}")));
    let (outcome, picture) = match options.headless {
        true => headless::run(launch, options.clone())?,
        false => window::run(launch, options.clone())?,
    };
    if let Some(hash) = outcome.hash {
        print_line(format!("{hash:016x}").as_bytes());
    }
    picture.zip(options.screenshot).map_or(Ok(()), |(picture, path): (Picture, _)| picture.save(&path))?;
    Ok(outcome.exit_code)
}

/// `moonstage mods`: starts the game, and prints each mod's status.
pub fn list_mods(mut launch: Launch) -> Result<(), Fault> {
    (launch.output, launch.mods.is_quiet) = (Arc::new(|_: &[u8]| {}), true);
    let report = on_update_thread(move || launch.start_headless()?.report_mods())?;
    print_line(report.as_bytes());
    Ok(())
}

/// `moonstage mods --api`: prints what the game offers to mods.
pub fn list_mod_api(mut launch: Launch) -> Result<(), Fault> {
    (launch.output, launch.is_editable, launch.saves.is_in_memory) = (Arc::new(|_: &[u8]| {}), true, true);
    (launch.mods.are_ignored, launch.mods.keeps_reach) = (true, true);
    let report = on_update_thread(move || launch.start_headless()?.report_mod_api())?;
    print_line(report.as_bytes());
    Ok(())
}

pub fn check(launch: Launch, is_for_browser: bool) -> Result<Findings, Fault> {
    on_update_thread(move || launch.check(is_for_browser))
}

/// The game's `id` setting. If runtime.toml has none, this runs the scripts as far as `engine_options`.
pub fn game_id(launch: Launch) -> Result<Option<String>, Fault> {
    match Settings::read(&GameFiles::new(launch.layout.clone(), None))?.id {
        None => Ok(window_config(launch)?.settings.id),
        id => Ok(id),
    }
}

/// What the game asks of its window when it starts without mods.
pub fn window_config(mut launch: Launch) -> Result<WindowConfig, Fault> {
    (launch.output, launch.saves.is_in_memory, launch.mods.are_ignored) =
        (Arc::new(|_: &[u8]| {}), true, true);
    on_update_thread(move || Ok(launch.configure()?.window))
}

/// The outcome of a run, collected after its last tick.
struct RunOutcome {
    exit_code: u8,
    hash: Option<u64>,
    /// The last frame, if `--screenshot` was given.
    frame: Option<(Frame, Backend)>,
}

impl RunOutcome {
    fn of(engine: &mut Engine, options: &RunOptions) -> Result<Self, Fault> {
        engine.report_profile()?;
        let hash = options.hash.then(|| engine.hash()).transpose()?;
        let mut frame = options.screenshot.as_ref().map(|_| (Frame::default(), engine.settings().backend));
        frame.iter_mut().for_each(|(frame, _)| engine.paint(frame));
        engine.shut_down(match engine.exit_code() {
            Some(_) => QuitReason::Script,
            None if signals::asked_to_quit() => QuitReason::Signal,
            None => QuitReason::Ticks,
        })?;
        let diverged = engine.divergence().inspect(|divergence| say(format!("error: {divergence}")));
        Ok(Self { exit_code: diverged.map(|_| 1).or(engine.exit_code()).unwrap_or(0), hash, frame })
    }
}

/// After an error: flushes the saves, writes the recording to a file, and prints how to replay it.
fn preserve_failed_run(engine: &mut Engine, launch: &Launch, keeps_recording: bool) {
    _ = engine.flush_saves().inspect_err(|fault| say(format!("warning: {fault}")));
    engine.divergence().inspect(|divergence| say(format!("warning: {divergence}")));
    let folder = engine.data_folder().map(|folder| folder.join("failed-runs"));
    // A packed game has already written its recording, with the error log.
    match (keeps_recording && launch.layout.pack.is_none())
        .then(|| engine.keep_recording(folder.as_deref()))
        .flatten()
    {
        Some(Ok(path)) => {
            say(format!("The run is recorded; see it again with --replay {}", shell_word(&path)))
        }
        Some(Err(fault)) => say(format!("warning: {fault}")),
        None => {}
    }
}

/// Prints pending toasts to stderr, for runs that have no window.
fn print_toasts(engine: &Engine) {
    engine.take_toasts().into_iter().for_each(|(text, _)| say(format!("toast: {text}")));
}

/// A builder for a thread with enough stack to run Lua and a world.
fn update_thread() -> thread::Builder {
    thread::Builder::new().name("update".to_owned()).stack_size(STACK_BYTES)
}

fn on_update_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    with_stack("update", STACK_BYTES, work).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
