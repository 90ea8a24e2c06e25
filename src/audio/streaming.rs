//! Plays a stream through kira, which decodes it ahead on a thread.

use std::convert::Infallible;

use kira::sound::Region;
use kira::sound::streaming::{Decoder, StreamingSoundData, StreamingSoundHandle};
use kira::{Frame, Panning};

use super::Voice;
use super::stream::Stream;

pub type StreamHandle = StreamingSoundHandle<Infallible>;

/// `repeated` is the stream's own loop, if the voice has one.
pub fn sound_of(stream: Stream, voice: Voice, repeated: Option<Region>) -> StreamingSoundData<Infallible> {
    StreamingSoundData::from_decoder(stream)
        .start_position(voice.position)
        .volume(voice.decibels())
        .playback_rate(voice.pitch)
        .panning(Panning(voice.pan))
        .loop_region(repeated)
}

impl Decoder for Stream {
    type Error = Infallible;

    fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    fn num_frames(&self) -> usize {
        self.frames
    }

    fn decode(&mut self) -> Result<Vec<Frame>, Infallible> {
        Ok(self.next_chunk())
    }

    fn seek(&mut self, frame: usize) -> Result<usize, Infallible> {
        self.move_to(frame);
        Ok(frame)
    }
}
