//! `--profile`: where the time of a tick goes.

use std::cell::Cell;
use std::fmt::Write;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub(super) enum Phase {
    Input,
    Runs,
    Update,
    Motion,
    Physics,
    LateUpdate,
    Scenes,
    Draw,
    Particles,
    Cleanup,
    Paint,
}

/// In the order of the phases.
const NAMES: [&str; Phase::Paint as usize + 1] = [
    "input",
    "modifiers, timers and tasks",
    "update handlers",
    "motion",
    "physics and overlaps",
    "late_update handlers",
    "cameras and scene changes",
    "layout and draw handlers",
    "particles",
    "end of tick",
    "draw list",
];

pub(super) struct Stopwatch {
    last_lap: Cell<Instant>,
    /// By phase: the total time and the longest lap.
    times: [Cell<(Duration, Duration)>; NAMES.len()],
}

impl Stopwatch {
    pub fn new() -> Self {
        Self { last_lap: Cell::new(Instant::now()), times: Default::default() }
    }

    pub fn start(&self) {
        self.last_lap.set(Instant::now());
    }

    /// Adds the time since the start or the last lap to a phase.
    pub fn lap(&self, phase: Phase) {
        let now = Instant::now();
        let time = now - self.last_lap.replace(now);
        self.times[phase as usize].update(|(sum, longest)| (sum + time, longest.max(time)));
    }

    pub fn report(&self, ticks: u64) -> String {
        let mut text =
            format!("{:<52}{:>10}{:>10}", format!("Phases of {ticks} ticks"), "mean ms", "worst ms");
        for (name, (sum, longest)) in NAMES.iter().zip(self.times.iter().map(Cell::get)) {
            let [sum, longest] = [sum, longest].map(|time| time.as_secs_f64() * 1000.0);
            if sum > 0.0 {
                _ = write!(text, "\n  {name:<50}{:10.3}{longest:10.3}", sum / ticks.max(1) as f64);
            }
        }
        text
    }
}
