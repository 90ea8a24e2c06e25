//! Performs steps, and records them. A step comes from the host, from a recording, or from the run's own history.

use std::time::Instant;

use super::recording::{Action, Playback, Recorder, Step};
use super::{Engine, QuitReason, hash};
use crate::report::{Fault, say};
use crate::script::{InputEvent, TraceEvent};

/// The lines of a reload's notice, or for the console. `None` if a merge was given up before it changed anything.
pub(super) type Lines = Option<Vec<String>>;

impl Engine {
    /// Runs one tick. During a replay it uses the recorded input, and also performs the steps between ticks.
    pub fn tick(&mut self, dt: f64) -> Result<(), Fault> {
        self.replay_until_tick()?;
        if self.is_in_past() {
            return self.replay_step();
        }
        for message in self.script.take_save_failures() {
            say(format!("warning: {message}"));
            self.input.push(InputEvent::SaveError { message });
        }
        if !self.is_replaying() {
            self.collect_replies()?;
        }
        let input = std::mem::take(&mut self.input);
        match self.is_replaying() {
            true => self.replay_step()?,
            false => {
                // A run that goes on past its recording ends in its own way.
                self.playback.as_mut().and_then(Playback::skip_to_ending);
                self.run_step(Action::Tick(input).into(), dt, &|| true)?;
            }
        }
        self.replay_until_tick()
    }

    pub(super) fn replay_until_tick(&mut self) -> Result<(), Fault> {
        while self.recorded_steps().next().is_some_and(|step| !step.action.is_tick()) {
            self.replay_step()?;
        }
        Ok(())
    }

    /// The steps that are yet to be replayed: those that the game was rewound over, and then a recording's.
    pub(super) fn recorded_steps(&self) -> impl Iterator<Item = &Step> {
        let rewound = self.history.iter().flat_map(|history| history.steps_from(self.moment.step));
        rewound.map(|past| &past.step).chain(self.playback.iter().flat_map(Playback::remaining))
    }

    pub fn is_replaying(&self) -> bool {
        self.recorded_steps().next().is_some()
    }

    /// Performs the next recorded step. An error that the recorded run got over does not end the replay either.
    pub fn replay_step(&mut self) -> Result<(), Fault> {
        let past = self.history.as_ref().and_then(|history| history.steps_from(self.moment.step).next());
        let past = past.map(|past| (past.step.clone(), past.dt));
        let (is_repeated, dt) = (past.is_some(), self.dt());
        let Some((step, dt)) = past.or_else(|| Some((self.playback.as_mut()?.take_step()?, dt))) else {
            return Ok(());
        };
        let (has_failed, is_edit) = (step.has_failed, step.action.is_edit());
        let result = if is_repeated { self.repeat_step(step, dt) } else { self.run_step(step, dt, &|| true) };
        let Err(fault) = result else { return Ok(()) };
        let goes_on = |step: &Step| {
            step.action.is_tick() || matches!(step.action, Action::Merge(_)) && !step.has_failed
        };
        if !has_failed || !is_edit && !self.recorded_steps().any(goes_on) {
            return Err(fault);
        }
        if !is_repeated && !self.is_visitor {
            say(format!("note: as in the recording, at tick {}: {}", self.moment.ticks, fault.message));
        }
        Ok(())
    }

    /// Performs an action of the host's. In the past, the game then takes another course.
    pub(super) fn perform(&mut self, action: Action, proceeds: &dyn Fn() -> bool) -> Result<Lines, Fault> {
        self.drop_future(false)?;
        self.run_step(action.into(), self.dt(), proceeds)
    }

    /// Performs a step for the first time. It is recorded, and checked against its checksum if it has one.
    pub(super) fn run_step(
        &mut self,
        mut step: Step,
        dt: f64,
        proceeds: &dyn Fn() -> bool,
    ) -> Result<Lines, Fault> {
        let (started, before) = (Instant::now(), self.moment);
        let offset = self.recorder.as_mut().map_or(Ok(0), |recorder| recorder.begin(&step.action))?;
        let (action, checksum) = (step.action.clone(), step.checksum.take());
        self.script.set_replaying(self.stays_off_disk);
        let result = self.execute(step, dt, proceeds);
        let values =
            (self.recorder.is_some() || self.history.is_some()).then(|| self.script.take_external_values());
        if matches!(result, Ok(None)) {
            self.moment = before;
            return self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.truncate(offset)).and(result);
        }

        let (script, ticks, changes) = (&self.script, self.moment.ticks, self.script.files().take_changes());
        let step = Step { values: values.unwrap_or_default(), has_failed: result.is_err(), ..action.into() };
        if let Some(recorder) = &mut self.recorder {
            recorder.end(&step, &changes);
            if result.is_ok() {
                let entities = script.world().borrow().tree.entity_count();
                recorder.checkpoint(entities, || hash(script, ticks))?;
            }
        }
        if let (Some(playback), Some(checksum), true) = (&mut self.playback, checksum, result.is_ok()) {
            playback.check(ticks, checksum, || hash(script, ticks))?;
        }
        let files = changes.into_iter().map(|change| (change.path, change.after)).collect();
        self.remember(Step { files, ..step }, dt, offset, started.elapsed())?;
        result
    }

    /// Performs a step that is not to be recorded, as the game is in its past.
    pub(super) fn repeat_step(&mut self, step: Step, dt: f64) -> Result<Lines, Fault> {
        let result = self.execute(Step { is_replayed: true, ..step }, dt, &|| true);
        self.script.take_external_values();
        self.script.files().take_changes();
        self.recorder.iter().for_each(Recorder::skip_reads);
        self.input.clear();
        self.settle_in_time();
        result
    }

    fn execute(&mut self, step: Step, dt: f64, proceeds: &dyn Fn() -> bool) -> Result<Lines, Fault> {
        // The start began with the first line of main.lua.
        if !matches!(step.action, Action::Start(_)) {
            self.script.supply_external_values(step.values);
            let ticks = self.moment.ticks + u64::from(step.action.is_tick());
            self.script.trace(TraceEvent::BeginStep { step: self.moment.step, ticks });
        }
        self.script.files().pin(&step.files);
        self.moment.step += 1;
        self.moment.follows_tick = matches!(step.action, Action::Start(_) | Action::Tick(_));
        let (is_edit, is_live) = (step.action.is_edit(), !step.is_replayed);
        let result = match step.action {
            Action::Merge(paths) => self.merge_files(paths, proceeds),
            Action::Inspect(edit) => self.apply_inspector_edit(&edit).map(Some),
            action => {
                let result = self.notify_game(action, dt);
                self.isolate_mod_failures(result).map(|()| Some(Vec::new()))
            }
        };
        self.script.trace(TraceEvent::EndStep(result.as_ref().err().filter(|_| !is_edit)));
        let performed = self.perform_deeds(is_live);
        result.and_then(|lines| performed.map(|()| lines))
    }

    fn notify_game(&mut self, action: Action, dt: f64) -> Result<(), Fault> {
        let script = &self.script;
        match action {
            Action::Tick(input) => self.run_phases(input, dt),
            Action::Resize(surface) => {
                script.world().borrow_mut().set_surface(surface);
                script.guarded("a resize handler", || script.resize())
            }
            Action::Suspend(suspended) => {
                self.suspended = suspended;
                script.guarded("a pause or resume handler", || script.set_suspended(suspended))?;
                script.hand_over_saves()
            }
            Action::Quit(reason) => {
                let refused = script.guarded("a quit handler", || script.announce_quit(reason.name()))?;
                self.has_agreed_to_quit = !refused || reason != QuitReason::Close;
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
