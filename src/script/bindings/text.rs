//! Laying out, decorating and measuring text. Invalid UTF-8 becomes U+FFFD replacement characters.

use glam::vec2;
use mlua::{FromLua, Lua, LuaString, Table, Value};
use unicode_segmentation::UnicodeSegmentation;

use super::Bindings;
use crate::world::brush::commands;
use crate::world::kinds::text;
use crate::world::{Align, Font, Slot, TextDecoration, TextStyle};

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

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("set_text", |_, shared, (slot, text, Style(style)): (Slot, LuaString, Style)| {
        let (bytes, assets) = (text.as_bytes(), &mut *shared.assets.borrow_mut());
        text::set_text(&mut shared.world.borrow_mut(), slot, &String::from_utf8_lossy(&bytes), style, assets);
        Ok(())
    })?;
    bindings.bind(
        "measure_text",
        |_, shared, (text, Style(style), font, width): (LuaString, Style, u32, Option<f32>)| {
            let size = text::measure_text(
                &shared.world.borrow(),
                (&text.to_string_lossy(), style, font),
                width,
                &mut *shared.assets.borrow_mut(),
            );
            Ok((size.x, size.y))
        },
    )?;
    bindings.bind("draw_text", |_, shared, (slot, text, Style(style), font, x, y, color): (Slot, LuaString, Style, u32, f32, f32, u32)| {
        let (world, assets) = (&mut *shared.world.borrow_mut(), &mut *shared.assets.borrow_mut());
        commands::push(world, slot, commands::text_command(world, (&text.to_string_lossy(), style, font), vec2(x, y), color, assets));
        Ok(())
    })?;
    bindings.bind("to_valid_utf8", |_, _, text: LuaString| Ok(text.to_string_lossy()))?;
    // The byte offset at which each grapheme cluster ends.
    bindings.bind("grapheme_ends", |_, _, text: LuaString| {
        Ok(Vec::from_iter(
            text.to_string_lossy().grapheme_indices(true).map(|(start, grapheme)| start + grapheme.len()),
        ))
    })?;
    bindings.bind("set_text_decoration", |_, shared, (slot, decoration): (Slot, Table)| {
        let (mut spans, mut whole) = (Vec::new(), Vec::new());
        for span in decoration.raw_get::<Table>("spans")?.sequence_values::<Table>() {
            let span = span?;
            whole.extend_from_slice(&span.raw_get::<LuaString>(1)?.as_bytes());
            spans.push((whole.len() as u32, span.raw_get(2)?));
        }
        move_past_replacements(&mut spans, &whole);
        let outline = (decoration.raw_get("outline")?, decoration.raw_get("outline_color")?);
        let shadow = (
            vec2(decoration.raw_get("shadow_x")?, decoration.raw_get("shadow_y")?),
            decoration.raw_get("shadow_color")?,
        );
        text::set_text_decoration(
            &mut shared.world.borrow_mut(),
            slot,
            TextDecoration { spans, outline, shadow, reveal: decoration.raw_get("reveal")? },
        );
        Ok(())
    })
}

/// Shifts the spans' end offsets to match the lossy UTF-8 conversion of `text`, in which a replacement character may be
/// longer than the bytes that it replaces.
fn move_past_replacements(spans: &mut [(u32, Option<u32>)], text: &[u8]) {
    let (mut chunks, mut read, mut gained) = (text.utf8_chunks().peekable(), 0, 0);
    for (end, _) in spans {
        while let Some(chunk) = chunks.next_if(|chunk| read + chunk.valid().len() < *end as usize) {
            read += chunk.valid().len() + chunk.invalid().len();
            gained += char::REPLACEMENT_CHARACTER.len_utf8() - chunk.invalid().len();
        }
        *end += gained as u32;
    }
}
