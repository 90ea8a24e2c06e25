//! streaming.rs for a browser, where kira has no streams. This one is decoded as the mixer asks for it.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use kira::info::Info;
use kira::sound::{Region, Sound, SoundData};
use kira::{Decibels, Frame, Panning, Parameter, Tween, Value, interpolate_frame};

use super::Voice;
use super::stream::Stream;
use crate::files::lock;

/// The bits of a stream's state that the game changes.
struct Controls {
    volume: Parameter<Decibels>,
    pitch: Parameter<f64>,
    pan: Parameter<Panning>,
    /// Falls from 1 to 0 once it is stopped.
    fade: Parameter<f64>,
}

pub struct StreamHandle(Arc<Mutex<Controls>>);

impl StreamHandle {
    pub fn set_volume(&mut self, volume: Decibels, tween: Tween) {
        lock(&self.0).volume.set(Value::Fixed(volume), tween);
    }

    pub fn set_playback_rate(&mut self, pitch: f64, tween: Tween) {
        lock(&self.0).pitch.set(Value::Fixed(pitch), tween);
    }

    pub fn set_panning(&mut self, pan: Panning, tween: Tween) {
        lock(&self.0).pan.set(Value::Fixed(pan), tween);
    }

    pub fn stop(&mut self, tween: Tween) {
        lock(&self.0).fade.set(Value::Fixed(0.0), tween);
    }
}

pub struct StreamedSound {
    stream: Stream,
    loops: bool,
    controls: Arc<Mutex<Controls>>,
    chunk: std::vec::IntoIter<Frame>,
    /// The index in the file of the next frame to enter `window`.
    position: usize,
    /// What is heard lies `fraction` of the way from the second of these to the third.
    window: [Frame; 4],
    fraction: f64,
}

pub fn sound_of(mut stream: Stream, voice: Voice, repeated: Option<Region>) -> StreamedSound {
    fn fixed<T: kira::Tweenable>(value: T) -> Parameter<T> {
        Parameter::new(Value::Fixed(value), value)
    }
    let position = (voice.position * f64::from(stream.sample_rate)).round() as usize;
    stream.move_to(position);
    let (volume, pitch, pan) = (fixed(voice.decibels()), fixed(voice.pitch), fixed(Panning(voice.pan)));
    StreamedSound {
        stream,
        loops: repeated.is_some(),
        controls: Arc::new(Mutex::new(Controls { volume, pitch, pan, fade: fixed(1.0) })),
        chunk: Default::default(),
        position,
        window: [Frame::ZERO; 4],
        // So the window fills before the first frame is heard.
        fraction: 3.0,
    }
}

impl StreamedSound {
    fn advance(&mut self) {
        if self.loops && self.position >= self.stream.looped.end {
            (self.position, self.chunk) = (self.stream.looped.start, Default::default());
            self.stream.move_to(self.position);
        }
        if self.chunk.len() == 0 && self.position < self.stream.frames {
            self.chunk = self.stream.next_chunk().into_iter();
        }
        self.window.rotate_left(1);
        (self.window[3], self.position) = (self.chunk.next().unwrap_or_default(), self.position + 1);
    }
}

impl SoundData for StreamedSound {
    type Error = Infallible;
    type Handle = StreamHandle;

    fn into_sound(self) -> Result<(Box<dyn Sound>, StreamHandle), Infallible> {
        let handle = StreamHandle(Arc::clone(&self.controls));
        Ok((Box::new(self), handle))
    }
}

impl Sound for StreamedSound {
    fn process(&mut self, out: &mut [Frame], dt: f64, info: &Info) {
        let (controls, count) = (Arc::clone(&self.controls), out.len() as f64);
        let Controls { volume, pitch, pan, fade } = &mut *lock(&controls);
        volume.update(dt * count, info);
        pitch.update(dt * count, info);
        pan.update(dt * count, info);
        fade.update(dt * count, info);
        for (done, frame) in (1..).zip(out) {
            while self.fraction >= 1.0 {
                self.fraction -= 1.0;
                self.advance();
            }
            let ([before, from, to, after], part) = (self.window, f64::from(done) / count);
            let gain = volume.interpolated_value(part).as_amplitude() * fade.interpolated_value(part) as f32;
            let heard = interpolate_frame(before, from, to, after, self.fraction as f32) * gain;
            *frame = heard.panned(pan.interpolated_value(part));
            self.fraction += f64::from(self.stream.sample_rate) * pitch.interpolated_value(part) * dt;
        }
    }

    fn finished(&self) -> bool {
        lock(&self.controls).fade.value() <= 0.0 || self.position >= self.stream.frames + self.window.len()
    }
}
