//! Fonts: the built-in ones and a game's own. System fonts are never used, so text is the same everywhere.

mod bitmap;
mod bmfont;
mod glyphs;
mod hyphens;
mod pairs;
mod scalable;

use std::sync::Arc;

pub use glyphs::GlyphCache;
use serde::Deserialize;
use serde_json::json;

use super::loading::Decoded;
use super::reader::Reader;
use crate::world::{Content, Font, Fonts, TextLayout, TextStyle};
use bitmap::BitmapFont;
use scalable::{Face, Family};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FontOptions {
    /// File names or built-in names, tried in order for characters that the font lacks.
    fallback: Vec<String>,
    size: Option<f32>,
    is_nearest: bool,
    /// It is the game's default font, which toasts and every other font must be able to use.
    is_default: bool,
}

pub fn decode_font(reader: &mut Reader, name: &str, options: &FontOptions) -> Result<Decoded, String> {
    let built_in =
        |name: &str| Font::NAMED.iter().find(|(own, _)| *own == name).map(|(_, font)| Face::built_in(*font));
    let mut faces = Vec::from_iter(built_in(name));
    if faces.is_empty() {
        let read = |reader: &mut Reader, bytes: &[u8]| match bmfont::read(bytes)? {
            Some(_) if options.is_default => {
                Err("the default font cannot be a bitmap font; use a TTF or OTF".to_owned())
            }
            Some(_) if !options.fallback.is_empty() => Err("a bitmap font can have no fallback".to_owned()),
            Some(description) => BitmapFont::load(reader, name, description, options.size).map(Some),
            None => Face::read(bytes).map(|face| faces.push(face)).map(|()| None),
        };
        if let Some(decoded) = reader.load(name, read)? {
            return Ok(decoded);
        }
    }
    let read = |_: &mut Reader, bytes: &[u8]| match bmfont::read(bytes) {
        Ok(None) => Face::read(bytes),
        _ => Err("a bitmap font cannot be a fallback".to_owned()),
    };
    for name in &options.fallback {
        faces.push(built_in(name).map_or_else(|| reader.load(name, read), Ok)?);
    }
    let family = Family::new(name, faces, options.is_nearest);
    Ok(Decoded::without_images(family, json!({ "size": options.size })))
}

/// The built-in fonts, each created on first use because many tests have no text.
#[derive(Default)]
pub struct BuiltInFonts([Option<Content>; 3]);

impl BuiltInFonts {
    pub fn typeset(
        &mut self,
        text: &str,
        style: TextStyle,
        fonts: Fonts,
        width: Option<f32>,
        layout: &mut TextLayout,
    ) {
        layout.glyphs.clear();
        let make = || Arc::new(Family::new("", vec![Face::built_in(style.font)], false)) as Content;
        let font = fonts.own.or(fonts.default.filter(|_| style.font == Font::Sans));
        let font = font.unwrap_or_else(|| self.0[style.font as usize].get_or_insert_with(make));
        let default =
            fonts.default.filter(|default| !Arc::ptr_eq(default, font)).and_then(|it| it.downcast_ref());
        let extended =
            font.downcast_ref::<Family>().zip(default).map(|(own, default)| own.followed_by(default));
        let font = extended.as_ref().unwrap_or(font);
        if let Some(family) = font.downcast_ref::<Family>() {
            family.typeset(text, style, width, layout);
        } else if let Some(bitmap) = font.downcast_ref::<BitmapFont>() {
            bitmap.typeset(text, style, width, layout);
        }
        if !layout.font.as_ref().is_some_and(|old| Arc::ptr_eq(old, font)) {
            layout.font = Some(Arc::clone(font));
        }
    }
}

/// The characters of `text` that take up room, and that the font and its fallbacks lack.
pub fn missing_letters(font: &Content, text: &str) -> String {
    let has = |letter: char| match font.downcast_ref::<Family>() {
        Some(family) => family.faces.iter().any(|face| face.font().charmap().map(letter) != 0),
        None => font.downcast_ref::<BitmapFont>().is_some_and(|bitmap| bitmap.has(letter)),
    };
    let shows =
        |letter: char| !letter.is_whitespace() && !letter.is_control() && !bitmap::is_invisible(letter);
    text.chars().filter(|letter| shows(*letter) && !has(*letter)).collect()
}
