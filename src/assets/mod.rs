//! Pictures and text: decoding, layout and the atlas that holds both.

mod atlas;
mod images;
mod text;
mod workers;

use std::sync::Arc;

pub use images::{ImageRequest, LoadedImage, PendingImage, Slicing, load_icon};

use crate::files::GameFiles;
use crate::world::{Art, Glyph, GlyphImage, Page, TextLayout, TextStyle, Typesetter};

#[derive(Default)]
pub struct Assets {
    atlas: atlas::Atlas,
    /// Made when the first text is, since many tests have none.
    fonts: Option<text::Fonts>,
    workers: workers::Workers,
}

impl Assets {
    /// Starts reading and decoding on a worker.
    pub fn request_image(&mut self, files: Arc<GameFiles>, request: ImageRequest) -> PendingImage {
        PendingImage::start(&mut self.workers, files, request)
    }

    /// Waits for an image and packs it into the atlas.
    pub fn finish_image(&mut self, pending: PendingImage) -> Result<LoadedImage, String> {
        pending.finish(&mut self.atlas)
    }

    pub fn free_images(&mut self, images: impl IntoIterator<Item = LoadedImage>) {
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
