//! Atlases that a tool has packed: TexturePacker's and Aseprite's JSON, and libGDX's .atlas.
//!
//! Each frame is put back as it was before it was trimmed and turned, so it draws and collides like a loose one.

use std::collections::HashMap;

use glam::{IVec2, UVec2, ivec2, uvec2};
use image::{RgbaImage, imageops};
use serde::Deserialize;

use super::{Frames, check_size, load_picture};
use crate::assets::reader::{Reader, beside, text_of};
use crate::report::did_you_mean;

#[derive(Clone, Default)]
struct Packed {
    name: String,
    /// Its place in an animation, for libGDX.
    index: Option<u32>,
    page: String,
    corner: UVec2,
    /// As it is upright.
    size: UVec2,
    /// How it lies on the page, in quarter turns clockwise.
    turns: u8,
    /// Within its original.
    offset: IVec2,
    original: UVec2,
    seconds: Option<f64>,
    pivot: Option<[f64; 2]>,
    borders: Option<[u16; 4]>,
}

#[derive(Default)]
struct Atlas {
    frames: Vec<Packed>,
    tags: Vec<Tag>,
}

/// Nothing if the file is no atlas. `wanted` picks a picture, or the numbered ones that start with it.
pub fn read(
    reader: &mut Reader,
    name: &str,
    bytes: &[u8],
    wanted: Option<&str>,
) -> Result<Option<Frames>, String> {
    let Atlas { frames: all, tags } =
        match name.rsplit_once('.').map(|(_, end)| end.to_ascii_lowercase()).as_deref() {
            Some("json") => read_json(reader, name, &text_of(bytes)?, true)?,
            Some("atlas") => read_libgdx(name, &text_of(bytes)?)?,
            _ => return Ok(None),
        };
    let chosen = wanted.map_or(Ok(all.iter().collect()), |wanted| choose(&all, wanted))?;
    let size = chosen.iter().map(|frame| frame.original).reduce(UVec2::max).ok_or("it has no frame")?;
    check_size(size, chosen.len())?;

    let (mut frames, mut pages) = (Frames::default(), HashMap::new());
    // Frames share one size, one pivot and one set of borders, so those of unlike pictures mean nothing.
    if chosen.iter().all(|frame| frame.original == size) {
        frames.pivot = chosen[0].pivot;
        frames.borders =
            chosen[0].borders.filter(|_| chosen.iter().all(|frame| frame.borders == chosen[0].borders));
    }
    for frame in chosen {
        if !pages.contains_key(&frame.page) {
            pages.insert(frame.page.clone(), load_picture(reader, &frame.page)?);
        }
        frames.push(frame.restore(&pages[&frame.page], size)?)?;
        frames.durations.extend(frame.seconds);
    }
    for Tag { name, from, to, direction } in tags.iter().filter(|_| wanted.is_none()) {
        frames.add_tag(
            name,
            [*from, *to],
            direction.ends_with("reverse"),
            direction.starts_with("pingpong"),
        )?;
    }
    Ok(Some(frames))
}

fn choose<'a>(all: &'a [Packed], wanted: &str) -> Result<Vec<&'a Packed>, String> {
    let stem = |frame: &'a Packed| frame.name.rsplit_once('.').map_or(frame.name.as_str(), |(stem, _)| stem);
    let number = |frame: &'a Packed| {
        stem(frame).strip_prefix(wanted)?.trim_start_matches(['_', '-', ' ', '/']).parse().ok()
    };
    let is_named = |frame: &&'a Packed| frame.name == wanted || stem(frame) == wanted;
    let mut found: Vec<(Option<u32>, &Packed)> =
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

impl Packed {
    /// In the middle of a frame of `size`, which is larger only where the originals differ.
    fn restore(&self, page: &RgbaImage, size: UVec2) -> Result<RgbaImage, String> {
        let lying = if self.turns % 2 == 1 { uvec2(self.size.y, self.size.x) } else { self.size };
        if self.corner.saturating_add(lying).cmpgt(page.dimensions().into()).any() {
            return Err(format!("its frame {:?} lies outside {}; export both again", self.name, self.page));
        }
        let piece = imageops::crop_imm(page, self.corner.x, self.corner.y, lying.x, lying.y).to_image();
        let upright = match self.turns {
            1 => imageops::rotate270(&piece),
            3 => imageops::rotate90(&piece),
            _ => piece,
        };
        let (mut whole, margin) = (RgbaImage::new(size.x, size.y), (size - self.original) / 2);
        imageops::replace(
            &mut whole,
            &upright,
            i64::from(self.offset.x) + i64::from(margin.x),
            i64::from(self.offset.y) + i64::from(margin.y),
        );
        Ok(whole)
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Area {
    x: f64,
    y: f64,
    w: f64,
    h: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonFrame {
    #[serde(default)]
    filename: String,
    frame: Area,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Area>,
    source_size: Option<Area>,
    duration: Option<f64>,
    pivot: Option<Area>,
    /// The pivot's name in the formats for PixiJS and Phaser.
    anchor: Option<Area>,
    /// The middle of a nine-slice.
    scale9_borders: Option<Area>,
}

/// A list, or a table by name whose order matters.
struct JsonFrames(Vec<JsonFrame>);

impl<'de> Deserialize<'de> for JsonFrames {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> serde::de::Visitor<'de> for Visitor {
            type Value = Vec<JsonFrame>;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a list or a table of frames")
            }

            fn visit_seq<A: serde::de::SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| list.next_element().transpose()).collect()
            }

            fn visit_map<A: serde::de::MapAccess<'de>>(self, mut table: A) -> Result<Self::Value, A::Error> {
                let entries = std::iter::from_fn(|| table.next_entry::<String, JsonFrame>().transpose());
                entries.map(|entry| entry.map(|(filename, frame)| JsonFrame { filename, ..frame })).collect()
            }
        }
        deserializer.deserialize_any(Visitor).map(Self)
    }
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Meta {
    image: Option<String>,
    #[serde(rename = "frameTags")]
    tags: Vec<Tag>,
    related_multi_packs: Vec<String>,
}

#[derive(Deserialize)]
struct JsonPage {
    image: String,
    frames: JsonFrames,
}

#[derive(Deserialize)]
struct JsonAtlas {
    frames: Option<JsonFrames>,
    /// A multipack for Phaser.
    #[serde(default)]
    textures: Vec<JsonPage>,
    #[serde(default)]
    meta: Meta,
}

fn read_json(reader: &mut Reader, name: &str, text: &str, with_related: bool) -> Result<Atlas, String> {
    let JsonAtlas { frames, mut textures, meta } =
        serde_json::from_str(text).map_err(|error| format!("it is not an atlas in JSON ({error})"))?;
    let own_name = name.rsplit(['/', ':']).next().unwrap_or(name);
    let image = meta
        .image
        .unwrap_or_else(|| format!("{}.png", own_name.rsplit_once('.').map_or(own_name, |(stem, _)| stem)));
    textures.extend(frames.map(|frames| JsonPage { image, frames }));

    let mut atlas = Atlas { frames: Vec::new(), tags: meta.tags };
    for JsonPage { image, frames } in textures {
        // Aseprite writes the path that the sheet had on its author's disk.
        let page = beside(name, &image)
            .or_else(|_| beside(name, image.rsplit(['/', '\\']).next().unwrap_or_default()))?;
        atlas.frames.extend(frames.0.into_iter().map(|frame| {
            let (extent, trim) = (
                |area: Area| uvec2(area.w as u32, area.h as u32),
                frame.sprite_source_size.unwrap_or_default(),
            );
            Packed {
                index: None,
                page: page.clone(),
                corner: uvec2(frame.frame.x as u32, frame.frame.y as u32),
                size: extent(frame.frame),
                turns: frame.rotated.into(),
                offset: ivec2(trim.x as i32, trim.y as i32),
                original: extent(frame.source_size.unwrap_or(frame.frame)),
                seconds: frame.duration.map(|milliseconds| milliseconds.max(0.0) / 1000.0),
                pivot: frame.pivot.or(frame.anchor).map(|pivot| [pivot.x, pivot.y]),
                borders: frame.scale9_borders.map(|Area { x, y, w, h }| {
                    let whole = frame.source_size.unwrap_or(frame.frame);
                    [x, y, whole.w - x - w, whole.h - y - h].map(|border| border as u16)
                }),
                name: frame.filename,
            }
        }));
    }
    for related in meta.related_multi_packs.iter().filter(|_| with_related).take(256) {
        let related = beside(name, related)?;
        atlas.frames.extend(
            reader
                .load(&related, |reader, bytes| read_json(reader, &related, &text_of(bytes)?, false))?
                .frames,
        );
    }
    Ok(atlas)
}

fn read_libgdx(name: &str, text: &str) -> Result<Atlas, String> {
    let (mut frames, mut page, mut is_in_frame) = (Vec::<Packed>::new(), None, false);
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        match (line.split_once(':'), frames.last_mut().filter(|_| is_in_frame)) {
            _ if line.is_empty() => (page, is_in_frame) = (None, false),
            (Some((key, values)), Some(frame)) => {
                frame
                    .set(key.trim(), values.trim())
                    .ok_or_else(|| format!("line {number} is not as libGDX writes it: {line:.60}"))?;
            }
            (Some(("pma", values)), None) if values.trim() == "true" => {
                return Err("premultiplied alpha is not supported; pack it again without".to_owned());
            }
            (Some(_), None) => {}
            (None, _) => match page.clone() {
                Some(page) => {
                    frames.push(Packed { name: line.to_owned(), page, ..Packed::default() });
                    is_in_frame = true;
                }
                None => page = Some(beside(name, line)?),
            },
        }
    }
    for frame in &mut frames {
        frame.original = if frame.original == UVec2::ZERO { frame.size } else { frame.original };
        // Its offsets are from the bottom.
        frame.offset.y = frame.original.y as i32 - frame.size.y as i32 - frame.offset.y;
    }
    Ok(Atlas { frames, tags: Vec::new() })
}

impl Packed {
    fn set(&mut self, key: &str, text: &str) -> Option<()> {
        let numbers = || {
            text.split(',')
                .map(|number| number.trim().parse::<i16>().ok().map(i32::from))
                .collect::<Option<Vec<_>>>()
        };
        let pair = |first: usize| numbers()?.get(first..first + 2).map(IVec2::from_slice);
        let extent = |first: usize| UVec2::try_from(pair(first)?).ok();
        match key {
            "xy" => self.corner = extent(0)?,
            "size" => self.size = extent(0)?,
            "bounds" => (self.corner, self.size) = (extent(0)?, extent(2)?),
            "orig" => self.original = extent(0)?,
            "offset" => self.offset = pair(0)?,
            "offsets" => (self.offset, self.original) = (pair(0)?, extent(2)?),
            "split" => {
                let (across, down) = (extent(0)?, extent(2)?);
                self.borders = Some([across.x, down.x, across.y, down.y].map(|border| border as u16));
            }
            "index" => self.index = text.parse().ok(),
            "rotate" => {
                self.turns =
                    [("false", 0), ("0", 0), ("true", 3), ("90", 3)].iter().find(|(word, _)| *word == text)?.1
            }
            _ => {}
        }
        Some(())
    }
}
