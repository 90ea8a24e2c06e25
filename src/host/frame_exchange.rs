//! A triple buffer that passes frames from the update thread to the window thread.
//!
//! ```text
//! update thread --publish--> [newest] --take--> window thread
//!               <-----------  [spare] <--------
//! ```
//!
//! Each thread owns one frame, and swaps it with a shared third. A frame that is not taken in time is overwritten. The
//! lock is held only for the swap, so neither thread waits for the other's work, and the frames' memory is reused.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::stats::Timings;
use crate::draw::Frame;

pub struct TimedFrame {
    pub frame: Frame,
    pub published: Instant,
    /// The real time over which to interpolate from the previous frame. Zero turns interpolation off.
    pub interpolation_time: Duration,
}

impl Default for TimedFrame {
    fn default() -> Self {
        Self { frame: Frame::default(), published: Instant::now(), interpolation_time: Duration::ZERO }
    }
}

impl TimedFrame {
    /// The interpolation factor: 0 at the previous frame, and 1 at this one.
    pub fn progress(&self, now: Instant) -> f32 {
        let age = now.saturating_duration_since(self.published);
        if age >= self.interpolation_time { 1.0 } else { age.div_duration_f32(self.interpolation_time) }
    }
}

#[derive(Default)]
pub struct FrameExchange {
    /// The shared frame, and whether it has been published but not yet taken.
    slot: Mutex<(TimedFrame, bool)>,
    frame_times: Mutex<Timings>,
    /// Set while the update thread is in a call that cannot be interrupted, so that nothing tries to join it.
    pub is_stuck: AtomicBool,
}

impl FrameExchange {
    /// The window thread's draw times since the statistics last reset them.
    pub fn frame_times(&self) -> MutexGuard<'_, Timings> {
        self.frame_times.lock().expect("no panic while locked")
    }

    /// Publishes `frame`, and swaps in an old one for the caller to fill next.
    pub fn publish(&self, frame: &mut TimedFrame) {
        let (middle, is_new) = &mut *self.slot.lock().expect("no panic while locked");
        std::mem::swap(middle, frame);
        *is_new = true;
    }

    /// Swaps `frame` for the newest one. Returns false, and leaves it unchanged, if nothing new was published.
    pub fn take(&self, frame: &mut TimedFrame) -> bool {
        let (middle, is_new) = &mut *self.slot.lock().expect("no panic while locked");
        if *is_new {
            std::mem::swap(middle, frame);
        }
        std::mem::take(is_new)
    }
}
