//! The last pass of painting: placed entities become instances, in drawing order.

use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles, vec2};

use super::place::to_byte;
use super::{Art, Painter, Placed};
use crate::world::outline::Outline;
use crate::world::text::Text;
use crate::world::{Batch, Blend, Field, Frame, Instance, Kind, NO_SLOT, Region, Slot, World};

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
    clip_centre: Vec2,
    clip_reach: Vec2,
    /// The batch that is being filled.
    open: Batch,
}

/// The x and y axes, and the origin.
#[derive(Clone, Copy)]
struct Quad(Vec4, Vec2);

impl From<Affine2> for Quad {
    fn from(transform: Affine2) -> Self {
        Self(transform.matrix2.to_cols_array().into(), transform.translation)
    }
}

#[derive(Clone, Copy)]
struct Ink {
    color: u32,
    blend: Blend,
}

impl<'a> Emitter<'a> {
    pub fn new(world: &'a World, frame: &'a mut Frame, art: &'a mut dyn Art) -> Self {
        let placement = world.placement();
        let low = placement.corner.as_uvec2().min(frame.size);
        let high = (placement.corner + placement.size * placement.scale).round().as_uvec2().min(frame.size);
        let start = frame.instances.len() as u32;
        Self {
            first_page: frame.pages.len() as u32,
            open: Batch {
                instances: start..start,
                page: None,
                blend: Blend::Alpha,
                clip: [low.x, low.y, high.x, high.y],
            },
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
            let Placed { axes, origin, color, region } = painter.now[slot as usize];
            if color == 0 {
                continue;
            }
            let (look, before) = (world.looks[slot as usize], &painter.before[slot as usize]);
            let (now, before) = (Quad(axes, origin), Quad(before.axes, before.origin));
            let ink = Ink { color, blend: look.blend };
            if look.kind == Kind::Sprite {
                self.push(now, before, ink, Some(world.images.regions[region as usize]), 0);
            } else {
                self.shape(slot, look.kind, [now, before], ink);
            }
        }
        self.close_batch();
    }

    #[inline(never)]
    fn shape(&mut self, slot: Slot, kind: Kind, [now, before]: [Quad; 2], ink: Ink) {
        let ends =
            || [now, before].map(|Quad(axes, origin)| Affine2::from_cols(axes.xy(), axes.zw(), origin));
        match kind {
            Kind::Rect => self.push(now, before, ink, None, 0),
            Kind::Circle => self.push(now, before, ink, None, Instance::ELLIPSE),
            Kind::Text => {
                self.world.texts.get(&slot).into_iter().for_each(|text| self.text(text, ends(), ink))
            }
            _ => self
                .world
                .outlines
                .get(&slot)
                .into_iter()
                .for_each(|outline| self.outline(outline, ends(), ink)),
        }
    }

    fn background(&mut self) {
        let (world, scene) = (self.world, self.world.scene);
        if scene == NO_SLOT || !world.shows_background {
            return;
        }
        let channel = |field| to_byte(world.numbers.get(scene, field) as f32) as u8;
        let [red, green, blue] = [Field::Red, Field::Green, Field::Blue].map(channel);
        let [left, top, right, bottom] = self.open.clip.map(|side| side as f32);
        if self.open.clip == [0, 0, self.frame.size.x, self.frame.size.y] {
            self.frame.clear = [red, green, blue];
        } else {
            let area = Quad(Vec4::new(right - left, 0.0, 0.0, bottom - top), vec2(left, top));
            let color = u32::from_le_bytes([red, green, blue, 255]);
            self.push(area, area, Ink { color, blend: Blend::Alpha }, None, 0);
        }
    }

    fn outline(&mut self, outline: &Outline, ends: [Affine2; 2], ink: Ink) {
        for &[a, b, c] in &outline.triangles {
            let [now, before] = ends.map(|end| Quad::from(end * Affine2::from_cols(b - a, c - a, a)));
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
            self.push(quad.into(), (rewind * quad).into(), ink, Some(image.region), 0);
        }
    }

    #[inline(always)]
    fn push(&mut self, now: Quad, before: Quad, ink: Ink, region: Option<Region>, shape: u32) {
        if !self.in_view(now) && !self.in_view(before) {
            return;
        }
        let (blend, style) = match ink.blend {
            Blend::Add => (Blend::Alpha, shape | Instance::ADDITIVE),
            blend => (blend, shape),
        };
        let page = region.map(|region| self.first_page + region.page);
        if blend != self.open.blend || (page.is_some() && page != self.open.page) {
            self.switch_batch(blend, page);
        }
        self.frame.instances.push(Instance {
            axes: now.0.into(),
            axes_before: before.0.into(),
            origin: now.1.into(),
            origin_before: before.1.into(),
            texels: region.map_or(Instance::WHITE, |region| region.texels),
            color: ink.color,
            style,
        });
    }

    #[cold]
    fn switch_batch(&mut self, blend: Blend, page: Option<u32>) {
        // A batch of shapes alone can still take any page.
        if blend != self.open.blend || self.open.page.is_some() {
            self.close_batch();
        }
        (self.open.blend, self.open.page) = (blend, page);
    }

    fn close_batch(&mut self) {
        let end = self.frame.instances.len() as u32;
        let instances = std::mem::replace(&mut self.open.instances, end..end).start..end;
        self.frame.batches.extend((!instances.is_empty()).then_some(Batch { instances, ..self.open }));
    }

    #[inline(always)]
    fn in_view(&self, Quad(axes, origin): Quad) -> bool {
        let from_centre = origin - self.clip_centre;
        if from_centre.x.abs() <= self.clip_reach.x && from_centre.y.abs() <= self.clip_reach.y {
            return true;
        }
        let (half, reach) = (axes * 0.5, axes.abs() * 0.5);
        ((from_centre + half.xy() + half.zw()).abs() - reach.xy() - reach.zw()).cmple(self.clip_reach).all()
    }
}
