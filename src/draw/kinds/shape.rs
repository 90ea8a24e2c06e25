//! Draws anti-aliased shapes, without multisampling.
//!
//! A *primitive* (a rounded box or an ellipse) is one quad with a pixel of margin. The fragment shader turns the signed
//! distance to its edge into coverage, and for a stroke subtracts the coverage of the inside.
//!
//! A *path* (a line or a polygon) arrives triangulated, with an outward vector at each vertex. Its edges are inset by
//! half a pixel and given a fringe one pixel wide, whose alpha fades to 0. The offsets are applied in surface pixels,
//! so one triangulation serves every scale.
//!
//! An unstyled rect or circle is a plain instance instead, and `render/instances.wgsl` anti-aliases the circle.

use glam::{Affine2, Vec2, vec2};

use crate::draw::batcher::{Batcher, Material, Tint, box_transform, multiply_alpha, pack};
use crate::draw::{Instance, Vertex};
use crate::world::kinds::shape::Triangles;
use crate::world::{Field, Geometry, Primitive, ShapeStyle, Slot, render_flags};

impl Batcher<'_> {
    /// `ends` map the unit square to the entity's box on the surface.
    pub fn rect_or_ellipse(&mut self, slot: Slot, ends: [Affine2; 2], tint: Tint) {
        let is_ellipse = self.world.kind(slot).spec().geometry == Geometry::Ellipse;
        if !self.world.has_render_flag(slot, render_flags::STYLED) {
            let style = if is_ellipse { Instance::ELLIPSE } else { 0 };
            return self.push(ends[0].into(), ends[1].into(), tint, None, style);
        }
        let (style, size) =
            (self.world.components.shapes[&slot].style, self.world.pair(slot, Field::Width, Field::Height));
        let size = size.as_vec2().abs();
        let radius = if is_ellipse { -1.0 } else { style.corner_radius };
        let inside = Primitive { centre: size / 2.0, half: size / 2.0, radius, line: 0.0 };
        let ends = ends.map(|end| end * Affine2::from_scale(size.recip()));
        let draw = |batcher: &mut Self, tint: Tint| {
            if style.filled {
                batcher.primitive(inside, ends, tint);
            }
            if let Some(tint) =
                stroke_tint(style.stroke, style.filled, tint).filter(|_| style.thickness > 0.0)
            {
                batcher.primitive(Primitive { line: style.thickness, ..inside }, ends, tint);
            }
        };
        if is_layered(&style) { self.with_group_opacity(tint, draw) } else { draw(self, tint) }
    }

    pub fn primitive(
        &mut self,
        Primitive { centre, half, radius, line }: Primitive,
        ends: [Affine2; 2],
        tint: Tint,
    ) {
        // The stroke is centred on the edge, so the shape grows by half its width. Sharp corners stay sharp.
        let radius = if radius > 0.0 { radius.min(half.min_element()) + line / 2.0 } else { radius };
        let (half, axes) = (half + line / 2.0, ends[0].matrix2);
        let reach = half + vec2(axes.x_axis.length(), axes.y_axis.length()).recip();
        if half.min_element() > 0.0 && reach.is_finite() {
            let shape = [half.x, half.y, radius, line];
            let material = Material { shape, style: Vertex::PRIMITIVE, ..self.material(None, tint.blend) };
            let ends = ends.map(|end| end * box_transform(centre - reach, reach * 2.0));
            self.square(material, ends, box_transform(-reach, reach * 2.0), tint.color);
        }
    }

    pub fn line_or_polygon(&mut self, slot: Slot, ends: [Affine2; 2], tint: Tint) {
        let Some(shape) = self.world.components.shapes.get(&slot) else { return };
        let draw = |batcher: &mut Self, tint: Tint| {
            batcher.path(&shape.triangles[0], ends, tint);
            if let Some(tint) = stroke_tint(shape.style.stroke, shape.style.filled, tint) {
                batcher.path(&shape.triangles[1], ends, tint);
            }
        };
        if is_layered(&shape.style) { self.with_group_opacity(tint, draw) } else { draw(self, tint) }
    }

    /// Draws a path's triangles and their anti-aliasing fringe.
    pub fn path(&mut self, triangles: &Triangles, ends: [Affine2; 2], tint: Tint) {
        let widen = |(low, high): (Vec2, Vec2), &(point, _): &(Vec2, Vec2)| (low.min(point), high.max(point));
        let (low, high) = triangles.corners.iter().fold((Vec2::MAX, Vec2::MIN), widen);
        if triangles.indices.is_empty()
            || !self.either_end_in_view(ends.map(|end| end * box_transform(low, high - low)))
        {
            return;
        }
        // A line thinner than a pixel is drawn one pixel wide, with proportionally less alpha.
        let scale = ends[0].matrix2.determinant().abs().sqrt();
        let width = triangles.thickness.map_or(1.0, |thickness| (thickness * scale).min(1.0));
        let color = multiply_alpha(tint.color, pack([width; 4]));
        let corner = |(index, is_outer): (u32, bool)| {
            let (point, outward) = triangles.corners[index as usize];
            let reach = if is_outer { 1.0 - width / 2.0 } else { -width / 2.0 } * outward.length();
            let places = ends
                .map(|end| end.transform_point2(point) + (end.matrix2 * outward).normalize_or_zero() * reach);
            (places, Vec2::ZERO, if is_outer { color & 0xff_ffff } else { color })
        };
        let fringe = triangles
            .edges
            .iter()
            .flat_map(|&[a, b]| [(a, false), (b, false), (a, true), (b, false), (b, true), (a, true)]);
        let body = triangles.indices.iter().map(|&index| (index, false));
        self.triangles(self.material(None, tint.blend), body.chain(fringe).map(corner));
    }
}

/// Whether a stroke overlaps a fill, so that the shape needs group opacity.
fn is_layered(style: &ShapeStyle) -> bool {
    style.filled && style.stroke.is_some() && style.thickness > 0.0
}

/// Returns the stroke's tint, if it has a stroke. An unfilled shape with no stroke colour is stroked in its own colour.
fn stroke_tint(stroke: Option<u32>, is_filled: bool, tint: Tint) -> Option<Tint> {
    let color =
        stroke.map(|stroke| multiply_alpha(stroke, tint.color)).or((!is_filled).then_some(tint.color))?;
    Some(Tint { color, ..tint })
}
