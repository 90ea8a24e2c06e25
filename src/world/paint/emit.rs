//! The last pass of painting: placed entities become instances, in drawing order.

use glam::{Affine2, Mat2, Vec2, vec2};

use super::{Art, Painter, Placed, to_bytes};
use crate::world::outline::Outline;
use crate::world::text::Text;
use crate::world::{Blend, Field, Frame, Instance, Kind, NO_SLOT, Region, World};

/// Up to this many pixels to the em, upright text is drawn texel for pixel.
const LARGEST_EXACT_TEXT: f32 = 96.0;
/// Larger text is magnified from this size.
const LARGEST_GLYPH: f32 = 256.0;

pub(super) struct Emitter<'a> {
    world: &'a World,
    frame: &'a mut Frame,
    art: &'a mut dyn Art,
    /// Where this world's pages start among the frame's.
    first_page: u32,
    clip: [u32; 4],
    clip_centre: Vec2,
    clip_reach: Vec2,
}

#[derive(Clone, Copy)]
struct Ink {
    color: [u8; 4],
    blend: Blend,
}

impl<'a> Emitter<'a> {
    pub fn new(world: &'a World, frame: &'a mut Frame, art: &'a mut dyn Art) -> Self {
        let placement = world.placement();
        let low = placement.corner.as_uvec2().min(frame.size);
        let high = (placement.corner + placement.size * placement.scale).round().as_uvec2().min(frame.size);
        Self {
            first_page: frame.pages.len() as u32,
            clip: [low.x, low.y, high.x, high.y],
            clip_centre: (low + high).as_vec2() / 2.0,
            // One pixel more, for the soft edge of a circle.
            clip_reach: (high - low).as_vec2() / 2.0 + 1.0,
            world,
            frame,
            art,
        }
    }

    pub fn scene(mut self, painter: &Painter) {
        let world = self.world;
        self.background();
        for &slot in &world.draws.slots {
            let now = &painter.now[slot as usize];
            if now.color[3] == 0 {
                continue;
            }
            let (look, before) =
                (world.looks[slot as usize], interpolation_start(now, &painter.before[slot as usize]));
            let ink = Ink { color: now.color, blend: look.blend };
            match look.kind {
                Kind::Sprite => {
                    self.push(now.transform, before, ink, Some(world.images.regions[now.region as usize]), 0);
                }
                Kind::Rect => self.push(now.transform, before, ink, None, 0),
                Kind::Circle => self.push(now.transform, before, ink, None, Instance::ELLIPSE),
                _ => {
                    let ends = [now.transform, before].map(|numbers| Affine2::from_cols_array(&numbers));
                    if let Some(text) = world.texts.get(&slot) {
                        self.text(text, ends, ink);
                    } else if let Some(outline) = world.outlines.get(&slot) {
                        self.outline(outline, ends, ink);
                    }
                }
            }
        }
    }

    fn background(&mut self) {
        let (world, scene) = (self.world, self.world.scene);
        if scene == NO_SLOT || !world.shows_background {
            return;
        }
        let [red, green, blue] =
            [Field::Red, Field::Green, Field::Blue].map(|field| world.numbers.get(scene, field));
        let color = to_bytes([red, green, blue, 1.0]);
        let [left, top, right, bottom] = self.clip.map(|side| side as f32);
        if self.clip == [0, 0, self.frame.size.x, self.frame.size.y] {
            self.frame.clear = [color[0], color[1], color[2]];
        } else {
            let area = [right - left, 0.0, 0.0, bottom - top, left, top];
            self.push(area, area, Ink { color, blend: Blend::Alpha }, None, 0);
        }
    }

    fn outline(&mut self, outline: &Outline, ends: [Affine2; 2], ink: Ink) {
        for &[a, b, c] in &outline.triangles {
            let [now, before] = ends.map(|end| (end * Affine2::from_cols(b - a, c - a, a)).to_cols_array());
            self.push(now, before, ink, None, Instance::TRIANGLE);
        }
    }

    fn text(&mut self, text: &Text, [now, before]: [Affine2; 2], ink: Ink) {
        let (x_axis, y_axis) = (now.matrix2.x_axis, now.matrix2.y_axis);
        let wanted = text.style.size * x_axis.length().max(y_axis.length());
        let upright =
            x_axis.y == 0.0 && y_axis.x == 0.0 && x_axis.x > 0.0 && (y_axis.y / x_axis.x - 1.0).abs() < 0.01;
        let exact = upright && wanted <= LARGEST_EXACT_TEXT;
        // Sizes come in steps, so that text that grows or turns does not fill the atlas.
        let pixels = match exact {
            true => (wanted * 4.0).round() / 4.0,
            false => ((wanted.log2() * 4.0).ceil() / 4.0).exp2().min(LARGEST_GLYPH),
        };
        if pixels.is_nan() || pixels < 1.0 {
            return;
        }
        let texel = if exact { Mat2::IDENTITY } else { now.matrix2 * (text.style.size / pixels) };
        // What turns a glyph as it is now into the glyph as it was.
        let rewind = if now == before || now.matrix2.determinant() == 0.0 {
            Affine2::IDENTITY
        } else {
            before * now.inverse()
        };

        for &glyph in &text.layout.glyphs {
            let mut origin = now.transform_point2(glyph.position);
            let travel = origin.distance(before.transform_point2(glyph.position));
            if (origin - self.clip_centre).abs().cmpgt(self.clip_reach + 3.0 * wanted + travel).any() {
                continue;
            }
            let mut quarters = 0;
            if exact {
                let x = (origin.x * 4.0).round();
                quarters = x.rem_euclid(4.0) as u8;
                origin = vec2((x / 4.0).floor(), origin.y.round());
            }
            let Some(image) = self.art.glyph(glyph, pixels, quarters) else { continue };
            let [left, top, right, bottom] = image.region.texels.map(f32::from);
            let corner = origin + texel * image.offset.as_vec2();
            let quad =
                Affine2::from_cols(texel.x_axis * (right - left), texel.y_axis * (bottom - top), corner);
            self.push(quad.to_cols_array(), (rewind * quad).to_cols_array(), ink, Some(image.region), 0);
        }
    }

    #[inline(always)]
    fn push(&mut self, now: [f32; 6], before: [f32; 6], ink: Ink, region: Option<Region>, shape: u32) {
        if !self.in_view(&now) && !self.in_view(&before) {
            return;
        }
        let (blend, style) = match ink.blend {
            Blend::Add => (Blend::Alpha, shape | Instance::ADDITIVE),
            blend => (blend, shape),
        };
        let texels = region.map_or(Instance::WHITE, |region| region.texels);
        let page = region.map(|region| self.first_page + region.page);
        self.frame.push(Instance { now, before, texels, color: ink.color, style }, page, blend, self.clip);
    }

    /// False too where a number is not finite.
    #[inline(always)]
    fn in_view(&self, &[ax, ay, bx, by, x, y]: &[f32; 6]) -> bool {
        let gap_x = (x + (ax + bx) * 0.5 - self.clip_centre.x).abs() - (ax.abs() + bx.abs()) * 0.5;
        let gap_y = (y + (ay + by) * 0.5 - self.clip_centre.y).abs() - (ay.abs() + by.abs()) * 0.5;
        gap_x <= self.clip_reach.x && gap_y <= self.clip_reach.y
    }
}

/// Where an entity comes from in the frames before this tick's. Mixing across a flip or a half turn would
/// squash it flat on the way, so those happen at once.
#[inline(always)]
fn interpolation_start(now: &Placed, before: &Placed) -> [f32; 6] {
    let (a, b) = (&now.transform, &before.transform);
    let keeps_heading = a[0] * b[0] + a[1] * b[1] >= 0.0 && a[2] * b[2] + a[3] * b[3] >= 0.0;
    if keeps_heading { *b } else { *a }
}
