//! The `moonstage` command.

mod arguments;
mod new;
mod serve;
mod shipping;
mod site;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use arguments::{Cli, Command, Game, PackedCli, Run};
use clap::{CommandFactory, Parser};

use crate::engine::{Launch, RecordTo, Recording};
use crate::files::{Layout, NOTICES};
use crate::host::{self, ExploreOptions, RunOptions, TestOptions};
use crate::report::{Fault, print_line, say};
use crate::script::Module;

const FAILURE: u8 = 1;
const WRONG_USAGE: u8 = 2;

enum CommandError {
    Usage(String),
    Fault(Fault),
}

impl From<Fault> for CommandError {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    run(std::env::args_os(), [])
}

/// Runs the `moonstage` command with `arguments`, the first of which is the program's name.
/// Scripts can `require` each of `modules`, also in a game that is packed onto this program.
///
/// A window can be opened only once in a process, and only from the main thread.
pub fn run(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
    modules: impl IntoIterator<Item = Module>,
) -> ExitCode {
    let (arguments, embedded_game) =
        (arguments.into_iter().map(Into::<OsString>::into), Layout::embedded_in_executable());
    let command = match embedded_game {
        Some(_) => PackedCli::try_parse_from(arguments).map(|cli| Command::Run(cli.run)),
        None => Cli::try_parse_from(arguments).map(|cli| cli.command.unwrap_or(Command::Run(cli.run))),
    };
    let program = Program { embedded_game, modules: modules.into_iter().collect() };
    let code = match command.map(|command| program.execute(command)) {
        Ok(Ok(code)) => code,
        Ok(Err(CommandError::Fault(fault))) => {
            say(format!("error: {fault}"));
            FAILURE
        }
        Ok(Err(CommandError::Usage(problem))) => {
            say(format!("error: {problem}\nFor the commands and their options, run `moonstage --help`."));
            WRONG_USAGE
        }
        Err(help_or_error) => {
            _ = help_or_error.print();
            if help_or_error.use_stderr() { WRONG_USAGE } else { 0 }
        }
    };
    code.into()
}

struct Program {
    embedded_game: Option<Layout>,
    modules: Arc<[Module]>,
}

impl Program {
    fn execute(&self, command: Command) -> Result<u8, CommandError> {
        match command {
            Command::Run(run) => self.play(run),
            Command::New { folder, is_mod } => new::create(&folder, is_mod).map(|()| 0).map_err(Into::into),
            Command::Check { game, web } => {
                Ok(if shipping::check(require_unpacked(self.launch(&game)?)?, web)? { 0 } else { FAILURE })
            }
            Command::Pack { path, output, runtime, no_check, web } => {
                let pack = if web { shipping::pack_site } else { shipping::pack };
                pack(require_unpacked(self.launch_at(&path)?)?, &output, runtime, no_check).map(|()| 0)
            }
            Command::Serve { path, host, port, runtime } => {
                let launch = require_unpacked(self.launch_at(&path)?)?;
                Ok(serve::serve(&launch, &site::Runtime::find(runtime)?, (host, port).into()).map(|()| 0)?)
            }
            Command::Test { game, filter, update_snapshots, junit, shard, watch, jobs, coverage } => {
                let (prefix, jobs, debugger) = (test_prefix(&game.path), job_count(jobs), None);
                let options = TestOptions {
                    filter,
                    prefix,
                    update_snapshots,
                    junit,
                    shard,
                    watch,
                    jobs,
                    coverage,
                    debugger,
                };
                Ok(if host::test(self.launch(&game)?, options)? { 0 } else { FAILURE })
            }
            Command::Explore { game, seconds, jobs } => {
                let options = ExploreOptions { seconds, jobs: job_count(jobs) };
                Ok(if host::explore(require_unpacked(self.launch(&game)?)?, &options)? { 0 } else { FAILURE })
            }
            Command::Debug => {
                host::debug(|arguments| {
                    let mut launch = self.find_game(&arguments.program)?;
                    let find = |path: &PathBuf| {
                        path.canonicalize().map_err(|error| format!("mods: {}: {error}", path.display()))
                    };
                    launch.mods.search_paths = arguments.mods.iter().map(find).collect::<Result<_, _>>()?;
                    Ok((launch, test_prefix(&arguments.program)))
                });
                Ok(0)
            }
            Command::Mods { game, api } => {
                let list = if api { host::list_mod_api } else { host::list_mods };
                Ok(list(self.launch(&game)?).map(|()| 0)?)
            }
            Command::Bench { game, ticks, rewind: true, .. } => {
                Ok(host::bench_rewinds(self.launch(&game)?, ticks).map(|()| 0)?)
            }
            Command::Bench { game, ticks, warm_up, draw, profile, .. } => {
                let mut launch = self.launch(&game)?;
                launch.is_profiled = profile;
                Ok(host::bench(launch, warm_up, ticks, draw).map(|()| 0)?)
            }
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "moonstage", &mut script);
                print_line(&script);
                Ok(0)
            }
        }
    }

    fn launch_at(&self, path: &Path) -> Result<Launch, CommandError> {
        self.find_game(path).map_err(CommandError::Usage)
    }

    fn find_game(&self, path: &Path) -> Result<Launch, String> {
        let known =
            self.embedded_game.clone().or_else(|| Layout::containing_mod(path).map(|(layout, _)| layout));
        let mut launch = Launch::new(known.map_or_else(|| Layout::find(path), Ok)?, 0, None);
        launch.modules = Arc::clone(&self.modules);
        Ok(launch)
    }

    fn launch(&self, game: &Game) -> Result<Launch, CommandError> {
        let mut launch = self.launch_at(&game.path)?;
        (launch.seed, launch.backend) = (game.seed.unwrap_or(0), game.backend);
        (launch.mods.search_paths, launch.mods.are_ignored) = (game.mods.clone(), game.no_mods);
        launch.saves.folder.clone_from(&game.save_dir);
        launch.host.language.clone_from(&game.language);
        Ok(launch)
    }

    fn play(&self, run: Run) -> Result<u8, CommandError> {
        let launch = self.launch(&run.game);
        if run.licenses {
            let of_pack = launch.ok().and_then(|launch| launch.layout.pack).map(|pack| pack.notices());
            print_line(of_pack.transpose().map_err(Fault::new)?.as_deref().unwrap_or(NOTICES).as_bytes());
            return Ok(0);
        }
        let mut launch = launch?;
        let Run { headless, ticks, screenshot, animation, hash, reload, .. } = run;
        if run.game.seed.is_none() && !headless {
            launch.seed = fastrand::u32(..).into();
        }
        (launch.is_profiled, launch.record) = (run.profile, run.record.map(RecordTo::File));
        launch.opens_mod_menu = run.mod_menu;
        launch.replay = run.replay.map(|path| Recording::read(&path)).transpose()?.map(Arc::new);
        let is_packed = launch.layout.pack.is_some();
        let (watch, has_tools) =
            (run.watch || !(headless || run.no_watch || is_packed), run.dev_tools || !is_packed);
        Ok(host::run(
            launch,
            RunOptions {
                headless,
                watch,
                reload,
                ticks,
                screenshot,
                animation,
                hash,
                has_tools,
                debugger: None,
            },
        )?)
    }
}

/// Given a mod's folder, `test` runs only that mod's tests.
fn test_prefix(path: &Path) -> String {
    Layout::containing_mod(path).map(|(_, prefix)| prefix).unwrap_or_default()
}

fn job_count(jobs: Option<u16>) -> usize {
    jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

fn require_unpacked(launch: Launch) -> Result<Launch, CommandError> {
    match launch.layout.pack {
        Some(_) => {
            Err(CommandError::Usage("this command needs the game's folder, and that is a pack".to_owned()))
        }
        None => Ok(launch),
    }
}
