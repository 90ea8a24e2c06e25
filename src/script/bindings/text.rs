//! Setting, dressing and measuring text. Bytes that are not UTF-8 become replacement marks.

use glam::vec2;
use mlua::{FromLua, Lua, LuaString, Table, Value};

use super::Host;
use crate::world::{Align, Dress, Font, Slot, TextStyle};

/// A list of a built-in font's number, a size, an alignment's number, a line height or 0, and a letter spacing.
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

pub fn install(host: &Host) -> mlua::Result<()> {
    host.bind("set_text", |_, shared, (slot, text, Style(style)): (Slot, LuaString, Style)| {
        let (bytes, assets) = (text.as_bytes(), &mut *shared.assets.borrow_mut());
        shared.world.borrow_mut().set_text(slot, &String::from_utf8_lossy(&bytes), style, assets);
        Ok(())
    })?;
    host.bind(
        "measure_text",
        |_, shared, (text, Style(style), font, width): (LuaString, Style, u32, Option<f32>)| {
            let size = shared.world.borrow().measure_text(
                (&text.to_string_lossy(), style, font),
                width,
                &mut *shared.assets.borrow_mut(),
            );
            Ok((size.x, size.y))
        },
    )?;
    host.bind("draw_text", |_, shared, (slot, text, Style(style), font, x, y, color): (Slot, LuaString, Style, u32, f32, f32, u32)| {
        let (world, assets) = (&mut *shared.world.borrow_mut(), &mut *shared.assets.borrow_mut());
        world.draw(slot, world.text_mark((&text.to_string_lossy(), style, font), vec2(x, y), color, assets));
        Ok(())
    })?;
    host.bind("set_dress", |_, shared, (slot, dress): (Slot, Table)| {
        let (mut spans, mut end) = (Vec::new(), 0);
        for span in dress.raw_get::<Table>("spans")?.sequence_values::<Table>() {
            let span = span?;
            end += span.raw_get::<LuaString>(1)?.to_string_lossy().len() as u32;
            spans.push((end, span.raw_get(2)?));
        }
        let outline = (dress.raw_get("outline")?, dress.raw_get("outline_color")?);
        let shadow =
            (vec2(dress.raw_get("shadow_x")?, dress.raw_get("shadow_y")?), dress.raw_get("shadow_color")?);
        shared
            .world
            .borrow_mut()
            .set_dress(slot, Dress { spans, outline, shadow, reveal: dress.raw_get("reveal")? });
        Ok(())
    })
}
