//! The mixer: kira's main track for the master bus, and a sub-track for each other bus that has effects.

use std::time::Duration;

use kira::backend::Backend;
use kira::effect::filter::{FilterBuilder, FilterHandle};
use kira::effect::reverb::{ReverbBuilder, ReverbHandle};
use kira::sound::SoundData;
use kira::track::{MainTrackBuilder, TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Mix, Tween};
use serde::Deserialize;

use super::MAX_VOICES;

/// With the master.
pub const MAX_BUSES: usize = 16;
/// The cutoff that a filter opens to as it is switched off.
const OPEN_HERTZ: f64 = 20_000.0;
/// A sudden change would click.
const CHANGE: Duration = Duration::from_millis(120);
/// Leaves room for stopped voices that are still fading out.
const SOUNDS_PER_TRACK: usize = 2 * MAX_VOICES;

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
pub struct BusEffects {
    /// In hertz.
    low_pass: Option<f64>,
    reverb: f32,
    room_size: f64,
}

impl BusEffects {
    fn filter(self) -> (f64, Mix) {
        self.low_pass.map_or((OPEN_HERTZ, Mix::DRY), |cutoff| (cutoff, Mix::WET))
    }

    /// The feedback follows Freeverb's scale of rooms.
    fn reverb(self) -> (f64, Mix) {
        (0.7 + 0.28 * self.room_size, Mix(self.reverb))
    }

    fn builders(self) -> (FilterBuilder, ReverbBuilder) {
        let ((cutoff, filtered), (feedback, wet)) = (self.filter(), self.reverb());
        (
            FilterBuilder::new().cutoff(cutoff).mix(filtered),
            ReverbBuilder::new().feedback(feedback).damping(0.3).mix(wet),
        )
    }
}

struct Bus {
    /// `None` for the master.
    track: Option<TrackHandle>,
    effects: BusEffects,
    filter: FilterHandle,
    reverb: ReverbHandle,
}

pub struct Mixer<B: Backend> {
    pub manager: AudioManager<B>,
    buses: Vec<Bus>,
}

impl<B: Backend<Settings: Default>> Mixer<B> {
    pub fn open(buses: &[BusEffects]) -> Option<Self> {
        let (effects, mut main) = (
            buses.first().copied().unwrap_or_default(),
            MainTrackBuilder::new().sound_capacity(SOUNDS_PER_TRACK),
        );
        let (filter, reverb) = effects.builders();
        let master =
            Bus { track: None, effects, filter: main.add_effect(filter), reverb: main.add_effect(reverb) };
        let manager =
            AudioManager::new(AudioManagerSettings { main_track_builder: main, ..Default::default() })
                .ok()?;
        let mut mixer = Self { manager, buses: vec![master] };
        mixer.set_buses(buses);
        Some(mixer)
    }
}

impl<B: Backend> Mixer<B> {
    pub fn set_buses(&mut self, buses: &[BusEffects]) {
        let tween = Tween { duration: CHANGE, ..Tween::default() };
        for (bus, &effects) in
            self.buses.iter_mut().zip(buses).filter(|(bus, effects)| bus.effects != **effects)
        {
            let ((cutoff, filtered), (feedback, wet)) = (effects.filter(), effects.reverb());
            bus.filter.set_cutoff(cutoff, tween);
            bus.filter.set_mix(filtered, tween);
            bus.reverb.set_feedback(feedback, tween);
            bus.reverb.set_mix(wet, tween);
            bus.effects = effects;
        }
        for &effects in buses.iter().skip(self.buses.len()) {
            let (mut builder, (filter, reverb)) =
                (TrackBuilder::new().sound_capacity(SOUNDS_PER_TRACK), effects.builders());
            let (filter, reverb) = (builder.add_effect(filter), builder.add_effect(reverb));
            self.buses.push(Bus { track: self.manager.add_sub_track(builder).ok(), effects, filter, reverb });
        }
    }

    pub fn play<D: SoundData>(&mut self, bus: usize, sound: D) -> Option<D::Handle> {
        match self.buses.get_mut(bus).and_then(|bus| bus.track.as_mut()) {
            Some(track) => track.play(sound).ok(),
            None => self.manager.play(sound).ok(),
        }
    }
}
