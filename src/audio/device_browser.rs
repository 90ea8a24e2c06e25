//! device.rs for a browser. The page asks for samples a little before it plays them (web/page/sound.js).

use std::sync::{Arc, Mutex, Weak};

use kira::backend::{Backend, Renderer};

use super::speaker::Output;
use crate::files::lock;
use crate::system::page;

/// That of the device that was opened last.
static PLAYING: Mutex<Weak<Mutex<Renderer>>> = Mutex::new(Weak::new());

pub struct Device(Option<Arc<Mutex<Renderer>>>);

impl Backend for Device {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        page::ask::<Option<u32>>("openSpeaker", (), &[])
            .map(|sample_rate| (Self(None), sample_rate))
            .ok_or(())
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        *lock(&PLAYING) = Arc::downgrade(self.0.insert(Arc::new(Mutex::new(renderer))));
        Ok(())
    }
}

impl Output for Device {
    fn has_failed(&self) -> bool {
        false
    }
}

/// Gives the page the next frames, as interleaved stereo samples.
pub fn mix_for_page(frames: usize) {
    let mut samples = vec![0.0_f32; frames * 2];
    if let Some(renderer) = lock(&PLAYING).upgrade() {
        let renderer = &mut *lock(&renderer);
        renderer.on_start_processing();
        renderer.process(&mut samples, 2);
    }
    page::ask("playSamples", (), bytemuck::cast_slice(&samples))
}
