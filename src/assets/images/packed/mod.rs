//! Atlases made by a texture packer.
//!
//! The packer's trimming and rotation are undone, so each frame draws and collides like a separate image.

mod cocos;
mod json;
mod libgdx;
mod starling;

use std::collections::HashMap;

use glam::{IVec2, UVec2, Vec2, uvec2};
use image::{RgbaImage, imageops};

use super::{Frames, Tag, check_size, load_rgba};
use crate::assets::reader::{Reader, resolve_relative, text_of};
use crate::files::stem;
use crate::report::did_you_mean;

/// One frame, as the atlas file describes it.
#[derive(Clone, Default)]
struct PackedFrame {
    name: String,
    /// The frame's index in an animation, in libGDX's format.
    index: Option<u32>,
    page: String,
    corner: UVec2,
    /// The trimmed size, before rotation.
    size: UVec2,
    /// The rotation on the page, in quarter turns clockwise.
    quarter_turns: u8,
    /// The position of the trimmed rectangle within the untrimmed image.
    offset: IVec2,
    /// The untrimmed size.
    original: UVec2,
    seconds: Option<f64>,
    pivot: Option<[f64; 2]>,
    borders: Option<[u16; 4]>,
    is_premultiplied: bool,
    flips: [bool; 2],
    /// For a frame packed as a polygon: its mesh, in page pixels. The rest of its rectangle may hold other frames.
    triangles: Vec<[Vec2; 3]>,
}

#[derive(Default)]
struct Atlas {
    frames: Vec<PackedFrame>,
    /// Copies of frames under their alternative names.
    aliases: Vec<PackedFrame>,
    tags: Vec<Tag>,
}

/// Returns `None` if the file is not an atlas. `wanted` selects the frame of that name or, failing that, the frames
/// whose names are `wanted` followed by a number.
pub fn read(
    reader: &mut Reader,
    name: &str,
    bytes: &[u8],
    wanted: Option<&str>,
) -> Result<Option<Frames>, String> {
    let Atlas { frames: mut all, aliases, tags } =
        match name.rsplit_once('.').map(|(_, end)| end.to_ascii_lowercase()).as_deref() {
            Some("json") => json::read(reader, name, &text_of(bytes)?, true)?,
            Some("atlas" | "pack") => libgdx::read(name, &text_of(bytes)?)?,
            Some("plist") => cocos::read(name, bytes)?,
            Some("xml") if memchr::memmem::find(bytes, b"<svg").is_none() => {
                starling::read(name, &text_of(bytes)?)?
            }
            _ => return Ok(None),
        };
    all.extend(aliases.into_iter().filter(|_| wanted.is_some()));
    let chosen = wanted.map_or(Ok(all.iter().collect()), |wanted| choose(&all, wanted))?;
    let size = chosen.iter().map(|frame| frame.original).reduce(UVec2::max).ok_or("it has no frame")?;
    check_size(size, chosen.len())?;

    let (mut frames, mut pages) = (Frames::default(), HashMap::new());
    // An image has one size, one pivot and one set of borders, so the last two are dropped if its frames differ in
    // size.
    if chosen.iter().all(|frame| frame.original == size) {
        frames.pivot = chosen[0].pivot;
        frames.borders =
            chosen[0].borders.filter(|_| chosen.iter().all(|frame| frame.borders == chosen[0].borders));
    }
    for frame in chosen {
        if !pages.contains_key(&frame.page) {
            pages.insert(frame.page.clone(), load_rgba(reader, &frame.page)?);
        }
        frames.push(frame.restore(&pages[&frame.page], size)?)?;
        frames.durations.extend(frame.seconds);
    }
    tags.iter().filter(|_| wanted.is_none()).try_for_each(|tag| frames.add_tag(tag))?;
    Ok(Some(frames))
}

/// The default page for an atlas that names none: its own name, with the extension .png.
fn default_page_name(name: &str) -> String {
    let own = name.rsplit(['/', ':']).next().unwrap_or(name);
    format!("{}.png", stem(own))
}

/// Resolves a page's path. Packers may write a path on the author's disk, so this falls back to the bare file name.
fn resolve_page(name: &str, page: &str) -> Result<String, String> {
    resolve_relative(name, page)
        .or_else(|_| resolve_relative(name, page.rsplit(['/', '\\']).next().unwrap_or_default()))
}

fn choose<'a>(all: &'a [PackedFrame], wanted: &str) -> Result<Vec<&'a PackedFrame>, String> {
    let stem = |frame: &'a PackedFrame| stem(&frame.name);
    let number = |frame: &'a PackedFrame| {
        stem(frame).strip_prefix(wanted)?.trim_start_matches(['_', '-', ' ', '/']).parse().ok()
    };
    let is_named = |frame: &&'a PackedFrame| frame.name == wanted || stem(frame) == wanted;
    let mut found: Vec<(Option<u32>, &PackedFrame)> =
        all.iter().filter(is_named).map(|frame| (frame.index, frame)).collect();
    if found.is_empty() {
        found = all.iter().filter_map(|frame| Some((Some(number(frame)?), frame))).collect();
    }
    found.sort_by_key(|(place, _)| *place);
    match found.is_empty() {
        true => {
            Err(format!("it has no picture named {wanted:?}{}", did_you_mean(wanted, all.iter().map(stem))))
        }
        false => Ok(found.into_iter().map(|(_, frame)| frame).collect()),
    }
}

fn covers([a, b, c]: [Vec2; 3], point: Vec2) -> bool {
    let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from));
    sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0)
}

/// Builds triangles from indices, skipping any with an index out of range.
fn triangles_of(corners: &[[f32; 2]], indices: &[[usize; 3]]) -> Vec<[Vec2; 3]> {
    let corner = |index: usize| corners.get(index).copied().map(Vec2::from);
    indices.iter().filter_map(|&[a, b, c]| Some([corner(a)?, corner(b)?, corner(c)?])).collect()
}

impl PackedFrame {
    /// Cuts the frame out of its page, undoes rotation, premultiplication and trimming, and centres it in an image of
    /// `size`. That is larger than the frame only if the selected frames differ in size.
    fn restore(&self, page: &RgbaImage, size: UVec2) -> Result<RgbaImage, String> {
        let size_on_page =
            if self.quarter_turns % 2 == 1 { uvec2(self.size.y, self.size.x) } else { self.size };
        if self.corner.saturating_add(size_on_page).cmpgt(page.dimensions().into()).any() {
            return Err(format!("its frame {:?} lies outside {}; export both again", self.name, self.page));
        }
        let mut piece =
            imageops::crop_imm(page, self.corner.x, self.corner.y, size_on_page.x, size_on_page.y).to_image();
        for (x, y, pixel) in piece.enumerate_pixels_mut().filter(|_| !self.triangles.is_empty()) {
            let middle = (self.corner + uvec2(x, y)).as_vec2() + 0.5;
            if !self.triangles.iter().any(|triangle| covers(*triangle, middle)) {
                pixel.0 = [0; 4];
            }
        }
        let mut upright = match self.quarter_turns {
            1 => imageops::rotate270(&piece),
            2 => imageops::rotate180(&piece),
            3 => imageops::rotate90(&piece),
            _ => piece,
        };
        for image::Rgba([colors @ .., alpha]) in upright.pixels_mut().filter(|_| self.is_premultiplied) {
            let alpha = u32::from(*alpha).max(1);
            *colors = colors.map(|channel| ((u32::from(channel) * 255 + alpha / 2) / alpha).min(255) as u8);
        }
        let mut original = RgbaImage::new(self.original.x, self.original.y);
        imageops::replace(&mut original, &upright, self.offset.x.into(), self.offset.y.into());
        self.flips[0].then(|| imageops::flip_horizontal_in_place(&mut original));
        self.flips[1].then(|| imageops::flip_vertical_in_place(&mut original));
        if size == self.original {
            return Ok(original);
        }
        let (mut whole, margin) = (RgbaImage::new(size.x, size.y), (size - self.original) / 2);
        imageops::replace(&mut whole, &original, margin.x.into(), margin.y.into());
        Ok(whole)
    }
}
