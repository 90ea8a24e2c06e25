//! Draws a tile map. Only the cells in view are visited, so the cost does not depend on the map's size.
//!
//! With `sort = "y"`, the tiles that stand up are held back in order of depth, and the draw order's markers release them
//! between the map's children.

use glam::{Affine2, DAffine2, DVec2, IVec2, Vec4, dvec2};

use crate::draw::batcher::{Batcher, MAX_INSTANCES, Quad, Tint, multiply_alpha, pack, unpack};
use crate::world::kinds::shape::bounds;
use crate::world::kinds::tilemap::{
    self, CellArea, Cells, LayerCells, LayerContent, MapLayer, Tile, TileMap,
};
use crate::world::{LayerRole, Orientation, Region, Slot};

/// The limit for one layer. A map that is zoomed far out is truncated there.
const MAX_CELLS_IN_VIEW: usize = 2_000_000;
/// Tile corners snap to this many steps per pixel, so that neighbouring edges meet exactly and leave no seams.
const SUBPIXELS: f64 = 16.0;

/// One layer as it is being drawn.
struct LayerContext<'a> {
    slot: Slot,
    map: &'a TileMap,
    regions: &'a [Region],
    age: f64,
    /// From the layer's pixels to the surface's, for both ends.
    ends: [DAffine2; 2],
    /// From the layer's pixels to the entity's local space.
    to_local: DAffine2,
    /// The bounds of the view, in the layer's pixels.
    seen: (DVec2, DVec2),
    tint: Tint,
    sorting: Sorting,
}

/// Which of a layer's tiles sort with the map's children.
#[derive(Clone, Copy, PartialEq)]
enum Sorting {
    None,
    Standing,
    All,
}

/// A tile that is waiting for its turn among the map's children.
#[derive(Clone, Copy)]
pub struct StandingTile {
    /// The `y` of its foot, in the map entity's local space.
    depth: f64,
    ends: [Quad; 2],
    tint: Tint,
    region: Option<Region>,
}

impl Batcher<'_> {
    /// `ends` map the unit square to the entity's box on the surface.
    pub fn tilemap(&mut self, slot: Slot, ends: [Affine2; 2], tint: Tint) {
        let world = self.world;
        let Some((map, view)) = tilemap::map_and_view(world, slot)
            .filter(|_| ends.iter().all(|end| end.matrix2.determinant().is_normal()))
        else {
            return;
        };
        let size = world.natural_size(slot);
        let ends = ends.map(|end| {
            let exact = end.as_daffine2();
            DAffine2::from_cols(exact.x_axis / size.x, exact.y_axis / size.y, exact.translation)
        });
        let regions =
            &world.assets.regions[world.assets.entries[world.asset(slot) as usize].first_region as usize..];
        let (centre, half_extent) = self.cull_bounds();
        // A layer that is asked for by name shows even if it is hidden in the map.
        let is_shown = |layer: &&MapLayer| {
            view.settings.layer.as_ref().map_or(layer.is_visible, |name| {
                let is_own =
                    layer.name == *name || layer.path == *name || layer.role == LayerRole::TilesOfValues;
                (is_own || layer.is_visible) && layer.names.contains(name)
            })
        };
        // Floor tiles of the slanted orientations are often taller than their cells.
        let floor = map.layers.iter().find(|layer| view.cells_of(layer).is_some());
        let floor = floor.filter(|_| !matches!(map.grid.orientation, Orientation::Orthogonal { .. }));
        let sorts = tilemap::sorts_tiles(world, slot);
        for layer in map.layers.iter().filter(is_shown) {
            if self.instance_count() > 2 * MAX_INSTANCES {
                break;
            }
            let ends = ends.map(|end| {
                let looked_at = end.inverse().transform_point2(centre) - map.parallax_origin;
                end * DAffine2::from_translation(layer.offset + (DVec2::ONE - layer.parallax) * looked_at)
            });
            let corners = [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(-1.0, 1.0), DVec2::ONE]
                .map(|side| centre + side * half_extent);
            let seen = bounds(
                ends.map(|end| corners.map(|corner| end.inverse().transform_point2(corner))).as_flattened(),
            );
            let color = pack((Vec4::from(unpack(tint.color)) * layer.tint).into());
            let tint = Tint { color, blend: layer.blend.unwrap_or(tint.blend) };
            let sorting = match &view.settings.sorted {
                Some(names) if sorts && layer.is_among(names) => Sorting::All,
                None if sorts && floor.is_none_or(|floor| floor.path != layer.path) => Sorting::Standing,
                _ => Sorting::None,
            };
            let to_local = tilemap::pixels_to_local(world, slot) * DAffine2::from_translation(layer.offset);
            let context =
                LayerContext { slot, map, regions, age: view.age, ends, to_local, seen, tint, sorting };
            match &layer.content {
                LayerContent::Cells(_) if matches!(layer.role, LayerRole::Values | LayerRole::Costs) => {}
                LayerContent::Cells(_) => {
                    view.cells_of(layer).into_iter().for_each(|cells| self.cells(&context, layer, cells))
                }
                LayerContent::Objects(objects, _) => {
                    for object in
                        objects.iter().filter(|object| !view.settings.hidden_objects.contains(&object.index))
                    {
                        if let Some(tile) = map.tile(object.cell) {
                            let foot = (sorting != Sorting::None).then(|| lowest_y(tile, object.place));
                            self.tile(&context.faded(object.opacity), tile, object.place, foot);
                        }
                    }
                }
                LayerContent::Image { tile, repeats } => {
                    map.tile(*tile).into_iter().for_each(|tile| self.image_layer(&context, tile, *repeats))
                }
                LayerContent::Group => {}
            }
        }
        if let Some(standing) = self.standing.get_mut(&slot) {
            // They are taken from the end, and those of equal depth keep the order of their layers.
            standing.sort_by(|a, b| a.depth.total_cmp(&b.depth));
            standing.reverse();
        }
    }

    /// Draws those of a map's waiting tiles whose feet are no lower than `depth`.
    pub fn standing_tiles(&mut self, map: Slot, depth: f64) {
        while let Some(tile) =
            self.standing.get_mut(&map).and_then(|waiting| waiting.pop_if(|tile| tile.depth <= depth))
        {
            self.push(tile.ends[0], tile.ends[1], tile.tint, tile.region, 0);
        }
    }

    fn cells(&mut self, context: &LayerContext, layer: &MapLayer, cells: LayerCells) {
        let (grid, margin) = (context.map.grid_of(layer), context.map.overhang);
        let (low, high) = (context.seen.0 - margin, context.seen.1 + margin);
        let places =
            [low, high, dvec2(low.x, high.y), dvec2(high.x, low.y)].map(|corner| grid.cell_at(corner));
        let seen = [
            places.into_iter().fold(IVec2::MAX, IVec2::min) - 1,
            places.into_iter().fold(IVec2::MIN, IVec2::max) + 1,
        ];
        let Some(area) = cells
            .bounds()
            .map(|filled| CellArea::between([filled.corner.max(seen[0]), filled.last().min(seen[1])]))
        else {
            return;
        };
        let foot_of = |tile: &Tile, place: IVec2| {
            let sorts = context.sorting == Sorting::All
                || context.sorting == Sorting::Standing && tile.stands_up(grid);
            sorts.then(|| grid.foot(place) + tile.sort_offset.unwrap_or(0.0))
        };
        let (mut loaded, mut changed) = (cells.loaded.cursor(), cells.changed.map(Cells::cursor));
        let (mut stacked, mut budget) = (Vec::new(), MAX_CELLS_IN_VIEW);
        grid.walk(area.corner, area.last(), |place| {
            let cell = Some(changed.as_mut().map_or(0, |changed| changed(place))).filter(|cell| *cell != 0);
            if cell.is_none() && !layer.stacks.is_empty() {
                stacked.extend(layer.stacks.get(&place).into_iter().flatten().map(|tile| (tile, place)));
            } else if let cell = cell.unwrap_or_else(|| loaded(place))
                && let Some(tile) = context.map.tile(cell)
            {
                self.tile(context, tile, tile.in_cell(cell, grid, grid.corner(place)), foot_of(tile, place));
            }
            budget -= 1;
            budget > 0
        });
        stacked.sort_unstable_by_key(|(stacked, _)| stacked.order);
        for (stacked, place) in stacked {
            if let Some(tile) = context.map.tile(stacked.cell) {
                let transform = tile.in_box(stacked.cell, stacked.corner, tile.size);
                self.tile(&context.faded(stacked.opacity), tile, transform, foot_of(tile, place));
            }
        }
    }

    fn image_layer(&mut self, context: &LayerContext, tile: &Tile, repeats: [bool; 2]) {
        let copy =
            |point: DVec2| DVec2::select(repeats.into(), (point / tile.size).floor(), DVec2::ZERO).as_ivec2();
        let (first, last) = (copy(context.seen.0), copy(context.seen.1));
        let copies = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
        for copy in copies.take(MAX_CELLS_IN_VIEW) {
            self.tile(context, tile, DAffine2::from_translation(copy.as_dvec2() * tile.size), None);
        }
    }

    /// `place` maps the tile's pixels to the layer's pixels. A tile that has a `foot` waits for its turn.
    #[inline]
    fn tile(&mut self, context: &LayerContext, tile: &Tile, place: DAffine2, foot: Option<f64>) {
        let Some(picture) = context.map.picture(tile, context.age) else { return };
        let corners = [DVec2::ZERO, place.x_axis * tile.size.x, place.y_axis * tile.size.y]
            .map(|displacement| place.translation + displacement);
        let [now, before] = context.ends.map(|end| {
            let [origin, across, down] = corners
                .map(|corner| ((end.transform_point2(corner) * SUBPIXELS).round() / SUBPIXELS).as_vec2());
            Affine2::from_cols(across - origin, down - origin, origin).into()
        });
        let (tint, region) = (context.tint, context.regions.get(picture as usize).copied());
        match foot {
            None => self.push(now, before, tint, region, 0),
            Some(foot) if self.either_end_in_view([now.into(), before.into()]) => {
                let depth = context.to_local.transform_point2(DVec2::Y * foot).y;
                self.standing.entry(context.slot).or_default().push(StandingTile {
                    depth,
                    ends: [now, before],
                    tint,
                    region,
                });
            }
            Some(_) => {}
        }
    }
}

impl LayerContext<'_> {
    fn faded(&self, opacity: f32) -> Self {
        Self {
            tint: Tint { color: multiply_alpha(self.tint.color, pack([opacity; 4])), ..self.tint },
            ..*self
        }
    }
}

/// The foot of a tile object.
fn lowest_y(tile: &Tile, place: DAffine2) -> f64 {
    let down = dvec2(place.x_axis.y, place.y_axis.y) * tile.size;
    place.translation.y + down.max(DVec2::ZERO).element_sum() + tile.sort_offset.unwrap_or(0.0)
}
