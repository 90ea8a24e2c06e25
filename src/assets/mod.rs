//! Pictures, maps and text: decoding, layout and the atlas that holds them.

mod atlas;
mod images;
mod loading;
mod reader;
mod text;
mod tiled;
mod workers;

use std::sync::Arc;

pub use images::{ImageOptions, decode_image, load_icon};
pub use loading::{Decoded, Loaded, Pending};
pub use reader::{Overrides, Reader};
pub use tiled::decode_map;

use crate::world::{Art, Filter, Glyph, GlyphImage, Page, TextLayout, TextStyle, Typesetter};

#[derive(Default)]
pub struct Assets {
    atlas: atlas::Atlas,
    /// Made when the first text is, since many tests have none.
    fonts: Option<text::Fonts>,
    workers: workers::Workers,
}

impl Assets {
    /// Starts reading and decoding on a worker.
    pub fn request(
        &mut self,
        request: (Reader, String, Filter),
        decode: impl FnOnce(&mut Reader, &str) -> Result<Decoded, String> + Send + 'static,
    ) -> Pending {
        Pending::start(&mut self.workers, request, decode)
    }

    /// Waits for an asset and packs its pictures into the atlas.
    pub fn finish(&mut self, pending: Pending) -> Result<Loaded, String> {
        pending.finish(&mut self.atlas)
    }

    pub fn free(&mut self, images: impl IntoIterator<Item = Loaded>) {
        self.atlas.remove(images.into_iter().flat_map(|image| image.spots).collect());
    }
}

impl Typesetter for Assets {
    fn typeset(&mut self, text: &str, style: TextStyle, width: Option<f32>, layout: &mut TextLayout) {
        self.fonts.get_or_insert_with(text::Fonts::new).typeset(text, style, width, layout);
    }
}

impl Art for Assets {
    fn glyph(&mut self, glyph: Glyph, pixels: f32, quarters: u8) -> Option<GlyphImage> {
        self.fonts.as_mut()?.glyph(&mut self.atlas, glyph, pixels, quarters)
    }

    fn finish(&mut self, pages: &mut Vec<Option<Arc<Page>>>) {
        pages.extend(self.atlas.pages().map(Option::<&_>::cloned));
        if let Some(fonts) = &mut self.fonts {
            fonts.trim(&mut self.atlas);
        }
    }
}
