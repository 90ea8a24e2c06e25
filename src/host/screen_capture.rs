//! Screenshot file names, and the GIF recorder of `--animation`, which renders and encodes on its own thread.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::JoinHandle;

use image::RgbaImage;
use image::imageops::{FilterType, resize};

use crate::draw::Frame;
use crate::files::Backend;
use crate::render::{Offscreen, Picture};
use crate::report::Fault;
use crate::system::HAS_THREADS;

/// The minimum time between GIF frames, in hundredths of a second, which is the GIF format's unit.
const PERIOD: f64 = 5.0;
/// The speed of palette quantisation, from 1 to 30. Higher is faster, with less accurate colours.
const QUANTISING_SPEED: i32 = 10;

pub struct GifRecorder {
    /// Frames for the writer thread, each with its timestamp.
    frames: SyncSender<(Frame, f64)>,
    writer: JoinHandle<Result<(), Fault>>,
    now: f64,
    next_frame: f64,
}

impl GifRecorder {
    pub fn start(path: &Path, backend: Backend) -> Result<Self, Fault> {
        if !HAS_THREADS {
            return Err(Fault::new("a page cannot save an animation"));
        }
        let shown = path.display().to_string();
        let explain =
            move |error: &dyn std::fmt::Display| Fault::new(format!("cannot save {shown}: {error}"));
        let file = std::fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| File::create(path));
        let (file, (frames, queue)) = (file.map_err(|error| explain(&error))?, sync_channel(200));
        let writer =
            std::thread::spawn(move || write_gif(file, queue, backend).map_err(|error| explain(&error)));
        Ok(Self { frames, writer, now: 0.0, next_frame: 0.0 })
    }

    pub fn advance(&mut self, seconds: f64) {
        self.now += seconds * 100.0;
    }

    pub fn is_due(&self) -> bool {
        self.now + 1e-6 >= self.next_frame
    }

    pub fn add(&mut self, frame: &Frame) {
        self.next_frame = self.now + PERIOD;
        // Sending fails only if the writer has failed, which `finish` reports.
        _ = self.frames.send((frame.clone(), self.now));
    }

    pub fn finish(self) -> Result<(), Fault> {
        drop(self.frames);
        self.writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn write_gif(
    file: File,
    queue: Receiver<(Frame, f64)>,
    backend: Backend,
) -> Result<(), Box<dyn std::error::Error>> {
    let (mut renderer, mut frames) = (Offscreen::open(backend)?, queue.iter().peekable());
    let size = frames.peek().ok_or("the run ended before its first tick")?.0.size;
    let (width, height) = (u16::try_from(size.x)?, u16::try_from(size.y)?);
    let (mut encoder, mut shown) = (gif::Encoder::new(BufWriter::new(file), width, height, &[])?, Vec::new());
    encoder.set_repeat(gif::Repeat::Infinite)?;
    while let Some((frame, time)) = frames.next() {
        let Picture { size: own, mut rgba } = renderer.capture(&frame)?;
        if own != size {
            let picture = RgbaImage::from_raw(own.x, own.y, rgba).ok_or("a picture was cut short")?;
            rgba = resize(&picture, size.x, size.y, FilterType::Triangle).into_raw();
        }
        // Pixels unchanged since the last GIF frame become transparent, which compresses to almost nothing.
        let before = std::mem::replace(&mut shown, rgba.clone());
        for (pixel, old) in rgba.as_chunks_mut::<4>().0.iter_mut().zip(before.as_chunks().0) {
            *pixel = if pixel == old { [0; 4] } else { *pixel };
        }
        let end = frames.peek().map_or(time + PERIOD, |(_, next)| *next);
        let picture = gif::Frame::from_rgba_speed(width, height, &mut rgba, QUANTISING_SPEED);
        encoder.write_frame(&gif::Frame {
            delay: (end.round() - time.round()) as u16,
            dispose: gif::DisposalMethod::Keep,
            ..picture
        })?;
    }
    Ok(std::io::Write::flush(&mut encoder.into_inner()?)?)
}

/// The first of 001.png, 002.png and so on that is not in the folder yet.
/// `last` is the number given out before, whose file may not be written yet.
pub fn next_screenshot(folder: &Path, last: &mut u32) -> PathBuf {
    let path = |number: u32| folder.join(format!("{number:03}.png"));
    *last = (*last + 1..).find(|&number| !path(number).exists()).expect("a folder is finite");
    path(*last)
}
