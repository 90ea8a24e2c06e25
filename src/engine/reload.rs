//! Hot reload: merges changed files and toggled mods into the running game, and isolates the failures of mods.

use super::Engine;
use super::recording::Action;
use crate::report::Fault;
use crate::script::InspectorCommand;

/// Stops a `mods_changed` handler that toggles mods endlessly. Further changes wait for the next tick.
const MAX_SWITCHES: usize = 8;

impl Engine {
    /// Merges changed files, all or nothing. Returns the notes of the reload notice, or `None` if `proceeds` refuses,
    /// which is asked just before the game would change.
    pub fn merge(
        &mut self,
        paths: &[String],
        proceeds: impl Fn() -> bool,
    ) -> Result<Option<Vec<String>>, Fault> {
        self.unmerged.extend(paths.iter().cloned());
        let changed = Vec::from_iter(self.unmerged.iter().cloned());
        let Some(notes) = self.merge_skipping_failed_mods(Some(&changed), proceeds)? else { return Ok(None) };
        self.unmerged.clear();
        let icon = self.script.take_icon();
        if icon != self.icon {
            self.icon = icon;
            self.window_is_stale = true;
        }
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.begin(&Action::Edit))?;
        let settled = self.script.settle_mods();
        self.isolate_mod_failures(settled).map(|()| Some(notes))
    }

    /// Runs an inspector command. One that changes the game is recorded as an edit, since it cannot be replayed.
    pub fn run_inspector_command(&mut self, command: &InspectorCommand) -> Result<Vec<String>, Fault> {
        if command.changes_the_game() {
            self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.begin(&Action::Edit))?;
        }
        let lines = self.script.run_inspector_command(command)?;
        self.isolate_mod_failures(Ok(())).map(|()| lines)
    }

    /// Merges, disabling each mod that fails to build and retrying. After an edit, a running mod's error fails the
    /// merge instead.
    fn merge_skipping_failed_mods(
        &self,
        changed: Option<&[String]>,
        proceeds: impl Fn() -> bool,
    ) -> Result<Option<Vec<String>>, Fault> {
        loop {
            match self.script.merge(changed, &proceeds) {
                Err(fault) => self.script.blame_mod(&fault, changed.is_some())?.map(drop).ok_or(fault)?,
                merged => return merged,
            }
        }
    }

    /// Disables the mod that is to blame for an error, if any, and applies the mod toggles that scripts have requested.
    pub(super) fn isolate_mod_failures(&mut self, mut result: Result<(), Fault>) -> Result<(), Fault> {
        for _ in 0..MAX_SWITCHES {
            if let Err(fault) = result {
                self.script.blame_mod(&fault, false)?.ok_or(fault)?;
            }
            if !self.script.take_mods_changed() {
                return Ok(());
            }
            self.merge_skipping_failed_mods(None, || true)?;
            self.script.take_mods_changed();
            result = self.script.settle_mods();
        }
        result
    }
}
