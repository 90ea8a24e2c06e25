//! Answers the editor's requests, apart from those for stacks and values.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::LaunchArguments;
use super::breakpoints::RequestedLine;
use super::journey::Goal;
use super::protocol::{Reply, Request, send_event};
use super::session::{Mode, Session, THREAD};
use super::watches::RequestedWatch;
use crate::host::line_map::read_script;
use crate::host::signals;
use crate::script::Probe;

/// How soon a stopped game notices that its window is being closed.
const POLL: Duration = Duration::from_millis(50);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Initialize {
    lines_start_at1: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Source {
    path: PathBuf,
    source_reference: usize,
}

#[derive(Deserialize)]
struct SetBreakpoints {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<RequestedLine>,
}

#[derive(Deserialize)]
struct SetDataBreakpoints {
    breakpoints: Vec<RequestedWatch>,
}

#[derive(Deserialize)]
struct SetExceptionBreakpoints {
    filters: Vec<String>,
}

impl Session {
    /// Serves requests until the editor has said what to run, and has set its breakpoints.
    pub fn configure<T>(
        &mut self,
        prepare: impl Fn(&LaunchArguments) -> Result<T, String>,
    ) -> Option<(LaunchArguments, T)> {
        let (mut launched, mut is_configured) = (None, false);
        while launched.is_none() || !is_configured {
            let request = self.requests.recv().ok()?;
            is_configured |= request.command == "configurationDone";
            if request.command == "launch" {
                let prepared =
                    request.arguments().and_then(|arguments| Ok((prepare(&arguments)?, arguments)));
                request.reply(prepared.map(|prepared| launched = Some(prepared)).map(|()| json!({})));
            } else {
                self.serve(&request, None);
            }
            if matches!(self.mode, Mode::Detached) {
                return None;
            }
        }
        let (game, arguments): (T, LaunchArguments) = launched?;
        self.is_test = arguments.test.is_some();
        self.inspection.program = std::path::absolute(&arguments.program).unwrap_or_default();
        self.mode = match (arguments.no_debug, arguments.stop_on_entry) {
            (true, _) => Mode::Detached,
            (false, true) => Mode::NextLine("entry"),
            (false, false) => Mode::Run,
        };
        Some((arguments, game))
    }

    /// Serves the requests that have come while the game was running.
    pub fn serve_queue(&mut self, probe: &Probe) {
        if self.flags.has_requests.load(Ordering::Relaxed) {
            self.flags.has_requests.store(false, Ordering::SeqCst);
            while let Ok(request) = self.requests.try_recv() {
                probe.hold(|| self.serve(&request, Some(probe)));
            }
            self.choose_tracing(probe);
        }
    }

    pub fn serve_while_stopped(&mut self, probe: &Probe) {
        while self.stop.is_some() {
            match self.requests.recv_timeout(POLL) {
                Ok(request) => self.serve(&request, Some(probe)),
                Err(RecvTimeoutError::Timeout) if !self.flags.is_stopped.load(Ordering::Relaxed) => {
                    self.run_to_end_of_step();
                    send_event("continued", json!({ "threadId": THREAD, "allThreadsContinued": true }));
                }
                Err(RecvTimeoutError::Timeout) if !signals::asked_to_quit() => {}
                Err(_) => self.detach(),
            }
        }
    }

    pub fn serve_until_disconnected(&mut self) {
        while let Some(request) = (!self.is_disconnected).then(|| self.requests.recv().ok()).flatten() {
            self.serve(&request, None);
        }
    }

    /// The game ends as it would on Ctrl-C, and so keeps its saves.
    fn detach(&mut self) {
        self.stop = None;
        self.set_mode(Mode::Detached);
        signals::ask_to_quit();
    }

    fn serve(&mut self, request: &Request, probe: Option<&Probe>) {
        request.reply(self.answer(request, probe));
        if request.command == "initialize" {
            send_event("initialized", json!({}));
        }
    }

    fn answer(&mut self, request: &Request, probe: Option<&Probe>) -> Reply {
        let command = request.command.as_str();
        match command {
            "initialize" => {
                let Initialize { lines_start_at1 } = request.arguments()?;
                self.breakpoints.first_line = lines_start_at1.unwrap_or(true).into();
                return Ok(capabilities());
            }
            "setBreakpoints" => {
                let SetBreakpoints { source, breakpoints } = request.arguments()?;
                let (key, text) = match self.inspection.source(source.source_reference) {
                    Some(chunk) if chunk.file.is_none() => {
                        (PathBuf::from(&chunk.path), Ok(chunk.text.clone()))
                    }
                    Some(chunk) => (
                        PathBuf::new(),
                        Err(format!("this is an older text; set it in {} itself", chunk.path)),
                    ),
                    None => {
                        let text = read_script(&source.path)
                            .ok_or(format!("there is no file {}", source.path.display()));
                        (source.path.canonicalize().unwrap_or(source.path), text)
                    }
                };
                return Ok(json!({ "breakpoints": self.breakpoints.set(key, text, breakpoints) }));
            }
            "setDataBreakpoints" => {
                let SetDataBreakpoints { breakpoints } = request.arguments()?;
                let replies = self.watches.set(breakpoints, || self.breakpoints.next_id());
                probe
                    .inspect(|probe| self.watches.begin(probe))
                    .inspect(|probe| self.watches.note_stack(probe));
                return Ok(json!({ "breakpoints": replies }));
            }
            "threads" => {
                return Ok(json!({ "threads": [{ "id": THREAD, "name": format!("tick {}", self.ticks) }] }));
            }
            "setExceptionBreakpoints" => {
                self.stops_on_errors = !request.arguments::<SetExceptionBreakpoints>()?.filters.is_empty();
            }
            "configurationDone" => {}
            "disconnect" | "terminate" => {
                self.is_disconnected = command == "disconnect";
                self.detach();
            }
            "pause" if self.stop.is_some() || matches!(self.mode, Mode::Detached) => {}
            "pause" => self.set_mode(Mode::NextLine("pause")),
            "continue" | "next" | "stepIn" | "stepOut" | "stepBack" | "reverseContinue" => {
                self.resume(command, probe.filter(|_| self.stop.is_some()).ok_or("the game is not stopped")?);
                return Ok(json!({ "allThreadsContinued": true }));
            }
            "launch" => return Err("a session runs one game; start another session".to_owned()),
            "attach" => {
                return Err("the debugger runs the game itself; use \"request\": \"launch\"".to_owned());
            }
            _ => return self.inspect(request, probe),
        }
        Ok(json!({}))
    }

    fn resume(&mut self, command: &str, probe: &Probe) {
        let from = probe.stack();
        match command {
            "continue" => {}
            "next" | "stepOut" if from.depth > 0 => {
                self.set_mode(Mode::Step { from, leaves: command == "stepOut" })
            }
            "reverseContinue" => self.go_back(Goal::Breakpoint),
            "stepBack" if probe.has_earlier_line() => {
                self.go_back(Goal::LineOfCoroutine { depth: from.depth })
            }
            "stepBack" => self.go_back(Goal::Line { depth: from.total_depth().max(1) }),
            _ => self.set_mode(Mode::NextLine("step")),
        }
        self.stop = None;
    }
}

fn capabilities() -> serde_json::Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsHitConditionalBreakpoints": true,
        "supportsLogPoints": true,
        "supportsDataBreakpoints": true,
        "supportsEvaluateForHovers": true,
        "supportsExceptionInfoRequest": true,
        "supportsSetVariable": true,
        "supportsStepBack": true,
        "supportsTerminateRequest": true,
        "exceptionBreakpointFilters": [{ "filter": "errors", "label": "Errors that no script catches", "default": true }],
    })
}
