//! A rehearsal plays the input of a stretch of the past over and over, with the files as they are now. It leaves the
//! history as it was.

use super::keyframes::Keyframe;
use crate::engine::Engine;
use crate::engine::recording::{Action, Playback, Step};
use crate::files::FileSet;
use crate::report::Fault;

pub struct Rehearsal {
    /// The stretch's beginning as it really was, and with the new files.
    origin: Keyframe,
    lap_start: Option<Keyframe>,
    original_files: FileSet,
    steps: Vec<Step>,
    next: usize,
}

impl Engine {
    pub fn is_rehearsing(&self) -> bool {
        self.history.as_ref().is_some_and(|history| history.rehearsal.is_some())
    }

    /// Begins to rehearse the next `ticks` ticks. `revise_rehearsal` comes next.
    pub fn begin_rehearsal(&mut self, ticks: u64) -> Result<(), Fault> {
        let mut left = ticks;
        let is_within = |step: &&Step| {
            left.checked_sub(1).inspect(|_| left -= u64::from(step.action.is_tick())).is_some()
        };
        let steps =
            Playback::of_input(self.recorded_steps().take_while(is_within)).remaining().cloned().collect();
        let (origin, original_files) = (self.take_keyframe(true)?, self.script.files().original_versions());
        let rehearsal = Rehearsal { origin, lap_start: None, original_files, steps, next: 0 };
        self.keep_rehearsal(rehearsal);
        self.settle_in_time();
        Ok(())
    }

    fn keep_rehearsal(&mut self, rehearsal: Rehearsal) {
        if let Some(history) = &mut self.history {
            history.rehearsal = Some(rehearsal);
        }
    }

    fn take_rehearsal(&mut self) -> Option<Rehearsal> {
        self.history.as_mut()?.rehearsal.take()
    }

    /// The rehearsal is out of the history meanwhile, so that `work` can change the engine.
    fn with_rehearsal<T: Default>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Rehearsal) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let Some(mut rehearsal) = self.take_rehearsal() else {
            return Ok(T::default());
        };
        let result = work(self, &mut rehearsal);
        self.keep_rehearsal(rehearsal);
        result
    }

    /// Goes to the stretch's beginning, and merges the files as they are now. Returns the notes of the reload notice.
    pub fn revise_rehearsal(&mut self) -> Result<Vec<String>, Fault> {
        self.with_rehearsal(|engine, rehearsal| {
            (rehearsal.lap_start, rehearsal.next) = (None, 0);
            engine.restore(&rehearsal.origin)
        })?;
        self.script.files().unpin();
        let outdated = self.outdated_files();
        let merge =
            (!outdated.is_empty()).then(|| self.repeat_step(Action::Merge(outdated).into(), self.dt()));
        let notes = merge.transpose()?.flatten().unwrap_or_default();
        self.with_rehearsal(|engine, rehearsal| {
            engine.take_keyframe(true).map(|it| rehearsal.lap_start = Some(it))
        })?;
        Ok(notes)
    }

    /// Runs the lap's next tick. Returns false if the lap was over, and the game is at its beginning again.
    pub fn rehearse_tick(&mut self) -> Result<bool, Fault> {
        while let Some(step) = self.with_rehearsal(|_, rehearsal| {
            rehearsal.next += 1;
            Ok(rehearsal.steps.get(rehearsal.next - 1).cloned())
        })? {
            let is_tick = step.action.is_tick();
            let result = self.repeat_step(step, self.dt());
            if is_tick {
                return result.map(|_| true);
            }
        }
        self.with_rehearsal(|engine, rehearsal| {
            rehearsal.next = 0;
            engine.restore(rehearsal.lap_start.as_ref().unwrap_or(&rehearsal.origin))
        })?;
        self.script.files().unpin();
        Ok(false)
    }

    /// Leaves the game at the stretch's beginning, as it really was.
    pub fn end_rehearsal(&mut self) -> Result<(), Fault> {
        let Some(rehearsal) = self.take_rehearsal() else {
            return Ok(());
        };
        self.script.files().set_original_versions(rehearsal.original_files);
        self.restore(&rehearsal.origin)?;
        self.settle_in_time();
        Ok(())
    }
}
