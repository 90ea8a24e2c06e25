//! Merges a tile map's solid layers into outlines without internal edges, so that nothing catches on a seam.
//!
//! The method is edge cancellation. Vertices are snapped to an integer grid, and all polygons are given the same
//! winding, so an edge that two solids share appears once in each direction. Edges are grouped by the line that they
//! lie on, and each adds 1 or -1 to its interval of that line, according to its direction. A scan along the line then
//! emits one segment for each stretch in which the sum keeps its sign. Opposite edges thus cancel, even where they
//! overlap only in part, and collinear edges join up. Open polylines always add 1, so they join but never cancel.
//!
//! This is not a polygon union: edges that cross are left as they are. Solids with different `SolidKind` merge separately.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat2, DVec2, IVec2, dvec2, ivec2};

use super::bodies::{WORLD_LIMIT, clamp_to_world};
use crate::world::kinds::tilemap;
use crate::world::kinds::tilemap::CHUNK_SIDE;
use crate::world::{Cells, LayerContent, Slot, Solid, TileMap, World};

/// Grid steps per pixel. Vertices are snapped to this grid, so that they can be compared exactly.
const STEPS: f64 = 4.0;

type Point = [i64; 2];

/// How a solid collides: whether it is a closed polygon, and whether it is one-way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SolidKind {
    pub is_polygon: bool,
    pub is_one_way: bool,
}

#[derive(Default)]
pub struct Segments {
    pub corners: Vec<DVec2>,
    pub indices: Vec<[u32; 2]>,
}

/// For each line, keyed by its direction in lowest terms and its offset: the change in the signed edge count at each
/// point on it.
#[derive(Default)]
struct Edges(BTreeMap<(Point, i64), BTreeMap<Point, i32>>);

impl Edges {
    fn add(&mut self, from: Point, to: Point, is_polygon: bool) {
        let (low, high) = (from.min(to), from.max(to));
        let direction = [high[0] - low[0], high[1] - low[1]];
        let (mut divisor, mut rest) = (direction[0], direction[1].abs());
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        if divisor != 0 {
            let (direction, weight) =
                (direction.map(|part| part / divisor), if from < to || !is_polygon { 1 } else { -1 });
            let line = self.0.entry((direction, direction[0] * low[1] - direction[1] * low[0])).or_default();
            for (end, change) in [(low, weight), (high, -weight)] {
                *line.entry(end).or_default() += change;
                if line[&end] == 0 {
                    line.remove(&end);
                }
            }
        }
    }

    /// The segments that remain after cancellation, all with the interior on the same side.
    fn merged(&self) -> Vec<[Point; 2]> {
        let mut merged = Vec::new();
        for line in self.0.values() {
            let (mut start, mut count) = ([0; 2], 0i32);
            for (&point, change) in line {
                let old = count.signum();
                count += change;
                if old != count.signum() {
                    merged.extend((old != 0).then_some(if old > 0 {
                        [start, point]
                    } else {
                        [point, start]
                    }));
                    start = point;
                }
            }
        }
        merged
    }
}

#[derive(Default)]
struct Terrain(BTreeMap<SolidKind, Edges>);

impl Terrain {
    fn add(&mut self, solid: &Solid, place: impl Fn(DVec2) -> DVec2) {
        let snap = |point: &DVec2| {
            place(*point)
                .to_array()
                .map(|part| (part.clamp(-WORLD_LIMIT, WORLD_LIMIT) * STEPS).round() as i64)
        };
        let mut points: Vec<Point> = solid.points.iter().map(snap).collect();
        points.extend(points.first().copied().filter(|_| solid.is_closed));
        let area: f64 = points.array_windows().map(|[a, b]| (a[0] * b[1] - a[1] * b[0]) as f64).sum();
        let edges = self
            .0
            .entry(SolidKind { is_polygon: solid.is_closed, is_one_way: solid.is_one_way })
            .or_default();
        for &[a, b] in points.array_windows() {
            let (from, to) = if area < 0.0 { (b, a) } else { (a, b) };
            edges.add(from, to, solid.is_closed);
        }
    }

    fn add_cell(&mut self, map: &TileMap, cell: u32, corner: DVec2) {
        let Some(tile) = map.tile(cell) else { return };
        let solids = tile.transformed_solids(tile.in_cell(cell, &map.grid, corner), false);
        solids.iter().for_each(|solid| self.add(solid, |point| point));
    }
}

/// The outlines of the named layers, in the entity's local space transformed by `scale_skew`.
pub(super) fn terrain(
    world: &World,
    slot: Slot,
    layers: &[String],
    scale_skew: DMat2,
) -> Vec<(Segments, SolidKind)> {
    let (Some(map), Some(view)) = (tilemap::map_of(world, slot), world.components.map_views.get(&slot))
    else {
        return Vec::new();
    };
    let mut terrain = Terrain::default();
    let is_wanted = |names: &[String]| layers.iter().any(|wanted| names.iter().any(|name| name == wanted));
    for (index, layer) in map.layers.iter().enumerate().filter(|(_, layer)| is_wanted(&layer.names)) {
        match &layer.content {
            LayerContent::Objects(_, solids) => {
                let unspawned = solids.iter().filter(|(index, _)| !view.hidden_objects.contains(index));
                unspawned.for_each(|(_, solid)| terrain.add(solid, |point| point + layer.offset));
            }
            LayerContent::Cells(cells) => {
                let changes = view.changes.get(&layer.key);
                let chunks: BTreeSet<[i32; 2]> = changes
                    .into_iter()
                    .chain([cells])
                    .flat_map(Cells::chunk_corners)
                    .map(Into::into)
                    .collect();
                let inside = |at: i32| ivec2(at % CHUNK_SIDE, at / CHUNK_SIDE);
                for place in chunks.into_iter().flat_map(|chunk| {
                    (0..CHUNK_SIDE * CHUNK_SIDE).map(move |at| IVec2::from(chunk) + inside(at))
                }) {
                    terrain.add_cell(
                        map,
                        tilemap::cell(world, slot, index, place),
                        map.grid.corner(place) + layer.offset,
                    );
                }
            }
            _ => {}
        }
    }
    let (corner, size) = world.local_box(slot);
    let scale = size / world.assets.size(world.asset(slot));
    let place =
        |[x, y]: Point| clamp_to_world(scale_skew * (corner + dvec2(x as f64, y as f64) / STEPS * scale));
    let is_mirrored = scale_skew.determinant() * scale.element_product() < 0.0;
    terrain.0.iter().map(|(sides, edges)| (weld(edges.merged(), place, is_mirrored), *sides)).collect()
}

/// Builds an indexed polyline with shared vertices. A mirrored one has its edges reversed, to preserve the winding.
fn weld(edges: Vec<[Point; 2]>, place: impl Fn(Point) -> DVec2, is_mirrored: bool) -> Segments {
    let (mut segments, mut known) = (Segments::default(), BTreeMap::new());
    for [a, b] in edges.into_iter().filter(|[a, b]| place(*a).distance_squared(place(*b)) > 1e-6) {
        segments.indices.push(if is_mirrored { [b, a] } else { [a, b] }.map(|point| {
            *known.entry(point).or_insert_with(|| {
                segments.corners.push(place(point));
                segments.corners.len() as u32 - 1
            })
        }));
    }
    segments
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outlines_keep_the_area_of_their_cells_and_have_no_seam() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let cells: BTreeSet<[i32; 2]> =
                (0..random.usize(1..60)).map(|_| [random.i32(-4..4), random.i32(-4..4)]).collect();
            let square = Solid {
                points: vec![DVec2::ZERO, DVec2::Y, DVec2::ONE, DVec2::X],
                is_closed: true,
                is_one_way: false,
            };
            let mut terrain = Terrain::default();
            cells.iter().for_each(|cell| terrain.add(&square, |point| point + IVec2::from(*cell).as_dvec2()));
            let edges = terrain.0.values().next().unwrap().merged();
            let area: i64 = edges.iter().map(|[a, b]| a[0] * b[1] - a[1] * b[0]).sum();
            assert_eq!(area as f64, 2.0 * STEPS * STEPS * cells.len() as f64);
            let heading = |[a, b]: &[Point; 2]| [(b[0] - a[0]).signum(), (b[1] - a[1]).signum()];
            assert!(
                edges.iter().all(|edge| edges
                    .iter()
                    .all(|next| edge[1] != next[0] || heading(edge) != heading(next)))
            );
        }
    }
}
