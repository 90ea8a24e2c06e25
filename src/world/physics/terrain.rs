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

use glam::{DMat2, DVec2, IVec2, Vec2Swizzles, dvec2};
use rustc_hash::FxHashMap;

use super::bodies::{WORLD_LIMIT, clamp_to_world};
use crate::world::kinds::tilemap::{self, CHUNK_SIDE, CellArea, LayerCells, MapView};
use crate::world::{LayerContent, LayerRole, MapLayer, Slot, Solid, TileMap, World};

/// Grid steps per pixel. Vertices are snapped to this grid, so that they can be compared exactly.
const STEPS: f64 = 4.0;

/// A chunk and a border of one cell.
const WINDOW_SIDE: usize = CHUNK_SIDE as usize + 2;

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

/// The ends of edges. Each has its line, as a direction in lowest terms and an offset, its point, and the change in the
/// signed edge count there.
#[derive(Default)]
struct Edges(Vec<((Point, i64), Point, i32)>);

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
            let line = (direction, direction[0] * low[1] - direction[1] * low[0]);
            self.0.extend([(line, low, weight), (line, high, -weight)]);
        }
    }

    /// The segments that remain after cancellation, all with the interior on the same side.
    fn merged(mut self) -> Vec<[Point; 2]> {
        self.0.sort_unstable_by_key(|(line, point, _)| (*line, *point));
        let (mut merged, mut start, mut count) = (Vec::new(), [0; 2], 0i32);
        for ends in self.0.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (point, old) = (ends[0].1, count.signum());
            count += ends.iter().map(|end| end.2).sum::<i32>();
            if old != count.signum() {
                merged.extend((old != 0).then_some(if old > 0 { [start, point] } else { [point, start] }));
                start = point;
            }
        }
        merged
    }
}

fn snap(point: DVec2) -> Point {
    point.to_array().map(|part| (part.clamp(-WORLD_LIMIT, WORLD_LIMIT) * STEPS).round() as i64)
}

fn unsnap([x, y]: Point) -> DVec2 {
    dvec2(x as f64, y as f64) / STEPS
}

#[derive(Default)]
struct Terrain(BTreeMap<SolidKind, Edges>);

impl Terrain {
    fn add(&mut self, solid: &Solid, place: impl Fn(DVec2) -> DVec2) {
        let mut points: Vec<Point> = solid.points.iter().map(|point| snap(place(*point))).collect();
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

    fn add_objects(&mut self, layer: &MapLayer, view: &MapView) {
        if let LayerContent::Objects(_, solids) = &layer.content {
            let unspawned = solids.iter().filter(|(index, _)| !view.settings.hidden_objects.contains(index));
            unspawned.for_each(|(_, solid)| self.add(solid, |point| point + layer.offset));
        }
    }

    /// Most solid cells are plain squares. Of those, only the sides that face no other are added, a row at a time.
    fn add_chunk(
        &mut self,
        map: &TileMap,
        layer: &MapLayer,
        cells: LayerCells,
        is_solid: impl Fn(u32) -> bool,
        chunk: IVec2,
    ) {
        let (grid, area) = (map.grid_of(layer), CellArea::of_chunk(chunk));
        let (window, cells) = (area.grown(1), cells.read(area.grown(1)));
        let is_square = |cell: u32| {
            is_solid(cell)
                && (layer.role != LayerRole::Tiles
                    || map.tile(cell).is_some_and(|tile| tile.is_solid_square(grid)))
        };
        // A bit for each square of the window, by rows and by columns.
        let mut squares = [[0u64; WINDOW_SIDE]; 2];
        for (y, row) in cells.chunks(WINDOW_SIDE).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let (cell, columns) = (run[0], x..x + run.len());
                x = columns.end;
                if is_square(cell) {
                    squares[0][y] |= ((1 << run.len()) - 1) << columns.start;
                    squares[1][columns].iter_mut().for_each(|column| *column |= 1 << y);
                } else if let Some(tile) = map.tile(cell).filter(|_| is_solid(cell)) {
                    let places = columns.map(|x| window.corner + IVec2::new(x as i32, y as i32));
                    for corner in places.filter(|place| area.contains(*place)).map(|place| grid.corner(place))
                    {
                        let solids =
                            tile.transformed_solids(tile.in_cell(cell, grid, corner + layer.offset), false);
                        solids.iter().for_each(|solid| self.add(solid, |point| point));
                    }
                }
            }
        }
        let edges = self.0.entry(SolidKind { is_polygon: true, is_one_way: false }).or_default();
        for (is_column, lines) in [false, true].into_iter().zip(squares) {
            for (line, beside) in (1..WINDOW_SIDE - 1).flat_map(|line| [(line, line - 1), (line, line + 1)]) {
                let point = |along: u32| {
                    let place = IVec2::new(along as i32, line.max(beside) as i32);
                    let place = window.corner + if is_column { place.yx() } else { place };
                    snap(place.as_dvec2() * grid.cell + layer.offset)
                };
                let mut open = lines[line] & !lines[beside] & ((1 << CHUNK_SIDE) - 1) << 1;
                while open != 0 {
                    let first = open.trailing_zeros();
                    let end = first + (open >> first).trailing_ones();
                    open &= u64::MAX << end;
                    // Sides run clockwise around a cell.
                    let [from, to] = if (beside < line) != is_column { [first, end] } else { [end, first] };
                    edges.add(point(from), point(to), true);
                }
            }
        }
    }
}

/// The outlines of the named layers, in the entity's local space transformed by `scale_skew`.
pub(super) fn terrain(
    world: &World,
    slot: Slot,
    layers: &[String],
    scale_skew: DMat2,
) -> Vec<(Segments, SolidKind)> {
    let Some((map, view)) = tilemap::map_and_view(world, slot) else { return Vec::new() };
    let mut terrain = Terrain::default();
    for layer in map.layers.iter().filter(|layer| layer.is_solid_among(layers)) {
        terrain.add_objects(layer, view);
        if let Some(cells) = view.cells_of(layer) {
            let chunks = [cells.loaded].into_iter().chain(cells.changed).flat_map(|own| own.chunks());
            let is_solid = map.solidity(layer, view.settings.solid.as_deref());
            for chunk in BTreeSet::from_iter(chunks.map(|chunk| chunk.to_array())) {
                terrain.add_chunk(map, layer, cells, &is_solid, chunk.into());
            }
        }
    }
    let to_local = tilemap::pixels_to_local(world, slot);
    let place = |point: Point| clamp_to_world(scale_skew * to_local.transform_point2(unsnap(point)));
    let is_mirrored = scale_skew.determinant() * to_local.matrix2.determinant() < 0.0;
    terrain.0.into_iter().map(|(sides, edges)| (weld(edges.merged(), place, is_mirrored), sides)).collect()
}

/// The edges that block light in one chunk of a layer, or of all its objects, in the map's pixels. Each has the solid on its right, and
/// a polyline's are there in both directions. One-way solids are left out.
pub fn opaque_edges(map: &TileMap, view: &MapView, layer: &MapLayer, chunk: IVec2) -> Vec<[DVec2; 2]> {
    let (mut terrain, mut found) = (Terrain::default(), Vec::new());
    terrain.add_objects(layer, view);
    if let Some(cells) = view.cells_of(layer) {
        terrain.add_chunk(
            map,
            layer,
            cells,
            map.solidity(layer, view.settings.opaque.as_deref().or(view.settings.solid.as_deref())),
            chunk,
        );
    }
    for (kind, edges) in terrain.0.into_iter().filter(|(kind, _)| !kind.is_one_way) {
        for [a, b] in edges.merged().into_iter().map(|edge| edge.map(unsnap)) {
            found.extend([[a, b]].into_iter().chain((!kind.is_polygon).then_some([b, a])));
        }
    }
    found
}

/// Builds an indexed polyline with shared vertices. A mirrored one has its edges reversed, to preserve the winding.
fn weld(edges: Vec<[Point; 2]>, place: impl Fn(Point) -> DVec2, is_mirrored: bool) -> Segments {
    let (mut segments, mut known) = (Segments::default(), FxHashMap::default());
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
            let edges = terrain.0.into_values().next().unwrap().merged();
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
