//! Laying out, decorating and measuring text. Invalid UTF-8 becomes U+FFFD replacement characters.

use std::ops::Range;

use glam::vec2;
use mlua::{FromLua, Lua, LuaString, Table, Value};
use unicode_segmentation::UnicodeSegmentation;

use super::Bindings;
use crate::assets::missing_letters;
use crate::script::Shared;
use crate::world::brush::commands;
use crate::world::kinds::text::{self, Cell, InlineImage, Span, SpanStyle, Text};
use crate::world::{Align, DrawCommand, Font, Slot, TextDecoration, TextStyle};

/// Read from a Lua list: a built-in font's index, the size, an alignment's index, the line height or 0 for the default,
/// and the letter spacing.
pub struct Style(pub TextStyle);

impl FromLua for Style {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let [font, size, align, line_height, letter_spacing] = <[f32; 5]>::from_lua(value, lua)?;
        let (font, align) = (Font::NAMED[font as usize].1, Align::NAMED[align as usize].1);
        Ok(Self(TextStyle {
            font,
            size,
            align,
            line_height: (line_height > 0.0).then_some(line_height),
            letter_spacing,
        }))
    }
}

/// A string, or a list of spans as graphics/spans.lua packs them.
struct Content(String, Vec<Span>);

impl FromLua for Content {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let Value::Table(list) = value else {
            return Ok(Self(LuaString::from_lua(value, lua)?.to_string_lossy(), Vec::new()));
        };
        let (mut bytes, mut spans) = (Vec::new(), Vec::new());
        for span in list.sequence_values::<Table>() {
            let span = span?;
            bytes.extend_from_slice(&span.raw_get::<LuaString>(1)?.as_bytes());
            spans.push(read_span(&span, bytes.len() as u32)?);
        }
        let string = String::from_utf8_lossy(&bytes).into_owned();
        move_past_replacements(&mut spans, &bytes);
        spans.iter_mut().for_each(|span| span.end = string.ceil_char_boundary(span.end as usize) as u32);
        Ok(Self(string, spans))
    }
}

fn read_span(span: &Table, end: u32) -> mlua::Result<Span> {
    let font = span
        .raw_get::<Option<[u32; 2]>>("font")?
        .map(|[index, asset]| (Font::NAMED[index as usize].1, asset));
    let image = span.raw_get::<Option<[f32; 4]>>("image")?.map(|[asset, frame, width, height]| InlineImage {
        asset: asset as u32,
        frame: frame as u32,
        size: vec2(width, height),
    });
    let amount = |key| span.raw_get::<Option<f32>>(key).map(Option::unwrap_or_default);
    let style = SpanStyle { font, size: span.raw_get("size")?, image };
    Ok(Span { end, style, color: span.raw_get("color")?, wave: amount("wave")?, shake: amount("shake")? })
}

/// What to lay out, its style, its font's asset id, and the width to wrap at.
type Paragraph = (Content, Style, u32, Option<f32>);

fn typeset(
    shared: &Shared,
    (Content(string, spans), Style(style), font, width): Paragraph,
    has_geometry: bool,
) -> Text {
    let mut text = Text::new(style);
    (text.string, text.spans, text.layout.geometry) = (string, spans, has_geometry.then(Box::default));
    text.typeset(&shared.world.borrow().assets, font, width, &mut *shared.assets.borrow_mut());
    text
}

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind(
        "set_text",
        |_, shared, (slot, Content(string, spans), Style(style)): (Slot, Content, Style)| {
            let (world, assets) = (&mut *shared.world.borrow_mut(), &mut *shared.assets.borrow_mut());
            match spans.is_empty() {
                true => text::set_text(world, slot, &string, style, assets),
                false => text::set_spans(world, slot, (string, spans, style), assets),
            }
            Ok(())
        },
    )?;
    bindings.bind("set_text_decoration", |_, shared, (slot, decoration): (Slot, Table)| {
        let outline = (decoration.raw_get("outline")?, decoration.raw_get("outline_color")?);
        let shadow = (
            vec2(decoration.raw_get("shadow_x")?, decoration.raw_get("shadow_y")?),
            decoration.raw_get("shadow_color")?,
        );
        let decoration = TextDecoration { outline, shadow, reveal: decoration.raw_get("reveal")? };
        text::set_text_decoration(&mut shared.world.borrow_mut(), slot, decoration);
        Ok(())
    })?;
    bindings.bind("measure_text", |_, shared, paragraph: Paragraph| {
        Ok(<(f64, f64)>::from(typeset(shared, paragraph, false).layout.size))
    })?;
    bindings.bind(
        "draw_text",
        |_, shared, (slot, x, y, color, content, style, font, width): (Slot, f32, f32, u32, Content, Style, u32, _)| {
            let text = typeset(shared, (content, style, font, width), false);
            commands::push(&mut shared.world.borrow_mut(), slot, DrawCommand::text(text, font, vec2(x, y), color));
            Ok(())
        },
    )?;
    // Returns the cell of each grapheme of a plain string, and the rows.
    bindings.bind("text_geometry", |lua, shared, paragraph: Paragraph| {
        let text = typeset(shared, paragraph, true);
        let geometry = text.layout.geometry.unwrap_or_default();
        let table = |across: &Range<f32>, is_rtl: bool, numbers: &[(&str, usize)]| {
            let table = lua.create_table_from([("left", across.start), ("right", across.end)])?;
            numbers.iter().try_for_each(|(key, number)| table.raw_set(*key, *number))?;
            table.raw_set("is_rtl", is_rtl).map(|()| table)
        };
        // mlua can hold only a few thousand tables at once, so each goes straight into its list.
        let (cells, rows) = (lua.create_table()?, lua.create_table()?);
        for row in &geometry.rows {
            rows.raw_push(table(&row.across, row.is_rtl, &[("start", row.start)])?)?;
        }
        for Cell { bytes, across, row, is_rtl } in geometry.cells(&text.string) {
            cells.raw_push(table(
                &across,
                is_rtl,
                &[("start", bytes.start), ("stop", bytes.end), ("row", row + 1)],
            )?)?;
        }
        Ok((cells, rows))
    })?;
    bindings.bind("set_default_font", |_, shared, font: u32| {
        let world = &mut *shared.world.borrow_mut();
        if std::mem::replace(&mut world.assets.default_font, font) != font {
            text::lay_out_texts(world, None, &mut *shared.assets.borrow_mut());
        }
        Ok(())
    })?;
    bindings.bind("missing_letters", |_, shared, (font, text): (u32, String)| {
        Ok(shared.world.borrow().assets.content(font).map(|font| missing_letters(font, &text)))
    })?;
    bindings.bind("to_valid_utf8", |_, _, text: LuaString| Ok(text.to_string_lossy()))?;
    // The byte offset at which each grapheme cluster ends.
    bindings.bind("grapheme_ends", |_, _, text: LuaString| {
        Ok(Vec::from_iter(
            text.to_string_lossy().grapheme_indices(true).map(|(start, grapheme)| start + grapheme.len()),
        ))
    })?;
    // The byte offsets at which each word, and each other piece that is not white space, starts and ends.
    bindings.bind("word_bounds", |_, _, text: String| {
        let words = text.split_word_bound_indices().filter(|(_, word)| !word.trim().is_empty());
        Ok(Vec::from_iter(words.map(|(start, word)| [start, start + word.len()])))
    })
}

/// Shifts the spans' end offsets to match the lossy UTF-8 conversion of `text`, in which a replacement character may be
/// longer than the bytes that it replaces.
fn move_past_replacements(spans: &mut [Span], text: &[u8]) {
    let (mut chunks, mut read, mut gained) =
        (text.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).peekable(), 0, 0);
    for Span { end, .. } in spans {
        while let Some(chunk) = chunks.next_if(|chunk| read + chunk.valid().len() < *end as usize) {
            read += chunk.valid().len() + chunk.invalid().len();
            gained += char::REPLACEMENT_CHARACTER.len_utf8() - chunk.invalid().len();
        }
        *end += gained as u32;
    }
}
