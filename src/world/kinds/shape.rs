//! Lines, polygons and shape styles, and their tessellation into triangles.
//!
//! lyon tessellates fills and strokes. For anti-aliasing, `Triangles` also records the mesh's boundary: coincident
//! vertices are welded, an edge that belongs to only one triangle is a boundary edge, and each vertex on the
//! boundary gets a mitred outward normal. Drawing adds a one-pixel fringe along those normals.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, Vec2};
use lyon_tessellation::geometry_builder::BuffersBuilder;
use lyon_tessellation::math::point;
use lyon_tessellation::path::Path;
use lyon_tessellation::{
    FillOptions, FillTessellator, FillVertex, LineCap, LineJoin, StrokeOptions, StrokeTessellator,
    StrokeVertex, VertexBuffers,
};
use serde::Deserialize;

use crate::world::{Field, Geometry, Slot, World, render_flags};

/// The greatest distance between a curve and the segments that approximate it.
const TOLERANCE: f32 = 0.05;
const MAX_CORNER_SEGMENTS: f32 = 16.0;

#[derive(Clone, Copy, Default, Deserialize)]
pub struct ShapeStyle {
    pub filled: bool,
    pub closed: bool,
    /// The colour of a filled shape's edge.
    pub stroke: Option<u32>,
    pub thickness: f32,
    pub corner_radius: f32,
    pub cap: Cap,
    pub join: Join,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cap {
    #[default]
    Butt,
    Round,
    Square,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Join {
    #[default]
    Miter,
    Round,
    Bevel,
}

#[derive(Clone)]
pub struct Shape {
    pub points: Vec<DVec2>,
    /// Incremented whenever the points change.
    pub revision: u64,
    pub style: ShapeStyle,
    /// The fill and the stroke.
    pub triangles: Arc<[Triangles; 2]>,
}

/// A triangle mesh, with the boundary data needed to anti-alias it at any scale.
#[derive(Default)]
pub struct Triangles {
    /// Each vertex, with its displacement when the boundary moves outwards by one unit.
    pub corners: Vec<(Vec2, Vec2)>,
    pub indices: Vec<u32>,
    pub edges: Vec<[u32; 2]>,
    /// The stroke's width, or `None` for a fill.
    pub thickness: Option<f32>,
}

/// Styles a shape, and sets the points of a line or polygon. New points also make its size that of their bounds.
pub fn set_shape(world: &mut World, slot: Slot, points: Vec<DVec2>, style: ShapeStyle) -> Result<(), String> {
    let narrow: Vec<Vec2> = points.iter().map(|point| point.as_vec2()).collect();
    let part = |is_there: bool| if is_there { &narrow[..] } else { &[] };
    let has_line = style.stroke.is_some() || !style.filled;
    let triangles =
        [Triangles::fill(part(style.filled), &style)?, Triangles::stroke(part(has_line), &style)?];
    if matches!(world.kind(slot).spec().geometry, Geometry::Box | Geometry::Ellipse) {
        world.set_render_flag(slot, render_flags::STYLED, has_line || style.corner_radius > 0.0);
    } else if world.components.shapes.get(&slot).is_none_or(|old| old.points != points) {
        let (low, high) = bounds(&points);
        world.columns.set(slot, Field::Width, (high.x - low.x).max(0.0));
        world.columns.set(slot, Field::Height, (high.y - low.y).max(0.0));
    }
    let revision =
        world.components.shapes.get(&slot).map_or(1, |old| old.revision + u64::from(old.points != points));
    world.components.shapes.insert(slot, Shape { points, revision, style, triangles: Arc::new(triangles) });
    world.tree.log(slot, crate::world::Change::Own);
    Ok(())
}

pub fn bounds(points: &[DVec2]) -> (DVec2, DVec2) {
    points.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), point| (low.min(*point), high.max(*point)))
}

impl ShapeStyle {
    /// The points with each corner replaced by an arc, whose radius shrinks if the adjacent sides are too short.
    pub fn rounded(&self, points: &[Vec2]) -> Vec<Vec2> {
        let (count, mut curved) = (points.len(), Vec::new());
        for (index, &corner) in points.iter().enumerate() {
            let [back, ahead] = [index + count - 1, index + 1].map(|other| points[other % count] - corner);
            let (angle, is_end) = (back.angle_to(ahead), !self.closed && (index == 0 || index == count - 1));
            let slope = libm::tanf(angle.abs() / 2.0);
            let reach = (self.corner_radius / slope).min(back.length().min(ahead.length()) / 2.0);
            if is_end || self.corner_radius == 0.0 || !angle.is_normal() || reach < TOLERANCE {
                curved.push(corner);
                continue;
            }
            let (start, radius) = (corner + back.normalize() * reach, reach * slope);
            let centre = start + back.normalize().perp() * radius * angle.signum();
            let sweep = (angle.abs() - std::f32::consts::PI) * angle.signum();
            let segments =
                (sweep.abs() * (radius / TOLERANCE / 8.0).sqrt()).ceil().clamp(1.0, MAX_CORNER_SEGMENTS);
            let rotated = |segment: u32| {
                centre + Vec2::from_angle(sweep * segment as f32 / segments).rotate(start - centre)
            };
            curved.extend((0..=segments as u32).map(rotated));
        }
        curved
    }

    fn path(&self, points: &[Vec2]) -> Path {
        // A line that ends where it began is closed, so that it gets a join there instead of two caps.
        let is_loop = points.len() > 3 && points.first() == points.last();
        let style = Self { closed: self.closed || is_loop, ..*self };
        let mut path = Path::builder();
        if let [first, rest @ ..] = &style.rounded(&points[usize::from(is_loop)..])[..] {
            path.begin(point(first.x, first.y));
            rest.iter().for_each(|corner| _ = path.line_to(point(corner.x, corner.y)));
            path.end(style.closed);
        }
        path.build()
    }
}

impl Triangles {
    pub fn fill(points: &[Vec2], style: &ShapeStyle) -> Result<Self, String> {
        let mut mesh = VertexBuffers::new();
        let mut output =
            BuffersBuilder::new(&mut mesh, |vertex: FillVertex| vertex.position().to_array().into());
        FillTessellator::new()
            .tessellate_path(&style.path(points), &FillOptions::even_odd(), &mut output)
            .map_err(explain)?;
        Ok(Self::of(mesh, None))
    }

    pub fn stroke(points: &[Vec2], style: &ShapeStyle) -> Result<Self, String> {
        let options = StrokeOptions::tolerance(TOLERANCE.max(style.thickness / 1000.0))
            .with_line_width(style.thickness)
            .with_line_cap([LineCap::Butt, LineCap::Round, LineCap::Square][style.cap as usize])
            .with_line_join([LineJoin::Miter, LineJoin::Round, LineJoin::Bevel][style.join as usize]);
        let (mut mesh, points) = (VertexBuffers::new(), if style.thickness > 0.0 { points } else { &[] });
        let mut output =
            BuffersBuilder::new(&mut mesh, |vertex: StrokeVertex| vertex.position().to_array().into());
        StrokeTessellator::new()
            .tessellate_path(&style.path(points), &options, &mut output)
            .map_err(explain)?;
        Ok(Self::of(mesh, Some(style.thickness)))
    }

    /// Finds the mesh's boundary: the edges that belong to only one triangle.
    fn of(VertexBuffers { vertices, indices }: VertexBuffers<Vec2, u32>, thickness: Option<f32>) -> Self {
        // Welds vertices first, since a join has its own at the same positions as the adjacent segments'.
        let mut first_at = BTreeMap::new();
        let key = |index: u32| (vertices[index as usize] * 1024.0).round().to_array().map(|part| part as i64);
        let mut indices: Vec<u32> =
            indices.into_iter().map(|index| *first_at.entry(key(index)).or_insert(index)).collect();
        indices = indices
            .as_chunks()
            .0
            .iter()
            .filter(|[a, b, c]| a != b && b != c && c != a)
            .flatten()
            .copied()
            .collect();
        let (at, mut sides) = (|index: u32| vertices[index as usize], BTreeMap::new());
        for &[a, b, c] in indices.as_chunks().0 {
            for (from, to, opposite) in [(a, b, c), (b, c, a), (c, a, b)] {
                let (key, normal) =
                    ([from.min(to), from.max(to)], (at(to) - at(from)).perp().normalize_or_zero());
                if sides.remove(&key).is_none() {
                    sides.insert(key, normal * -normal.dot(at(opposite) - at(from)).signum());
                }
            }
        }
        let mut corners: Vec<(Vec2, Vec2)> = vertices.iter().map(|vertex| (*vertex, Vec2::ZERO)).collect();
        for (ends, normal) in &sides {
            ends.iter().for_each(|&end| corners[end as usize].1 += normal / 2.0);
        }
        // Scales the mean of two edge normals to a mitre, limited at sharp corners.
        corners.iter_mut().for_each(|(_, miter)| *miter /= miter.length_squared().max(0.25));
        Self { corners, indices, edges: sides.into_keys().collect(), thickness }
    }
}

fn explain(error: lyon_tessellation::TessellationError) -> String {
    format!("these points cannot be drawn ({error})")
}
