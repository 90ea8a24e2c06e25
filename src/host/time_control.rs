//! What passes between the inspector and the game's clock.

/// The inspector's control over the game's clock: pause, single steps and slow motion.
#[derive(Clone, Copy, PartialEq)]
pub struct TimeControl {
    pub is_paused: bool,
    /// Ticks to run while paused.
    pub steps: u32,
    /// Scales the tick rate but not `dt`, so slow motion does not change the simulation.
    pub speed: f64,
}

impl Default for TimeControl {
    fn default() -> Self {
        Self { is_paused: false, steps: 0, speed: 1.0 }
    }
}

/// What the timeline shows.
#[derive(Default)]
pub struct TimelineView {
    pub tick: u64,
    pub last_tick: u64,
    pub tick_rate: f64,
    pub is_in_past: bool,
    /// From 0 to 1, on a long way to `tick`.
    pub progress: Option<f32>,
    /// The first and last tick of the stretch that loops.
    pub stretch: Option<(u64, u64)>,
    /// The error screen covers the game.
    pub shows_error: bool,
}

#[derive(Clone, Copy)]
pub enum TimeRequest {
    Seek(u64),
    Step,
    PlayOn,
    Loop(u64, u64),
}
