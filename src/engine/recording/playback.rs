//! Replays a recording: supplies its steps in order, and detects divergence by its checksums.

use std::sync::Arc;

use super::{Action, Step};
use crate::engine::QuitReason;
use crate::report::Fault;
use crate::world::Surface;

pub struct Playback {
    steps: Arc<Vec<Step>>,
    next: usize,
    last_matching_tick: Option<u64>,
    divergence: Option<String>,
}

impl Playback {
    pub fn new(steps: Arc<Vec<Step>>) -> Self {
        Self { steps, next: 0, last_matching_tick: None, divergence: None }
    }

    /// Plays only the input of some steps, on a game whose files may have changed.
    pub fn of_input<'a>(steps: impl Iterator<Item = &'a Step>) -> Self {
        Self::new(Arc::new(steps.filter_map(Step::input_only).collect()))
    }

    pub fn first_surface(&self) -> Option<Surface> {
        match self.steps[0].action {
            Action::Start(surface) => surface,
            _ => None,
        }
    }

    fn is_ending(step: &Step) -> bool {
        matches!(step.action, Action::Quit(reason) if reason != QuitReason::Close)
    }

    /// The steps before the final quit, which must wait until the hash and the screenshot are taken.
    pub fn remaining(&self) -> impl Iterator<Item = &Step> {
        self.steps[self.next..].iter().take_while(|step| !Self::is_ending(step))
    }

    /// Returns the recorded final quit if it is next, and discards the rest of the recording.
    pub fn skip_to_ending(&mut self) -> Option<Step> {
        let next = std::mem::replace(&mut self.next, self.steps.len());
        self.steps
            .get(next)
            .filter(|step| Self::is_ending(step))
            .map(|step| Step { is_replayed: true, ..step.clone() })
    }

    pub fn take_step(&mut self) -> Option<Step> {
        let step = self.remaining().next()?.clone();
        self.next += 1;
        Some(Step { is_replayed: true, ..step })
    }

    pub fn check(
        &mut self,
        tick: u64,
        recorded: u16,
        hash: impl FnOnce() -> Result<u64, Fault>,
    ) -> Result<(), Fault> {
        if self.divergence.is_some() {
            return Ok(());
        }
        if hash()? as u16 == recorded {
            self.last_matching_tick = Some(tick);
            return Ok(());
        }
        let when = match self.last_matching_tick.map_or(0, |agreed| agreed + 1) {
            _ if tick == 0 => "at tick 0, as it is built".to_owned(),
            first if first >= tick => format!("at tick {tick}"),
            first => format!("at a tick from {first} to {tick}"),
        };
        self.divergence = Some(format!("the replay first differs from the recording {when}"));
        Ok(())
    }

    pub fn divergence(&self) -> Option<&str> {
        self.divergence.as_deref()
    }
}
