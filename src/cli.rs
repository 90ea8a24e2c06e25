//! The `moonstage` command.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use crate::engine::{Launch, RecordTo, Recording};
use crate::files::{Backend, Layout};
use crate::host::{self, Reload, RunOptions, Shard, TestOptions};
use crate::report::{Fault, say};

const FAILURE: u8 = 1;
const WRONG_USAGE: u8 = 2;

/// Plays a folder of Lua scripts as a game, and reloads it as you save.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit codes: 0 for success, 1 for a failed script, asset or test, 2 for wrong usage.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: Run,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game (the default)
    Run(Run),
    /// Run a game's tests/*_test.lua, with no window
    Test {
        #[command(flatten)]
        game: Game,
        /// Run only the tests whose file or name contains this
        #[arg(long, value_name = "TEXT")]
        filter: Option<String>,
        /// Store the pictures that t:snapshot finds missing or different
        #[arg(long)]
        update_snapshots: bool,
        /// Also write the results as JUnit XML
        #[arg(long, value_name = "FILE")]
        junit: Option<PathBuf>,
        /// Run only share I of N, from 1/N to N/N
        #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
        shard: Shard,
        /// Run again whenever a file is saved
        #[arg(long)]
        watch: bool,
        /// How many tests to run at once [default: one for each core]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
        jobs: Option<u16>,
    },
    /// List the mods in the order of loading, with what each changes or why it is left out
    Mods {
        #[command(flatten)]
        game: Game,
    },
    /// Time a game's ticks, and print one line of JSON
    Bench {
        #[command(flatten)]
        game: Game,
        /// How many ticks to time
        #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
        ticks: u32,
        /// How many ticks to run first
        #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(..=10_000_000))]
        warm_up: u32,
        /// Time the whole frame, with its drawing
        #[arg(long)]
        draw: bool,
        /// Also report time by phase, Lua function and mod, and where the JIT gave up
        #[arg(long)]
        profile: bool,
    },
}

#[derive(Args)]
struct Game {
    /// The game's folder, its scripts/ or its main.lua
    #[arg(value_name = "DIR", default_value = ".")]
    path: PathBuf,
    /// The seed of math.random [default: 0, or in a window a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The graphics API to draw with
    #[arg(long, value_parser = backend_parser())]
    backend: Option<Backend>,
    /// Also load the mods in this folder, or this one mod; may be given several times
    #[arg(long, value_name = "DIR", value_parser = existing_path)]
    mods: Vec<PathBuf>,
    /// Load no mods
    #[arg(long)]
    no_mods: bool,
    /// Keep saves here, in place of the system's folder for the game
    #[arg(long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
}

#[derive(Args)]
struct Run {
    #[command(flatten)]
    game: Game,
    /// Run with no window: flat out, or in real time with --watch
    #[arg(long)]
    headless: bool,
    /// Stop after this many ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Save a picture after the last tick
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Print a digest of the game's state after the last tick
    #[arg(long)]
    hash: bool,
    /// Apply files as they are saved [default in a window]
    #[arg(long, overrides_with = "no_watch")]
    watch: bool,
    /// Do not watch files; an error ends the run
    #[arg(long)]
    no_watch: bool,
    /// How a saved file is applied
    #[arg(long, value_name = "HOW", default_value = "merge")]
    reload: Reload,
    /// Write the seed and the input to a file as the game runs
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Play a recording, and check that the game does what it did
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// At the end, report time by phase, Lua function and mod, and where the JIT gave up
    #[arg(long)]
    profile: bool,
}

fn existing_path(text: &str) -> std::io::Result<PathBuf> {
    std::fs::canonicalize(text)
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let numbers =
        text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
    let shard = numbers.map(|(number, count)| Shard { number, count });
    shard
        .filter(|shard| (1..=shard.count).contains(&shard.number))
        .ok_or("write it like 2/4, counting from 1")
}

fn backend_parser() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(Backend::NAMED.map(|(name, _)| name)).try_map(|chosen| {
        Backend::NAMED
            .into_iter()
            .find_map(|(name, backend)| (name == chosen).then_some(backend))
            .ok_or("unknown backend")
    })
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let command = cli.command.unwrap_or(Command::Run(cli.run));
    let (Command::Run(Run { game, .. })
    | Command::Test { game, .. }
    | Command::Bench { game, .. }
    | Command::Mods { game }) = &command;
    let in_game = || Layout::find(&game.path).map(|layout| (layout, String::new()));
    let (layout, mod_prefix) = match Layout::around_mod(&game.path).map_or_else(in_game, Ok) {
        Ok(found) => found,
        Err(problem) => {
            say(format!("error: {problem}\nFor the commands and their options, run `moonstage --help`."));
            return WRONG_USAGE.into();
        }
    };
    let in_window = matches!(command, Command::Run(Run { headless: false, .. }));
    let seed = game.seed.unwrap_or_else(|| if in_window { fastrand::u32(..).into() } else { 0 });
    let mut launch = Launch::new(layout, seed, game.backend);
    (launch.mods.places, launch.mods.are_ignored) = (game.mods.clone(), game.no_mods);
    launch.saves.folder.clone_from(&game.save_dir);
    let code = execute(command, launch, mod_prefix).unwrap_or_else(|fault| {
        say(format!("error: {fault}"));
        FAILURE
    });
    code.into()
}

fn execute(command: Command, mut launch: Launch, mod_prefix: String) -> Result<u8, Fault> {
    match command {
        Command::Run(Run {
            headless,
            ticks,
            screenshot,
            hash,
            watch,
            no_watch,
            reload,
            record,
            replay,
            profile,
            ..
        }) => {
            launch.is_profiled = profile;
            launch.record = record.map(RecordTo::File);
            launch.replay = replay.map(|path| Recording::read(&path)).transpose()?.map(Arc::new);
            let watch = watch || !(headless || no_watch);
            host::run(launch, RunOptions { headless, watch, reload, ticks, screenshot, hash })
        }
        Command::Test { filter, update_snapshots, junit, shard, watch, jobs, .. } => {
            let jobs =
                jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
            let options =
                TestOptions { filter, prefix: mod_prefix, update_snapshots, junit, shard, watch, jobs };
            Ok(if host::test(launch, options)? { 0 } else { FAILURE })
        }
        Command::Mods { .. } => host::list_mods(launch).map(|()| 0),
        Command::Bench { ticks, warm_up, draw, profile, .. } => {
            host::bench(Launch { is_profiled: profile, ..launch }, warm_up, ticks, draw).map(|()| 0)
        }
    }
}
