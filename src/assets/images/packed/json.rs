//! The JSON of TexturePacker and Aseprite.

use glam::{ivec2, uvec2};
use serde::Deserialize;
use serde_json::Value;

use super::{Atlas, PackedFrame, default_page_name, resolve_page, triangles_of};
use crate::assets::images::Tag;
use crate::assets::reader::{Reader, resolve_relative, text_of};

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
    /// The centre rectangle of a nine-slice.
    scale9_borders: Option<Area>,
    #[serde(default, rename = "verticesUV")]
    corners: Vec<[f32; 2]>,
    #[serde(default)]
    triangles: Vec<[usize; 3]>,
}

/// The frames, from an array or from an object keyed by name. The order of the object's keys is kept.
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
struct JsonTag {
    name: String,
    from: f64,
    to: f64,
    #[serde(default)]
    direction: String,
    /// Aseprite writes this number as a string.
    #[serde(default)]
    repeat: Value,
}

impl From<JsonTag> for Tag {
    fn from(JsonTag { name, from, to, direction, repeat }: JsonTag) -> Self {
        Self {
            name,
            range: [from as usize, to as usize],
            is_reversed: direction.ends_with("reverse"),
            is_ping_pong: direction.starts_with("pingpong"),
            repeats: repeat.as_f64().or_else(|| repeat.as_str()?.parse().ok()).unwrap_or(0.0) as usize,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Meta {
    image: Option<String>,
    #[serde(rename = "frameTags")]
    tags: Vec<JsonTag>,
    related_multi_packs: Vec<String>,
    slices: Vec<Slice>,
}

#[derive(Deserialize)]
struct Slice {
    keys: Vec<SliceKey>,
}

#[derive(Deserialize)]
struct SliceKey {
    bounds: Area,
    center: Option<Area>,
    pivot: Option<Area>,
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

pub(super) fn read(reader: &mut Reader, name: &str, text: &str, with_related: bool) -> Result<Atlas, String> {
    let JsonAtlas { frames, mut textures, meta } =
        serde_json::from_str(text).map_err(|error| format!("it is not an atlas in JSON ({error})"))?;
    let image = meta.image.unwrap_or_else(|| default_page_name(name));
    textures.extend(frames.map(|frames| JsonPage { image, frames }));

    let mut atlas = Atlas { tags: meta.tags.into_iter().map(Tag::from).collect(), ..Atlas::default() };
    for JsonPage { image, frames } in textures {
        let page = resolve_page(name, &image)?;
        atlas.frames.extend(frames.0.into_iter().map(|frame| {
            let (extent, trim) = (
                |area: Area| uvec2(area.w as u32, area.h as u32),
                frame.sprite_source_size.unwrap_or_default(),
            );
            // As in native Aseprite files, a slice applies only if it covers the whole frame.
            let whole = frame.source_size.unwrap_or(frame.frame);
            let slice = meta.slices.iter().filter_map(|slice| slice.keys.first()).find(
                |SliceKey { bounds, .. }| {
                    (bounds.x, bounds.y, bounds.w, bounds.h) == (0.0, 0.0, whole.w, whole.h)
                },
            );
            let slice_pivot =
                slice.and_then(|slice| slice.pivot).map(|pivot| [pivot.x / whole.w, pivot.y / whole.h]);
            PackedFrame {
                page: page.clone(),
                corner: uvec2(frame.frame.x as u32, frame.frame.y as u32),
                size: extent(frame.frame),
                quarter_turns: frame.rotated.into(),
                offset: ivec2(trim.x as i32, trim.y as i32),
                original: extent(whole),
                seconds: frame.duration.map(|milliseconds| milliseconds.max(0.0) / 1000.0),
                pivot: frame.pivot.or(frame.anchor).map(|pivot| [pivot.x, pivot.y]).or(slice_pivot),
                borders: frame.scale9_borders.or(slice.and_then(|slice| slice.center)).map(
                    |Area { x, y, w, h }| {
                        [x, y, whole.w - x - w, whole.h - y - h].map(|border| border as u16)
                    },
                ),
                triangles: triangles_of(&frame.corners, &frame.triangles),
                name: frame.filename,
                ..PackedFrame::default()
            }
        }));
    }
    for related in meta.related_multi_packs.iter().filter(|_| with_related).take(256) {
        let related = resolve_relative(name, related)?;
        atlas.frames.extend(
            reader.load(&related, |reader, bytes| read(reader, &related, &text_of(bytes)?, false))?.frames,
        );
    }
    Ok(atlas)
}
