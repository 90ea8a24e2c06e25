//! Rewinding a live game: for the inspector's timeline, and for the debugger.

use std::time::{Duration, Instant};

use super::Live;
use crate::engine::{Destination, Engine, Moment, Timeline};
use crate::host::overlay::Notice;
use crate::host::time_control::{TimeRequest, TimelineView};
use crate::report::{Fault, say};
use crate::script::{InspectorCommand, InspectorEdit};

/// A long journey shows its progress, and takes input, this often.
const SLICE: Duration = Duration::from_millis(40);

#[derive(Default)]
pub(super) struct Rewinding {
    timeline: Timeline,
    /// Where the game is going, and where it set out from.
    journey: Option<(Destination, Option<Moment>)>,
    /// The first and last tick of the stretch that loops.
    stretch: Option<(u64, u64)>,
    /// The edits that have been tried at this moment of the past. They are made for good if the game plays on from it.
    tried_edits: Vec<InspectorEdit>,
    was_in_past: bool,
}

impl Rewinding {
    pub(super) fn is_travelling(&self) -> bool {
        self.journey.is_some()
    }
}

impl Live {
    pub(super) fn is_in_past(&self) -> bool {
        self.engine.as_ref().is_some_and(|engine| self.rewinding.timeline.is_in_past(engine))
    }

    pub(super) fn has_more_past(&self) -> bool {
        self.is_in_past()
            && self.engine.as_ref().is_some_and(|engine| engine.is_replaying() || engine.is_in_past())
    }

    pub(super) fn is_debugger_travelling(&self) -> bool {
        self.options.debugger.as_ref().is_some_and(|debugger| debugger.is_travelling())
    }

    /// A game that is being looked into takes keyframes even if it stutters for them.
    pub(super) fn wants_eager_history(&self) -> bool {
        self.inspector.is_some() || self.options.debugger.is_some()
    }

    pub(super) fn timeline_view(&self) -> TimelineView {
        let Some(engine) = &self.engine else { return TimelineView::default() };
        let (Rewinding { timeline, journey, stretch, .. }, now) = (&self.rewinding, engine.moment());
        let progress = |(destination, from): (Destination, Option<Moment>)| {
            Some(1.0 - now.distance_to(destination) as f32 / from?.distance_to(destination).max(1) as f32)
        };
        TimelineView {
            tick: if let Some((Destination::Tick(tick), _)) = journey { *tick } else { now.ticks },
            last_tick: timeline.present(engine).ticks,
            tick_rate: engine.settings().tick_rate,
            is_in_past: self.is_in_past(),
            progress: journey.and_then(progress),
            stretch: *stretch,
            shows_error: self.clock.is_none(),
        }
    }

    pub(super) fn obey(&mut self, request: TimeRequest) -> Result<(), Fault> {
        let TimelineView { tick, last_tick, .. } = self.timeline_view();
        match request {
            TimeRequest::Seek(tick) => self.set_out(tick, None),
            TimeRequest::Step if tick < last_tick && self.rewinding.stretch.is_none() => {
                self.set_out(tick + 1, None)
            }
            TimeRequest::Step => self.time_control.steps += 1,
            TimeRequest::Loop(first, last) => self.set_out(first, Some((first, last))),
            TimeRequest::PlayOn => {
                self.finish_journey()?;
                self.play_on(false)?;
                self.time_control.is_paused = false;
                self.reset_clock_unless_stopped();
            }
        }
        Ok(())
    }

    fn set_out(&mut self, tick: u64, stretch: Option<(u64, u64)>) {
        let is_last = tick >= self.timeline_view().last_tick;
        let destination = if is_last { Destination::PRESENT } else { Destination::Tick(tick) };
        (self.rewinding.journey, self.rewinding.stretch) = (Some((destination, None)), stretch);
        self.rewinding.tried_edits.clear();
        self.time_control.is_paused = true;
    }

    /// Returns whether the game has arrived. If it cannot get there, it stays where it is.
    fn travel(&mut self, destination: Destination, deadline: Option<Instant>) -> bool {
        let Some(engine) = &mut self.engine else { return true };
        let arrived = self.rewinding.timeline.travel(engine, &self.launch, destination, deadline);
        // It may be another engine now.
        let selected = self.inspector.as_ref().and_then(|inspector| inspector.selected_age);
        selected.inspect(|age| _ = engine.run_inspector_command(&InspectorCommand::SelectAge(*age)));
        arrived.unwrap_or_else(|fault| {
            self.overlay.toast(&format!("cannot rewind: {}", fault.message), Duration::from_secs(8), None);
            true
        })
    }

    fn finish_journey(&mut self) -> Result<(), Fault> {
        self.rewinding.journey.take().map(|(destination, _)| self.travel(destination, None));
        self.follow_tense()
    }

    /// The game must be in the present to quit, or it would save what it once was.
    pub(super) fn return_to_present(&mut self) -> Result<(), Fault> {
        if self.is_in_past() {
            (self.rewinding.journey, self.rewinding.stretch) = (Some((Destination::PRESENT, None)), None);
        }
        self.finish_journey()
    }

    pub(super) fn advance_journey(&mut self) -> Result<(), Fault> {
        let Some((destination, from)) = self.rewinding.journey.take() else { return self.follow_tense() };
        if !self.travel(destination, Some(Instant::now() + SLICE)) {
            self.rewinding.journey = Some((destination, from.or(self.engine.as_ref().map(Engine::moment))));
        }
        self.follow_tense()?;
        if self.is_in_past() {
            self.reset_clock();
            self.overlay.clear_error();
        }
        if let (None, Some((first, last)), Some(engine)) =
            (self.rewinding.journey, self.rewinding.stretch, &mut self.engine)
        {
            engine.begin_rehearsal(last - first)?;
            self.revise_loop(false);
            self.time_control.is_paused = false;
        }
        self.update_window();
        self.publish(Duration::ZERO);
        Ok(())
    }

    /// Hides the present's error in the past, and catches up with the window and the player on coming back.
    pub(super) fn follow_tense(&mut self) -> Result<(), Fault> {
        if self.is_in_past() && !self.has_more_past() {
            self.travel(Destination::PRESENT, None);
        }
        let is_in_past = self.is_in_past();
        if std::mem::replace(&mut self.rewinding.was_in_past, is_in_past) == is_in_past {
            return Ok(());
        }
        self.reset_clock();
        self.overlay.clear_error();
        if !is_in_past {
            self.engine.iter_mut().for_each(|engine| engine.match_input(&self.held));
            if let Some(fault) = &self.stopped_by {
                self.overlay.show_error(fault, Notice::Stopped, self.offers_mod_menu(), &self.launch.layout);
                self.clock = None;
            }
        }
        self.sync_surface()
    }

    /// Drops what came after this moment, and merges the files as they are now. With `keeps_input`, the same input is
    /// played again.
    pub(super) fn play_on(&mut self, keeps_input: bool) -> Result<(), Fault> {
        if !self.is_in_past() {
            return Ok(());
        }
        let edits = self.rewinding.tried_edits.clone();
        self.undo_tried_edits();
        let Some(engine) = &mut self.engine else { return Ok(()) };
        self.rewinding.timeline.drop_future(engine, keeps_input)?;
        // They have been tried, so their output and their errors have been seen.
        engine.set_muted(true);
        edits.into_iter().for_each(|edit| _ = engine.edit_in_inspector(edit));
        engine.set_muted(false);
        self.saves.include(engine.outdated_files());
        self.overlay.hide_reload_notice();
        (self.stopped_by, self.rewinding.stretch, self.rewinding.was_in_past) = (None, None, true);
        self.launch.replay.take_if(|_| !keeps_input);
        self.follow_tense()?;
        self.reload(false)
    }

    /// Returns lines for the console.
    pub(super) fn edit_in_inspector(&mut self, edit: InspectorEdit) -> Result<Vec<String>, Fault> {
        let is_in_past = self.is_in_past();
        let Some(engine) = &mut self.engine else {
            self.rewinding.tried_edits.push(edit);
            return self.launch.examine_failed_start(&self.rewinding.tried_edits, self.surface);
        };
        if !is_in_past {
            return engine.edit_in_inspector(edit);
        }
        self.time_control.is_paused |= !engine.is_rehearsing();
        self.rewinding.tried_edits.extend((!engine.is_rehearsing()).then(|| edit.clone()));
        engine.try_in_inspector(&edit)
    }

    /// A replay must not begin from a game that has been tampered with.
    pub(super) fn undo_tried_edits(&mut self) {
        if let Some(engine) = self.engine.as_ref().filter(|_| !self.rewinding.tried_edits.is_empty()) {
            self.travel(Destination::Step(engine.moment().step), None);
            self.rewinding.tried_edits.clear();
        }
    }

    /// Merges the files into the loop, and runs one lap at once to draw the selected entity's path.
    pub(super) fn revise_loop(&mut self, keeps_last_path: bool) -> Option<Vec<String>> {
        let engine = self.engine.as_mut()?;
        let mut lap = || {
            let notes = engine.revise_rehearsal()?;
            engine.set_muted(true);
            engine.run_inspector_command(&InspectorCommand::BeginPath(keeps_last_path))?;
            while engine
                .run_inspector_command(&InspectorCommand::ExtendPath(()))
                .and_then(|()| engine.rehearse_tick())?
            {}
            Ok(notes)
        };
        let notes: Result<_, Fault> = lap();
        engine.set_muted(false);
        self.reset_clock();
        self.overlay.clear_error();
        notes.inspect_err(|fault| self.stop_in_past(fault)).ok()
    }

    /// Only a save or the timeline gets the game going again.
    pub(super) fn stop_in_past(&mut self, fault: &Fault) {
        self.clock = None;
        say(format!("error: {fault}"));
        self.overlay.show_error(fault, Notice::Stopped, false, &self.launch.layout);
        self.publish(Duration::ZERO);
    }

    /// Takes the game where the debugger wants it. That stops the game when it has arrived.
    pub(super) fn follow_debugger(&mut self) -> Result<(), Fault> {
        let Some(debugger) = self.options.debugger.clone() else { return Ok(()) };
        loop {
            if debugger.take_divergence() {
                self.play_on(true)?;
            }
            if !debugger.is_travelling() {
                return self.follow_tense();
            }
            match (debugger.take_rewind(), &mut self.engine) {
                (Some(_), None) => _ = self.restart(None)?,
                (Some(step), Some(_)) => {
                    (self.rewinding.journey, self.rewinding.stretch) = Default::default();
                    self.travel(Destination::Step(step), None);
                    self.overlay.clear_error();
                    self.publish(Duration::ZERO);
                }
                (None, Some(engine)) if engine.is_replaying() => {
                    let replayed = engine.replay_step();
                    if let (Err(fault), false) = (replayed, debugger.is_travelling()) {
                        self.stop_on(fault)?;
                    }
                }
                (None, _) => debugger.abandon_journey(),
            }
        }
    }
}
