//! A sound file, decoded whole or kept to be streamed.

use std::io::Cursor;
use std::sync::Arc;

use kira::backend::Backend;
use kira::sound::static_sound::StaticSoundData;
use kira::sound::streaming::StreamingSoundData;
use kira::sound::{FromFileError, Region};
use kira::{AudioManager, Panning};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::{TrackType, probe::Hint};
use symphonia::core::io::MediaSourceStream;

use super::{Handle, Voice, tracker};

/// Decoded, ten minutes take 230 MB.
const LONGEST_WHOLE_SECONDS: f64 = 600.0;

pub struct Clip {
    pub seconds: f64,
    data: Data,
}

enum Data {
    Whole(Box<StaticSoundData>),
    Packed(Arc<[u8]>),
}

impl Clip {
    pub fn decode(bytes: &[u8], is_streamed: bool) -> Result<Self, String> {
        let explain = |error: FromFileError| match error {
            _ if bytes.is_empty() => "the file is empty".to_owned(),
            FromFileError::UnsupportedChannelConfiguration => {
                "it has more than two channels; export it as mono or stereo".to_owned()
            }
            error => format!("it is not a whole WAV, Ogg Vorbis, MP3 or FLAC file ({error})"),
        };
        let packed: Arc<[u8]> = without_trailing_tag(bytes).into();
        let stated = StreamingSoundData::from_cursor(Cursor::new(Arc::clone(&packed)))
            .map(|data| data.duration().as_secs_f64());
        let clip = match stated {
            _ if let Some(whole) = tracker::render(bytes, LONGEST_WHOLE_SECONDS)? => {
                Self { seconds: whole.duration().as_secs_f64(), data: Data::Whole(Box::new(whole)) }
            }
            Ok(seconds) if is_streamed && seconds > 0.0 => {
                check_stream(Arc::clone(&packed)).map_err(explain)?;
                Self { seconds, data: Data::Packed(packed) }
            }
            Ok(seconds) if seconds > LONGEST_WHOLE_SECONDS => {
                return Err(format!(
                    "it is {seconds:.0} s long, and a sound may be {LONGEST_WHOLE_SECONDS}; use load.music"
                ));
            }
            // Also music that does not state its length.
            _ => {
                let whole = StaticSoundData::from_cursor(Cursor::new(packed)).map_err(explain)?;
                Self { seconds: whole.duration().as_secs_f64(), data: Data::Whole(Box::new(whole)) }
            }
        };
        if clip.seconds > 0.0 { Ok(clip) } else { Err("it has no samples".to_owned()) }
    }

    /// Streaming decodes on a thread of its own, so what has to repeat exactly does without.
    pub(super) fn play<B: Backend>(
        &self,
        manager: &mut AudioManager<B>,
        voice: Voice,
        may_stream: bool,
    ) -> Option<Handle> {
        macro_rules! set_up {
            ($data:expr) => {
                $data
                    .start_position(voice.position)
                    .volume(voice.decibels())
                    .playback_rate(voice.pitch)
                    .panning(Panning(voice.pan))
                    .loop_region(voice.loops.then(|| Region::from(..)))
            };
        }
        let whole = match &self.data {
            Data::Whole(whole) => StaticSoundData::clone(whole),
            Data::Packed(bytes) if may_stream => {
                let stream = StreamingSoundData::from_cursor(Cursor::new(Arc::clone(bytes))).ok()?;
                return manager.play(set_up!(stream)).ok().map(Handle::Streamed);
            }
            Data::Packed(bytes) => StaticSoundData::from_cursor(Cursor::new(Arc::clone(bytes))).ok()?,
        };
        manager.play(set_up!(whole)).ok().map(Handle::Whole)
    }
}

/// Taggers append ID3v1 to FLAC files too, where it would spoil the last frame.
fn without_trailing_tag(bytes: &[u8]) -> &[u8] {
    match bytes.split_last_chunk::<128>() {
        Some((sound, tag)) if tag.starts_with(b"TAG") && !bytes.starts_with(b"RIFF") => sound,
        _ => bytes,
    }
}

/// Finds, without decoding, what would otherwise be silence in the middle of play.
fn check_stream(bytes: Arc<[u8]>) -> Result<(), FromFileError> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut format = symphonia::default::get_probe().probe(
        &Hint::default(),
        source,
        Default::default(),
        Default::default(),
    )?;
    let track = format.default_track(TrackType::Audio).ok_or(FromFileError::NoDefaultTrack)?.clone();
    if let Some(CodecParameters::Audio(audio)) = &track.codec_params
        && audio.channels.as_ref().is_some_and(|channels| channels.count() > 2)
    {
        return Err(FromFileError::UnsupportedChannelConfiguration);
    }
    let mut frames = 0;
    while let Some(packet) = format.next_packet()? {
        frames += if packet.track_id == track.id { packet.dur.get() } else { 0 };
    }
    // An MP3's length may be an estimate.
    match frames < track.num_frames.unwrap_or(0) / 10 * 9 {
        true => Err(Error::DecodeError("it is cut short").into()),
        false => Ok(()),
    }
}
