//! Frame pacing: schedules the next redraw, and detects when the compositor stops granting redraws.

use std::time::{Duration, Instant};

/// Wayland does not report minimising: it only stops granting redraws. After this long, the window counts as hidden.
const LONGEST_REDRAW_WAIT: Duration = Duration::from_millis(500);

pub struct Pacing {
    pub next_draw: Instant,
    /// The time of the oldest redraw request that the system has not yet granted.
    asked_at: Option<Instant>,
}

impl Pacing {
    pub fn new(now: Instant) -> Self {
        Self { next_draw: now, asked_at: None }
    }

    /// Returns whether a redraw is due. If so, it records that one is being requested.
    pub fn try_request(&mut self, now: Instant) -> bool {
        (self.next_draw <= now).then(|| self.asked_at.get_or_insert(now)).is_some()
    }

    /// Schedules the next redraw from the last deadline, so that late wake-ups do not lower the frame rate. Redraws
    /// that the system initiates come early, so the deadline is clamped to at most one interval from now.
    pub fn record_draw(&mut self, now: Instant, frame_interval: Duration) {
        (self.next_draw, self.asked_at) =
            ((self.next_draw + frame_interval).clamp(now + frame_interval / 2, now + frame_interval), None);
    }

    pub fn is_starved(&self, now: Instant) -> bool {
        self.asked_at.is_some_and(|then| now - then > LONGEST_REDRAW_WAIT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_of_redraws_delays_the_next_by_one_frame_at_most() {
        let (mut now, frame_interval) = (Instant::now(), Duration::from_millis(15));
        let mut pacing = Pacing::new(now);
        for _ in 0..1000 {
            now += Duration::from_millis(3);
            pacing.record_draw(now, frame_interval);
        }
        assert!(!pacing.try_request(now) && pacing.try_request(now + frame_interval));
    }

    #[test]
    fn late_wake_ups_do_not_lower_the_rate() {
        let (start, frame_interval) = (Instant::now(), Duration::from_millis(10));
        let mut pacing = Pacing::new(start);
        (0..100)
            .for_each(|_| pacing.record_draw(pacing.next_draw + Duration::from_millis(2), frame_interval));
        assert_eq!(pacing.next_draw - start, frame_interval * 100);
    }
}
