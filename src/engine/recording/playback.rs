//! Replays a recording: supplies its actions in order, and detects divergence by its checksums.

use std::sync::Arc;

use super::{Action, Recording, Step};
use crate::engine::QuitReason;
use crate::report::Fault;
use crate::world::Surface;

pub struct Playback {
    recording: Arc<Recording>,
    next: usize,
    last_matching_tick: Option<u64>,
    divergence: Option<String>,
}

impl Playback {
    pub fn new(recording: Arc<Recording>) -> Self {
        Self { recording, next: 0, last_matching_tick: None, divergence: None }
    }

    pub fn first_surface(&self) -> Option<Surface> {
        match self.recording.steps[0].action {
            Action::Start(surface) => surface,
            _ => None,
        }
    }

    fn is_ending(action: &Action) -> bool {
        matches!(action, Action::Quit(reason) if *reason != QuitReason::Close)
    }

    /// The next action, unless it is the final quit, which must wait until the hash and the screenshot are taken.
    pub fn peek_action(&self) -> Option<Action> {
        self.recording
            .steps
            .get(self.next)
            .map(|step| &step.action)
            .filter(|action| !Self::is_ending(action))
            .cloned()
    }

    /// Returns the recorded final quit if it is next. Otherwise discards the rest of the recording.
    pub fn skip_to_ending(&mut self) -> Option<Action> {
        let ending =
            self.recording.steps.get(self.next).map(|step| step.action.clone()).filter(Self::is_ending);
        self.next = if ending.is_some() { self.next } else { usize::MAX };
        ending
    }

    pub fn take_step(&mut self) -> Option<Step> {
        let step = self.recording.steps.get(self.next)?.clone();
        self.next += 1;
        // A run that continues past its recording skips the recorded quit.
        Some(step).filter(|step| !Self::is_ending(&step.action))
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
