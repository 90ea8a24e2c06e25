//! Carries out what scripts have asked of the world outside, and brings back what the network has answered.

use super::Engine;
use crate::platform::network::{Cause, Failure, NetworkEvent};
use crate::platform::{open_link, vibrate, write_clipboard};
use crate::report::Fault;
use crate::script::{Deed, InputEvent, Rumble};

impl Engine {
    /// Takes the deeds of the step that has just been done, and drops them unless it `is_live`.
    pub(super) fn perform_deeds(&mut self, is_live: bool) -> Result<(), Fault> {
        // A run that began as a replay has someone else's saves, so it stays apart even after its recording.
        let (is_live, host) = (is_live && !self.stays_off_disk && !self.is_visitor, self.script.host());
        for deed in self.script.take_deeds(is_live)? {
            match deed {
                Deed::Network(id, command) if host.is_online => self.network.perform(id, command),
                Deed::Copy(text) if host.has_window => write_clipboard(&text),
                Deed::OpenLink(url) if host.has_window => open_link(url),
                Deed::Rumble(rumble) if host.has_window => self.rumbles.push(rumble),
                Deed::Vibrate(length) if host.has_window => vibrate(length),
                _ => {}
            }
        }
        Ok(())
    }

    /// Queues what has arrived. Whatever the game waits for and the network does not know has failed: it was sent in a
    /// replay, or in a future that has been dropped.
    pub(super) fn collect_replies(&mut self) -> Result<(), Fault> {
        let is_online = self.script.host().is_online;
        let lost = self.script.open_connections()?.into_iter().filter_map(|(id, is_overdue)| {
            let failure = match is_online {
                true => (!self.network.knows(id))
                    .then(|| Cause::Interrupted.with("a replay or a rewind has ended the connection")),
                false => is_overdue.then(Failure::timeout),
            };
            Some((id, NetworkEvent::Failed(failure?)))
        });
        let events = Vec::from_iter(lost).into_iter().chain(self.network.take_events());
        self.input.extend(events.map(|(id, event)| InputEvent::Network { id, event }));
        Ok(())
    }

    /// Whether a real request or socket is open.
    pub fn is_connected(&self) -> bool {
        !self.network.is_idle()
    }

    pub fn take_rumbles(&mut self) -> Vec<Rumble> {
        std::mem::take(&mut self.rumbles)
    }
}
