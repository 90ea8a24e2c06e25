//! Workarounds for sound files that bend their format's rules, and error messages for unsupported ones.

use symphonia::core::errors::Error;

/// Returns a copy of the file that symphonia can decode.
pub fn repair(bytes: &[u8]) -> Vec<u8> {
    minimal_wav(bytes).unwrap_or_else(|| strip_trailing_tags(bytes).to_vec())
}

/// Strips trailing ID3v1 and APE tags. Taggers append them even to FLAC files, where they corrupt the last frame.
fn strip_trailing_tags(bytes: &[u8]) -> &[u8] {
    let bytes = bytes
        .split_last_chunk::<128>()
        .filter(|(_, tag)| tag.starts_with(b"TAG"))
        .map_or(bytes, |(sound, _)| sound);
    let ape = bytes.last_chunk::<32>().filter(|footer| footer.starts_with(b"APETAGEX"));
    let length =
        ape.and_then(|footer| Some(word_at(footer, 12)? as usize + usize::from(footer[23] >> 7) * 32));
    &bytes[..bytes.len().saturating_sub(length.unwrap_or(0))]
}

fn word_at(bytes: &[u8], place: usize) -> Option<u32> {
    bytes.get(place..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// The offset of the named RIFF chunk's data.
fn wav_chunk(bytes: &[u8], name: &[u8; 4]) -> Option<usize> {
    let mut place = (bytes.starts_with(b"RIFF") || bytes.starts_with(b"RF64")).then_some(12usize)?;
    while bytes.get(place..place + 8)?[..4] != *name {
        place += 8 + (word_at(bytes, place + 4)? as usize).next_multiple_of(2);
    }
    Some(place + 8)
}

fn wav_format(bytes: &[u8]) -> Option<&[u8]> {
    let start = wav_chunk(bytes, b"fmt ")?;
    bytes.get(start..)?.get(..word_at(bytes, start - 4)? as usize).filter(|format| format.len() >= 16)
}

/// Rewrites a WAV file with only a minimal "fmt " chunk and the "data" chunk. Returns `None` if either is missing.
fn minimal_wav(bytes: &[u8]) -> Option<Vec<u8>> {
    let (format, data) = (wav_format(bytes)?, wav_chunk(bytes, b"data")?);
    let format = match (&format[..2], format.get(24..26), format.get(40..)) {
        ([1 | 3, 0], ..) => format[..16].to_vec(),
        // ADPCM wrapped in WAVE_FORMAT_EXTENSIBLE.
        ([0xfe, 0xff], Some(tag @ [2 | 0x11, 0]), Some(own)) => {
            [tag, &format[2..16], &(own.len() as u16).to_le_bytes(), own].concat()
        }
        _ => format.to_vec(),
    };
    // A program that writes to a pipe cannot go back to fill the lengths in, and leaves 0 or about 2 or 4 GB.
    let stated = word_at(bytes, data - 4).filter(|length| (1..0x7000_0000).contains(length));
    let (length, format_length) = (stated.unwrap_or((bytes.len() - data) as u32), format.len() as u32);
    let [whole, format_length, length] =
        [20 + format_length + length, format_length, length].map(u32::to_le_bytes);
    Some(
        [b"RIFF", &whole[..], b"WAVEfmt ", &format_length, &format, b"data", &length, &bytes[data..]]
            .concat(),
    )
}

/// The true frame count. ADPCM pads its last block, and the "fact" chunk has the length without the padding.
pub fn without_padding(bytes: &[u8], frames: usize) -> usize {
    let block = wav_format(bytes).filter(|format| format[14] == 4).map(|format| usize::from(format[13]) << 9);
    let stated =
        wav_chunk(bytes, b"fact").and_then(|place| word_at(bytes, place)).map(|stated| stated as usize);
    stated
        .zip(block)
        .filter(|(stated, block)| (frames.saturating_sub(*block)..frames).contains(stated))
        .map_or(frames, |(stated, _)| stated)
}

/// Detects a truncated Ogg file. The format has no total length, but each page states its own.
pub fn ends_inside_a_page(bytes: &[u8]) -> bool {
    let last = bytes.starts_with(b"OggS").then(|| memchr::memmem::rfind(bytes, b"OggS\0")).flatten();
    last.is_some_and(|start| {
        let (page, parts) = (&bytes[start..], bytes.get(start + 26).map_or(0, |&count| usize::from(count)));
        let lengths = page.get(27..27 + parts);
        lengths.is_none_or(|lengths| {
            27 + parts + lengths.iter().map(|&part| usize::from(part)).sum::<usize>() > page.len()
        })
    })
}

pub fn explain_error(bytes: &[u8], error: &Error) -> String {
    match unsupported_codec(bytes) {
        _ if bytes.is_empty() => "the file is empty".to_owned(),
        Some(codec) => {
            format!("it is {codec}, which is not supported; export it as Ogg Vorbis, FLAC, MP3 or PCM WAV")
        }
        None => format!("it is not a whole WAV, Ogg Vorbis, MP3 or FLAC file ({error})"),
    }
}

fn unsupported_codec(bytes: &[u8]) -> Option<String> {
    const SIGNATURES: [(usize, &[u8], &str); 16] = [
        (28, b"OpusHead", "Opus"),
        (28, b"Speex", "Speex"),
        (4, b"ftyp", "AAC or ALAC in MP4"),
        (0, b"\xff\xf1", "AAC"),
        (0, b"\xff\xf9", "AAC"),
        (0, b"\x0b\x77", "AC-3"),
        (0, b"\x30\x26\xb2\x75", "WMA"),
        (0, b"\x1a\x45\xdf\xa3", "WebM or Matroska"),
        (0, b"\xff\xfc", "MP2"),
        (0, b"\xff\xfd", "MP2"),
        (0, b"\xff\xf5", "MP2"),
        (0, b"RIFX", "big-endian WAV"),
        (0, b"FORM", "AIFF"),
        (0, b"caff", "CAF"),
        (0, b"MThd", "MIDI"),
        (0, b"wvpk", "WavPack"),
    ];
    let id3_length = bytes.strip_prefix(b"ID3").and_then(|tag| tag.get(3..7));
    let start =
        id3_length.map_or(0, |length| 10 + length.iter().fold(0, |sum, &part| sum << 7 | usize::from(part)));
    let has = |place: usize, mark| bytes.get(start + place..).is_some_and(|rest| rest.starts_with(mark));
    let in_wav = || match word_at(bytes, wav_chunk(bytes, b"fmt ")?)? as u16 {
        1 | 2 | 3 | 6 | 7 | 0x11 | 0xfffe => None,
        0x20 => Some("Yamaha ADPCM in WAV".to_owned()),
        0x31 => Some("GSM in WAV".to_owned()),
        0x55 => Some("MP3 in WAV".to_owned()),
        0xff => Some("AAC in WAV".to_owned()),
        tag => Some(format!("the codec {tag:#06x} in WAV")),
    };
    SIGNATURES
        .iter()
        .find(|(place, mark, _)| has(*place, mark))
        .map(|(.., name)| (*name).to_owned())
        .or_else(in_wav)
}
