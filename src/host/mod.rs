//! The ways to drive an engine: in a window, headless, under test and under a stopwatch. Owns the threads.

mod bench;
mod gamepads;
mod handover;
mod headless;
mod live;
mod overlay;
mod signals;
mod stats;
mod test_runner;
mod watcher;
mod window;

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

pub use bench::bench;
pub use test_runner::test;

use crate::engine::{Engine, Launch, QuitReason};
use crate::files::Backend;
use crate::render::Picture;
use crate::report::{Fault, print_line, say};
use crate::script::STACK_BYTES;
use crate::world::Frame;

#[derive(Clone)]
pub struct RunOptions {
    pub headless: bool,
    pub watch: bool,
    pub ticks: Option<u64>,
    pub screenshot: Option<PathBuf>,
    pub hash: bool,
}

/// Plays a game, and returns the code to exit with.
pub fn run(launch: Launch, options: RunOptions) -> Result<u8, Fault> {
    signals::listen();
    let (ending, picture) = match options.headless {
        true => headless::run(launch, options.clone())?,
        false => window::run(launch, options.clone())?,
    };
    if let Some(hash) = ending.hash {
        print_line(format!("{hash:016x}").as_bytes());
    }
    picture.zip(options.screenshot).map_or(Ok(()), |(picture, path): (Picture, _)| picture.save(&path))?;
    Ok(ending.exit_code)
}

/// What is left of a game after its last tick.
struct Ending {
    exit_code: u8,
    hash: Option<u64>,
    /// Only if a screenshot is wanted.
    frame: Option<(Frame, Backend)>,
}

impl Ending {
    /// `has_heard` says that the game has had its `quit` event already.
    fn of(engine: &mut Engine, options: &RunOptions, has_heard: bool) -> Result<Self, Fault> {
        let hash = options.hash.then(|| engine.hash()).transpose()?;
        let mut frame = options.screenshot.as_ref().map(|_| (Frame::default(), engine.settings().backend));
        frame.iter_mut().for_each(|(frame, _)| engine.paint(frame));
        if !has_heard {
            engine.ask_to_quit(match engine.exit_code() {
                Some(_) => QuitReason::Script,
                None if signals::asked_to_quit() => QuitReason::Signal,
                None => QuitReason::Ticks,
            })?;
        }
        engine.shut_down()?;
        Ok(Self { exit_code: engine.exit_code().unwrap_or(0), hash, frame })
    }
}

/// With no window to show them in, toasts are messages like any other.
fn say_toasts(engine: &Engine) {
    engine.script.shared.toasts.take().into_iter().for_each(|(text, _)| say(format!("toast: {text}")));
}

/// Starts the thread that owns Lua and the world.
fn spawn_update_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    let builder = thread::Builder::new().name("update".to_owned()).stack_size(STACK_BYTES);
    builder.spawn(work).expect("a thread can be started")
}

fn join<T>(thread: JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
