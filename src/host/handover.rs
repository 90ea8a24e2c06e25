//! How frames get from the update thread to the window's.
//!
//! ```text
//! update thread --publish--> [newest] --take--> window thread
//!               <-----------  [spare] <--------
//! ```
//!
//! A frame that is not taken in time is overwritten. The lock is held only to swap, so neither thread
//! waits for the other's work, and the three frames' memory is used over and over.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::stats::Timings;
use crate::draw::Frame;

pub struct TimedFrame {
    pub frame: Frame,
    pub published: Instant,
    /// How long to take over the way from the tick before; zero for a still picture.
    pub span: Duration,
}

impl Default for TimedFrame {
    fn default() -> Self {
        Self { frame: Frame::default(), published: Instant::now(), span: Duration::ZERO }
    }
}

impl TimedFrame {
    /// From 0 at the tick before to 1 at the frame's own.
    pub fn progress(&self, now: Instant) -> f32 {
        let age = now.saturating_duration_since(self.published);
        if age >= self.span { 1.0 } else { age.div_duration_f32(self.span) }
    }
}

#[derive(Default)]
pub struct Handover {
    /// The frame in the middle, and whether it is still to be taken.
    slot: Mutex<(TimedFrame, bool)>,
    frame_times: Mutex<Timings>,
    /// The update thread is in a call that cannot be stopped, so nothing may wait for it.
    pub is_stuck: AtomicBool,
}

impl Handover {
    /// How long the window took over each frame, since somebody last took these.
    pub fn frame_times(&self) -> MutexGuard<'_, Timings> {
        self.frame_times.lock().expect("no panic while locked")
    }

    /// Leaves an old frame in `frame`, to be filled next.
    pub fn publish(&self, frame: &mut TimedFrame) {
        let (middle, is_new) = &mut *self.slot.lock().expect("no panic while locked");
        std::mem::swap(middle, frame);
        *is_new = true;
    }

    /// Replaces `frame` with the newest, if there is one.
    pub fn take(&self, frame: &mut TimedFrame) -> bool {
        let (middle, is_new) = &mut *self.slot.lock().expect("no panic while locked");
        if *is_new {
            std::mem::swap(middle, frame);
        }
        std::mem::take(is_new)
    }
}
