//! Rasterises the glyphs of scalable fonts on demand, and caches them in the atlas.

use std::collections::HashMap;

use glam::{IVec2, UVec2, ivec2, uvec2};
use swash::scale::image::{Content, Image};
use swash::scale::{Render, ScaleContext, Source, StrikeWith};
use swash::zeno::{Join, Stroke, Vector};

use super::scalable::{Face, Family};
use crate::assets::atlas::{Atlas, AtlasEntry, BorderedImage};
use crate::assets::images::premultiplied;
use crate::draw::{Filter, GlyphImage, GlyphStyle};
use crate::report::catch_panic_silently;
use crate::world::{self, Glyph};

/// Above this many texels the whole cache is flushed, and the glyphs still in use are rasterised again.
const GLYPH_BUDGET: u32 = 12 << 20;
/// The hard limit within one frame. Above it, glyphs that are not cached are left out.
const MAX_FRAME_TEXELS: u32 = 64 << 20;
/// A font may claim any size for a glyph.
const MAX_GLYPH_SIDE: u32 = 4096;
/// The atlas's border, plus one transparent pixel that anti-aliases the edges of rotated text.
const MARGIN: i32 = 2;

/// Family id, face index, glyph id and style.
type Key = (u64, u8, u16, GlyphStyle);

#[derive(Default)]
pub struct GlyphCache {
    context: Option<ScaleContext>,
    glyphs: HashMap<Key, Option<(AtlasEntry, GlyphImage)>>,
    texels: u32,
}

impl Clone for GlyphCache {
    fn clone(&self) -> Self {
        Self { context: None, glyphs: self.glyphs.clone(), texels: self.texels }
    }
}

impl GlyphCache {
    pub fn get(
        &mut self,
        atlas: &mut Atlas,
        font: &world::Content,
        glyph: Glyph,
        glyph_style: GlyphStyle,
    ) -> Option<GlyphImage> {
        let family = font.downcast_ref::<Family>()?;
        let key = (family.id, glyph.face, glyph.id, glyph_style);
        if self.texels > MAX_FRAME_TEXELS {
            return Some(self.glyphs.get(&key)?.as_ref()?.1);
        }
        let cached = self.glyphs.entry(key).or_insert_with(|| {
            self.texels = self.texels.saturating_add(1);
            let (context, face) =
                (self.context.get_or_insert_default(), family.faces.get(usize::from(glyph.face))?);
            let layers = catch_panic_silently(|| rasterise(context, face, glyph.id, glyph_style))
                .unwrap_or_else(|| {
                    family.report_damage();
                    Vec::new()
                });
            let (picture, corner) = combine(&layers, glyph_style)?;
            self.texels = self.texels.saturating_add(picture.size.element_product());
            let spot = atlas
                .insert(picture, if glyph_style.is_pixelated { Filter::Nearest } else { Filter::Linear });
            let is_colored = layers[0].content == Content::Color && glyph_style.outline == 0;
            Some((spot, GlyphImage { region: spot.region, offset: corner + 1, is_colored }))
        });
        cached.map(|(_, image)| image)
    }

    /// Flushes the cache if it is over budget, so that text drawn at ever-changing sizes cannot fill the memory.
    pub fn trim(&mut self, atlas: &mut Atlas) {
        if self.texels > GLYPH_BUDGET {
            atlas.remove(self.glyphs.drain().filter_map(|(_, glyph)| Some(glyph?.0)).collect());
            self.texels = 0;
        }
    }
}

/// Renders the glyph, and its stroke if the style has an outline.
fn rasterise(context: &mut ScaleContext, face: &Face, id: u16, glyph_style: GlyphStyle) -> Vec<Image> {
    let builder =
        context.builder(face.font()).size(f32::from(glyph_style.em) / 4.0).variations([("wght", 400.0)]);
    let mut scaler = builder.hint(!glyph_style.is_pixelated).build();
    let fits = |outline: swash::scale::outline::Outline| {
        outline.bounds().width().max(outline.bounds().height()) < MAX_GLYPH_SIDE as f32
    };
    if !scaler.scale_outline(id).is_none_or(fits) || !scaler.scale_color_outline(id).is_none_or(fits) {
        return Vec::new();
    }
    let offset = Vector::new(f32::from(glyph_style.shift) / 4.0, 0.0);
    let sources = [Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit), Source::Outline];
    let body = Render::new(&sources).offset(offset).render(&mut scaler, id);
    let stroke = *Stroke::new(f32::from(glyph_style.outline) / 2.0).join(Join::Round);
    let line = (glyph_style.outline > 0)
        .then(|| Render::new(&[Source::Outline]).offset(offset).style(stroke).render(&mut scaler, id));
    let is_usable =
        |image: &Image| size_of(image).min_element() > 0 && size_of(image).max_element() < 2 * MAX_GLYPH_SIDE;
    body.into_iter().chain(line.flatten()).filter(is_usable).collect()
}

fn size_of(image: &Image) -> UVec2 {
    uvec2(image.placement.width, image.placement.height)
}

/// Merges the layers into one image. Also returns the offset from the glyph's origin to the image's top left.
fn combine(layers: &[Image], glyph_style: GlyphStyle) -> Option<(BorderedImage, IVec2)> {
    let corner_of = |image: &Image| ivec2(image.placement.left, -image.placement.top);
    let low = layers.iter().map(corner_of).reduce(IVec2::min)? - MARGIN;
    let high =
        layers.iter().map(|image| corner_of(image) + size_of(image).as_ivec2()).reduce(IVec2::max)? + MARGIN;
    let size = (high - low).as_uvec2();
    let mut pixels = vec![[0; 4]; size.element_product() as usize];
    for image in layers {
        let (start, width) = ((corner_of(image) - low).as_uvec2(), size_of(image).x as usize);
        let depth = if image.content == Content::Mask { 1 } else { 4 };
        for (row, sources) in pixels
            .chunks_exact_mut(size.x as usize)
            .skip(start.y as usize)
            .zip(image.data.chunks_exact(width * depth))
        {
            for (pixel, source) in row[start.x as usize..].iter_mut().zip(sources.chunks_exact(depth)) {
                let new = match *source {
                    [red, green, blue, alpha] if glyph_style.outline == 0 => match image.source {
                        Source::ColorOutline(_) => [red, green, blue, alpha],
                        _ => premultiplied([red, green, blue, alpha]),
                    },
                    [.., alpha] if glyph_style.is_pixelated => [alpha / 128 * 255; 4],
                    [.., alpha] => [alpha.saturating_add(pixel[3]); 4],
                    [] => *pixel,
                };
                *pixel = new;
            }
        }
    }
    Some((BorderedImage { size, pixels: pixels.as_flattened().into() }, low))
}
