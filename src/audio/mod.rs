//! Sound: the only user of kira, cpal and symphonia.
//!
//! This module only plays what it is told to. The prelude tracks each voice's time, so a game runs the same with and
//! without a device.

mod buses;
mod clip;
mod decoder;
#[cfg_attr(browser, path = "device_browser.rs")]
pub mod device;
mod offline;
mod quirks;
mod speaker;
mod stream;
#[cfg_attr(browser, path = "streaming_browser.rs")]
mod streaming;
mod tracker;

pub use buses::{BusEffects, MAX_BUSES};
pub use clip::Clip;
use kira::Decibels;
use kira::sound::static_sound::StaticSoundHandle;
pub use offline::mix;
use serde::Deserialize;
pub use speaker::Speaker;

pub const MAX_VOICES: usize = 256;

/// The playback parameters of one playing sound.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub struct Voice {
    /// In seconds. It is read only when the voice starts.
    pub position: f64,
    pub volume: f32,
    pub pitch: f64,
    pub pan: f32,
    pub loops: bool,
    /// The part that repeats, in seconds.
    pub loop_start: f64,
    pub loop_end: f64,
    /// The index of its bus among those that have effects. 0 is the master.
    pub bus: usize,
}

impl Voice {
    fn decibels(&self) -> Decibels {
        Decibels((20.0 * libm::log10f(self.volume)).max(Decibels::SILENCE.0))
    }
}

enum Handle {
    Whole(StaticSoundHandle),
    Streamed(streaming::StreamHandle, stream::Progress),
}
