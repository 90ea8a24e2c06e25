//! Tracker modules: MOD, XM, S3M and IT. A module is rendered to samples at load time, and then plays like any sound.

use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use xmrs::prelude::Module;
use xmrsplayer::xmrsplayer::XmrsPlayer;

const SAMPLE_RATE: u32 = 44_100;

/// Returns `None` if the file is not a tracker module.
pub fn render(bytes: &[u8], longest_seconds: f64) -> Result<Option<StaticSoundData>, String> {
    let has = |at: usize, mark: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    let is_recorded = [&b"RIFF"[..], b"OggS", b"fLaC", b"ID3"].into_iter().any(|mark| has(0, mark));
    let is_mod =
        [&b"M.K."[..], b"M!K!", b"FLT4"].into_iter().any(|mark| has(1080, mark)) || has(1081, b"CHN");
    let module = match () {
        () if is_recorded => return Ok(None),
        () if has(0, b"Extended Module") => Module::load_xm(bytes),
        () if has(0, b"IMPM") => Module::load_it(bytes),
        () if has(44, b"SCRM") => Module::load_s3m(bytes),
        () if is_mod => Module::load_mod(bytes),
        () => return Ok(None),
    };
    let module = module.map_err(|error| format!("the tracker module is damaged ({error:?})"))?;
    let mut player = XmrsPlayer::new(&module, SAMPLE_RATE, 0);
    let (seconds, scale) = (player.duration_seconds(), |sample: i16| f32::from(sample) / 32_768.0);
    if seconds > longest_seconds {
        return Err(format!("it is {seconds:.0} s long, and a tracker module may be {longest_seconds}"));
    }
    let frames =
        std::iter::from_fn(|| player.sample(true)).map(|(left, right)| Frame::new(scale(left), scale(right)));
    let frames = frames.take((seconds * f64::from(SAMPLE_RATE)).round() as usize).collect();
    Ok(Some(StaticSoundData { sample_rate: SAMPLE_RATE, frames, settings: Default::default(), slice: None }))
}
