//! A kira backend for the system's default output, through cpal. kira's own backend panics if a device is unplugged at
//! the wrong moment, and supports only devices with floating-point samples.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, FromSample, SampleFormat, SizedSample, SupportedStreamConfig};
use kira::backend::{Backend, Renderer};

use super::speaker::Output;

pub struct Device {
    device: cpal::Device,
    config: SupportedStreamConfig,
    stream: Option<cpal::Stream>,
    has_failed: Arc<AtomicBool>,
}

impl Backend for Device {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        #[cfg(target_os = "linux")]
        silence_alsa();
        let device = cpal::default_host().default_output_device().ok_or(())?;
        let config = device.default_output_config().map_err(drop)?;
        let sample_rate = config.sample_rate();
        Ok((Self { device, config, stream: None, has_failed: Arc::default() }, sample_rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        let stream = match self.config.sample_format() {
            SampleFormat::I16 => self.build::<i16>(renderer),
            SampleFormat::I24 => self.build::<cpal::I24>(renderer),
            SampleFormat::I32 => self.build::<i32>(renderer),
            _ => self.build::<f32>(renderer),
        };
        self.stream.insert(stream.map_err(drop)?).play().map_err(drop)
    }
}

impl Output for Device {
    fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }
}

impl Device {
    fn build<T: SizedSample + FromSample<f32>>(
        &self,
        mut renderer: Renderer,
    ) -> Result<cpal::Stream, cpal::Error> {
        let (channels, has_failed) = (self.config.channels(), Arc::clone(&self.has_failed));
        let mut mixed = vec![0.0; 512 * usize::from(channels)];
        let fill = move |samples: &mut [T], _: &_| {
            renderer.on_start_processing();
            for samples in samples.chunks_mut(mixed.len()) {
                renderer.process(&mut mixed[..samples.len()], channels);
                samples.iter_mut().zip(&mixed).for_each(|(sample, mixed)| *sample = T::from_sample(*mixed));
            }
        };
        let complain = move |error: cpal::Error| {
            if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied)
            {
                has_failed.store(true, Ordering::Relaxed);
            }
        };
        self.device.build_output_stream(self.config.config(), fill, complain, None)
    }
}

/// ALSA would print several lines to stderr for each attempt to open a missing device, and one for each underrun.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "no crate wraps this call, whose handler is variadic")]
fn silence_alsa() {
    unsafe extern "C" {
        fn snd_lib_error_set_handler(handler: extern "C" fn()) -> std::ffi::c_int;
    }
    extern "C" fn ignore() {}
    // SAFETY: in C's convention the caller removes the arguments, so a function that reads none may be given any.
    unsafe { snd_lib_error_set_handler(ignore) };
}
