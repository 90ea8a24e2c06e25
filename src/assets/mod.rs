//! Images, maps, fonts, effects and translations: decoding on worker threads, text layout, and the texture atlas.

mod atlas;
pub mod data;
mod effect;
mod fonts;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod images;
mod loading;
mod maps;
mod reader;
pub mod strings;
mod workers;

use std::sync::Arc;

pub use effect::decode_effect;
pub use fonts::{decode_font, missing_letters};
pub use images::{decode_blank, decode_image, decode_thumbnail, encode_thumbnail, load_icon};
pub use loading::{Decoded, Loaded, Pending};
pub use maps::{decode_map, decode_tile};
pub use reader::{Overrides, Reader};

use crate::draw::{AtlasAccess, Filter, GlyphImage, GlyphStyle, Page};
use crate::world::{Content, Fit, Fonts, Glyph, Region, TextLayout, TextShaper, TextStyle};

#[derive(Default)]
pub struct Assets {
    atlas: atlas::Atlas,
    fonts: fonts::BuiltInFonts,
    glyphs: fonts::GlyphCache,
    workers: workers::Workers,
}

/// The atlas at one moment. It shares its pixels with the real one.
pub struct AtlasCopy(atlas::Atlas, fonts::GlyphCache);

impl Assets {
    pub fn copy_atlas(&self) -> AtlasCopy {
        AtlasCopy(self.atlas.clone(), self.glyphs.clone())
    }

    pub fn restore_atlas(&mut self, AtlasCopy(atlas, glyphs): &AtlasCopy) {
        self.atlas.restore(atlas);
        self.glyphs = glyphs.clone();
    }

    pub fn picture_of(&self, region: Region) -> Option<image::RgbaImage> {
        self.atlas.picture_of(region)
    }

    /// Starts reading and decoding on a worker.
    pub fn request(
        &mut self,
        request: (Reader, String, Filter),
        decode: impl FnOnce(&mut Reader, &str) -> Result<Decoded, String> + Send + 'static,
    ) -> Pending {
        Pending::start(&mut self.workers, request, decode)
    }

    /// Blocks until the asset is decoded, then packs its images into the atlas.
    pub fn finish(&mut self, pending: Pending) -> Result<Loaded, String> {
        pending.finish(&mut self.workers, &mut self.atlas)
    }

    pub fn free(&mut self, images: impl IntoIterator<Item = Loaded>) {
        self.atlas.remove(images.into_iter().flat_map(|image| image.atlas_entries).collect());
    }
}

impl TextShaper for Assets {
    fn typeset(
        &mut self,
        text: &str,
        style: TextStyle,
        fonts: Fonts,
        width: Option<f32>,
        layout: &mut TextLayout,
    ) {
        self.fonts.typeset(text, style, fonts, width, layout);
    }
}

impl AtlasAccess for Assets {
    fn glyph(&mut self, font: &Content, glyph: Glyph, glyph_style: GlyphStyle) -> Option<GlyphImage> {
        self.glyphs.get(&mut self.atlas, font, glyph, glyph_style)
    }

    fn repaint(&mut self, region: Region, pixels: &[u8], fit: Fit) {
        let [left, top, right, bottom] = region.texels.map(u32::from);
        let size = glam::uvec2(right - left, bottom - top);
        let row = |y: u32| &pixels.as_chunks().0[(y * size.x) as usize..][..size.x as usize];
        self.atlas.repaint(region, images::with_border(size, fit, row, |pixel| pixel));
    }

    fn finish(&mut self, pages: &mut Vec<Option<Arc<Page>>>) {
        pages.extend(self.atlas.pages().map(Option::<&_>::cloned));
        self.glyphs.trim(&mut self.atlas);
    }
}
