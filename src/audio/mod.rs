//! Sound. The only user of kira, cpal and symphonia. It plays what it is told to; scripts keep the time, so a game runs alike with
//! and without a device.

mod clip;
mod decoder;
mod device;
mod forms;
mod offline;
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

/// How one sound is being played.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub struct Voice {
    /// In seconds. It counts only when the voice starts.
    pub position: f64,
    pub volume: f32,
    pub pitch: f64,
    pub pan: f32,
    pub loops: bool,
}

impl Voice {
    fn decibels(&self) -> Decibels {
        Decibels((20.0 * self.volume.log10()).max(Decibels::SILENCE.0))
    }
}

enum Handle {
    Whole(StaticSoundHandle),
    Streamed(StreamingSoundHandle<Infallible>, stream::Progress),
}

fn open<B: Backend<Settings: Default>>() -> Option<AudioManager<B>> {
    // With room for those that are still fading out.
    let main_track_builder = MainTrackBuilder::new().sound_capacity(2 * MAX_VOICES);
    AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() }).ok()
}
