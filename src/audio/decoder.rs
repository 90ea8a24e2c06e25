//! Decodes WAV, Ogg Vorbis, MP3 and FLAC, packet by packet.
//!
//! A position in a file is the sum of the durations of the packets before it. The length in the header may be missing
//! or an estimate, so it serves only to detect truncation. The format's own seeking is not sample-accurate, and is not
//! used.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use kira::Frame;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::well_known::{FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3};
use symphonia::core::formats::{FormatReader, TrackType, probe::Hint};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;

use super::quirks;

/// The pre-roll for a seek, in frames. A Vorbis or MP3 packet depends on those before it.
const PRE_ROLL: usize = 1 << 15;

pub struct Decoder {
    format: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    pub sample_rate: u32,
    /// The length according to the header.
    stated_frames: Option<u64>,
    /// The index of the next packet's first frame.
    position: usize,
    samples: Vec<f32>,
}

fn codec_for(format: &dyn FormatReader) -> Result<(Box<dyn AudioDecoder>, u32), Error> {
    let track = format.default_track(TrackType::Audio).ok_or(Error::Unsupported("it has no sound"))?;
    let Some(CodecParameters::Audio(audio)) = &track.codec_params else {
        return Err(Error::Unsupported("its codec is unknown"));
    };
    Ok((symphonia::default::get_codecs().make_audio_decoder(audio, &Default::default())?, track.id))
}

impl Decoder {
    pub fn open(bytes: &Arc<[u8]>) -> Result<Self, String> {
        let explain = |error| quirks::explain_error(bytes, &error);
        // Given a seekable source, symphonia estimates the length of an MP3 that states none, and drops the rest.
        let source = Box::new(ReadOnlySource::new(Cursor::new(Arc::clone(bytes))));
        let source = MediaSourceStream::new(source, Default::default());
        let probe = symphonia::default::get_probe();
        let format =
            probe.probe(&Hint::default(), source, Default::default(), Default::default()).map_err(explain)?;
        let (codec, track) = codec_for(&*format).map_err(explain)?;
        let audio = codec.codec_params();
        if audio.channels.as_ref().is_some_and(|channels| channels.count() > 2) {
            return Err("it has more than two channels; export it as mono or stereo".to_owned());
        }
        let sample_rate = audio.sample_rate.filter(|rate| (1_000..=384_000).contains(rate));
        let sample_rate = sample_rate.ok_or("its sample rate must be from 1,000 to 384,000")?;
        let stated_frames = format.default_track(TrackType::Audio).and_then(|track| track.num_frames);
        Ok(Self { format, codec, track, sample_rate, stated_frames, position: 0, samples: Vec::new() })
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, Error> {
        loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => {}
                // A chained Ogg stream: several files concatenated.
                Err(Error::ResetRequired) => {
                    (self.codec, self.track) = codec_for(&*self.format)?;
                    if self.codec.codec_params().sample_rate != Some(self.sample_rate) {
                        return Err(Error::Unsupported("its parts have different sample rates"));
                    }
                }
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
                Ok(Some(mut packet)) => {
                    if [FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3]
                        .contains(&self.format.format_info().format)
                    {
                        trim_padding(&mut packet);
                    }
                    self.position += frames_in(&packet);
                    return Ok(Some(packet));
                }
                end => return end,
            }
        }
    }

    /// Scans the packets without decoding them, so that truncation is an error at load time, not silence during
    /// playback.
    pub fn count_frames(mut self, bytes: &[u8]) -> Result<usize, String> {
        while self.next_packet().map_err(|error| quirks::explain_error(bytes, &error))?.is_some() {}
        let stated = self.stated_frames.unwrap_or(0);
        match (self.position as u64) < stated / 10 * 9 || quirks::ends_inside_a_page(bytes) {
            true => Err(quirks::explain_error(bytes, &Error::DecodeError("it is cut short"))),
            false => Ok(self.position),
        }
    }

    /// Skips packets until it is within pre-roll distance of `frame`, and returns the position reached.
    pub fn skip_towards(&mut self, frame: usize) -> usize {
        while self.position + 2 * PRE_ROLL < frame && matches!(self.next_packet(), Ok(Some(_))) {}
        self.position
    }

    /// Decodes the next packet into exactly as many frames as its duration. A damaged packet gives silence.
    pub fn decode(&mut self) -> Option<Vec<Frame>> {
        let packet = self.next_packet().ok()??;
        let mut frames = match self.codec.decode(&packet) {
            Ok(buffer) => {
                buffer.copy_to_vec_interleaved(&mut self.samples);
                let channels = buffer.spec().channels().count().max(1);
                self.samples.chunks_exact(channels).map(|own| Frame::new(own[0], own[1 % channels])).collect()
            }
            Err(_) => Vec::new(),
        };
        frames.resize(frames_in(&packet), Frame::ZERO);
        Some(frames)
    }
}

/// Subtracts the encoder's padding, which symphonia 0.6 includes in the duration of MP3 packets but of no others.
fn trim_padding(packet: &mut Packet) {
    const MAX_PADDING: u64 = 4095;
    // A larger trim is not padding, but the next of several concatenated files.
    if packet.trim_end.get() > MAX_PADDING {
        packet.trim_end = Default::default();
    }
    packet.dur = packet.dur.saturating_sub(packet.trim_start).saturating_sub(packet.trim_end);
}

fn frames_in(packet: &Packet) -> usize {
    // No valid packet is longer, though a damaged file may claim so.
    packet.dur.get().min(1 << 20) as usize
}
