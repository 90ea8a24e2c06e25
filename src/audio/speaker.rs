//! The system's output, which may be missing, go away and come back.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use kira::backend::Backend;
use kira::clock::{ClockHandle, ClockSpeed};
use kira::{AudioManager, DefaultBackend, Panning, Tween};

use super::{Clip, Handle, Voice, open};

/// A device that has asked for no samples for this long is given up, and one is looked for this often.
const PATIENCE: Duration = Duration::from_secs(2);

macro_rules! with_handle {
    ($handle:expr, $name:ident => $work:expr) => {
        match $handle {
            Handle::Whole($name) => $work,
            Handle::Streamed($name) => $work,
        }
    };
}

pub struct Speaker<B: Backend = DefaultBackend> {
    /// With a clock that runs for as long as it takes samples.
    device: Option<(AudioManager<B>, ClockHandle)>,
    /// When it was last looked for or checked, and its clock then. Nothing until the first sound.
    last_check: Option<(Instant, u64)>,
    handles: HashMap<u64, Handle>,
    is_worth_a_try: fn() -> bool,
}

impl Default for Speaker {
    fn default() -> Self {
        Self::new(has_sound_card)
    }
}

/// Each try without one makes ALSA complain on stderr.
fn has_sound_card() -> bool {
    let is_output = |entry: std::fs::DirEntry| entry.file_name().to_string_lossy().starts_with("pcm");
    !cfg!(target_os = "linux")
        || std::fs::read_dir("/dev/snd").is_ok_and(|entries| entries.flatten().any(is_output))
}

impl<B: Backend<Settings: Default>> Speaker<B> {
    fn new(is_worth_a_try: fn() -> bool) -> Self {
        Self { device: None, last_check: None, handles: HashMap::new(), is_worth_a_try }
    }

    fn open(&mut self, now: Instant) {
        self.last_check = Some((now, 0));
        self.device = open().and_then(|mut manager: AudioManager<B>| {
            let mut clock = manager.add_clock(ClockSpeed::TicksPerSecond(100.0)).ok()?;
            clock.start();
            Some((manager, clock))
        });
    }

    /// Says whether there is a new device, on which every voice has to be started again.
    pub fn check(&mut self, now: Instant) -> bool {
        let Some((_, old_ticks)) = self.last_check.filter(|(then, _)| now - *then >= PATIENCE) else {
            return false;
        };
        let ticks = self.device.as_ref().map_or(old_ticks, |(_, clock)| clock.time().ticks);
        self.last_check = Some((now, ticks));
        if ticks != old_ticks {
            return false;
        }
        let had_one = self.device.take().is_some();
        self.handles.clear();
        if had_one || (self.is_worth_a_try)() {
            self.open(now);
        }
        self.device.is_some()
    }

    pub fn start(&mut self, id: u64, clip: &Clip, voice: Voice) {
        if self.last_check.is_none() {
            self.open(Instant::now());
        }
        let handle = self.device.as_mut().and_then(|(manager, _)| clip.play(manager, voice, true));
        self.handles.extend(handle.map(|handle| (id, handle)));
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

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};

    use kira::backend::Renderer;

    use super::*;

    thread_local! {
        static IS_PLUGGED: Cell<bool> = const { Cell::new(false) };
        static OUTPUT: RefCell<Option<Renderer>> = const { RefCell::new(None) };
    }

    struct Plug;

    impl Backend for Plug {
        type Settings = ();
        type Error = ();

        fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
            if IS_PLUGGED.get() { Ok((Self, 8000)) } else { Err(()) }
        }

        fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
            OUTPUT.set(Some(renderer));
            Ok(())
        }
    }

    fn loudness() -> f32 {
        let mut samples = [0.0; 800];
        OUTPUT.with_borrow_mut(|output| {
            for renderer in output.iter_mut() {
                for _ in 0..2 {
                    renderer.on_start_processing();
                    renderer.process(&mut samples, 2);
                }
            }
        });
        samples.iter().fold(0.0, |loudest, sample| sample.abs().max(loudest))
    }

    #[test]
    fn sound_comes_back_with_the_device() {
        let clip = Clip::decode(include_bytes!("../../examples/sound/chime.wav"), false).unwrap();
        let voice = Voice { position: 0.0, volume: 1.0, pitch: 1.0, pan: 0.0, loops: true };
        let mut speaker = Speaker::<Plug>::new(|| IS_PLUGGED.get());
        speaker.start(1, &clip, voice);
        let mut times = (1..).map(|step| Instant::now() + PATIENCE * step);
        for id in 2..4 {
            assert!(!speaker.check(times.next().unwrap()) && loudness() == 0.0);
            IS_PLUGGED.set(true);
            assert!(speaker.check(times.next().unwrap()));
            speaker.start(id, &clip, voice);
            assert!(loudness() > 0.05);
            assert!(!speaker.check(times.next().unwrap()) && loudness() > 0.0);

            IS_PLUGGED.set(false);
            OUTPUT.set(None);
            assert!(!speaker.check(times.next().unwrap()));
            speaker.adjust(id, voice);
        }
    }
}
