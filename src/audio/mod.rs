//! Sound. The only user of kira. It plays what it is told to; scripts keep the time, so a game runs alike with
//! and without a device.

mod clip;
mod offline;

use std::collections::HashMap;

pub use clip::Clip;
use kira::backend::Backend;
use kira::sound::FromFileError;
use kira::sound::static_sound::StaticSoundHandle;
use kira::sound::streaming::StreamingSoundHandle;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels, DefaultBackend, Panning, Tween};
pub use offline::mix;
use serde::Deserialize;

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
    Streamed(StreamingSoundHandle<FromFileError>),
}

macro_rules! with_handle {
    ($handle:expr, $name:ident => $work:expr) => {
        match $handle {
            Handle::Whole($name) => $work,
            Handle::Streamed($name) => $work,
        }
    };
}

fn open<B: Backend<Settings: Default>>() -> Option<AudioManager<B>> {
    // With room for those that are still fading out.
    let main_track_builder = MainTrackBuilder::new().sound_capacity(2 * MAX_VOICES);
    AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() }).ok()
}

/// The system's output. kira follows it when it is unplugged or changed.
#[derive(Default)]
pub struct Speaker {
    /// Opened by the first sound.
    manager: Option<Option<AudioManager<DefaultBackend>>>,
    handles: HashMap<u64, Handle>,
}

impl Speaker {
    pub fn start(&mut self, id: u64, clip: &Clip, voice: Voice) {
        let manager = self.manager.get_or_insert_with(open).as_mut();
        self.handles
            .extend(manager.and_then(|manager| clip.play(manager, voice, true)).map(|handle| (id, handle)));
    }

    pub fn adjust(&mut self, id: u64, voice: Voice) {
        let Some(handle) = self.handles.get_mut(&id) else { return };
        with_handle!(handle, handle => {
            handle.set_volume(voice.decibels(), Tween::default());
            handle.set_playback_rate(voice.pitch, Tween::default());
            handle.set_panning(Panning(voice.pan), Tween::default());
        });
    }

    /// One that has had its time is left to play out, since the device is a little behind the game.
    pub fn end(&mut self, id: u64, is_cut_short: bool) {
        if let Some(mut handle) = self.handles.remove(&id).filter(|_| is_cut_short) {
            with_handle!(&mut handle, handle => handle.stop(Tween::default()));
        }
    }
}
