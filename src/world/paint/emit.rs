//! The last pass of painting: placed entities become instances, in drawing order.

use glam::{Affine2, DVec2, Mat2, Vec2, Vec4, Vec4Swizzles, vec2};

use super::place::to_byte;
use super::{Art, Painter, Placed};
use crate::world::outline::Outline;
use crate::world::placement::Area;
use crate::world::text::Text;
use crate::world::{Batch, Blend, Frame, Instance, Kind, Region, Slot, Source, World};

/// Up to this many pixels to the em, upright text is drawn texel for pixel.
const LARGEST_EXACT_TEXT: f32 = 96.0;
/// Larger text is magnified from this size.
const LARGEST_GLYPH: f32 = 256.0;

pub(super) struct Emitter<'a> {
    pub world: &'a World,
    frame: &'a mut Frame,
    art: &'a mut dyn Art,
    /// Where this world's pages start among the frame's.
    first_page: u32,
    clip_centre: Vec2,
    clip_reach: Vec2,
    /// The batch that is being filled.
    open: Batch,
    /// The first batch of the inset, while one is being drawn.
    inset_start: Option<usize>,
}

/// The x and y axes, and the origin.
#[derive(Clone, Copy)]
pub(super) struct Quad(Vec4, Vec2);

impl From<Affine2> for Quad {
    fn from(transform: Affine2) -> Self {
        Self(transform.matrix2.to_cols_array().into(), transform.translation)
    }
}

impl From<Quad> for Affine2 {
    fn from(Quad(axes, origin): Quad) -> Self {
        Self::from_cols(axes.xy(), axes.zw(), origin)
    }
}

/// Red, green, blue and alpha as an instance's colour.
pub(super) fn pack(color: [f32; 4]) -> u32 {
    u32::from_le_bytes(color.map(|channel| to_byte(channel) as u8))
}

pub(super) fn unpack(color: u32) -> [f32; 4] {
    color.to_le_bytes().map(|byte| f32::from(byte) / 255.0)
}

#[derive(Clone, Copy)]
pub(super) struct Ink {
    pub color: u32,
    pub blend: Blend,
}

impl<'a> Emitter<'a> {
    pub fn new(world: &'a World, frame: &'a mut Frame, art: &'a mut dyn Art) -> Self {
        let start = frame.instances.len() as u32;
        Self {
            first_page: frame.pages.len() as u32,
            open: Batch {
                instances: start..start,
                source: Source::White,
                blend: Blend::Alpha,
                clips: [[0; 4]; 2],
            },
            inset_start: None,
            clip_centre: Vec2::ZERO,
            clip_reach: Vec2::ZERO,
            world,
            frame,
            art,
        }
    }

    /// The middle of what can be drawn on, and how far that reaches.
    pub fn clip(&self) -> (DVec2, DVec2) {
        (self.clip_centre.as_dvec2(), self.clip_reach.as_dvec2())
    }

    pub fn instance_count(&self) -> usize {
        self.frame.instances.len()
    }

    /// Limits what follows to an area, given for this tick and the one before.
    pub fn set_clip(&mut self, areas: [Area; 2]) {
        let clips = areas.map(|area| area.within(Area::of(self.frame.size)));
        let sides =
            clips.map(|Area { low, high }| [low.x, low.y, high.x, high.y].map(|side| side.round() as u32));
        if sides != self.open.clips {
            self.close_batch();
            self.open.clips = sides;
        }
        let both = clips[0].around(clips[1]);
        self.clip_centre = ((both.low + both.high) / 2.0).as_vec2();
        // One pixel more, for the soft edge of a circle.
        self.clip_reach = (both.size() / 2.0).as_vec2() + 1.0;
    }

    pub fn fill(&mut self, areas: [Area; 2], color: u32) {
        let [red, green, blue, alpha] = color.to_le_bytes();
        let is_first = self.frame.instances.is_empty() && self.inset_start.is_none();
        if alpha == 255 && is_first && areas == [Area::of(self.frame.size); 2] {
            self.frame.clear = [red, green, blue];
        } else if alpha > 0 {
            self.set_clip(areas);
            let quad = cover(areas[0].around(areas[1]));
            self.push(quad, quad, Ink { color, blend: Blend::Alpha }, None, 0);
        }
    }

    /// What follows is drawn as a picture of its own, so that it can be faded as one.
    pub fn begin_inset(&mut self) {
        self.close_batch();
        self.inset_start = Some(self.frame.batches.len());
    }

    pub fn end_inset(&mut self, opacity: f32) {
        self.close_batch();
        self.frame.inset = self.inset_start.take().unwrap_or_default()..self.frame.batches.len();
        let (whole, size) = (Area::of(self.frame.size), self.frame.size);
        self.set_clip([whole; 2]);
        (self.open.blend, self.open.source) = (Blend::Alpha, Source::Inset);
        let ink = Ink { color: pack([1.0, 1.0, 1.0, opacity]), blend: Blend::Alpha };
        self.append(cover(whole), cover(whole), ink.color, [0, 0, size.x as u16, size.y as u16], 0);
        self.close_batch();
        self.open.source = Source::White;
    }

    /// `remap` moves them all from where they were placed, for this tick and the one before.
    #[inline(always)]
    pub fn entities(&mut self, slots: &[Slot], painter: &Painter, remap: Option<[Affine2; 2]>) {
        let world = self.world;
        for &slot in slots {
            let Placed { axes, origin, color, region } = painter.now[slot as usize];
            if color == 0 {
                continue;
            }
            let (look, before) = (world.looks[slot as usize], &painter.before[slot as usize]);
            let (mut now, mut before) = (Quad(axes, origin), Quad(before.axes, before.origin));
            if let Some([remap_now, remap_before]) = remap {
                (now, before) =
                    ((remap_now * Affine2::from(now)).into(), (remap_before * Affine2::from(before)).into());
            }
            let ink = Ink { color, blend: look.blend };
            if look.kind == Kind::Sprite {
                self.push(now, before, ink, Some(world.images.regions[region as usize]), 0);
            } else {
                self.shape(slot, look.kind, [now, before], ink);
            }
        }
    }

    #[inline(never)]
    fn shape(&mut self, slot: Slot, kind: Kind, [now, before]: [Quad; 2], ink: Ink) {
        let ends = || [now, before].map(Affine2::from);
        match kind {
            Kind::Rect => self.push(now, before, ink, None, 0),
            Kind::Circle => self.push(now, before, ink, None, Instance::ELLIPSE),
            Kind::Tilemap => self.tilemap(slot, ends(), ink),
            Kind::Particles => self.particles(slot, ends(), ink),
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
    pub fn push(&mut self, now: Quad, before: Quad, ink: Ink, region: Option<Region>, shape: u32) {
        if !self.in_view(now) && !self.in_view(before) {
            return;
        }
        let (blend, style) = match ink.blend {
            Blend::Add => (Blend::Alpha, shape | Instance::ADDITIVE),
            blend => (blend, shape),
        };
        let source = region.map_or(self.open.source, |region| Source::Page(self.first_page + region.page));
        if blend != self.open.blend || source != self.open.source {
            self.switch_batch(blend, source);
        }
        self.append(now, before, ink.color, region.map_or(Instance::WHITE, |region| region.texels), style);
    }

    #[inline(always)]
    fn append(&mut self, now: Quad, before: Quad, color: u32, texels: [u16; 4], style: u32) {
        let (axes, axes_before, origin, origin_before) =
            (now.0.into(), before.0.into(), now.1.into(), before.1.into());
        self.frame.instances.push(Instance {
            axes,
            axes_before,
            origin,
            origin_before,
            texels,
            color,
            style,
        });
    }

    #[cold]
    fn switch_batch(&mut self, blend: Blend, source: Source) {
        // A batch of shapes alone can still take any page.
        if blend != self.open.blend || self.open.source != Source::White {
            self.close_batch();
        }
        (self.open.blend, self.open.source) = (blend, source);
    }

    pub fn close_batch(&mut self) {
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

fn cover(area: Area) -> Quad {
    let size = area.size().as_vec2();
    Quad(Vec4::new(size.x, 0.0, 0.0, size.y), area.low.as_vec2())
}
