//! Splits an Aseprite file into its chunks. aseprite-loader parses single chunks correctly, but not palettes, nor whole
//! files that have tilesets.

use std::rc::Rc;

use aseprite_loader::binary::chunks::cel::{CelChunk, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerChunk, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::slice::{SliceChunk, parse_slice_chunk};
use aseprite_loader::binary::chunks::tags::{Tag, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, parse_tileset_chunk};
use aseprite_loader::binary::header::{Header, parse_header};
use glam::{UVec2, uvec2};

const FRAME_HEADER_BYTES: usize = 16;
const FRAME_MAGIC: u16 = 0xf1fa;
const DEFAULT_DURATION_OFFSET: usize = 18;

/// A file's palette may be longer, but a pixel's index is one byte.
pub type Palette = [[u8; 4]; 256];

pub struct Document<'a> {
    pub header: Header,
    pub layers: Vec<LayerChunk<'a>>,
    pub frames: Vec<Frame<'a>>,
    pub tilesets: Vec<TilesetChunk<'a>>,
    pub tags: Vec<Tag<'a>>,
    pub slices: Vec<SliceChunk<'a>>,
}

pub struct Frame<'a> {
    pub milliseconds: u16,
    /// Sorted by layer index.
    pub cels: Vec<CelChunk<'a>>,
    pub palette: Rc<Palette>,
}

fn word(bytes: &[u8], place: usize) -> Option<u16> {
    bytes.get(place..)?.first_chunk().copied().map(u16::from_le_bytes)
}

fn double_word(bytes: &[u8], place: usize) -> Option<usize> {
    bytes.get(place..)?.first_chunk().map(|bytes| u32::from_le_bytes(*bytes) as usize)
}

/// Splits the next frame or chunk off `rest`. Both begin with their length in bytes.
fn take_block<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    rest.split_off(..double_word(rest, 0)?).filter(|block| block.len() >= 6)
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (mut rest, header) = parse_header(bytes).ok()?;
        let (layers, frames, tilesets, tags, slices) = Default::default();
        let mut document = Self { header, layers, frames, tilesets, tags, slices };
        let (mut palette, mut has_new_palette) = (Rc::new([[0; 4]; 256]), false);
        for _ in 0..header.frames {
            let frame = take_block(&mut rest).filter(|frame| word(frame, 4) == Some(FRAME_MAGIC))?;
            let count = double_word(frame, 12).filter(|count| *count > 0).unwrap_or(word(frame, 6)?.into());
            let (mut chunks, mut cels) = (frame.get(FRAME_HEADER_BYTES..)?, Vec::new());
            for _ in 0..count {
                let chunk = take_block(&mut chunks)?;
                match (word(chunk, 4)?, &chunk[6..]) {
                    (0x0004, data) if !has_new_palette => {
                        read_old_palette(data, 255, Rc::make_mut(&mut palette))?
                    }
                    (0x0011, data) if !has_new_palette => {
                        read_old_palette(data, 63, Rc::make_mut(&mut palette))?
                    }
                    (0x2019, data) => {
                        has_new_palette = read_palette(data, Rc::make_mut(&mut palette)).map(|()| true)?
                    }
                    (0x2004, data) => document.layers.push(parse_layer_chunk(data).ok()?.1),
                    (0x2005, data) => cels.push(parse_cel_chunk(data).ok()?.1),
                    (0x2018, data) => document.tags.extend(parse_tags_chunk(data).ok()?.1.tags),
                    (0x2022, data) => document.slices.push(parse_slice_chunk(data).ok()?.1),
                    (0x2023, data) => document.tilesets.push(parse_tileset_chunk(data).ok()?.1),
                    _ => {}
                }
            }
            cels.sort_by_key(|cel: &CelChunk| cel.layer_index);
            let milliseconds =
                word(frame, 8).filter(|own| *own > 0).or(word(bytes, DEFAULT_DURATION_OFFSET))?;
            document.frames.push(Frame { milliseconds, cels, palette: Rc::clone(&palette) });
            // Each frame stores its palette in the smallest chunk type that can hold it, so the next may use an old
            // one.
            has_new_palette = false;
        }
        Some(document)
    }

    pub fn size(&self) -> UVec2 {
        uvec2(self.header.width.into(), self.header.height.into())
    }

    pub fn cel(&self, frame: usize, layer: usize) -> Option<&CelChunk<'a>> {
        let cels = &self.frames.get(frame)?.cels;
        cels.binary_search_by_key(&layer, |cel| cel.layer_index.into()).ok().map(|index| &cels[index])
    }
}

fn read_palette(data: &[u8], palette: &mut Palette) -> Option<()> {
    let (first, last, mut rest) = (double_word(data, 4)?, double_word(data, 8)?, data.get(20..)?);
    for color in palette.iter_mut().take(last + 1).skip(first) {
        let entry;
        (rest, entry) = parse_palette_entry(rest).ok()?;
        *color = [entry.color.red, entry.color.green, entry.color.blue, entry.color.alpha];
    }
    Some(())
}

/// `channel_max` is the maximum value of a channel: 255 or 63, depending on the chunk type.
fn read_old_palette(data: &[u8], channel_max: u32, palette: &mut Palette) -> Option<()> {
    let (mut index, widen) = (0, |channel: u8| (u32::from(channel) * 255 / channel_max).min(255) as u8);
    for packet in parse_old_palette_chunk(data).ok()?.1.packets {
        index += usize::from(packet.entries_to_skip);
        for (own, color) in palette.iter_mut().skip(index).zip(&packet.colors) {
            *own = [widen(color.red), widen(color.green), widen(color.blue), 255];
        }
        index += packet.colors.len();
    }
    Some(())
}
