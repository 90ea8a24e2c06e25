//! The real mixer with no device, for tests.

use kira::backend::{Backend, Renderer};

use super::{Clip, Voice, open};

const SAMPLE_RATE: u32 = 48_000;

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

/// What would be heard for some time from now, left and right in turn.
pub fn mix<'a>(voices: impl Iterator<Item = (&'a Clip, Voice)>, seconds: f64) -> Vec<f32> {
    let mut manager = open::<Offline>().expect("it needs no device");
    voices.for_each(|(clip, voice)| drop(clip.play(&mut manager, voice, false)));
    let mut samples = vec![0.0; (seconds * f64::from(SAMPLE_RATE)).round() as usize * 2];
    let renderer = manager.backend_mut().0.as_mut().expect("the manager has started it");
    renderer.on_start_processing();
    renderer.process(&mut samples, 2);
    samples
}
