//! Keeps the game's ticks in step with the clock.

use std::time::{Duration, Instant};

use super::Live;
use crate::engine::Clock;
use crate::report::Fault;

/// The time limit on catch-up ticks in one step, so that a slow game still publishes frames and receives input.
const MAX_CATCH_UP_TIME: Duration = Duration::from_millis(50);

impl Live {
    /// The clock, unless the game is stopped, suspended or paused by the inspector.
    pub(super) fn ticking(&mut self) -> Option<&mut Clock> {
        let is_awake =
            self.engine.as_ref().is_some_and(|engine| !engine.is_suspended() || engine.is_replaying());
        self.clock.as_mut().filter(|_| is_awake && !self.time_control.is_paused)
    }

    /// Restarts the clock from now, so that the game does not catch up on elapsed time.
    pub(super) fn reset_clock(&mut self) {
        self.clock = self
            .engine
            .as_ref()
            .map(|engine| Clock::new(engine.settings().tick_rate * self.time_control.speed, Instant::now()));
    }

    pub(super) fn reset_clock_unless_stopped(&mut self) {
        if self.clock.is_some() {
            self.reset_clock();
        }
    }

    pub(super) fn run_due_ticks(&mut self) -> Result<(), Fault> {
        let started = Instant::now();
        let steps = if self.clock.is_some() { std::mem::take(&mut self.time_control.steps) } else { 0 };
        let is_unthrottled = self.options.is_unthrottled(&self.launch);
        let due =
            self.ticking().map_or(steps, |clock| if is_unthrottled { 1 } else { clock.take_due(started) });
        let (mut game_time, was_in_past) = (0.0, self.is_in_past());
        (due > 0).then(|| self.undo_tried_edits());
        for _ in 0..due {
            let is_late = game_time > 0.0 && started.elapsed() > MAX_CATCH_UP_TIME;
            let should_stop = self.is_over()
                || is_late
                || self.is_debugger_travelling()
                || was_in_past && !self.has_more_past();
            let Some(engine) = self.engine.as_mut().filter(|_| !should_stop) else { break };
            self.ticks_run += u64::from(!was_in_past);
            game_time += engine.dt();
            let tick_started = Instant::now();
            let ticked = if engine.is_rehearsing() {
                engine.rehearse_tick().map(drop)
            } else {
                engine.tick(engine.dt())
            };
            if let Err(fault) = ticked {
                return self.stop_on(fault);
            }
            self.stats.iter_mut().for_each(|stats| stats.ticks.add(tick_started.elapsed()));
            // The time spent loading a scene is not caught up.
            if engine.take_scene_changed() {
                self.reset_clock();
                break;
            }
        }
        self.update_window();
        if game_time > 0.0 && !self.is_minimized {
            self.animation
                .iter_mut()
                .for_each(|animation| animation.advance(game_time / self.time_control.speed));
            self.publish(Duration::from_secs_f64(game_time / self.time_control.speed));
        }
        Ok(())
    }
}
