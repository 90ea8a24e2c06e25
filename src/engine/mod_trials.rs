//! Finds a set of mods with which a game can start.

use std::sync::Arc;

use super::{Configured, Launch, OutputDeduplicator};
use crate::report::Fault;
use crate::script::{ModFailure, Script};

type Build<'a> = &'a dyn Fn(&Configured) -> Result<(), Fault>;

impl Launch {
    /// Changes the mods after `build` has failed in `script`. Returns false if no change would help.
    pub(super) fn change_mods_to_start(
        &mut self,
        script: &Script,
        fault: &Fault,
        build: Build,
    ) -> Result<bool, Fault> {
        if self.is_trial || self.mods.is_strict {
            return Ok(false);
        }
        let active = script.active_mods()?;
        if let Some((id, failure)) = script.blame_mod(fault)?.or_else(|| self.bisect(&active, fault, build)) {
            self.mods.failed.insert(id, failure);
            return Ok(true);
        }
        // A save may refer to a mod that is off, and a game that does not start has no menu in which to mend that.
        let mut revived = self.clone();
        revived.mods.revives_disabled = true;
        let helps =
            !self.mods.revives_disabled && script.has_disabled_mods()? && revived.trial(build).is_ok();
        self.mods.revives_disabled |= helps;
        Ok(helps)
    }

    /// The first mod in load order with which `build` fails. `None` if it also fails with no mod.
    fn bisect(&self, active: &[String], fault: &Fault, build: Build) -> Option<(String, ModFailure)> {
        let try_first = |count: usize| {
            let mut fewer = self.clone();
            fewer.mods.failed.extend(active[count..].iter().map(|id| (id.clone(), fault.into())));
            fewer.trial(build)
        };
        active.first().and_then(|_| try_first(0).ok())?;
        let (mut working, mut failing, mut fault) = (0, active.len(), fault.clone());
        while failing - working > 1 {
            let middle = working.midpoint(failing);
            match try_first(middle) {
                Ok(()) => working = middle,
                Err(found) => (failing, fault) = (middle, found),
            }
        }
        fault.message.insert_str(0, "the game cannot start with it: ");
        Some((active[working].clone(), (&fault).into()))
    }

    /// Starts the game where it can be neither seen nor heard, and writes no save.
    fn trial(mut self, build: Build) -> Result<(), Fault> {
        (self.is_trial, self.record, self.has_speaker) = (true, None, false);
        (self.tracer, self.post_mortem) = (None, None);
        self.saves.store = self.saves.store.scratch_copy();
        build(&self.try_to_configure(OutputDeduplicator::new(Arc::new(|_: &[u8]| {})))?)
    }
}
