//! Lines and polygons: their points, and the triangles that draw them.

use glam::{DVec2, Vec2};
use lyon_tessellation::math::{Point, point};
use lyon_tessellation::path::Path;
use lyon_tessellation::{
    FillOptions, FillTessellator, FillVertex, StrokeOptions, StrokeTessellator, StrokeVertex, VertexBuffers,
    geometry_builder::BuffersBuilder,
};

use super::{Field, Kind, Slot, World};

#[derive(Clone)]
pub(super) struct Outline {
    pub points: Vec<DVec2>,
    pub thickness: f64,
    pub triangles: Vec<[Vec2; 3]>,
}

impl World {
    /// Sets the points of a line or polygon. New points also make its size that of their bounds.
    pub fn set_outline(&mut self, slot: Slot, points: Vec<DVec2>, thickness: f64) -> Result<(), String> {
        let filled = self.kind(slot) == Kind::Polygon;
        let triangles = triangulate(&points, filled, thickness as f32)
            .map_err(|error| format!("these points cannot be drawn ({error})"))?;
        if self.outlines.get(&slot).is_none_or(|old| old.points != points) {
            let (low, high) = bounds(&points);
            self.numbers.set(slot, Field::Width, (high.x - low.x).max(0.0));
            self.numbers.set(slot, Field::Height, (high.y - low.y).max(0.0));
        }
        self.outlines.insert(slot, Outline { points, thickness, triangles });
        Ok(())
    }
}

pub(super) fn bounds(points: &[DVec2]) -> (DVec2, DVec2) {
    points.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), point| (low.min(*point), high.max(*point)))
}

fn triangulate(
    points: &[DVec2],
    filled: bool,
    thickness: f32,
) -> Result<Vec<[Vec2; 3]>, lyon_tessellation::TessellationError> {
    let mut corners = points.iter().map(|corner| point(corner.x as f32, corner.y as f32));
    let Some(first) = corners.next() else { return Ok(Vec::new()) };
    let mut path = Path::builder();
    path.begin(first);
    corners.for_each(|corner| _ = path.line_to(corner));
    // A line that ends where it began gets a joint there, as at its other corners.
    path.end(filled || (points.len() > 3 && points.first() == points.last()));
    let path = path.build();

    let mut mesh: VertexBuffers<Point, u32> = VertexBuffers::new();
    if filled {
        let mut output = BuffersBuilder::new(&mut mesh, |vertex: FillVertex| vertex.position());
        FillTessellator::new().tessellate_path(&path, &FillOptions::even_odd(), &mut output)?;
    } else if thickness > 0.0 {
        let mut output = BuffersBuilder::new(&mut mesh, |vertex: StrokeVertex| vertex.position());
        let options = StrokeOptions::DEFAULT.with_line_width(thickness);
        StrokeTessellator::new().tessellate_path(&path, &options, &mut output)?;
    }
    let corner = |index: u32| Vec2::from(mesh.vertices[index as usize].to_array());
    Ok(mesh.indices.as_chunks().0.iter().map(|triangle: &[u32; 3]| triangle.map(corner)).collect())
}
