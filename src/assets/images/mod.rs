//! Images and sprite sheets: decodes any supported format into a list of equally sized frames.

mod aseprite;
mod formats;
mod normals;
mod packed;
mod svg;
mod svg_limits;
mod thumbnail;

use std::collections::BTreeMap;

use glam::{UVec2, uvec2};
use image::{DynamicImage, RgbaImage, imageops};
pub(super) use normals::{attach_normals, flat_normals};
use serde::Deserialize;
use serde_json::json;

pub use thumbnail::{decode_thumbnail, encode_thumbnail};

use super::atlas::BorderedImage;
use super::loading::Decoded;
use super::reader::Reader;
use crate::world::Fit;

const MAX_SIDE: u32 = 8192;
pub(super) const MAX_FRAMES: u32 = 65_536;
/// The limit on a ping-pong tag, once its repeats are unrolled.
const MAX_TAG_FRAMES: usize = 10_000;
/// The limit on all frames together.
pub(super) const MAX_PIXELS: u64 = 1 << 27;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct ImageOptions {
    /// The asset name of its normal map, which is cut up in the same way.
    normal_map: Option<String>,
    /// Horizontal, then vertical.
    slicing: Option<[Slicing; 2]>,
    /// The image or animation to pick from a packed atlas.
    name: Option<String>,
    /// The size at which to rasterise an SVG, or the size of a blank image.
    width: Option<u32>,
    height: Option<u32>,
    color_key: Option<[u8; 3]>,
    /// Palette swaps, as pairs of an old colour and its replacement.
    colors: Vec<[[u8; 3]; 2]>,
    repeats: bool,
    mipmaps: bool,
    /// The script called `load.sheet` without a grid, so the file must define its own frames.
    needs_frames: bool,
    borders: Option<[u16; 4]>,
}

/// How a sheet is cut along one axis.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Slicing {
    Count(u32),
    Pixels(u32),
}

#[derive(Default)]
struct Frames {
    images: Vec<RgbaImage>,
    /// In seconds, if the file has them.
    durations: Vec<f64>,
    /// Named animations, as zero-based frame indices.
    tags: BTreeMap<String, Vec<usize>>,
    /// For tags with a finite repeat count: the frames of one cycle, and the number of cycles.
    limited_tags: BTreeMap<String, (Vec<usize>, usize)>,
    /// The decoder has already applied the palette swaps, as it does for an SVG.
    is_recolored: bool,
    /// As a fraction of the frame's size.
    pivot: Option<[f64; 2]>,
    /// For a nine-slice: left, top, right and bottom.
    borders: Option<[u16; 4]>,
}

struct Tag {
    name: String,
    /// The first and last frame, inclusive.
    range: [usize; 2],
    is_reversed: bool,
    is_ping_pong: bool,
    /// 0 loops for ever. Each direction of a ping-pong counts as one repeat.
    repeats: usize,
}

impl Frames {
    fn push(&mut self, picture: RgbaImage) -> Result<(), String> {
        check_size(picture.dimensions().into(), self.images.len() + 1).map(|()| self.images.push(picture))
    }

    /// Expands a tag into its frame order. If two tags share a name, the first wins.
    fn add_tag(&mut self, tag: &Tag) -> Result<(), String> {
        let &Tag { ref name, range: [first, last], is_reversed, is_ping_pong, repeats } = tag;
        if first > last || last >= self.images.len() {
            return Err(format!("its tag {name:?} has frames that the file has not"));
        } else if self.tags.contains_key(name) {
            return Ok(());
        }
        let mut order: Vec<usize> =
            if is_reversed { (first..=last).rev().collect() } else { (first..=last).collect() };
        let way_back: Vec<usize> =
            order.iter().skip(1).rev().skip(1).copied().filter(|_| is_ping_pong).collect();
        order.extend(way_back);
        if repeats > 0 && is_ping_pong && last > first {
            let length = repeats.saturating_mul(last - first).saturating_add(1).min(MAX_TAG_FRAMES);
            self.limited_tags.insert(name.clone(), (order.iter().copied().cycle().take(length).collect(), 1));
        } else if repeats > 0 {
            self.limited_tags.insert(name.clone(), (order.clone(), repeats));
        }
        self.tags.insert(name.clone(), order);
        Ok(())
    }
}

fn check_size(size: UVec2, frames: usize) -> Result<(), String> {
    if size.max_element() > MAX_SIDE || size.min_element() == 0 {
        return Err(format!("it is {}x{}, and each side must be from 1 to {MAX_SIDE}", size.x, size.y));
    } else if frames > MAX_FRAMES as usize || u64::from(size.element_product()) * frames as u64 > MAX_PIXELS {
        return Err(format!(
            "that makes {frames} frames, and the limit is {MAX_FRAMES}, with {MAX_PIXELS} pixels in all"
        ));
    }
    Ok(())
}

pub fn decode_image(reader: &mut Reader, name: &str, options: &ImageOptions) -> Result<Decoded, String> {
    let mut decoded = decode_frames(reader, name, options)?;
    if let Some(normal_map) = &options.normal_map {
        let normals =
            decode_frames(reader, normal_map, &ImageOptions { colors: Vec::new(), ..options.clone() })?;
        attach_normals(&mut decoded, &normals)
            .map_err(|problem| format!("cannot load {}: {problem}", reader.path_of(name)))?;
    }
    Ok(decoded)
}

fn decode_frames(reader: &mut Reader, name: &str, options: &ImageOptions) -> Result<Decoded, String> {
    reader.load(name, |reader, bytes| {
        let mut frames = match packed::read(reader, name, bytes, options.name.as_deref())? {
            Some(frames) => frames,
            None if options.name.is_some() => {
                return Err("it is no atlas, so it has no pictures by name".to_owned());
            }
            None => formats::read(bytes, [options.width, options.height], &options.colors)?,
        };
        options
            .color_key
            .inspect(|key| frames.images.iter_mut().for_each(|picture| apply_color_key(picture, *key)));
        let pixels = frames.images.iter_mut().flat_map(|picture| picture.pixels_mut());
        for pixel in
            pixels.take(if options.colors.is_empty() || frames.is_recolored { 0 } else { usize::MAX })
        {
            options
                .colors
                .iter()
                .find(|[old, _]| pixel.0[..3] == *old)
                .inspect(|[_, new]| pixel.0[..3].copy_from_slice(new));
        }
        let whole_width = frames.images.first().map_or(0, RgbaImage::width);
        let cells = match (&frames.images[..], options.slicing) {
            ([whole], Some(slicing)) => slice_sheet(whole, slicing)?,
            (_, Some(_)) => return Err("it has frames of its own; leave out columns and rows".to_owned()),
            ([_], None) if options.needs_frames => {
                let advice =
                    "load.sheet needs to know the frames, as in load.sheet(path, { columns = 4, rows = 2 })";
                return Err(format!("it is one picture, so {advice}"));
            }
            _ => std::mem::take(&mut frames.images),
        };
        let mut decoded = pack(cells, frames, options)?;
        decoded.metadata["columns"] = options.slicing.map(|_| whole_width / decoded.size.x).into();
        Ok(decoded)
    })
}

/// An image for a script to paint on.
pub fn decode_blank(name: &str, options: &ImageOptions) -> Result<Decoded, String> {
    let picture = RgbaImage::new(options.width.unwrap_or(1), options.height.unwrap_or(1));
    pack(vec![picture], Frames::default(), options)
        .map_err(|problem| format!("cannot make {name}: {problem}"))
}

/// Extrudes the frames and builds their mip levels. The result has every frame of level 0, then of level 1, and so on.
fn pack(cells: Vec<RgbaImage>, frames: Frames, options: &ImageOptions) -> Result<Decoded, String> {
    let size = UVec2::from(cells[0].dimensions());
    let fit = match options.borders.or(frames.borders) {
        _ if options.repeats => Fit::Repeat,
        Some(borders) => {
            let [left, top, right, bottom] = borders.map(u32::from);
            if uvec2(left + right, top + bottom).cmpge(size).any() {
                return Err(format!(
                    "its borders {borders:?} leave no middle in {}x{} pixels",
                    size.x, size.y
                ));
            }
            Fit::Slices(borders)
        }
        None => Fit::Stretch,
    };
    // Nine-slice borders are measured in texels of the full-size image, so such an image gets no mip levels.
    let mip_levels =
        if options.mipmaps && !matches!(fit, Fit::Slices(_)) { size.max_element().ilog2() } else { 0 };
    let mut images: Vec<BorderedImage> =
        cells.iter().map(|cell| extrude(cell, UVec2::ZERO, size, fit)).collect();
    for larger in 0..cells.len() * mip_levels as usize {
        images.push(next_mip_level(&images[larger], fit));
    }
    let durations =
        Some(frames.durations).filter(|durations| durations.len() == cells.len() && durations.len() > 1);
    let metadata = json!({ "frames": cells.len(), "durations": durations, "tags": frames.tags, "limited_tags": frames.limited_tags, "pivot": frames.pivot });
    Ok(Decoded { images, size, metadata, fit, mip_levels, ..Decoded::default() })
}

/// Builds the next mip level.
fn next_mip_level(picture: &BorderedImage, fit: Fit) -> BorderedImage {
    let whole = RgbaImage::from_raw(picture.size.x, picture.size.y, picture.pixels.to_vec())
        .expect("it has that many pixels");
    let (size, half) = (picture.size - 2, ((picture.size - 2) / 2).max(UVec2::ONE));
    let small = imageops::thumbnail(&*imageops::crop_imm(&whole, 1, 1, size.x, size.y), half.x, half.y);
    with_border(
        half,
        fit,
        |y| &small.as_raw().as_chunks().0[(y * half.x) as usize..][..half.x as usize],
        |pixel| pixel,
    )
}

/// Loads a single image, such as a tileset's sheet or an atlas page. An animated file gives its first frame.
pub(super) fn load_rgba(reader: &mut Reader, name: &str) -> Result<RgbaImage, String> {
    let picture = reader.load(name, |_, bytes| decode_rgba(bytes))?;
    match reader.normal_map_suffix.clone() {
        Some(suffix) => normals::load_beside(reader, name, &suffix, &picture),
        None => Ok(picture),
    }
}

pub(super) fn decode_rgba(bytes: &[u8]) -> Result<RgbaImage, String> {
    Ok(formats::read(bytes, [None; 2], &[])?.images.swap_remove(0))
}

/// A window's icon, made small enough for every system.
pub fn load_icon(reader: &mut Reader, name: &str) -> Result<RgbaImage, String> {
    const LARGEST: u32 = 256;
    load_rgba(reader, name).map(|image| match image.width().max(image.height()) > LARGEST {
        true => DynamicImage::from(image).thumbnail(LARGEST, LARGEST).into_rgba8(),
        false => image,
    })
}

pub(super) fn apply_color_key(picture: &mut RgbaImage, key: [u8; 3]) {
    picture.pixels_mut().filter(|pixel| pixel.0[..3] == key).for_each(|pixel| pixel.0 = [0; 4]);
}

fn slice_sheet(image: &RgbaImage, [across, down]: [Slicing; 2]) -> Result<Vec<RgbaImage>, String> {
    let frame =
        UVec2::new(across.frame_side(image.width(), "wide")?, down.frame_side(image.height(), "high")?);
    let grid = UVec2::from(image.dimensions()) / frame;
    if grid.element_product() > MAX_FRAMES {
        return Err(format!("that makes {} frames, and the limit is {MAX_FRAMES}", grid.element_product()));
    }
    let cells = (0..grid.y).flat_map(|row| (0..grid.x).map(move |column| UVec2::new(column, row)));
    Ok(cells
        .map(|cell| {
            imageops::crop_imm(image, cell.x * frame.x, cell.y * frame.y, frame.x, frame.y).to_image()
        })
        .collect())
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

/// Copies a rectangle of an image for the atlas, premultiplying it and extruding its edges by one pixel.
pub(super) fn extrude(image: &RgbaImage, corner: UVec2, size: UVec2, fit: Fit) -> BorderedImage {
    let start = |y: u32| (corner.y + y) as usize * image.width() as usize + corner.x as usize;
    with_border(size, fit, |y| &image.as_raw().as_chunks().0[start(y)..][..size.x as usize], premultiplied)
}

pub(super) fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let weigh = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
    [weigh(red), weigh(green), weigh(blue), alpha]
}

/// Adds a one-pixel border: a copy of the edge pixels or, for a repeating image, of those on the opposite edge.
pub(super) fn with_border<'a>(
    size: UVec2,
    fit: Fit,
    row: impl Fn(u32) -> &'a [[u8; 4]],
    convert: impl Fn([u8; 4]) -> [u8; 4],
) -> BorderedImage {
    let (before, after) = if fit == Fit::Repeat { (size - 1, UVec2::ZERO) } else { (UVec2::ZERO, size - 1) };
    let mut pixels = Vec::with_capacity((size + 2).element_product() as usize);
    for row in [before.y].into_iter().chain(0..size.y).chain([after.y]).map(row) {
        pixels.push(convert(row[before.x as usize]));
        pixels.extend(row.iter().copied().map(&convert));
        pixels.push(convert(row[after.x as usize]));
    }
    BorderedImage { size: size + 2, pixels: pixels.as_flattened().into() }
}
