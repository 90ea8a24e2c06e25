//! A sound file, decoded whole or kept to be streamed.

use std::sync::Arc;

use kira::Panning;
use kira::backend::Backend;
use kira::sound::static_sound::StaticSoundData;
use kira::sound::{EndPosition, PlaybackPosition, Region};

use super::buses::Mixer;
use super::decoder::Decoder;
use super::stream::Stream;
use super::{Handle, Voice, quirks, streaming, tracker};

/// Decoded, ten minutes take 230 MB.
const LONGEST_WHOLE_SECONDS: f64 = 600.0;
/// Shorter music is decoded whole, because a stream reopens its decoder each time it loops.
const MIN_STREAMED_FRAMES: usize = 4096;

pub struct Clip {
    pub seconds: f64,
    pub(super) sample_rate: u32,
    data: Data,
}

enum Data {
    Whole(Box<StaticSoundData>),
    Encoded { bytes: Arc<[u8]>, frames: usize },
}

impl Clip {
    pub fn decode(bytes: &[u8], is_streamed: bool) -> Result<Self, String> {
        let clip = match tracker::render(bytes, LONGEST_WHOLE_SECONDS)? {
            Some(whole) => Self::whole(whole),
            None => Self::recorded(bytes, is_streamed)?,
        };
        if clip.seconds > 0.0 { Ok(clip) } else { Err("it has no samples".to_owned()) }
    }

    fn whole(whole: StaticSoundData) -> Self {
        let seconds = whole.frames.len() as f64 / f64::from(whole.sample_rate);
        Self { seconds, sample_rate: whole.sample_rate, data: Data::Whole(Box::new(whole)) }
    }

    fn recorded(file: &[u8], is_streamed: bool) -> Result<Self, String> {
        let bytes: Arc<[u8]> = quirks::repair(file).into();
        let (mut decoder, frames) = (Decoder::open(&bytes)?, Decoder::open(&bytes)?.count_frames(&bytes)?);
        let (sample_rate, frames) = (decoder.sample_rate, quirks::without_padding(file, frames));
        let seconds = frames as f64 / f64::from(sample_rate);
        if is_streamed && frames >= MIN_STREAMED_FRAMES {
            return Ok(Self { seconds, sample_rate, data: Data::Encoded { bytes, frames } });
        } else if seconds > LONGEST_WHOLE_SECONDS {
            return Err(format!(
                "it is {seconds:.0} s long, and a sound may be {LONGEST_WHOLE_SECONDS}; use load.music"
            ));
        }
        let frames = std::iter::from_fn(|| decoder.decode()).flatten().take(frames).collect();
        Ok(Self::whole(StaticSoundData { sample_rate, frames, settings: Default::default(), slice: None }))
    }

    pub(super) fn play<B: Backend>(&self, mixer: &mut Mixer<B>, voice: Voice) -> Option<Handle> {
        // kira never finishes with a loop that holds no frame.
        let frames = (self.seconds * f64::from(self.sample_rate)).round() as usize;
        let [start, end] = [voice.loop_start, voice.loop_end]
            .map(|seconds| (seconds * f64::from(self.sample_rate)).round() as usize);
        let (start, end) = (start.min(frames - 1), end.clamp(start.min(frames - 1) + 1, frames));
        let region = Region {
            start: PlaybackPosition::Samples(start),
            end: EndPosition::Custom(PlaybackPosition::Samples(end)),
        };
        let repeated = voice.loops.then_some(region);
        match &self.data {
            Data::Whole(whole) => {
                let sound = whole
                    .start_position(voice.position)
                    .volume(voice.decibels())
                    .playback_rate(voice.pitch)
                    .panning(Panning(voice.pan))
                    .loop_region(repeated);
                mixer.play(voice.bus, sound).map(Handle::Whole)
            }
            Data::Encoded { bytes, frames } => {
                let looped = if voice.loops { start..end } else { 0..*frames };
                let stream = Stream::new(Arc::clone(bytes), self.sample_rate, *frames, looped);
                let progress = Arc::clone(&stream.progress);
                let handle = mixer.play(voice.bus, streaming::sound_of(stream, voice, repeated))?;
                Some(Handle::Streamed(handle, progress))
            }
        }
    }
}
