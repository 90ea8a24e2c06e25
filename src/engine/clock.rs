//! The fixed-timestep clock, which schedules ticks in real time.

use std::time::{Duration, Instant};

/// After a stall, at most this much game time is made up. The rest is dropped, or a game that is too slow
/// would fall ever further behind.
const MAX_CATCH_UP: Duration = Duration::from_millis(100);

pub struct Clock {
    period: Duration,
    next_tick: Instant,
}

impl Clock {
    pub fn new(tick_rate: f64, now: Instant) -> Self {
        let period = Duration::from_secs_f64(1.0 / tick_rate);
        Self { period, next_tick: now + period }
    }

    /// Like `new`, but the first tick is due immediately.
    pub fn starting(tick_rate: f64, now: Instant) -> Self {
        Self { next_tick: now, ..Self::new(tick_rate, now) }
    }

    pub fn next_tick(&self) -> Instant {
        self.next_tick
    }

    /// How many ticks to run now.
    pub fn take_due(&mut self, now: Instant) -> u32 {
        let Some(lateness) = now.checked_duration_since(self.next_tick) else { return 0 };
        let due = 1 + (lateness.min(MAX_CATCH_UP).as_nanos() / self.period.as_nanos()) as u32;
        self.next_tick =
            if lateness > MAX_CATCH_UP { now + self.period } else { self.next_tick + self.period * due };
        due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uneven_wake_ups_lose_no_tick() {
        let (start, mut random) = (Instant::now(), fastrand::Rng::with_seed(3));
        let (mut clock, mut now, mut ticks) = (Clock::new(50.0, start), start, 0);
        for _ in 0..1000 {
            now += Duration::from_micros(random.u64(..90_000));
            ticks += clock.take_due(now);
            assert_eq!(u128::from(ticks), (now - start).as_millis() / 20);
        }
    }

    #[test]
    fn a_long_stall_is_made_up_only_in_part() {
        let start = Instant::now();
        let (mut clock, later) = (Clock::new(50.0, start), start + Duration::from_secs(60));
        assert_eq!(clock.take_due(later), 6);
        assert_eq!(clock.take_due(later), 0);
        assert_eq!(clock.next_tick(), later + Duration::from_millis(20));
    }
}
