//! Streamed music, decoded as it plays.
//!
//! kira's decoding thread retries for ever after an error or an empty chunk, so this decoder returns neither. It
//! returns silence past the end of the file, and for data that cannot be read.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use kira::Frame;

use super::decoder::Decoder;
use crate::report::catch_panic_silently;

/// The most frames that one `next_chunk` returns. It is well under the 16,384 that kira buffers.
const CHUNK: usize = 1024;

/// How many frames kira has buffered in total, or `usize::MAX` once it has dropped the stream.
pub type Progress = Arc<AtomicUsize>;

pub struct Stream {
    bytes: Arc<[u8]>,
    pub sample_rate: u32,
    pub frames: usize,
    /// The part that repeats, or else the whole.
    pub looped: Range<usize>,
    /// Opened lazily by the first `next_chunk` after a seek, so that seeking costs the calling thread nothing.
    decoder: Option<Decoder>,
    /// The index in the file of the first frame in `decoded`.
    start: usize,
    decoded: Vec<Frame>,
    /// The index in the file of the next frame to return.
    position: usize,
    frames_returned: usize,
    pub progress: Progress,
}

impl Stream {
    pub fn new(bytes: Arc<[u8]>, sample_rate: u32, frames: usize, looped: Range<usize>) -> Self {
        let (decoder, decoded, progress) = Default::default();
        Self {
            bytes,
            sample_rate,
            frames,
            looped,
            decoder,
            start: 0,
            decoded,
            position: 0,
            frames_returned: 0,
            progress,
        }
    }

    fn refill(&mut self) -> Option<()> {
        if self.decoder.is_none() {
            self.start = self.decoder.insert(Decoder::open(&self.bytes).ok()?).skip_towards(self.position);
        }
        while self.start + self.decoded.len() <= self.position {
            self.start += self.decoded.len();
            self.decoded.clear();
            self.decoded = self.decoder.as_mut()?.decode()?;
        }
        Some(())
    }

    pub fn next_chunk(&mut self) -> Vec<Frame> {
        self.progress.store(self.frames_returned, Ordering::Release);
        let mut chunk = match catch_panic_silently(|| self.refill()).flatten() {
            Some(()) => self.decoded[self.position - self.start..].iter().take(CHUNK).copied().collect(),
            None => vec![Frame::ZERO; CHUNK],
        };
        // `progress` is right only if kira plays each frame once: none past the loop's end, and no chunk twice.
        let end = if self.position < self.looped.end { self.looped.end } else { self.frames };
        chunk.truncate(end.saturating_sub(self.position).min(self.looped.len() / 2).max(1));
        (self.position, self.frames_returned) =
            (self.position + chunk.len(), self.frames_returned + chunk.len());
        chunk
    }

    pub fn move_to(&mut self, frame: usize) {
        (self.decoder, self.decoded, self.position) = (None, Vec::new(), frame);
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.progress.store(usize::MAX, Ordering::Release);
    }
}
