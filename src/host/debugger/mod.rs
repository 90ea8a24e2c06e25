//! `moonstage debug`: a debug adapter that runs the game, or its tests, in its own process.
//!
//! One thread reads the editor's requests into a queue. The game's thread answers them between steps, and while it is
//! stopped, so all the debugger's state is touched by one thread at a time.

mod breakpoints;
mod inspect;
mod journey;
mod protocol;
mod requests;
mod session;
mod watches;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard};

use protocol::{Request, send_event, send_output};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use session::Session;

use super::{Reload, RunOptions, TestOptions, signals};
use crate::engine::{Launch, Recording};
use crate::files::lock;
use crate::report::{self, Fault, say};
use crate::script::{Chunks, Probe, TraceEvent, Tracer};

/// The arguments of `launch`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LaunchArguments {
    pub program: PathBuf,
    #[serde(default)]
    pub mods: Vec<PathBuf>,
    #[serde(default)]
    headless: bool,
    ticks: Option<u64>,
    seed: Option<u64>,
    replay: Option<PathBuf>,
    test: Option<String>,
    #[serde(default)]
    stop_on_entry: bool,
    #[serde(default)]
    no_debug: bool,
    /// Editors add their own.
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

impl LaunchArguments {
    fn warn_of_typos(&self) {
        let known = ["program", "mods", "headless", "ticks", "seed", "replay", "test", "stopOnEntry"];
        for name in self.others.keys() {
            let is_near =
                |known: &&str| strsim::osa_distance(&name.to_lowercase(), &known.to_lowercase()) <= 1;
            if let Some(near) = known.into_iter().find(is_near) {
                send_output("important", &format!("launch has no argument {name} (did you mean {near}?)"));
            }
        }
    }
}

/// What other threads may know of a session.
#[derive(Default)]
struct Flags {
    has_requests: Arc<AtomicBool>,
    is_stopped: AtomicBool,
    /// What scripts print has been printed before.
    is_travelling: AtomicBool,
}

pub struct Debugger {
    session: Mutex<Session>,
    flags: Arc<Flags>,
    chunks: Chunks,
}

impl Tracer for Debugger {
    fn chunks(&self) -> &Chunks {
        &self.chunks
    }

    fn attention(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.flags.has_requests)
    }

    fn on_event(&self, event: TraceEvent, probe: &Probe) {
        self.session().on_event(event, probe);
    }
}

impl Debugger {
    fn session(&self) -> MutexGuard<'_, Session> {
        lock(&self.session)
    }

    /// Lets a stopped game finish its step, so that it can answer its window.
    pub fn release(&self) {
        self.flags.is_stopped.store(false, Ordering::Relaxed);
    }

    /// Whether the debugger is going back in time. The host must then replay steps, and run no new ones.
    pub fn is_travelling(&self) -> bool {
        self.flags.is_travelling.load(Ordering::Relaxed)
    }

    /// Whether the host must rewind the game before its next step.
    pub fn wants_rewind(&self) -> bool {
        self.is_travelling() && self.session().wants_rewind()
    }

    /// The step that the host must rewind the game to, and then replay from.
    pub fn take_rewind(&self) -> Option<usize> {
        self.session().take_rewind()
    }

    /// Called if there is nothing more to replay.
    pub fn abandon_journey(&self) {
        self.session().abandon_journey();
    }

    /// Whether the user has changed the game, so that any steps that were rewound over no longer hold.
    pub fn take_divergence(&self) -> bool {
        std::mem::take(&mut self.session().has_diverged)
    }

    /// Whether the run has changes that no recording holds.
    pub fn has_changed_game(&self) -> bool {
        self.session().has_interventions()
    }

    pub fn begin_test(&self) {
        self.session().begin_test();
    }
}

fn read_requests(queue: &Sender<Request>, flags: &Flags) {
    let mut input = std::io::stdin().lock();
    loop {
        match protocol::receive(&mut input) {
            Ok(Some(request)) => _ = queue.send(request),
            Ok(None) => break,
            Err(problem) => {
                eprintln!(
                    "error: {problem}; `moonstage debug` is for an editor, which speaks the Debug Adapter Protocol"
                );
                std::process::exit(2);
            }
        }
        flags.has_requests.store(true, Ordering::Relaxed);
    }
    signals::ask_to_quit();
    flags.has_requests.store(true, Ordering::Relaxed);
}

/// Serves one session. `find_game` gives the game that `program` names, and the prefix of its tests.
pub fn debug(find_game: impl Fn(&LaunchArguments) -> Result<(Launch, String), String>) {
    let (flags, (queue, requests)) = (Arc::<Flags>::default(), channel());
    let reader_flags = Arc::clone(&flags);
    std::thread::spawn(move || read_requests(&queue, &reader_flags));
    let mut session = Session::new(requests, Arc::clone(&flags));
    let prepare = |arguments: &LaunchArguments| {
        arguments.warn_of_typos();
        let (mut launch, prefix) = find_game(arguments)?;
        let is_random = !arguments.headless && arguments.test.is_none();
        launch.seed = arguments.seed.unwrap_or_else(|| if is_random { fastrand::u32(..).into() } else { 0 });
        // An editor's working folder is anyone's guess.
        let find = |path: &PathBuf| {
            Some(launch.layout.root.join(path)).filter(|it| it.exists()).unwrap_or(path.clone())
        };
        let recording = arguments.replay.as_ref().map(|path| Recording::read(&find(path)));
        launch.replay = recording.transpose().map_err(|fault| fault.message)?.map(Arc::new);
        match arguments.test.is_some() && (launch.replay.is_some() || arguments.ticks.is_some()) {
            true => {
                Err("a test steps the game itself, so `test` takes neither `ticks` nor `replay`".to_owned())
            }
            false => Ok((launch, prefix)),
        }
    };
    let Some((arguments, (launch, prefix))) = session.configure(prepare) else { return };

    let output_flags = Arc::clone(&flags);
    report::redirect(move |is_message, line| {
        if !output_flags.is_travelling.load(Ordering::Relaxed) {
            send_output(if is_message { "stderr" } else { "stdout" }, &String::from_utf8_lossy(line));
        }
    });
    let debugger = Arc::new(Debugger { session: Mutex::new(session), flags, chunks: Chunks::default() });
    let code = run(launch, prefix, &arguments, &debugger).unwrap_or_else(|fault| {
        say(format!("error: {fault}"));
        1
    });
    send_event("exited", json!({ "exitCode": code }));
    send_event("terminated", json!({}));
    debugger.session().serve_until_disconnected();
}

fn run(
    mut launch: Launch,
    prefix: String,
    arguments: &LaunchArguments,
    debugger: &Arc<Debugger>,
) -> Result<u8, Fault> {
    launch.tracer = Some(debugger.clone());
    // Expressions may use the top-level locals that no function does.
    (launch.is_editable, launch.mods.keeps_reach) = (true, true);
    let debugger = Some(Arc::clone(debugger));
    if let Some(filter) = arguments.test.clone() {
        let options = TestOptions { filter: Some(filter), prefix, debugger, ..TestOptions::default() };
        return super::test(launch, options).map(|passed| u8::from(!passed));
    }
    let options = RunOptions {
        headless: arguments.headless,
        watch: true,
        reload: Reload::Merge,
        ticks: arguments.ticks,
        screenshot: None,
        animation: None,
        hash: false,
        has_tools: true,
        debugger,
    };
    super::run(launch, options)
}
