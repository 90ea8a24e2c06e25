//! Merging saved files and switched mods into the running game, and keeping a mod's failure from ending it.

use super::Engine;
use super::recording::Action;
use crate::report::Fault;
use crate::script::InspectorCommand;

/// More means a `mods_changed` handler that switches mods without end. The rest waits for the next tick.
const MAX_SWITCHES: usize = 8;

impl Engine {
    /// Applies saved files, or changes nothing. Returns a line for each thing that goes on with old code.
    pub fn merge(&mut self, paths: &[String]) -> Result<Vec<String>, Fault> {
        self.unmerged.extend(paths.iter().cloned());
        let notes = self.merge_what_builds(Some(&Vec::from_iter(self.unmerged.iter().cloned())))?;
        self.unmerged.clear();
        let icon = self.script.take_icon();
        if icon != self.icon {
            self.icon = icon;
            self.window_is_stale = true;
        }
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.begin(&Action::Edit))?;
        let settled = self.script.settle_mods();
        self.contain(settled).map(|()| notes)
    }

    /// Lets the inspector act. A recording can repeat that no more than a merge.
    pub fn run_inspector_command(&mut self, command: &InspectorCommand) -> Result<Vec<String>, Fault> {
        if command.changes_the_game() {
            self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.begin(&Action::Edit))?;
        }
        let lines = self.script.run_inspector_command(command)?;
        self.contain(Ok(())).map(|()| lines)
    }

    /// A mod that does not build is left out, unless it is running and has just been edited.
    fn merge_what_builds(&self, changed: Option<&[String]>) -> Result<Vec<String>, Fault> {
        loop {
            match self.script.merge(changed) {
                Err(fault) => self.script.blame_mod(&fault, changed.is_some())?.map(drop).ok_or(fault)?,
                merged => return merged,
            }
        }
    }

    /// Takes a mod that has failed out of the game, and applies the switches that scripts have asked for.
    pub(super) fn contain(&mut self, mut result: Result<(), Fault>) -> Result<(), Fault> {
        for _ in 0..MAX_SWITCHES {
            if let Err(fault) = result {
                self.script.blame_mod(&fault, false)?.ok_or(fault)?;
            }
            if !self.script.take_mods_changed() {
                return Ok(());
            }
            self.merge_what_builds(None)?;
            self.script.take_mods_changed();
            result = self.script.settle_mods();
        }
        result
    }
}
