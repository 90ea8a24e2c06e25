//! Sound: the only user of kira, cpal and symphonia.
//!
//! This module only plays what it is told to. The prelude tracks each voice's time, so a game runs the same with and
//! without a device.

mod clip;
mod decoder;
mod device;
mod offline;
mod quirks;
mod speaker;
mod stream;
mod tracker;

use std::convert::Infallible;

pub use clip::Clip;
use kira::backend::Backend;
use kira::sound::static_sound::StaticSoundHandle;
use kira::sound::streaming::StreamingSoundHandle;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels};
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
}

impl Voice {
    fn decibels(&self) -> Decibels {
        Decibels((20.0 * libm::log10f(self.volume)).max(Decibels::SILENCE.0))
    }
}

enum Handle {
    Whole(StaticSoundHandle),
    Streamed(StreamingSoundHandle<Infallible>, stream::Progress),
}

fn open<B: Backend<Settings: Default>>() -> Option<AudioManager<B>> {
    // Leave room for stopped voices that are still fading out.
    let main_track_builder = MainTrackBuilder::new().sound_capacity(2 * MAX_VOICES);
    AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() }).ok()
}
