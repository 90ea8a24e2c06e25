//! The developer's tools in a running game: statistics, the inspector and screenshots.

use std::time::Duration;

use super::{Live, WindowLink};
use crate::draw::Frame;
use crate::host::inspector::Inspector;
use crate::host::screen_capture::next_screenshot;
use crate::host::stats::Stats;
use crate::host::time_control::{TimeControl, TimeRequest};
use crate::report::{Fault, say};
use crate::script::{InputEvent, PointerPhase};

impl Live {
    /// Closing it plays on from what is shown.
    pub(super) fn toggle_inspector(&mut self) -> Result<(), Fault> {
        self.inspector = if self.inspector.is_some() { None } else { Inspector::open() };
        self.inspector.iter_mut().for_each(|inspector| inspector.show_reload_notice(&self.reload_notice));
        if self.inspector.is_none() {
            self.obey(TimeRequest::PlayOn)?;
        }
        let is_eager = self.wants_eager_history();
        self.engine.iter_mut().for_each(|engine| engine.set_eager_history(is_eager));
        self.set_time_control(TimeControl::default());
        self.publish(Duration::ZERO);
        Ok(())
    }

    fn set_time_control(&mut self, time_control: TimeControl) {
        let old = std::mem::replace(&mut self.time_control, time_control);
        if (old.is_paused, old.speed) != (time_control.is_paused, time_control.speed) {
            self.reset_clock_unless_stopped();
        }
    }

    /// Returns the event as the game is to get it, unless the inspector has consumed it.
    pub(super) fn offer_to_inspector(&mut self, event: InputEvent) -> Option<InputEvent> {
        let Some((inspector, surface)) = self.inspector.as_mut().zip(self.surface) else {
            return Some(event);
        };
        let passed = inspector.handle_input(&event, surface);
        // A click can move the keyboard focus, so process it before any key events that are queued behind it.
        if matches!(event, InputEvent::Pointer { phase: PointerPhase::Down | PointerPhase::Up, .. }) {
            self.update_inspector();
        }
        passed
    }

    pub(super) fn update_inspector(&mut self) {
        let (timeline, mut time_control) = (self.timeline_view(), self.time_control);
        if let Some((inspector, surface)) = self.inspector.as_mut().zip(self.surface) {
            inspector.update(self.engine.as_ref(), &timeline, &mut time_control, surface);
            self.set_time_control(time_control);
        }
    }

    /// Does what the user has asked for in the inspector.
    pub(super) fn obey_inspector(&mut self) -> Result<(), Fault> {
        let Some((edits, requests)) = self.inspector.as_mut().map(Inspector::take_requests) else {
            return Ok(());
        };
        for edit in edits {
            let lines = self.edit_in_inspector(edit);
            self.inspector.iter_mut().for_each(|inspector| inspector.log(lines.clone()));
        }
        requests.into_iter().try_for_each(|request| self.obey(request))
    }

    /// Captures only the game, without the overlay or the inspector.
    pub(super) fn take_screenshot(&mut self) {
        let Some((engine, screen)) = self.engine.as_ref().zip(self.screen.as_ref()) else { return };
        let mut frame = Frame::default();
        engine.paint(&mut frame);
        (screen.save_screenshot)(
            frame,
            next_screenshot(&self.launch.layout.screenshots(), &mut self.last_screenshot),
        );
    }

    pub(super) fn announce(&mut self, text: &str) {
        say(text);
        self.overlay.toast(text, Duration::from_secs(3), None);
        self.publish(Duration::ZERO);
    }

    pub(super) fn toggle_stats(&mut self) {
        self.stats = self.stats.is_none().then(Stats::new);
        self.screen.iter().for_each(|screen| *screen.frame_exchange.frame_times() = Default::default());
        self.show_stats();
        self.publish(Duration::ZERO);
    }

    fn show_stats(&mut self) {
        let report = |(stats, screen): (&mut Stats, &WindowLink)| {
            stats.report(
                std::mem::take(&mut screen.frame_exchange.frame_times()),
                self.engine.as_ref(),
                self.draw_calls,
            )
        };
        self.overlay.show_stats(self.stats.as_mut().zip(self.screen.as_ref()).map(report).as_deref());
    }

    pub(super) fn refresh_overlay(&mut self) {
        let stats_are_due = self.stats.as_ref().is_some_and(Stats::is_due);
        stats_are_due.then(|| self.show_stats());
        let has_changed = self.overlay.drop_expired() || stats_are_due;
        // At full speed the next tick publishes a frame soon enough, so no extra one is needed.
        if (has_changed || self.inspector.as_ref().is_some_and(Inspector::wants_a_frame))
            && (self.ticking().is_none() || self.time_control.speed < 1.0)
        {
            self.publish(Duration::ZERO);
        }
    }
}
