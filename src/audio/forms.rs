//! The ways in which real sound files differ from what their formats ask for.

use symphonia::core::errors::Error;

/// The file, as the decoder can take it.
pub fn mend(bytes: &[u8]) -> Vec<u8> {
    if let Some(data) = wav_chunk(bytes, b"data") {
        return with_wav_lengths(bytes, data);
    }
    // Taggers append ID3v1 to FLAC files too, where it would spoil the last frame.
    match bytes.split_last_chunk::<128>() {
        Some((sound, tag)) if tag.starts_with(b"TAG") => sound.to_vec(),
        _ => bytes.to_vec(),
    }
}

fn word_at(bytes: &[u8], place: usize) -> Option<u32> {
    bytes.get(place..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// Where its contents begin.
fn wav_chunk(bytes: &[u8], name: &[u8; 4]) -> Option<usize> {
    let mut place = (bytes.starts_with(b"RIFF") || bytes.starts_with(b"RF64")).then_some(12usize)?;
    while bytes.get(place..place + 8)?[..4] != *name {
        place += 8 + (word_at(bytes, place + 4)? as usize).next_multiple_of(2);
    }
    Some(place + 8)
}

/// A program that writes to a pipe cannot go back to fill the lengths in, and leaves 0 or about 2 or 4 GB.
fn with_wav_lengths(bytes: &[u8], data: usize) -> Vec<u8> {
    let mut mended = bytes.to_vec();
    let stated = word_at(bytes, data - 4).filter(|length| (1..0x7000_0000).contains(length));
    let length = stated.unwrap_or((bytes.len() - data) as u32);
    mended[..4].copy_from_slice(b"RIFF");
    mended[4..8].copy_from_slice(&(data as u32 - 8 + length).to_le_bytes());
    mended[data - 4..data].copy_from_slice(&length.to_le_bytes());
    mended
}

pub fn explain_refusal(bytes: &[u8], error: &Error) -> String {
    match refused_codec(bytes) {
        _ if bytes.is_empty() => "the file is empty".to_owned(),
        Some(codec) => {
            format!("it is {codec}, which is not supported; export it as Ogg Vorbis, FLAC, MP3 or PCM WAV")
        }
        None => format!("it is not a whole WAV, Ogg Vorbis, MP3 or FLAC file ({error})"),
    }
}

fn refused_codec(bytes: &[u8]) -> Option<String> {
    const MARKS: [(usize, &[u8], &str); 12] = [
        (28, b"OpusHead", "Opus"),
        (28, b"Speex", "Speex"),
        (4, b"ftyp", "AAC or ALAC in MP4"),
        (0, b"\xff\xf1", "AAC"),
        (0, b"\xff\xf9", "AAC"),
        (0, b"\x0b\x77", "AC-3"),
        (0, b"\x30\x26\xb2\x75", "WMA"),
        (0, b"\x1a\x45\xdf\xa3", "WebM or Matroska"),
        (0, b"FORM", "AIFF"),
        (0, b"caff", "CAF"),
        (0, b"MThd", "MIDI"),
        (0, b"wvpk", "WavPack"),
    ];
    let has = |place: usize, mark| bytes.get(place..).is_some_and(|rest| rest.starts_with(mark));
    let in_wav = || match word_at(bytes, wav_chunk(bytes, b"fmt ")?)? as u16 {
        1 | 2 | 3 | 6 | 7 | 0x11 | 0xfffe => None,
        0x20 => Some("Yamaha ADPCM in WAV".to_owned()),
        0x31 => Some("GSM in WAV".to_owned()),
        0x55 => Some("MP3 in WAV".to_owned()),
        tag => Some(format!("the codec {tag:#06x} in WAV")),
    };
    MARKS
        .iter()
        .find(|(place, mark, _)| has(*place, mark))
        .map(|(.., name)| (*name).to_owned())
        .or_else(in_wav)
}
