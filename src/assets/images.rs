//! Image files, whole or cut into the frames of a sheet.

use std::io::Cursor;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;

use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage};

use super::atlas::{Atlas, Bordered, Spot};
use super::workers::Workers;
use crate::files::GameFiles;
use crate::world::{Filter, Region};

const MAX_SIDE: u32 = 8192;
const MAX_FRAMES: u32 = 65_536;

pub struct ImageRequest {
    /// From the game's root.
    pub path: String,
    pub filter: Filter,
    /// Across and down.
    pub slicing: [Slicing; 2],
}

/// How a sheet is cut along one axis.
#[derive(Clone, Copy)]
pub enum Slicing {
    Count(u32),
    Pixels(u32),
}

pub struct PendingImage {
    path: String,
    filter: Filter,
    frames: Receiver<Result<Vec<Bordered>, String>>,
    /// The worker holds it weakly, and so knows when nobody is waiting any more.
    is_ready: Arc<AtomicBool>,
}

pub struct LoadedImage {
    pub(super) spots: Vec<Spot>,
    pub frame_size: UVec2,
}

impl LoadedImage {
    pub fn frames(&self) -> Vec<Region> {
        self.spots.iter().map(|spot| spot.region).collect()
    }
}

impl PendingImage {
    pub(super) fn start(workers: &mut Workers, files: Arc<GameFiles>, request: ImageRequest) -> Self {
        let (path, filter) = (request.path.clone(), request.filter);
        let is_ready = Arc::<AtomicBool>::default();
        let ready = SetOnDrop(Arc::downgrade(&is_ready));
        let frames = workers.run(move || {
            let ready = ready;
            ready.0.upgrade().ok_or("it was cancelled")?;
            read(&files, &request.path, |image| cut(&image, request.slicing))
        });
        Self { path, filter, frames, is_ready }
    }

    /// Whether `finish` would not have to wait.
    pub fn is_ready(&self) -> bool {
        self.is_ready.load(Ordering::Relaxed)
    }

    pub(super) fn finish(self, atlas: &mut Atlas) -> Result<LoadedImage, String> {
        let frames =
            self.frames.recv().map_err(|_| format!("cannot load {}: the file is damaged", self.path))??;
        let frame_size = frames[0].size - 2;
        let spots = frames.into_iter().map(|frame| atlas.insert(frame, self.filter)).collect();
        Ok(LoadedImage { spots, frame_size })
    }
}

/// Marks an image as ready however its decoding ends, by a panic too.
struct SetOnDrop(std::sync::Weak<AtomicBool>);

impl Drop for SetOnDrop {
    fn drop(&mut self) {
        self.0.upgrade().inspect(|is_ready| is_ready.store(true, Ordering::Relaxed));
    }
}

/// A window's icon, made small enough for every system.
pub fn load_icon(files: &GameFiles, path: &str) -> Result<RgbaImage, String> {
    const LARGEST: u32 = 256;
    read(files, path, |image| match image.width().max(image.height()) > LARGEST {
        true => Ok(DynamicImage::from(image).thumbnail(LARGEST, LARGEST).into_rgba8()),
        false => Ok(image),
    })
}

fn read<T>(
    files: &GameFiles,
    path: &str,
    convert: impl FnOnce(RgbaImage) -> Result<T, String>,
) -> Result<T, String> {
    let bytes = files.read(path).map_err(|error| error.explain(path))?;
    decode(&bytes).and_then(convert).map_err(|problem| format!("cannot load {path}: {problem}"))
}

fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    let explain = |error: ImageError| match error {
        _ if bytes.is_empty() => "the file is empty".to_owned(),
        ImageError::Unsupported(_) => "it is not a PNG or JPEG file; export it as one of those".to_owned(),
        error => format!("the file is damaged or cut short ({})", error.to_string().trim()),
    };
    // By content, since files are often misnamed.
    let reader =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_SIDE || width.min(height) == 0 {
        return Err(format!("it is {width}x{height}, and each side must be from 1 to {MAX_SIDE}"));
    }
    let orientation = decoder.orientation().map_err(explain)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(explain)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn cut(image: &RgbaImage, [across, down]: [Slicing; 2]) -> Result<Vec<Bordered>, String> {
    let frame =
        UVec2::new(across.frame_side(image.width(), "wide")?, down.frame_side(image.height(), "high")?);
    let grid = UVec2::from(image.dimensions()) / frame;
    if grid.element_product() > MAX_FRAMES {
        return Err(format!("that makes {} frames, and the limit is {MAX_FRAMES}", grid.element_product()));
    }
    let cells = (0..grid.y).flat_map(|row| (0..grid.x).map(move |column| UVec2::new(column, row)));
    Ok(cells.map(|cell| extrude(image, cell * frame, frame)).collect())
}

impl Slicing {
    fn frame_side(self, side: u32, direction: &str) -> Result<u32, String> {
        let uneven =
            |parts| Err(format!("it is {side} pixels {direction}, which does not divide into {parts}"));
        match self {
            Self::Count(count) if side.is_multiple_of(count) => Ok(side / count),
            Self::Pixels(pixels) if side.is_multiple_of(pixels) => Ok(pixels),
            Self::Count(count) => uneven(format!("{count} equal frames")),
            Self::Pixels(pixels) => uneven(format!("frames of {pixels}")),
        }
    }
}

/// Copies a frame with premultiplied alpha, repeating its outermost pixels as the border.
fn extrude(image: &RgbaImage, corner: UVec2, size: UVec2) -> Bordered {
    let mut pixels = Vec::with_capacity((size + 2).element_product() as usize * 4);
    for y in 0..size.y + 2 {
        let start = (corner.y + y.clamp(1, size.y) - 1) as usize * image.width() as usize + corner.x as usize;
        let row = &image.as_raw().as_chunks::<4>().0[start..][..size.x as usize];
        for &[red, green, blue, alpha] in row[..1].iter().chain(row).chain(&row[row.len() - 1..]) {
            let weigh = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
            pixels.extend([weigh(red), weigh(green), weigh(blue), alpha]);
        }
    }
    Bordered { size: size + 2, pixels: pixels.into() }
}
