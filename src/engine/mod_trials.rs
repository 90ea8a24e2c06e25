//! Finds the mod that keeps a game from starting.

use std::sync::Arc;

use super::{Configured, Launch, OutputDeduplicator};
use crate::report::Fault;
use crate::script::{ModFailure, Script};

type Build<'a> = &'a dyn Fn(&Configured) -> Result<(), Fault>;

impl Launch {
    /// The mod whose code failed or, after an error in the game's own code, the first in load order with which `build`
    /// fails. `None` if it also fails with no mod.
    pub(super) fn mod_to_leave_out(
        &self,
        script: &Script,
        fault: &Fault,
        build: Build,
    ) -> Result<Option<(String, ModFailure)>, Fault> {
        if self.is_trial || self.mods.is_strict {
            return Ok(None);
        } else if let Some(blamed) = script.blame_mod(fault)? {
            return Ok(Some(blamed));
        }
        let active = script.active_mods()?;
        if active.is_empty() || self.try_without(&active, fault, build).is_err() {
            return Ok(None);
        }
        let (mut working, mut failing, mut fault) = (0, active.len(), fault.clone());
        while failing - working > 1 {
            let middle = working.midpoint(failing);
            match self.try_without(&active[middle..], &fault, build) {
                Ok(()) => working = middle,
                Err(found) => (failing, fault) = (middle, found),
            }
        }
        fault.message.insert_str(0, "the game cannot start with it: ");
        Ok(Some((active[working].clone(), (&fault).into())))
    }

    fn try_without(&self, ids: &[String], reason: &Fault, build: Build) -> Result<(), Fault> {
        let mut trial = Self { is_trial: true, record: None, has_speaker: false, ..self.clone() };
        trial.saves.store = self.saves.store.scratch_copy();
        trial.mods.failed.extend(ids.iter().map(|id| (id.clone(), reason.into())));
        build(&trial.try_to_configure(OutputDeduplicator::new(Arc::new(|_: &[u8]| {})))?)
    }
}
