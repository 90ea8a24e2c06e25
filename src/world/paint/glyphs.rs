//! Draws text: its shadow, then its outline, then its letters.

use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2, vec2};
use multiversion::multiversion;

use super::emit::{Emitter, Ink, faded_like};
use super::{Art, GlyphImage, GlyphLook};
use crate::world::text::Text;
use crate::world::{Content, Glyph, Lettering, Region};

/// Up to this many pixels to the em, upright text is drawn texel for pixel.
const LARGEST_EXACT_TEXT: f32 = 128.0;
/// Larger text is magnified from this size.
const LARGEST_GLYPH: f32 = 512.0;

/// The glyphs that this frame has asked the atlas for, each in one place that its key picks.
#[derive(Clone, Default)]
pub(super) struct RecentGlyphs(Vec<(GlyphKey, Option<GlyphImage>)>);

/// The font's address, and the glyph and its look as one number.
type GlyphKey = (usize, u64);

impl RecentGlyphs {
    const BITS: u32 = 10;

    /// Between frames the atlas may move them, and a font may be freed.
    pub fn forget(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    fn get(
        &mut self,
        art: &mut dyn Art,
        font: &Content,
        glyph: Glyph,
        look: GlyphLook,
    ) -> Option<GlyphImage> {
        let parts = [glyph.id, look.em, look.outline, u16::from(glyph.face) << 8 | u16::from(look.shift)];
        let key = (Arc::as_ptr(font).addr(), bytemuck::cast::<_, u64>(parts));
        if self.0.is_empty() {
            self.0.resize(1 << Self::BITS, ((0, 0), None));
        }
        let place = (key.0 as u64 ^ key.1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::BITS);
        let (known, image) = &mut self.0[place as usize];
        if *known != key {
            (*known, *image) = (key, art.glyph(font, glyph, look));
        }
        *image
    }
}

/// One of the times that a text is drawn over itself.
#[derive(Clone, Copy)]
struct Coat {
    offset: Vec2,
    /// How much fatter the glyphs are.
    outline: f32,
    /// Without one, the colour is the text's or its span's.
    color: Option<u32>,
}

/// How a text's glyphs get to the surface.
struct Projection {
    now: Affine2,
    /// What turns a glyph as it is now into the glyph as it was.
    rewind: Affine2,
    /// To the em, in the atlas.
    pixels: f32,
    texel: Mat2,
    is_exact: bool,
    is_still: bool,
    /// Its glyphs are put on whole pixels. On half a pixel, rounding would pick which texel each pixel shows.
    is_blocky: bool,
}

impl Projection {
    fn new(text: &Text, [now, before]: [Affine2; 2]) -> Self {
        let is_blocky = text.layout.lettering != Lettering::Smooth && now.matrix2.x_axis.y == 0.0;
        let (x_axis, y_axis, size) = (now.matrix2.x_axis, now.matrix2.y_axis, text.style.size);
        let wanted = size * x_axis.length().max(y_axis.length());
        let is_upright =
            x_axis.y == 0.0 && y_axis.x == 0.0 && x_axis.x > 0.0 && (y_axis.y / x_axis.x - 1.0).abs() < 0.01;
        let is_exact =
            is_upright && wanted <= LARGEST_EXACT_TEXT && text.layout.lettering == Lettering::Smooth;
        let quarters = |pixels: f32| (pixels.min(LARGEST_GLYPH) * 4.0).round() / 4.0;
        // Sizes come in steps, so that text that grows or turns does not fill the atlas.
        let pixels = match text.layout.lettering {
            Lettering::Bitmap(scale) => size / scale,
            Lettering::Pixelated => quarters(size),
            Lettering::Smooth if is_exact => quarters(wanted),
            Lettering::Smooth => quarters(((wanted.log2() * 4.0).ceil() / 4.0).exp2()),
        };
        let is_still = now == before || now.matrix2.determinant() == 0.0;
        let rewind = if is_still { Affine2::IDENTITY } else { before * now.inverse() };
        Self {
            now,
            rewind,
            pixels,
            texel: if is_exact { Mat2::IDENTITY } else { now.matrix2 * (size / pixels) },
            is_exact,
            is_still,
            is_blocky,
        }
    }
}

impl Emitter<'_> {
    pub(super) fn text(&mut self, text: &Text, font: u32, ends: [Affine2; 2], ink: Ink) {
        match text.dress.outline.0 > 0.0 || text.dress.shadow.0 != Vec2::ZERO {
            true => self.fade_as_one(ink, |emitter, ink| emitter.coats(text, font, ends, ink)),
            false => self.coats(text, font, ends, ink),
        }
    }

    fn coats(&mut self, text: &Text, font: u32, ends: [Affine2; 2], ink: Ink) {
        let (projection, hidden_from) = (Projection::new(text, ends), text.hidden_from());
        if projection.pixels.is_nan() || projection.pixels < 1.0 {
            return;
        }
        let ((outline, outline_color), (shadow, shadow_color)) = (text.dress.outline, text.dress.shadow);
        let coats = [
            (shadow != Vec2::ZERO).then_some(Coat { offset: shadow, outline, color: Some(shadow_color) }),
            (outline > 0.0).then_some(Coat { offset: Vec2::ZERO, outline, color: Some(outline_color) }),
            Some(Coat { offset: Vec2::ZERO, outline: 0.0, color: None }),
        ];
        let draw = |emitter: &mut Self, coat: Coat, ink: Ink| {
            // Glyphs that are pixels get fatter by being drawn all around.
            let is_stamped = coat.outline > 0.0 && text.layout.lettering != Lettering::Smooth;
            for way in 0..if is_stamped { 8 } else { 1 } {
                let around = Vec2::from_angle(way as f32 * FRAC_PI_4).round() * coat.outline;
                let coat = if is_stamped {
                    Coat { offset: coat.offset + around, outline: 0.0, ..coat }
                } else {
                    coat
                };
                draw_coat(emitter, (text, font), hidden_from, &projection, (coat, ink));
            }
        };
        for coat in coats.into_iter().flatten() {
            // Fat glyphs overlap, which would show in a colour that is not opaque.
            match coat.color.filter(|color| coat.outline > 0.0 && color >> 24 < 255) {
                Some(color) => self
                    .fade_as_one(Ink { color: faded_like(color, ink.color), ..ink }, |emitter, ink| {
                        draw(emitter, Coat { color: Some(color | 0xff00_0000), ..coat }, ink)
                    }),
                None => draw(self, coat, ink),
            }
        }
    }

    #[inline(always)]
    fn glyph(
        &mut self,
        (text, font): (&Text, u32),
        glyph: Glyph,
        projection: &Projection,
        coat: Coat,
        ink: Ink,
    ) -> Option<()> {
        let Projection { now, rewind, pixels, texel, is_exact, is_still, is_blocky } = *projection;
        let mut origin = now.transform_point2(glyph.position + coat.offset);
        let travel =
            if is_still { 0.0 } else { (origin - rewind.transform_point2(origin)).abs().max_element() };
        let em = pixels * (texel.x_axis.abs() + texel.y_axis.abs()).max_element();
        if (origin - self.sight.centre).abs().cmpgt(self.sight.reach + 4.0 * em + travel).any() {
            return None;
        }
        let mut shift = 0;
        if is_blocky {
            origin = (origin + 0.25).floor();
        } else if is_exact {
            let x = (origin.x * 4.0).round();
            (shift, origin) = (x as i32 as u8 % 4, vec2((x / 4.0).floor(), origin.y.round()));
        }
        let (region, offset, is_colored): (Region, _, _) = match text.layout.lettering {
            Lettering::Bitmap(_) => {
                let entry = self.world.images.entries[font as usize];
                (
                    self.world.images.regions
                        [(entry.first_region + entry.last_frame.min(glyph.id.into())) as usize],
                    Vec2::ZERO,
                    false,
                )
            }
            lettering => {
                let outline = (coat.outline / text.style.size).min(1.0) * pixels;
                let (em, outline) = ((pixels * 4.0) as u16, (outline * 4.0).ceil() as u16);
                let look = GlyphLook { em, shift, outline, is_pixelated: lettering == Lettering::Pixelated };
                let (recent, font) = (&mut self.scratch.glyphs, text.layout.font.as_ref()?);
                let mut image = recent.get(self.art, font, glyph, look)?;
                if image.is_colored && coat.color.is_some() {
                    image = recent.get(self.art, font, glyph, GlyphLook { outline: 1, ..look })?;
                }
                (image.region, image.offset.as_vec2(), image.is_colored)
            }
        };
        let of_span =
            || text.dress.spans.get(text.dress.spans.partition_point(|(end, _)| *end <= glyph.start))?.1;
        let own = coat.color.or(is_colored.then_some(u32::MAX)).or_else(of_span);
        let ink = Ink { color: own.map_or(ink.color, |own| faded_like(own, ink.color)), ..ink };
        let [left, top, right, bottom] = region.texels.map(f32::from);
        let quad = Affine2::from_cols(
            texel.x_axis * (right - left),
            texel.y_axis * (bottom - top),
            origin + texel * offset,
        );
        self.push(quad.into(), if is_still { quad } else { rewind * quad }.into(), ink, Some(region), 0);
        Some(())
    }
}

/// Built for newer processors too, where rounding is one instruction and no call.
#[multiversion(targets("x86_64+avx2"))]
fn draw_coat(
    emitter: &mut Emitter,
    subject: (&Text, u32),
    hidden_from: u32,
    projection: &Projection,
    paint: (Coat, Ink),
) {
    for &glyph in &subject.0.layout.glyphs {
        if glyph.start < hidden_from {
            emitter.glyph(subject, glyph, projection, paint.0, paint.1);
        }
    }
}
