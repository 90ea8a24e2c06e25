//! Follows the game's events, and decides where it stops.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;

use serde_json::json;

use super::Flags;
use super::breakpoints::Breakpoints;
use super::inspect::Inspection;
use super::journey::{Goal, Journey, Position};
use super::protocol::{Request, send_event, send_output};
use super::watches::Watches;
use crate::host::signals;
use crate::script::{Intervention, Probe, Stack, TraceEvent, Tracing};

pub const THREAD: u32 = 1;

/// Why the game has stopped.
#[derive(Clone)]
pub struct Stop {
    pub reason: &'static str,
    pub text: Option<String>,
    breakpoints: Vec<u64>,
}

impl Stop {
    pub fn new(reason: &'static str) -> Self {
        Self { reason, text: None, breakpoints: Vec::new() }
    }
}

pub enum Mode {
    Run,
    /// Stops at the next line, with this reason. A pause also stops at the end of a step.
    NextLine(&'static str),
    /// Stops at the next line of the function that was stopped in, or if `leaves`, after that function.
    Step {
        from: Stack,
        leaves: bool,
    },
    Travel(Journey),
    /// Never stops again.
    Detached,
}

pub struct Session {
    pub requests: Receiver<Request>,
    pub flags: Arc<Flags>,
    pub mode: Mode,
    pub breakpoints: Breakpoints,
    pub watches: Watches,
    pub inspection: Inspection,
    pub stops_on_errors: bool,
    /// A whole test counts as one step, as its code runs between the game's steps.
    pub is_test: bool,
    pub is_disconnected: bool,
    /// Set while the game is stopped.
    pub stop: Option<Stop>,
    pub ticks: u64,
    pub has_diverged: bool,
    position: Position,
    /// Whether the lines of this step have been counted from its beginning.
    is_counted: bool,
    errors_in_step: u32,
    has_timed_out: bool,
    /// The rest of this step is not worth waiting for.
    is_abandoning_step: bool,
    /// The game is repeating what the user has seen: up to here, or for the whole step.
    seen_until: Position,
    /// What the user has done to the game, to be done again in a replay, and how many are behind us.
    interventions: Vec<(Position, Intervention)>,
    interventions_done: usize,
}

impl Session {
    pub fn new(requests: Receiver<Request>, flags: Arc<Flags>) -> Self {
        Self {
            requests,
            flags,
            mode: Mode::Run,
            breakpoints: Breakpoints::default(),
            watches: Watches::default(),
            inspection: Inspection::default(),
            stops_on_errors: true,
            is_test: false,
            is_disconnected: false,
            stop: None,
            ticks: 0,
            has_diverged: false,
            position: Position::default(),
            is_counted: false,
            errors_in_step: 0,
            has_timed_out: false,
            is_abandoning_step: false,
            seen_until: Position::default(),
            interventions: Vec::new(),
            interventions_done: 0,
        }
    }

    pub fn on_event(&mut self, event: TraceEvent, probe: &Probe) {
        if matches!(event, TraceEvent::Line(..) | TraceEvent::Idle(_)) {
            self.serve_queue(probe);
        }
        match event {
            TraceEvent::BeginStep { step, ticks } => {
                self.ticks = ticks;
                if !self.is_test || step == 0 {
                    self.begin_step(step, probe);
                }
            }
            TraceEvent::Idle(steps) if !self.is_test => self.position = Position::end_of(steps - 1),
            _ => {}
        }
        if !self.watches.active.is_empty() && !self.is_passing() {
            self.check_watches(&event, probe);
        }
        match event {
            TraceEvent::Line(chunk, line) => {
                (self.position.line, self.position.event) = (self.position.line.saturating_add(1), 0);
                self.reach(None, probe, |session, is_quiet| {
                    let breakpoints =
                        session.breakpoints.stopping_at(chunk, line, session.position, is_quiet, probe);
                    (!breakpoints.is_empty()).then_some(Stop { breakpoints, ..Stop::new("breakpoint") })
                });
            }
            TraceEvent::Return { is_of_script: true } => {
                let is_from = |from: &Stack, now: Stack| (now.thread, now.depth) == (from.thread, from.depth);
                if matches!(&self.mode, Mode::Step { from, .. } if is_from(from, probe.stack())) {
                    self.mode = Mode::NextLine("step");
                }
            }
            TraceEvent::Error { is_timeout: true, .. } if self.has_timed_out => {}
            TraceEvent::Error { message, is_timeout } => {
                self.has_timed_out = is_timeout;
                self.fail(message, probe);
            }
            TraceEvent::EndStep(fault) => {
                // Running out of memory, for one, leaves no stack to stop in.
                if let Some(fault) = fault.filter(|_| self.errors_in_step == 0 && !self.is_test) {
                    self.fail(&fault.message, probe);
                }
                self.end_step(probe);
            }
            TraceEvent::Idle(_) if matches!(self.mode, Mode::NextLine("pause")) => {
                self.halt(Stop::new("pause"), probe)
            }
            _ => {}
        }
    }

    fn begin_step(&mut self, step: usize, probe: &Probe) {
        // A test begins again if it turns out to need other options.
        let repeated = if self.is_test { self.seen_until.max(self.position) } else { Position::default() };
        self.seen_until = if probe.is_muted() { Position::end_of(step) } else { repeated };
        (self.position, self.is_counted, self.errors_in_step, self.has_timed_out) =
            (Position { step, line: 0, event: 0 }, true, 0, false);
        self.interventions_done = self.interventions.partition_point(|(position, _)| position.step < step);
        self.serve_queue(probe);
        self.choose_tracing(probe);
        if !self.watches.active.is_empty() {
            self.watches.begin(probe);
        }
    }

    fn end_step(&mut self, probe: &Probe) {
        if matches!(self.mode, Mode::Step { .. }) && probe.has_ended() {
            self.mode = Mode::NextLine("step");
        }
        if !self.is_test {
            (self.position, self.is_counted) = (Position::end_of(self.position.step), true);
            self.reach(None, probe, |_, _| None);
        }
    }

    /// Whether nothing that happens now is of interest.
    fn is_passing(&self) -> bool {
        match &self.mode {
            Mode::Travel(journey) => !journey.covers(self.position.step),
            Mode::Detached => true,
            _ if signals::asked_to_quit() => true,
            _ => self.position <= self.seen_until && self.seen_until > Position::default(),
        }
    }

    pub fn choose_tracing(&mut self, probe: &Probe) {
        let has_interventions =
            self.interventions.iter().any(|(position, _)| position.step == self.position.step);
        let is_passing = self.is_passing() && !self.is_test || matches!(self.mode, Mode::Detached);
        let tracing = match self.mode {
            _ if is_passing && has_interventions => Tracing::Lines,
            _ if is_passing => Tracing::Off,
            Mode::Step { .. } => Tracing::LinesAndReturns,
            _ if !self.watches.active.is_empty() => Tracing::LinesAndReturns,
            Mode::Run if self.breakpoints.is_empty() && !has_interventions && !self.is_test => Tracing::Off,
            _ => Tracing::Lines,
        };
        if std::mem::take(&mut self.is_abandoning_step) || signals::asked_to_quit() {
            probe.cut_short();
        }
        self.is_counted &= tracing != Tracing::Off;
        probe.set_tracing(tracing);
    }

    fn check_watches(&mut self, event: &TraceEvent, probe: &Probe) {
        for (index, text) in self.watches.take_changes(event, probe) {
            self.position.event += 1;
            self.reach(None, probe, |session, is_quiet| {
                let (_, trigger) = session.watches.active.get_mut(index)?;
                let stop =
                    Stop { reason: "data breakpoint", text: Some(text), breakpoints: vec![trigger.id] };
                trigger.stops(session.position, is_quiet, probe).then_some(stop)
            });
        }
    }

    fn fail(&mut self, message: &str, probe: &Probe) {
        (self.position.event, self.errors_in_step) = (self.position.event + 1, self.errors_in_step + 1);
        self.reach(Some(self.errors_in_step), probe, |session, _| {
            session.stops_on_errors.then(|| Stop { text: Some(message.to_owned()), ..Stop::new("exception") })
        });
    }

    /// The game is at a new position. `find_stop` says whether a breakpoint or an error would stop it here.
    fn reach(
        &mut self,
        error: Option<u32>,
        probe: &Probe,
        find_stop: impl FnOnce(&mut Self, bool) -> Option<Stop>,
    ) {
        let position = self.position;
        let is_line = position.event == 0 && position != Position::end_of(position.step);
        while let Some((_, done)) =
            self.interventions.get(self.interventions_done).filter(|(at, _)| *at <= position)
        {
            _ = probe.hold(|| probe.intervene(done));
            self.interventions_done += 1;
        }
        if self.is_passing() {
            return;
        }
        if let Mode::Travel(journey) = &mut self.mode {
            if let Some(stop) = journey.pass(position, error, || probe.stack()) {
                return self.arrive(stop, probe);
            } else if journey.wants_rewind() || !journey.is_surveying() {
                return;
            } else if journey.goal != Goal::Breakpoint {
                is_line.then(|| journey.note_line(position, probe.stack()));
                return;
            }
            if let (Some(stop), Mode::Travel(journey)) = (find_stop(self, true), &mut self.mode) {
                journey.note(position, stop);
            }
            return;
        }
        let stop = find_stop(self, false).or_else(|| match self.mode {
            Mode::NextLine(reason) if is_line || reason == "pause" => Some(Stop::new(reason)),
            Mode::Step { from, leaves } if is_line => {
                let now = probe.stack();
                (now.thread == from.thread && now.depth + u32::from(leaves) <= from.depth)
                    .then(|| Stop::new("step"))
            }
            _ => None,
        });
        stop.into_iter().for_each(|stop| self.halt(stop, probe));
    }

    /// What the user did later is undone.
    fn arrive(&mut self, stop: Stop, probe: &Probe) {
        self.has_diverged |= self.interventions_done < self.interventions.len();
        self.interventions.truncate(self.interventions_done);
        self.seen_until = Position::default();
        self.forget_hits_after(self.position);
        self.halt(stop, probe);
    }

    fn forget_hits_after(&mut self, position: Position) {
        let triggers =
            self.breakpoints.triggers().chain(self.watches.active.iter_mut().map(|(_, trigger)| trigger));
        triggers.for_each(|trigger| trigger.forget_hits_after(position));
    }

    /// Waits until the editor says to go on.
    fn halt(&mut self, stop: Stop, probe: &Probe) {
        self.set_mode(Mode::Run);
        self.inspection.clear();
        probe.hold(|| {
            probe.begin_stop();
            if let ("data breakpoint", Some(text)) = (stop.reason, &stop.text) {
                send_output("console", text);
            }
            let Stop { reason, text, breakpoints } = &stop;
            let description = text.as_ref().filter(|_| *reason != "exception");
            let body = json!({
                "reason": reason, "threadId": THREAD, "allThreadsStopped": true,
                "text": text, "description": description, "hitBreakpointIds": breakpoints,
            });
            self.stop = Some(stop);
            self.flags.is_stopped.store(true, Ordering::Relaxed);
            send_event("stopped", body);
            self.serve_while_stopped(probe);
            self.flags.is_stopped.store(false, Ordering::Relaxed);
        });
        self.choose_tracing(probe);
    }

    pub fn set_mode(&mut self, mode: Mode) {
        self.flags.is_travelling.store(matches!(mode, Mode::Travel(_)), Ordering::Relaxed);
        self.mode = mode;
    }

    pub fn go_back(&mut self, goal: Goal) {
        let is_error =
            self.stop.as_ref().is_some_and(|stop| stop.reason == "exception") && !self.has_timed_out;
        let journey = match self.position.step.checked_sub(1) {
            // No replay could find this place again, and it may be in an endless loop.
            Some(step) if !self.is_counted && !is_error && self.position != Position::end_of(step + 1) => {
                send_output(
                    "console",
                    "lines were not being counted in this tick, so the debugger goes back from its start",
                );
                self.is_abandoning_step = true;
                Journey::new(goal, Position::end_of(step), None)
            }
            _ => Journey::new(
                goal,
                self.known_position(),
                (is_error && !self.is_counted).then_some(self.errors_in_step),
            ),
        };
        self.set_mode(Mode::Travel(journey));
    }

    pub fn run_to_end_of_step(&mut self) {
        (self.stop, self.seen_until) = (None, Position::end_of(self.position.step));
    }

    fn known_position(&self) -> Position {
        if self.is_counted { self.position } else { Position::end_of(self.position.step) }
    }

    pub fn note_intervention(&mut self, intervention: Intervention) {
        self.interventions.truncate(self.interventions_done);
        self.interventions.push((self.known_position(), intervention));
        (self.interventions_done, self.has_diverged) = (self.interventions.len(), true);
    }

    pub fn has_interventions(&self) -> bool {
        !self.interventions.is_empty()
    }

    pub fn wants_rewind(&self) -> bool {
        matches!(&self.mode, Mode::Travel(journey) if journey.wants_rewind())
    }

    pub fn take_rewind(&mut self) -> Option<usize> {
        if let Mode::Travel(journey) = &mut self.mode { journey.take_rewind() } else { None }
    }

    pub fn abandon_journey(&mut self) {
        send_output("console", "the run did not repeat itself, so the debugger cannot go back");
        self.set_mode(Mode::NextLine("pause"));
    }

    pub fn begin_test(&mut self) {
        (self.position, self.seen_until, self.interventions) = Default::default();
        self.forget_hits_after(Position::default());
        if matches!(self.mode, Mode::Step { .. }) {
            self.mode = Mode::Run;
        }
    }
}
