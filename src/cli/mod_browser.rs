//! mod.rs for a browser. The page passes one command as JSON, and has put the game in the memory file system.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use serde::Deserialize;

use crate::engine::{Launch, Recording};
use crate::files::{Backend, Layout};
use crate::host::{self, Reload, RunOptions, TestOptions};
use crate::report::{Fault, say};
use crate::script::Module;
use crate::system::page;

#[derive(Deserialize)]
struct Arguments {
    game: PathBuf,
    #[serde(flatten)]
    command: Command,
}

/// Players need only the first. The others let the tests check the very runtime that is shipped.
#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
enum Command {
    /// The author of a game that `is_served` is shown its source and variables with an error.
    Play {
        saves: PathBuf,
        is_served: bool,
    },
    Replay {
        recording: PathBuf,
        screenshot: PathBuf,
    },
    Test {
        filter: Option<String>,
    },
    Bench {
        warm_up: u32,
        ticks: u32,
    },
}

/// Runs the command that the page has given.
pub fn main() -> ExitCode {
    run(std::env::args_os(), [])
}

/// Runs the command in the second of `arguments`. Scripts can `require` each of `modules`.
pub fn run(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
    modules: impl IntoIterator<Item = Module>,
) -> ExitCode {
    let text = arguments.into_iter().nth(1).map(Into::into).unwrap_or_default();
    let arguments =
        serde_json::from_slice(text.as_encoded_bytes()).map_err(|error| Fault::new(error.to_string()));
    let code = arguments.and_then(|arguments| execute(arguments, modules.into_iter().collect()));
    ExitCode::from(code.unwrap_or_else(|fault| {
        say(format!("error: {fault}"));
        page::tell("end", [fault.to_string()]);
        1
    }))
}

fn execute(Arguments { game, command }: Arguments, modules: Arc<[Module]>) -> Result<u8, Fault> {
    let mut launch = Launch::new(Layout::find(&game).map_err(Fault::new)?, 0, Some(Backend::Gl));
    launch.modules = modules;
    match command {
        Command::Play { saves, is_served } => {
            // The page's copy would be a second one in memory.
            _ = std::fs::remove_file(game);
            (launch.seed, launch.saves.folder) = (fastrand::u32(..).into(), Some(saves));
            host::run(
                launch,
                RunOptions { watch: is_served, reload: Reload::Restart, ..RunOptions::default() },
            )
        }
        Command::Replay { recording, screenshot } => {
            launch.replay = Some(Arc::new(Recording::read(&recording)?));
            let screenshot = Some(screenshot);
            host::run(launch, RunOptions { headless: true, hash: true, screenshot, ..RunOptions::default() })
        }
        Command::Test { filter } => {
            let options = TestOptions { filter, ..TestOptions::default() };
            host::test(launch, options).map(|has_passed| u8::from(!has_passed))
        }
        Command::Bench { warm_up, ticks } => host::bench(launch, warm_up, ticks, false).map(|()| 0),
    }
}
