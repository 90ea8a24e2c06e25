//! Entry points for the fuzz targets in .fuzz/. Files that an input refers to are read from tests/graphics.

use std::path::Path;
use std::sync::Arc;

use super::{Overrides, Reader, decode_font, decode_image, decode_map};
use crate::files::{GameFiles, Layout};
use crate::world::{Font, TextLayout, TextStyle};

fn reader_with(name: &str, bytes: &[u8]) -> Reader {
    let layout =
        Layout::find(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/graphics")).expect("it is a game");
    let files = GameFiles::new(layout, None);
    _ = files.edit(&format!("assets/{name}"), Some(bytes.to_vec()));
    let folders = [("game".to_owned(), "assets/".to_owned())].into();
    Reader::new(files, Arc::new(Overrides { folders, ..Overrides::default() }))
}

/// Decodes a Tiled map, as TMX or JSON.
pub fn map(bytes: &[u8]) {
    let name = if bytes.starts_with(b"{") { "maps/input.tmj" } else { "maps/input.tmx" };
    _ = decode_map(&mut reader_with(name, bytes), name, &Default::default());
}

/// Decodes a packed atlas, in JSON or libGDX's format.
pub fn atlas(bytes: &[u8]) {
    let name = if bytes.starts_with(b"{") { "atlases/input.json" } else { "atlases/input.atlas" };
    _ = decode_image(&mut reader_with(name, bytes), name, &Default::default());
}

/// Decodes a BMFont file in any of its formats, then lays out text with it.
pub fn bitmap_font(bytes: &[u8]) {
    let name = "fonts/input.fnt";
    if let Ok(font) = decode_font(&mut reader_with(name, bytes), name, &Default::default()) {
        let (style, text) = (TextStyle::plain(Font::Sans, 20.0), "AV ab\tc\n?é AVAVAVAV");
        super::fonts::BuiltInFonts::default().typeset(
            text,
            style,
            crate::world::Fonts { own: font.content.as_ref(), default: None },
            Some(40.0),
            &mut TextLayout::default(),
        );
    }
}
