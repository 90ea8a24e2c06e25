//! Shaping and rasterising with the built-in fonts. System fonts are never used, so text is the same
//! everywhere.

use std::collections::HashMap;
use std::sync::Arc;

use cosmic_text::fontdb::{Database, ID, Source};
use cosmic_text::{
    Attrs, Buffer, CacheKey, CacheKeyFlags, Family, FontSystem, Metrics, Shaping, SwashCache, SwashContent,
    Weight,
};
use glam::{IVec2, UVec2, dvec2, vec2};

use super::atlas::{Atlas, Bordered, Spot};
use crate::world::{Align, Filter, Font, Glyph, GlyphImage, TextLayout, TextStyle};

const LINE_HEIGHT: f32 = 1.25;
/// Past this many texels of glyphs, all are dropped, and those still in use are drawn again.
const GLYPH_BUDGET: u32 = 6 << 20;

pub struct Fonts {
    system: FontSystem,
    /// In the order of `Font`'s variants.
    faces: [ID; 3],
    buffer: Buffer,
    rasteriser: SwashCache,
    glyphs: HashMap<CacheKey, Option<(Spot, IVec2)>>,
    texels: u32,
}

impl Fonts {
    pub fn new() -> Self {
        let mut database = Database::new();
        let faces = [dejavu::sans::regular(), dejavu::sans::bold(), dejavu::sans_mono::regular()]
            .map(|bytes| database.load_font_source(Source::Binary(Arc::new(bytes)))[0]);
        Self {
            system: FontSystem::new_with_locale_and_db("en-US".to_owned(), database),
            faces,
            buffer: Buffer::new_empty(Metrics::new(1.0, 1.0)),
            rasteriser: SwashCache::new(),
            glyphs: HashMap::new(),
            texels: 0,
        }
    }

    pub fn typeset(&mut self, text: &str, style: TextStyle, width: Option<f32>, layout: &mut TextLayout) {
        let family = if style.font == Font::Mono { "DejaVu Sans Mono" } else { "DejaVu Sans" };
        let attributes = Attrs::new().family(Family::Name(family)).weight(weight(style.font));
        let line_height = style.size * LINE_HEIGHT;
        self.buffer.set_metrics_and_size(Metrics::new(style.size, line_height), width, None);
        self.buffer.set_text(text, &attributes, Shaping::Advanced, Some(cosmic_text::Align::Left));
        self.buffer.shape_until_scroll(&mut self.system, false);

        let widest = self.buffer.layout_runs().map(|line| line.line_w).fold(0.0, f32::max);
        let share = match style.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        layout.glyphs.clear();
        let mut height = line_height;
        for line in self.buffer.layout_runs() {
            let left = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
            let indent = (width.unwrap_or(widest) - line.line_w) * share - left;
            layout.glyphs.extend(line.glyphs.iter().map(|glyph| Glyph {
                font: Font::NAMED[self.faces.iter().position(|face| *face == glyph.font_id).unwrap_or(0)].1,
                id: glyph.glyph_id,
                position: vec2(indent + glyph.x, line.line_y + glyph.y)
                    + vec2(glyph.x_offset, -glyph.y_offset) * glyph.font_size,
            }));
            height = line.line_top + line.line_height;
        }
        layout.size = dvec2(widest.into(), height.into());
    }

    pub fn glyph(
        &mut self,
        atlas: &mut Atlas,
        glyph: Glyph,
        pixels: f32,
        quarters: u8,
    ) -> Option<GlyphImage> {
        let (face, shift) = (self.faces[glyph.font as usize], (f32::from(quarters) / 4.0, 0.0));
        let (key, ..) =
            CacheKey::new(face, glyph.id, pixels, shift, weight(glyph.font), CacheKeyFlags::empty());
        let (spot, offset) = (*self.glyphs.entry(key).or_insert_with(|| {
            self.texels += 1;
            let image = self.rasteriser.get_image_uncached(&mut self.system, key)?;
            let size = UVec2::new(image.placement.width, image.placement.height);
            if size.min_element() == 0 || image.content != SwashContent::Mask {
                return None;
            }
            let picture = frame_mask(&image.data, size);
            self.texels += picture.size.element_product();
            Some((
                atlas.insert(picture, Filter::Linear),
                IVec2::new(image.placement.left - 1, -image.placement.top - 1),
            ))
        }))?;
        Some(GlyphImage { region: spot.region, offset })
    }

    /// Keeps text that is drawn at ever new sizes from filling the memory.
    pub fn trim(&mut self, atlas: &mut Atlas) {
        if self.texels > GLYPH_BUDGET {
            atlas.remove(self.glyphs.drain().filter_map(|(_, glyph)| Some(glyph?.0)).collect());
            self.texels = 0;
        }
    }
}

fn weight(font: Font) -> Weight {
    if font == Font::Bold { Weight::BOLD } else { Weight::NORMAL }
}

/// White with the mask as its alpha. One clear pixel inside the border softens the edges of turned text.
fn frame_mask(mask: &[u8], size: UVec2) -> Bordered {
    let framed = size + 4;
    let mut pixels = vec![[0; 4]; framed.element_product() as usize];
    for (row, source) in
        pixels.chunks_exact_mut(framed.x as usize).skip(2).zip(mask.chunks_exact(size.x as usize))
    {
        row[2..].iter_mut().zip(source).for_each(|(pixel, alpha)| *pixel = [*alpha; 4]);
    }
    Bordered { size: framed, pixels: pixels.as_flattened().into() }
}
