//! Reaches any moment of a run. For one that is older than every keyframe, a second engine, the *visitor*, replays the
//! run from its start, while the first waits in the present.

use std::sync::Arc;
use std::time::Instant;

use super::{Destination, Moment};
use crate::engine::{Engine, Launch, RecordTo};
use crate::report::Fault;

#[derive(Default)]
pub struct Timeline {
    /// The run's own engine, while the host has a visitor.
    waiting: Option<Engine>,
}

impl Timeline {
    /// The latest moment of the run that `shown` is a part of.
    pub fn present(&self, shown: &Engine) -> Moment {
        self.waiting.as_ref().unwrap_or(shown).present()
    }

    pub fn is_in_past(&self, shown: &Engine) -> bool {
        self.waiting.is_some() || shown.is_in_past()
    }

    /// Moves `shown` toward a destination until `deadline`, and may replace it. Returns whether the journey is over.
    pub fn travel(
        &mut self,
        shown: &mut Engine,
        launch: &Launch,
        destination: Destination,
        deadline: Option<Instant>,
    ) -> Result<bool, Fault> {
        if let Some(own) = self.waiting.take_if(|own| own.departure_for(destination).is_some()) {
            *shown = own;
            shown.window_is_stale = true;
        } else if shown.departure_for(destination).is_none() {
            shown.end_rehearsal()?;
            shown.leave_present()?;
            shown.sync_sound(false)?;
            let left =
                std::mem::replace(shown, Self::visitor(self.waiting.as_ref().unwrap_or(shown), launch)?);
            self.waiting.get_or_insert(left);
        }
        shown.travel(destination, deadline)
    }

    fn visitor(own: &Engine, launch: &Launch) -> Result<Engine, Fault> {
        let recording =
            own.recording().ok_or_else(|| Fault::new("this run keeps no recording to go back in"))?;
        let replay =
            Some(Arc::new(recording.unchecked().with_originals(own.script.files().original_versions())));
        let record = Some(RecordTo::MemoryUnchecked);
        Launch { replay, record, is_visitor: true, is_profiled: false, ..launch.clone() }.start_headless()
    }

    /// Makes the moment of `shown` the present. With `keeps_input`, the input that followed it is played again.
    pub fn drop_future(&mut self, shown: &mut Engine, keeps_input: bool) -> Result<(), Fault> {
        shown.drop_future(keeps_input)?;
        let Some(own) = self.waiting.take() else { return Ok(()) };
        shown.stays_off_disk = own.stays_off_disk;
        shown.recorder.as_mut().zip(own.recorder).map_or(Ok(()), |(recorder, old)| recorder.take_over(old))
    }
}
