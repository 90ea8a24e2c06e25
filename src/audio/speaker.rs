//! Plays voices on the system's output device, which may be missing, unplugged or reconnected.
//!
//! A kira clock advances only while the device pulls samples, so it serves as a heartbeat. If it stalls or the device
//! reports an error, the device is reopened on another thread, and the caller restarts every voice.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use kira::backend::Backend;
use kira::clock::{ClockHandle, ClockSpeed};
use kira::{Panning, Tween};

use super::buses::Mixer;
use super::device::Device;
use super::{BusEffects, Clip, Handle, Voice};
use crate::system::spawn;

/// A device that pulls no samples for this long is closed. It is also the interval between attempts to open one.
const STALL_TIMEOUT: Duration = Duration::from_secs(2);
/// How long the first sound waits for a device, so that its start is heard.
const FIRST_WAIT: Duration = Duration::from_millis(500);

macro_rules! with_handle {
    ($handle:expr, $name:ident => $work:expr) => {
        match $handle {
            Handle::Whole($name) => $work,
            Handle::Streamed($name, _) => $work,
        }
    };
}

/// What `Speaker` needs beyond kira's backend.
pub trait Output: Backend<Settings: Default> + Send + 'static {
    fn has_failed(&self) -> bool;
}

/// An open device, and a clock that advances while the device pulls samples.
type Opened<B> = (Mixer<B>, ClockHandle);

pub struct Speaker<B: Output = Device> {
    device: Option<Opened<B>>,
    /// The pending attempt to open a device. It runs on another thread, so that a hung sound server cannot block the
    /// game.
    search: Option<Receiver<Opened<B>>>,
    /// The time of the last check or attempt to open, and the device's clock then. `None` until the first sound.
    last_check: Option<(Instant, u64)>,
    handles: HashMap<u64, Handle>,
    buses: Vec<BusEffects>,
}

impl<B: Output> Default for Speaker<B> {
    fn default() -> Self {
        Self { device: None, search: None, last_check: None, handles: HashMap::new(), buses: Vec::new() }
    }
}

impl<B: Output> Speaker<B> {
    fn begin_reopen(&mut self, now: Instant) -> &Receiver<Opened<B>> {
        let ((found, search), old) = (channel(), self.device.take());
        self.last_check = Some((now, 0));
        self.handles.clear();
        let buses = self.buses.clone();
        let look = move || {
            drop(old);
            let mut mixer = Mixer::<B>::open(&buses)?;
            let mut clock = mixer.manager.add_clock(ClockSpeed::TicksPerSecond(100.0)).ok()?;
            clock.start();
            found.send((mixer, clock)).ok()
        };
        spawn("speaker", || _ = look());
        self.search.insert(search)
    }

    /// Polls the device's health. Returns `true` if a new device has opened, on which every voice must be restarted.
    pub fn check(&mut self, now: Instant) -> bool {
        match self.search.as_ref().map(Receiver::try_recv) {
            Some(Ok(mut device)) => {
                device.0.set_buses(&self.buses);
                (self.device, self.search, self.last_check) = (Some(device), None, Some((now, 0)));
                return true;
            }
            Some(Err(TryRecvError::Empty)) => return false,
            _ => self.search = None,
        }
        let Some((then, old_ticks)) = self.last_check else { return false };
        let ticks = self.device.as_ref().map_or(old_ticks, |(_, clock)| clock.time().ticks);
        let has_failed =
            self.device.as_mut().is_some_and(|(mixer, _)| mixer.manager.backend_mut().has_failed());
        if now - then >= if has_failed { STALL_TIMEOUT / 8 } else { STALL_TIMEOUT } {
            self.last_check = Some((now, ticks));
            if has_failed || ticks == old_ticks {
                self.begin_reopen(now);
            }
        }
        false
    }

    pub fn start(&mut self, id: u64, clip: &Clip, voice: Voice) {
        if self.last_check.is_none() {
            self.device = self.begin_reopen(Instant::now()).recv_timeout(FIRST_WAIT).ok();
        }
        let handle = self.device.as_mut().and_then(|(mixer, _)| clip.play(mixer, voice));
        self.handles.extend(handle.map(|handle| (id, handle)));
    }

    pub fn set_buses(&mut self, buses: Vec<BusEffects>) {
        self.device.iter_mut().for_each(|(mixer, _)| mixer.set_buses(&buses));
        self.buses = buses;
    }

    pub fn adjust(&mut self, id: u64, voice: Voice) {
        let Some(handle) = self.handles.get_mut(&id) else { return };
        with_handle!(handle, handle => {
            handle.set_volume(voice.decibels(), Tween::default());
            handle.set_playback_rate(voice.pitch, Tween::default());
            handle.set_panning(Panning(voice.pan), Tween::default());
        });
    }

    /// Only a voice that is cut short is stopped. One that ended naturally plays out, since the device lags behind the
    /// game.
    pub fn end(&mut self, id: u64, is_cut_short: bool) {
        if let Some(mut handle) = self.handles.remove(&id).filter(|_| is_cut_short) {
            with_handle!(&mut handle, handle => handle.stop(Tween::default()));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;
    use std::sync::atomic::{AtomicBool, Ordering};

    use kira::backend::Renderer;

    use super::*;

    static IS_PLUGGED: AtomicBool = AtomicBool::new(false);
    static OUTPUT: Mutex<Option<Renderer>> = Mutex::new(None);

    struct Plug;

    impl Backend for Plug {
        type Settings = ();
        type Error = ();

        fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
            if IS_PLUGGED.load(Ordering::Relaxed) { Ok((Self, 8000)) } else { Err(()) }
        }

        fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
            *OUTPUT.lock().unwrap() = Some(renderer);
            Ok(())
        }
    }

    impl Output for Plug {
        fn has_failed(&self) -> bool {
            false
        }
    }

    fn loudness() -> f32 {
        let mut samples = [0.0; 800];
        for renderer in OUTPUT.lock().unwrap().iter_mut() {
            for _ in 0..2 {
                renderer.on_start_processing();
                renderer.process(&mut samples, 2);
            }
        }
        samples.iter().fold(0.0, |loudest, sample| sample.abs().max(loudest))
    }

    #[test]
    fn sound_comes_back_with_the_device() {
        let clip = Clip::decode(include_bytes!("../../examples/sound/chime.wav"), false).unwrap();
        let voice = Voice {
            position: 0.0,
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            loops: true,
            loop_start: 0.0,
            loop_end: clip.seconds,
            bus: 0,
        };
        let mut speaker = Speaker::<Plug>::default();
        speaker.start(1, &clip, voice);
        let mut times = (1..).map(|step| Instant::now() + STALL_TIMEOUT * step);
        let mut finds_one = |speaker: &mut Speaker<Plug>| {
            let now = times.next().unwrap();
            let mut is_new = speaker.check(now);
            while speaker.search.is_some() {
                is_new = speaker.check(now);
            }
            is_new
        };
        for id in 2..4 {
            assert!(!finds_one(&mut speaker) && loudness() == 0.0);
            IS_PLUGGED.store(true, Ordering::Relaxed);
            assert!(finds_one(&mut speaker));
            speaker.start(id, &clip, voice);
            assert!(loudness() > 0.05);
            assert!(!finds_one(&mut speaker) && loudness() > 0.0);

            IS_PLUGGED.store(false, Ordering::Relaxed);
            *OUTPUT.lock().unwrap() = None;
            assert!(!finds_one(&mut speaker));
            speaker.adjust(id, voice);
        }
    }
}
