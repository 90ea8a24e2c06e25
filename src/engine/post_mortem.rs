//! The console for a game that has failed to start. Its VM is gone by then, so the start is repeated for each command.

use std::sync::{Arc, Mutex};

use super::Launch;
use crate::files::lock;
use crate::report::Fault;
use crate::script::{InspectorEdit, Script};
use crate::world::Surface;

pub struct PostMortem {
    /// All so far, since an earlier one may have set a variable.
    commands: Vec<InspectorEdit>,
    answer: Mutex<Result<Vec<String>, Fault>>,
}

impl Launch {
    /// Runs `commands` in the frame in which the start fails, and returns the last one's lines.
    pub fn examine_failed_start(
        &self,
        commands: &[InspectorEdit],
        surface: Option<Surface>,
    ) -> Result<Vec<String>, Fault> {
        let answer = Mutex::new(Err(Fault::new("the game has not started, and has no frame to run this in")));
        let post_mortem = Arc::new(PostMortem { commands: commands.to_vec(), answer });
        let mut launch =
            Self { post_mortem: Some(Arc::clone(&post_mortem)), is_visitor: true, ..self.clone() };
        (launch.record, launch.tracer) = (None, None);
        _ = launch.configure().and_then(|game| game.start(surface));
        lock(&post_mortem.answer).clone()
    }

    /// Called with a VM whose start has just failed.
    pub(super) fn hold_post_mortem(&self, script: &Script) {
        let Some(post_mortem) = &self.post_mortem else { return };
        for (index, command) in (1..).zip(&post_mortem.commands) {
            script.set_muted(index < post_mortem.commands.len());
            *lock(&post_mortem.answer) = script.apply_inspector_edit(command);
        }
    }
}
