//! Draws shapes with soft edges, and what draw handlers have drawn.

use glam::{Affine2, DAffine2, Vec2, vec2};

use super::emit::{Emitter, Ink, Material, faded_like, pack, span};
use crate::world::marks::Subject;
use crate::world::outline::Triangles;
use crate::world::{Blend, Field, Figure, Kind, ShapeStyle, Slot, Vertex};

impl Emitter<'_> {
    /// `ends` take the unit square to the box.
    pub(super) fn styled_box(&mut self, slot: Slot, ends: [Affine2; 2], ink: Ink) {
        let (style, size) =
            (self.world.outlines[&slot].style, self.world.pair(slot, Field::Width, Field::Height));
        let size = size.as_vec2().abs();
        let radius = if self.world.kind(slot) == Kind::Circle { -1.0 } else { style.corner_radius };
        let inside = Figure { centre: size / 2.0, half: size / 2.0, radius, line: 0.0 };
        let ends = ends.map(|end| end * Affine2::from_scale(size.recip()));
        let draw = |emitter: &mut Self, ink: Ink| {
            if style.filled {
                emitter.figure(inside, ends, ink);
            }
            if let Some(ink) = line_ink(style.stroke, style.filled, ink).filter(|_| style.thickness > 0.0) {
                emitter.figure(Figure { line: style.thickness, ..inside }, ends, ink);
            }
        };
        if is_layered(&style) { self.fade_as_one(ink, draw) } else { draw(self, ink) }
    }

    fn figure(&mut self, Figure { centre, half, radius, line }: Figure, ends: [Affine2; 2], ink: Ink) {
        // The line lies half outside, and a sharp corner stays sharp.
        let radius = if radius > 0.0 { radius.min(half.min_element()) + line / 2.0 } else { radius };
        let (half, axes) = (half + line / 2.0, ends[0].matrix2);
        let reach = half + vec2(axes.x_axis.length(), axes.y_axis.length()).recip();
        if half.min_element() > 0.0 && reach.is_finite() {
            let shape = [half.x, half.y, radius, line];
            let material = Material { shape, style: Vertex::FIGURE, ..self.material(None, ink.blend) };
            let ends = ends.map(|end| end * span(centre - reach, reach * 2.0));
            self.square(material, ends, span(-reach, reach * 2.0), ink.color);
        }
    }

    pub(super) fn outline(&mut self, slot: Slot, ends: [Affine2; 2], ink: Ink) {
        let Some(outline) = self.world.outlines.get(&slot) else { return };
        let draw = |emitter: &mut Self, ink: Ink| {
            emitter.path(&outline.triangles[0], ends, ink);
            if let Some(ink) = line_ink(outline.style.stroke, outline.style.filled, ink) {
                emitter.path(&outline.triangles[1], ends, ink);
            }
        };
        if is_layered(&outline.style) { self.fade_as_one(ink, draw) } else { draw(self, ink) }
    }

    /// The edge moves in by half a pixel, and fades from there over a whole one.
    fn path(&mut self, triangles: &Triangles, ends: [Affine2; 2], ink: Ink) {
        let widen = |(low, high): (Vec2, Vec2), &(point, _): &(Vec2, Vec2)| (low.min(point), high.max(point));
        let (low, high) = triangles.corners.iter().fold((Vec2::MAX, Vec2::MIN), widen);
        if triangles.indices.is_empty() || !self.sees(ends.map(|end| end * span(low, high - low))) {
            return;
        }
        // A line thinner than a pixel gets fainter instead.
        let scale = ends[0].matrix2.determinant().abs().sqrt();
        let width = triangles.thickness.map_or(1.0, |thickness| (thickness * scale).min(1.0));
        let color = faded_like(ink.color, pack([width; 4]));
        let corner = |(index, is_outer): (u32, bool)| {
            let (point, way) = triangles.corners[index as usize];
            let reach = if is_outer { 1.0 - width / 2.0 } else { -width / 2.0 } * way.length();
            let places =
                ends.map(|end| end.transform_point2(point) + (end.matrix2 * way).normalize_or_zero() * reach);
            (places, Vec2::ZERO, if is_outer { color & 0xff_ffff } else { color })
        };
        let fringe = triangles
            .edges
            .iter()
            .flat_map(|&[a, b]| [(a, false), (b, false), (a, true), (b, false), (b, true), (a, true)]);
        let body = triangles.indices.iter().map(|&index| (index, false));
        self.triangles(self.material(None, ink.blend), body.chain(fringe).map(corner));
    }

    /// Lines one pixel wide, around a scene's bodies and hit boxes.
    pub(super) fn traces(&mut self, scene: Slot, cameras: [DAffine2; 2]) {
        self.world.trace_shapes(scene, |ends, color| {
            let [now, before] = cameras.map(|camera| {
                let [a, b] = ends.map(|end| camera.transform_point2(end).as_vec2());
                let across = (b - a).normalize_or_zero().perp();
                Affine2::from_cols(b - a, across, a - across / 2.0).into()
            });
            self.push(now, before, Ink { color, blend: Blend::Alpha }, None, 0);
        });
    }

    pub(super) fn drawing(&mut self, slot: Slot, ends: [Affine2; 2], opacity: f32) {
        let world = self.world;
        for mark in world.extras.get(&slot).iter().flat_map(|extra| &extra.drawing) {
            let ink =
                Ink { color: faded_like(mark.color, pack([opacity; 4])), blend: world.inner_blend(slot) };
            match &mark.subject {
                Subject::Figure(figure) => self.figure(*figure, ends, ink),
                Subject::Path(triangles) => self.path(triangles, ends, ink),
                Subject::Picture { image, frame, place } => {
                    let entry = world.images.entries[*image as usize];
                    let size = vec2(place.matrix2.x_axis.length(), place.matrix2.y_axis.length());
                    let region = entry.first_region + entry.last_frame.min(*frame);
                    self.picture(*image, region, ends.map(|end| end * *place), [size, Vec2::ZERO], ink);
                }
                Subject::Text(text, font, corner) => {
                    self.text(text, *font, ends.map(|end| end * Affine2::from_translation(*corner)), ink);
                }
            }
        }
    }
}

/// Whether a stroke lies half over its fill.
fn is_layered(style: &ShapeStyle) -> bool {
    style.filled && style.stroke.is_some() && style.thickness > 0.0
}

/// A shape that is not filled and has no stroke colour is a line of its own colour.
fn line_ink(stroke: Option<u32>, is_filled: bool, ink: Ink) -> Option<Ink> {
    let color = stroke.map(|stroke| faded_like(stroke, ink.color)).or((!is_filled).then_some(ink.color))?;
    Some(Ink { color, ..ink })
}
