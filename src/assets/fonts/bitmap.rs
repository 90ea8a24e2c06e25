//! Bitmap fonts: no shaping, but kerning, and greedy wrapping at Unicode's line break opportunities.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use glam::{UVec2, Vec2, dvec2, vec2};
use serde_json::json;
use unicode_linebreak::{BreakOpportunity, linebreaks};

use super::bmfont::Description;
use crate::assets::images::{MAX_FRAMES, MAX_PIXELS, extrude, load_rgba};
use crate::assets::loading::Decoded;
use crate::assets::reader::{Reader, resolve_relative};
use crate::world::kinds::text::{Cell, Row, with_slack};
use crate::world::{Align, Fit, Glyph, GlyphMode, TextLayout, TextStyle};

/// Replacements for a missing character. The first one that the font has is used.
const REPLACEMENT_CHARS: [u32; 4] = [u32::MAX, 0xfffd, '?' as u32, ' ' as u32];

pub struct BitmapFont {
    size: f32,
    line_height: f32,
    /// From the top of a line to its baseline.
    base: f32,
    characters: HashMap<u32, BitmapGlyph>,
    kerning: HashMap<(u32, u32), f32>,
}

#[derive(Clone, Copy)]
struct BitmapGlyph {
    /// The index of the glyph's image among the asset's frames, or `None` for a blank glyph.
    picture: Option<u16>,
    offset: Vec2,
    advance: f32,
}

/// A character positioned on a single unbounded line, before wrapping.
struct PlacedChar {
    start: usize,
    letter: Option<BitmapGlyph>,
    span: Range<f32>,
    is_space: bool,
    /// For a soft hyphen: the glyph to show if the line breaks here, and its width.
    hyphen: Option<(BitmapGlyph, f32)>,
}

impl BitmapFont {
    pub fn load(
        reader: &mut Reader,
        name: &str,
        description: Description,
        size: Option<f32>,
    ) -> Result<Decoded, String> {
        let (mut pages, mut images, mut characters, mut pixels) =
            (HashMap::new(), Vec::new(), HashMap::new(), 0);
        for letter in &description.characters {
            let file = description.pages.get(&letter.page);
            let file = file.ok_or_else(|| {
                format!("character {} is on page {}, which it does not name", letter.code, letter.page)
            })?;
            let page = match pages.entry(file) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => unknown.insert(load_page(
                    reader,
                    &resolve_relative(name, file)?,
                    description.lacks_alpha,
                )?),
            };
            pixels += u64::from(letter.size.x) * u64::from(letter.size.y);
            if (letter.corner + letter.size).cmpgt(page.dimensions().into()).any() {
                return Err(format!("character {} lies outside {file}; export both again", letter.code));
            } else if images.len() >= MAX_FRAMES as usize || pixels > MAX_PIXELS {
                return Err(format!(
                    "a font may have {MAX_FRAMES} characters, with {MAX_PIXELS} pixels in all"
                ));
            }
            let picture = (letter.size.min_element() > 0).then_some(images.len() as u16);
            images.extend(picture.map(|_| extrude(page, letter.corner, letter.size, Fit::Stretch)));
            characters.insert(
                letter.code,
                BitmapGlyph { picture, offset: letter.offset.as_vec2(), advance: letter.advance },
            );
        }
        let font = Self {
            size: description.size,
            line_height: description.line_height,
            base: description.base,
            characters,
            kerning: description.kerning,
        };
        let metadata = json!({ "size": size.unwrap_or(font.size) });
        Ok(Decoded {
            images,
            size: UVec2::ONE,
            metadata,
            content: Some(Arc::new(font)),
            ..Decoded::default()
        })
    }

    pub fn has(&self, letter: char) -> bool {
        self.characters.contains_key(&letter.into())
    }

    fn set(&self, text: &str, scale: f32, spacing: f32) -> Vec<PlacedChar> {
        let replacement = REPLACEMENT_CHARS.iter().find_map(|code| self.characters.get(code));
        let (mut x, mut last) = (0.0, 0);
        let set = |(start, character): (usize, char)| {
            let code = if character == '\t' { ' ' } else { character } as u32;
            if is_invisible(character) {
                let hyphen = self.characters.get(&u32::from('-')).filter(|_| character == '\u{ad}');
                let hyphen = hyphen.map(|hyphen| (*hyphen, hyphen.advance * scale + spacing));
                return PlacedChar { start, letter: None, span: x..x, is_space: false, hyphen };
            }
            let letter = self
                .characters
                .get(&code)
                .or(replacement)
                .copied()
                .filter(|_| code == 32 || !character.is_control());
            x += self
                .kerning
                .get(&(std::mem::replace(&mut last, code), code))
                .map_or(0.0, |amount| amount * scale);
            let left = x;
            x += letter.map_or(0.0, |letter| letter.advance * scale + spacing);
            let is_space = character.is_whitespace();
            PlacedChar { start, letter: letter.filter(|_| !is_space), span: left..x, is_space, hyphen: None }
        };
        text.char_indices().map(set).collect()
    }

    pub fn typeset(&self, text: &str, style: TextStyle, width: Option<f32>, layout: &mut TextLayout) {
        let scale = style.size / self.size;
        let line_height = style.line_height.map_or(self.line_height * scale, |factor| factor * style.size);
        let all = self.set(text, scale, style.letter_spacing);
        let lines = break_lines(text, &all, width.map_or(f32::INFINITY, with_slack));
        let widest = lines.iter().map(|(_, line, is_wrapped)| extent(line, *is_wrapped)).fold(0.0, f32::max);
        for (row, (first, line, is_wrapped)) in lines.iter().enumerate() {
            let (spare, gaps) = (
                width.unwrap_or(widest) - extent(line, *is_wrapped),
                line.iter().filter(|set| set.is_space).count(),
            );
            let stretch =
                if style.align == Align::Justify && *is_wrapped { spare / gaps.max(1) as f32 } else { 0.0 };
            let mut left =
                spare * style.align.fraction(false) - line.first().map_or(0.0, |set| set.span.start);
            if let Some(geometry) = &mut layout.geometry {
                let across = |set: &PlacedChar| left + set.span.start..left + set.span.end;
                let cell = |set: &PlacedChar| Cell {
                    bytes: set.start..set.start + 1,
                    across: across(set),
                    row,
                    is_rtl: false,
                };
                geometry.clusters.extend(line.iter().map(cell));
                let indent = spare * style.align.fraction(false);
                geometry.rows.push(Row {
                    start: all.get(*first).map_or(text.len(), |set| set.start),
                    across: indent..indent + extent(line, false),
                    baseline: row as f32 * line_height + self.base * scale,
                    is_rtl: false,
                });
            }
            for (index, set) in line.iter().enumerate() {
                let hyphen = set.hyphen.filter(|_| *is_wrapped && index + 1 == line.len());
                left += if set.is_space { stretch } else { 0.0 };
                if let Some(BitmapGlyph { picture: Some(id), offset, .. }) =
                    set.letter.or(hyphen.map(|(letter, _)| letter))
                {
                    // Snap to the font's pixel grid, so that all glyphs are equally sharp.
                    let place = (vec2(left + set.span.start, row as f32 * line_height) / scale).round();
                    layout.glyphs.push(Glyph {
                        face: 0,
                        id,
                        start: set.start as u32,
                        position: (place + offset) * scale,
                    });
                }
            }
        }
        layout.size = dvec2(widest.into(), (lines.len().max(1) as f32 * line_height).into());
        layout.glyph_mode = GlyphMode::Bitmap(scale);
    }
}

fn load_page(reader: &mut Reader, name: &str, lacks_alpha: bool) -> Result<image::RgbaImage, String> {
    let mut page = load_rgba(reader, name)?;
    // An 8-bit page has the glyphs as grey on black.
    if lacks_alpha
        || page.pixels().all(|pixel| pixel[3] == 255 && pixel[0] == pixel[1] && pixel[1] == pixel[2])
    {
        page.pixels_mut().for_each(|pixel| pixel.0 = [255, 255, 255, pixel[0]]);
    }
    Ok(page)
}

/// Soft hyphens, joiners, direction marks, variation selectors and the byte order mark.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

fn extent(line: &[PlacedChar], is_wrapped: bool) -> f32 {
    let hyphen = |last: &PlacedChar| last.hyphen.filter(|_| is_wrapped).map_or(0.0, |(_, width)| width);
    line.first().zip(line.last()).map_or(0.0, |(first, last)| last.span.end + hyphen(last) - first.span.start)
}

/// Returns each line, with the index of its start and whether it was wrapped for lack of room. A word wider than a line
/// is broken anywhere.
fn break_lines<'a>(text: &str, all: &'a [PlacedChar], width: f32) -> Vec<(usize, &'a [PlacedChar], bool)> {
    let trimmed = |line: &'a [PlacedChar]| {
        &line[..line.iter().rposition(|set| !set.is_space).map_or(0, |last| last + 1)]
    };
    let (mut lines, mut first, mut last_break, mut breaks) = (Vec::new(), 0, 0, linebreaks(text).peekable());
    for (index, set) in all.iter().enumerate() {
        match breaks.next_if(|(at, _)| *at <= set.start) {
            Some((_, BreakOpportunity::Mandatory)) => {
                lines.push((first, trimmed(&all[std::mem::replace(&mut first, index)..index]), false))
            }
            Some(_) if all[index - 1].hyphen.is_none() || extent(&all[first..index], true) <= width => {
                last_break = index
            }
            _ => {}
        }
        while !set.is_space && index > first && extent(&all[first..=index], false) > width {
            // A soft hyphen that was rejected as a break has no room for its glyph, so it moves to the next line.
            let forced = index - usize::from(index > first + 1 && all[index - 1].hyphen.is_some());
            let end = if last_break > first { last_break } else { forced };
            lines.push((first, trimmed(&all[std::mem::replace(&mut first, end)..end]), true));
        }
    }
    let last = &all[first..];
    lines.extend(if text.ends_with('\n') {
        vec![(first, trimmed(last), false), (all.len(), &[], false)]
    } else {
        vec![(first, last, false)]
    });
    lines
}
