//! The real mixer with no device, for tests.

use std::sync::atomic::Ordering;

use kira::backend::{Backend, Renderer};

use super::buses::Mixer;
use super::{BusEffects, Clip, Handle, Voice};
use crate::system::HAS_THREADS;

const SAMPLE_RATE: u32 = 48_000;
/// In frames. At the highest pitch and sample rate, one block consumes half of a stream's buffer.
const BLOCK: u32 = 128;
const INTERPOLATED_FRAMES: f64 = 8.0;

struct Offline(Option<Renderer>);

impl Backend for Offline {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0 = Some(renderer);
        Ok(())
    }
}

/// Mixes the next `seconds` of the voices into interleaved stereo samples.
pub fn mix<'a>(
    voices: impl Iterator<Item = (&'a Clip, Voice)>,
    buses: &[BusEffects],
    seconds: f64,
) -> Vec<f32> {
    let mut mixer = Mixer::<Offline>::open(buses).expect("it needs no device");
    let mut streams = Vec::new();
    for (clip, voice) in voices {
        if let Some(Handle::Streamed(_, progress)) = clip.play(&mut mixer, voice) {
            streams.push((progress, f64::from(clip.sample_rate) / f64::from(SAMPLE_RATE) * voice.pitch));
        }
    }
    let mut samples = vec![0.0; (seconds * f64::from(SAMPLE_RATE)).round() as usize * 2];
    let renderer = mixer.manager.backend_mut().0.as_mut().expect("the manager has started it");
    renderer.on_start_processing();
    for (count, block) in (1u32..).zip(samples.chunks_mut(BLOCK as usize * 2)) {
        // Music is streamed on kira's thread, as in a real game. Waiting for it makes the output deterministic.
        for (progress, pace) in streams.iter().filter(|_| HAS_THREADS) {
            while (progress.load(Ordering::Acquire) as f64)
                < f64::from(count * BLOCK) * pace + INTERPOLATED_FRAMES
            {
                std::thread::yield_now();
            }
        }
        renderer.process(block, 2);
    }
    samples
}
