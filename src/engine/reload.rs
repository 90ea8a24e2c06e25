//! Hot reload: merges changed files and toggled mods into the running game, and isolates the failures of mods.

use super::Engine;
use super::recording::Action;
use super::steps::Lines;
use crate::report::Fault;
use crate::script::{InspectorEdit, Recovery};

/// Stops a `mods_changed` handler that toggles mods endlessly. Further changes wait for the next tick.
const MAX_SWITCHES: usize = 8;

impl Engine {
    /// Merges changed files, all or nothing. Returns the notes of the reload notice, or `None` if `proceeds` refuses,
    /// which is asked just before the game would change.
    pub fn merge(&mut self, paths: &[String], proceeds: impl Fn() -> bool) -> Result<Lines, Fault> {
        self.drop_future(false)?;
        self.script.files().unpin();
        self.perform(Action::Merge(paths.to_vec()), &proceeds)
    }

    pub(super) fn merge_files(
        &mut self,
        paths: Vec<String>,
        proceeds: &dyn Fn() -> bool,
    ) -> Result<Lines, Fault> {
        self.script.files().begin_reload(&paths);
        self.unmerged.extend(paths);
        let changed = Vec::from_iter(self.unmerged.iter().cloned());
        let Some(notes) = self.merge_skipping_failed_mods(Some(&changed), proceeds)? else { return Ok(None) };
        self.unmerged.clear();
        let settled = self.script.settle_mods();
        self.isolate_mod_failures(settled).map(|()| Some(notes))
    }

    /// Returns lines for the console.
    pub fn edit_in_inspector(&mut self, edit: InspectorEdit) -> Result<Vec<String>, Fault> {
        self.perform(Action::Inspect(edit), &|| true).map(Option::unwrap_or_default)
    }

    pub(super) fn apply_inspector_edit(&mut self, edit: &InspectorEdit) -> Result<Vec<String>, Fault> {
        let lines = self.script.apply_inspector_edit(edit)?;
        self.isolate_mod_failures(Ok(())).map(|()| lines)
    }

    /// Merges, and tries again for as long as the cause of a failure can be removed. After an edit, the error of a
    /// running mod or of the game fails the merge instead.
    fn merge_skipping_failed_mods(
        &mut self,
        changed: Option<&[String]>,
        proceeds: impl Fn() -> bool,
    ) -> Result<Option<Vec<String>>, Fault> {
        let notes = loop {
            match self.script.merge(changed, &proceeds) {
                Ok(notes) => break notes,
                Err(fault) => {
                    match self.script.recover_from_merge(&fault, changed.is_some())?.ok_or(fault)? {
                        Recovery::Retry => {}
                        Recovery::Switched => return Ok(None),
                    }
                }
            }
        };
        let icon = self.script.take_icon();
        if notes.is_some() && icon != self.icon {
            self.icon = icon;
            self.window_is_stale = true;
        }
        Ok(notes)
    }

    /// Disables the mod that is to blame for an error, if any, and applies the mod toggles that scripts have requested.
    pub(super) fn isolate_mod_failures(&mut self, mut result: Result<(), Fault>) -> Result<(), Fault> {
        for _ in 0..MAX_SWITCHES {
            if let Err(fault) = result {
                self.script.blame_mod(&fault)?.ok_or(fault)?;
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
