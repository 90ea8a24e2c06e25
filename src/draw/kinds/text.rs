//! Draws text as one quad per glyph, in up to three layers: the shadow, the outline, then the fill.
//!
//! Glyphs are rasterised into the atlas on demand, at a size that `Projection` picks:
//! - Axis-aligned smooth text up to `MAX_EXACT_EM` is *exact*. It is rasterised at its size on screen and drawn
//!   one texel to a pixel, with quarter-pixel horizontal positioning baked into the glyph.
//! - Other smooth text is rasterised at the next of four sizes per octave, and scaled.
//! - Pixelated and bitmap fonts keep their own size, and are snapped to whole pixels unless they are rotated.
//!
//! A smooth outline is a dilated glyph from the atlas. For the other fonts, the glyph is stamped at eight offsets. A
//! glyph's quad at the previous frame is derived from its current one, so both ends use the same atlas image.

use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::{Affine2, Mat2, Vec2, vec2};

use super::text_motion::displacement;
use crate::draw::batcher::{Batcher, Tint, box_transform, multiply_alpha};
use crate::draw::{AtlasAccess, GlyphImage, GlyphStyle};
use crate::world::kinds::text::Text;
use crate::world::{Content, Glyph, GlyphMode, Region, Slot, TextLayout};

/// Up to this many pixels per em, axis-aligned text is drawn one texel to a pixel.
const MAX_EXACT_EM: f32 = 128.0;
/// Larger text is magnified from this size.
const MAX_RASTER_EM: f32 = 512.0;

/// A direct-mapped cache of this frame's atlas lookups, indexed by Fibonacci hashing.
#[derive(Clone, Default)]
pub struct GlyphCache(Vec<(GlyphKey, Option<GlyphImage>)>);

/// The font's address, and the glyph and its style packed into one number.
type GlyphKey = (usize, u64);

impl GlyphCache {
    const BITS: u32 = 10;

    /// Must be called for each frame, since the atlas may move glyphs and a font's address may be reused.
    pub fn invalidate(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    fn get(
        &mut self,
        atlas: &mut dyn AtlasAccess,
        font: &Content,
        glyph: Glyph,
        glyph_style: GlyphStyle,
    ) -> Option<GlyphImage> {
        let parts = [
            glyph.id,
            glyph_style.em,
            glyph_style.outline,
            u16::from(glyph.face) << 8 | u16::from(glyph_style.shift),
        ];
        let key = (Arc::as_ptr(font).addr(), bytemuck::cast::<_, u64>(parts));
        if self.0.is_empty() {
            self.0.resize(1 << Self::BITS, ((0, 0), None));
        }
        let place = (key.0 as u64 ^ key.1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::BITS);
        let (known, image) = &mut self.0[place as usize];
        if *known != key {
            (*known, *image) = (key, atlas.glyph(font, glyph, glyph_style));
        }
        *image
    }
}

/// One layer of a text: its shadow, outline or fill.
#[derive(Clone, Copy)]
struct TextLayer {
    offset: Vec2,
    /// How far the glyphs are dilated.
    outline: f32,
    /// If `None`, the colour is the span's or the text's.
    color: Option<u32>,
}

/// The glyphs of a text that have one font and size.
#[derive(Clone, Copy)]
struct Run<'a> {
    text: &'a Text,
    layout: &'a TextLayout,
    size: f32,
    font: u32,
}

/// How a run's glyphs are rasterised and mapped to the surface.
#[derive(Clone, Copy)]
struct Projection {
    now: Affine2,
    /// From a glyph's current position on the surface to its position at the previous frame.
    to_previous: Affine2,
    /// Pixels per em in the atlas.
    pixels: f32,
    /// From atlas texels to surface pixels.
    texel: Mat2,
    is_exact: bool,
    is_still: bool,
    /// Glyphs snap to whole pixels. At a half-pixel offset, rounding error would decide which texel each pixel shows.
    snaps_to_pixels: bool,
}

impl Projection {
    fn new(run: Run, [now, before]: [Affine2; 2]) -> Self {
        let snaps_to_pixels = run.layout.glyph_mode != GlyphMode::Smooth && now.matrix2.x_axis.y == 0.0;
        let (x_axis, y_axis, size) = (now.matrix2.x_axis, now.matrix2.y_axis, run.size);
        let wanted = size * x_axis.length().max(y_axis.length());
        let is_axis_aligned =
            x_axis.y == 0.0 && y_axis.x == 0.0 && x_axis.x > 0.0 && (y_axis.y / x_axis.x - 1.0).abs() < 0.01;
        let is_exact =
            is_axis_aligned && wanted <= MAX_EXACT_EM && run.layout.glyph_mode == GlyphMode::Smooth;
        let quarters = |pixels: f32| (pixels.min(MAX_RASTER_EM) * 4.0).round() / 4.0;
        // Sizes are quantised, so that text that scales or rotates does not fill the atlas.
        let pixels = match run.layout.glyph_mode {
            GlyphMode::Bitmap(scale) => size / scale,
            GlyphMode::Pixelated => quarters(size),
            GlyphMode::Smooth if is_exact => quarters(wanted),
            GlyphMode::Smooth => quarters(libm::exp2f((libm::log2f(wanted) * 4.0).ceil() / 4.0)),
        };
        let is_still = now == before || now.matrix2.determinant() == 0.0;
        let to_previous = if is_still { Affine2::IDENTITY } else { before * now.inverse() };
        Self {
            now,
            to_previous,
            pixels,
            texel: if is_exact { Mat2::IDENTITY } else { now.matrix2 * (size / pixels) },
            is_exact,
            is_still,
            snaps_to_pixels,
        }
    }
}

impl Batcher<'_> {
    pub fn text_entity(&mut self, slot: Slot, ends: [Affine2; 2], tint: Tint) {
        if let Some(text) = self.world.components.texts.get(&slot) {
            self.text(text, self.world.asset(slot), ends, tint);
        }
    }

    pub fn text(&mut self, text: &Text, font: u32, ends: [Affine2; 2], tint: Tint) {
        match text.decoration.outline.0 > 0.0 || text.decoration.shadow.0 != Vec2::ZERO {
            true => self.with_group_opacity(tint, |batcher, tint| batcher.layers(text, font, ends, tint)),
            false => self.layers(text, font, ends, tint),
        }
    }

    fn layers(&mut self, text: &Text, font: u32, ends: [Affine2; 2], tint: Tint) {
        let hidden_from = text.hidden_from();
        let ((outline, outline_color), (shadow, shadow_color)) =
            (text.decoration.outline, text.decoration.shadow);
        let layers = [
            (shadow != Vec2::ZERO).then_some(TextLayer {
                offset: shadow,
                outline,
                color: Some(shadow_color),
            }),
            (outline > 0.0).then_some(TextLayer { offset: Vec2::ZERO, outline, color: Some(outline_color) }),
            Some(TextLayer { offset: Vec2::ZERO, outline: 0.0, color: None }),
        ];
        let draw_run = |batcher: &mut Self, run: Run, layer: TextLayer, tint: Tint| {
            let projection = Projection::new(run, ends);
            if projection.pixels.is_nan() || projection.pixels < 1.0 {
                return;
            }
            // Pixelated and bitmap glyphs are outlined by stamping them in eight directions.
            let is_stamped = layer.outline > 0.0 && run.layout.glyph_mode != GlyphMode::Smooth;
            for direction in 0..if is_stamped { 8 } else { 1 } {
                let around = Vec2::from_angle(direction as f32 * FRAC_PI_4).round() * layer.outline;
                let layer = if is_stamped {
                    TextLayer { offset: layer.offset + around, outline: 0.0, ..layer }
                } else {
                    layer
                };
                dispatch!(Level::new(), _ => draw_layer(batcher, run, hidden_from, projection, (layer, tint)));
            }
        };
        let draw = |batcher: &mut Self, layer: TextLayer, tint: Tint| match &text.rich {
            None => draw_run(
                batcher,
                Run { text, layout: &text.layout, size: text.style.size, font },
                layer,
                tint,
            ),
            Some(rich) => rich.runs.iter().for_each(|run| {
                draw_run(
                    batcher,
                    Run { text, layout: &run.layout, size: run.size, font: run.font },
                    layer,
                    tint,
                )
            }),
        };
        for layer in layers.into_iter().flatten() {
            // Dilated glyphs overlap, which would show in a translucent colour.
            match layer.color.filter(|color| layer.outline > 0.0 && color >> 24 < 255) {
                Some(color) => self.with_group_opacity(
                    Tint { color: multiply_alpha(color, tint.color), ..tint },
                    |batcher, tint| {
                        draw(batcher, TextLayer { color: Some(color | 0xff00_0000), ..layer }, tint)
                    },
                ),
                None => draw(self, layer, tint),
            }
        }
        self.inline_images(text, hidden_from, ends, tint);
    }

    /// They keep their own colours, unless their span has one.
    fn inline_images(&mut self, text: &Text, hidden_from: u32, ends: [Affine2; 2], tint: Tint) {
        let images =
            text.rich.iter().flat_map(|rich| &rich.images).filter(|(_, start, _)| *start < hidden_from);
        for &(image, start, corner) in images {
            let moved = displacement(text, (start, corner.x, text.style.size), self.world.real_times());
            let ends = [0, 1].map(|end| ends[end] * box_transform(corner + moved[end], image.size));
            let color = multiply_alpha(
                text.span_at(start).and_then(|span| span.color).unwrap_or(u32::MAX),
                tint.color,
            );
            let region = self.world.assets.region_of(image.asset, image.frame.into());
            self.draw_image(image.asset, region, ends, [image.size, Vec2::ZERO], Tint { color, ..tint });
        }
    }

    #[inline(always)]
    fn glyph(
        &mut self,
        run: Run,
        glyph: Glyph,
        projection: &Projection,
        layer: TextLayer,
        tint: Tint,
    ) -> Option<()> {
        let Projection { now, mut to_previous, pixels, texel, is_exact, mut is_still, snaps_to_pixels } =
            *projection;
        let (span, mut origin) =
            (run.text.span_at(glyph.start), now.transform_point2(glyph.position + layer.offset));
        if span.is_some_and(|span| span.wave != 0.0 || span.shake != 0.0) {
            let moved =
                displacement(run.text, (glyph.start, glyph.position.x, run.size), self.world.real_times());
            let [at_now, at_previous] = moved.map(|moved| now.transform_vector2(moved));
            (origin, is_still) = (origin + at_now, false);
            to_previous *= Affine2::from_translation(at_previous - at_now);
        }
        let travel =
            if is_still { 0.0 } else { (origin - to_previous.transform_point2(origin)).abs().max_element() };
        let em = pixels * (texel.x_axis.abs() + texel.y_axis.abs()).max_element();
        if (origin - self.cull_rect.centre).abs().cmpgt(self.cull_rect.half_extent + 4.0 * em + travel).any()
        {
            return None;
        }
        let mut shift = 0;
        if snaps_to_pixels {
            origin = (origin + 0.25).floor();
        } else if is_exact {
            let x = (origin.x * 4.0).round();
            (shift, origin) = (x as i32 as u8 % 4, vec2((x / 4.0).floor(), origin.y.round()));
        }
        let (region, offset, is_colored): (Region, _, _) = match run.layout.glyph_mode {
            GlyphMode::Bitmap(_) => {
                let entry = self.world.assets.entries[run.font as usize];
                (
                    self.world.assets.regions
                        [(entry.first_region + entry.last_frame.min(glyph.id.into())) as usize],
                    Vec2::ZERO,
                    false,
                )
            }
            glyph_mode => {
                let outline = (layer.outline / run.size).min(1.0) * pixels;
                let (em, outline) = ((pixels * 4.0) as u16, (outline * 4.0).ceil() as u16);
                let glyph_style =
                    GlyphStyle { em, shift, outline, is_pixelated: glyph_mode == GlyphMode::Pixelated };
                let (recent, font) = (&mut self.scratch.glyphs, run.layout.font.as_ref()?);
                let mut image = recent.get(self.atlas, font, glyph, glyph_style)?;
                // A colour glyph's shadow needs a silhouette, which the smallest outline gives.
                if image.is_colored && layer.color.is_some() {
                    image = recent.get(self.atlas, font, glyph, GlyphStyle { outline: 1, ..glyph_style })?;
                }
                (image.region, image.offset.as_vec2(), image.is_colored)
            }
        };
        let own = layer.color.or(is_colored.then_some(u32::MAX)).or(span.and_then(|span| span.color));
        let tint = Tint { color: own.map_or(tint.color, |own| multiply_alpha(own, tint.color)), ..tint };
        let [left, top, right, bottom] = region.texels.map(f32::from);
        let quad = Affine2::from_cols(
            texel.x_axis * (right - left),
            texel.y_axis * (bottom - top),
            origin + texel * offset,
        );
        self.push(
            quad.into(),
            if is_still { quad } else { to_previous * quad }.into(),
            tint,
            Some(region),
            0,
        );
        Some(())
    }
}

/// Dispatched by CPU level, because on newer processors rounding is one instruction rather than a call.
#[inline(always)]
fn draw_layer(
    batcher: &mut Batcher,
    run: Run,
    hidden_from: u32,
    projection: Projection,
    paint: (TextLayer, Tint),
) {
    for &glyph in &run.layout.glyphs {
        if glyph.start < hidden_from {
            batcher.glyph(run, glyph, &projection, paint.0, paint.1);
        }
    }
}
