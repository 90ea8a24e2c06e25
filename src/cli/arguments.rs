//! The commands and their flags.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use crate::files::Backend;
use crate::host::{Reload, Shard};

const EXAMPLES: &str = "\
Examples:
  moonstage new my_game                       Create a game
  moonstage my_game                           Play it, and edit it as it runs; F12 inspects it
  moonstage my_game --headless --ticks 60 --screenshot second.png
  moonstage test my_game                      Run its tests
  moonstage explore my_game --seconds 60      Find its errors, and write tests for them
  moonstage new --mod my_game/mods/my_mod     Start a mod
  moonstage pack my_game --output dist/game   Make one file for players
  moonstage serve my_game                     Play it in a browser

Exit codes: 0 for success, 1 for a failed script, asset, test or check, 2 for wrong usage.";

/// Plays a folder of Lua scripts as a game, and reloads it as you save.
#[derive(Parser)]
#[command(name = "moonstage", version, args_conflicts_with_subcommands = true)]
#[command(after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: Run,
}

/// Plays the game that is packed into this program.
#[derive(Parser)]
#[command(version, mut_arg("path", |path| path.hide(true).long("game").default_value(".")))]
pub struct PackedCli {
    #[command(flatten)]
    pub run: Run,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a game (the default)
    Run(Run),
    /// Create a small game, or a mod
    #[command(after_help = "Examples:\n  moonstage new my_game\n  moonstage new --mod my_game/mods/my_mod")]
    New {
        /// The folder to create it in; no existing file is overwritten
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Create a mod instead of a game
        #[arg(long = "mod")]
        is_mod: bool,
    },
    /// List the problems in a game's scripts, scenes, assets, settings and mods
    Check {
        #[command(flatten)]
        game: Game,
        /// Also list what would not work in a browser
        #[arg(long)]
        web: bool,
    },
    /// Pack a game into one file for players, or into a web site
    #[command(
        after_help = "Examples:\n  moonstage pack --output dist/game\n  moonstage pack --output dist/game.exe --runtime moonstage.exe\n  moonstage pack --output dist/game.moonstage\n  moonstage pack --web --output dist/site\n  moonstage pack --web --output dist/site.zip"
    )]
    Pack {
        /// The game's folder
        #[arg(value_name = "DIR", default_value = ".")]
        path: PathBuf,
        /// The executable to write; with the extension .moonstage, an archive that moonstage can run on any system; with --web, a folder or a .zip
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
        /// The moonstage executable to pack onto instead of this one, such as another system's; with --web, moonstage-web.zip
        #[arg(long, value_name = "FILE", value_parser = existing_path)]
        runtime: Option<PathBuf>,
        /// Pack it even if `moonstage check` finds problems
        #[arg(long)]
        no_check: bool,
        /// Write static files that play in a browser
        #[arg(long)]
        web: bool,
    },
    /// Play a game in a browser, and restart it at each save
    #[command(after_help = "Examples:\n  moonstage serve my_game\n  moonstage serve my_game --host 0.0.0.0")]
    Serve {
        /// The game's folder
        #[arg(value_name = "DIR", default_value = ".")]
        path: PathBuf,
        /// The address to listen on; with 0.0.0.0, anyone on your network can fetch the game
        #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
        host: IpAddr,
        /// The port to listen on; 0 takes any that is free
        #[arg(long, value_name = "N", default_value_t = 8400)]
        port: u16,
        /// The browser's runtime [default: moonstage-web.zip beside this program]
        #[arg(long, value_name = "FILE", value_parser = existing_path)]
        runtime: Option<PathBuf>,
    },
    /// Print a shell completion script
    #[command(after_help = "Example:\n  source <(moonstage completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// Run a game's tests/*_test.lua, with no window
    Test {
        #[command(flatten)]
        game: Game,
        /// Run only the tests whose file or name contains this
        #[arg(long, value_name = "TEXT")]
        filter: Option<String>,
        /// Write the reference images that t:snapshot finds missing or different
        #[arg(long)]
        update_snapshots: bool,
        /// Also write the results as JUnit XML
        #[arg(long, value_name = "FILE")]
        junit: Option<PathBuf>,
        /// Run only shard I of N, from 1/N to N/N
        #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
        shard: Shard,
        /// Run again whenever a file is saved
        #[arg(long)]
        watch: bool,
        /// How many tests to run at once [default: one for each core]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
        jobs: Option<u16>,
        /// Also write the lines that the tests ran as LCOV, and print a summary
        #[arg(long, value_name = "FILE")]
        coverage: Option<PathBuf>,
    },
    /// Play a game with made-up input, and write a test for each error that turns up
    Explore {
        #[command(flatten)]
        game: Game,
        /// How long to search for
        #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
        seconds: u64,
        /// How many games to play at once [default: one for each core]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
        jobs: Option<u16>,
    },
    /// Be an editor's debugger: speak the Debug Adapter Protocol on stdin and stdout
    Debug,
    /// List the mods in load order, with what each changes or why it is not loaded
    Mods {
        #[command(flatten)]
        game: Game,
        /// List what the game offers to mods instead: its modules, tables, locals, named entities, events and assets
        #[arg(long)]
        api: bool,
    },
    /// Time a game's ticks, and print one line of JSON
    Bench {
        #[command(flatten)]
        game: Game,
        /// How many ticks to time
        #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
        ticks: u32,
        /// How many ticks to run before timing
        #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(..=10_000_000))]
        warm_up: u32,
        /// Time rendering too, not only the tick and the building of its draw list
        #[arg(long)]
        draw: bool,
        /// Also print a profile: time by phase, Lua function and mod, and JIT trace aborts
        #[arg(long)]
        profile: bool,
        /// Time the timeline instead: what its keyframes cost, and how long it takes to reach earlier ticks
        #[arg(long, conflicts_with_all = ["draw", "profile", "warm_up"])]
        rewind: bool,
    },
}

#[derive(Args)]
pub struct Game {
    /// The game's folder, its scripts/, its main.lua or its pack
    #[arg(value_name = "DIR", default_value = ".")]
    pub path: PathBuf,
    /// The seed of math.random [default: 0, or in a window a new seed at each launch]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The graphics API to render with
    #[arg(long, value_parser = backend_parser())]
    pub backend: Option<Backend>,
    /// Also load the mods in this folder, or this one mod; may be repeated
    #[arg(long, value_name = "DIR", value_parser = existing_path)]
    pub mods: Vec<PathBuf>,
    /// Load no mods
    #[arg(long)]
    pub no_mods: bool,
    /// Store save files in this folder instead of the game's data folder
    #[arg(long, value_name = "DIR")]
    pub save_dir: Option<PathBuf>,
    /// Act as if this were the system's language, such as ja or pt-BR
    #[arg(long, value_name = "TAG", value_parser = language_tag)]
    pub language: Option<String>,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub game: Game,
    /// Run with no window: as fast as possible, or in real time with --watch
    #[arg(long)]
    pub headless: bool,
    /// Stop after this many ticks
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Save a screenshot after the last tick
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// Save the run as an animated GIF
    #[arg(long, value_name = "FILE.gif", value_parser = gif_path)]
    pub animation: Option<PathBuf>,
    /// Print a hash of the game's state after the last tick
    #[arg(long)]
    pub hash: bool,
    /// Watch files, and hot reload them when they are saved [default for a folder in a window]
    #[arg(long, overrides_with = "no_watch")]
    pub watch: bool,
    /// Do not watch files; an error ends the run
    #[arg(long)]
    pub no_watch: bool,
    /// The reload mode: how a saved file is applied
    #[arg(long, value_name = "HOW", default_value = "merge")]
    pub reload: Reload,
    /// Record the seed and the input to a file as the game runs
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play a recording, and check that the game's state matches it
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Print a profile on exit: time by phase, Lua function and mod, and JIT trace aborts
    #[arg(long)]
    pub profile: bool,
    /// In a packed game, enable the debug keys: F3 for statistics, F9 for a screenshot and F12 for the inspector
    #[arg(long)]
    pub dev_tools: bool,
    /// Start with the mod menu open
    #[arg(long)]
    pub mod_menu: bool,
    /// Print the licence notices and exit
    #[arg(long)]
    pub licenses: bool,
}

fn existing_path(text: &str) -> std::io::Result<PathBuf> {
    std::fs::canonicalize(text)
}

fn gif_path(text: &str) -> Result<PathBuf, &'static str> {
    text.to_lowercase()
        .ends_with(".gif")
        .then(|| text.into())
        .ok_or("it is written as a GIF, so end its name with .gif")
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let numbers =
        text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
    let shard = numbers.map(|(number, count)| Shard { number, count });
    shard
        .filter(|shard| (1..=shard.count).contains(&shard.number))
        .ok_or("write it like 2/4, counting from 1")
}

fn language_tag(text: &str) -> Result<String, &'static str> {
    crate::files::canonical_tag(text).ok_or("write a language tag, such as ja or pt-BR")
}

fn backend_parser() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(Backend::NAMED.map(|(name, _)| name)).try_map(|chosen| {
        Backend::NAMED
            .into_iter()
            .find_map(|(name, backend)| (name == chosen).then_some(backend))
            .ok_or("unknown backend")
    })
}
