//! Draws a tile map. Only the cells in view are visited, so the cost does not depend on the map's size.

use glam::{Affine2, DAffine2, DVec2, IVec2, Vec4, dvec2};

use crate::draw::batcher::{Batcher, MAX_INSTANCES, Tint, multiply_alpha, pack, unpack};
use crate::world::kinds::shape::bounds;
use crate::world::kinds::tilemap;
use crate::world::kinds::tilemap::{Cells, LayerContent, MapLayer, MapView, Tile, TileMap};
use crate::world::{Region, Slot};

/// The limit for one layer. A map that is zoomed far out is truncated there.
const MAX_CELLS_IN_VIEW: usize = 2_000_000;
/// Tile corners snap to this many steps per pixel, so that neighbouring edges meet exactly and leave no seams.
const SUBPIXELS: f64 = 16.0;

/// One layer as it is being drawn.
struct LayerContext<'a> {
    map: &'a TileMap,
    regions: &'a [Region],
    age: f64,
    /// From the layer's pixels to the surface's, for both ends.
    ends: [DAffine2; 2],
    /// The bounds of the view, in the layer's pixels.
    seen: (DVec2, DVec2),
    tint: Tint,
}

impl Batcher<'_> {
    /// `ends` map the unit square to the entity's box on the surface.
    pub fn tilemap(&mut self, slot: Slot, ends: [Affine2; 2], tint: Tint) {
        let (world, blank) = (self.world, MapView::default());
        let Some(map) = tilemap::map_of(world, slot)
            .filter(|_| ends.iter().all(|end| end.matrix2.determinant().is_normal()))
        else {
            return;
        };
        let (view, size) =
            (world.components.map_views.get(&slot).unwrap_or(&blank), world.assets.size(world.asset(slot)));
        let ends = ends.map(|end| {
            let exact = end.as_daffine2();
            DAffine2::from_cols(exact.x_axis / size.x, exact.y_axis / size.y, exact.translation)
        });
        let regions =
            &world.assets.regions[world.assets.entries[world.asset(slot) as usize].first_region as usize..];
        let (centre, half_extent) = self.cull_bounds();
        // A layer that is asked for by name shows even if it is hidden in the map.
        let is_shown = |layer: &&MapLayer| {
            view.layer.as_ref().map_or(layer.is_visible, |name| {
                layer.name == *name || layer.path == *name || (layer.is_visible && layer.names.contains(name))
            })
        };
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
            let context = LayerContext { map, regions, age: view.age, ends, seen, tint };
            match &layer.content {
                LayerContent::Cells(cells) => self.cells(&context, cells, view.changes.get(&layer.key)),
                LayerContent::Objects(objects, _) => {
                    for object in objects.iter().filter(|object| !view.hidden_objects.contains(&object.index))
                    {
                        let tint = Tint { color: multiply_alpha(color, pack([object.opacity; 4])), ..tint };
                        map.tile(object.cell)
                            .inspect(|tile| self.tile(&LayerContext { tint, ..context }, tile, object.place));
                    }
                }
                LayerContent::Image { tile, repeats } => {
                    map.tile(*tile).into_iter().for_each(|tile| self.image_layer(&context, tile, *repeats))
                }
                LayerContent::Group => {}
            }
        }
    }

    fn cells(&mut self, context: &LayerContext, cells: &Cells, changes: Option<&Cells>) {
        let (grid, margin) = (&context.map.grid, context.map.overhang);
        let (low, high) = (context.seen.0 - margin, context.seen.1 + margin);
        let places =
            [low, high, dvec2(low.x, high.y), dvec2(high.x, low.y)].map(|corner| grid.cell_at(corner));
        let filled = cells.bounds.into_iter().chain(changes.and_then(|changes| changes.bounds));
        let Some([first, last]) = filled.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else { return };
        let first = first.max(places.into_iter().fold(IVec2::MAX, IVec2::min) - 1);
        let last = last.min(places.into_iter().fold(IVec2::MIN, IVec2::max) + 1);

        let (mut built, mut changed, mut budget) =
            (cells.cursor(), changes.map(Cells::cursor), MAX_CELLS_IN_VIEW);
        grid.walk(first, last.max(first - 1), |place| {
            let cell = Some(changed.as_mut().map_or(0, |changed| changed(place))).filter(|cell| *cell != 0);
            let cell = cell.unwrap_or_else(|| built(place));
            if let Some(tile) = context.map.tile(cell) {
                self.tile(context, tile, tile.in_cell(cell, grid, grid.corner(place)));
            }
            budget -= 1;
            budget > 0
        });
    }

    fn image_layer(&mut self, context: &LayerContext, tile: &Tile, repeats: [bool; 2]) {
        let copy =
            |point: DVec2| DVec2::select(repeats.into(), (point / tile.size).floor(), DVec2::ZERO).as_ivec2();
        let (first, last) = (copy(context.seen.0), copy(context.seen.1));
        let copies = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
        for copy in copies.take(MAX_CELLS_IN_VIEW) {
            self.tile(context, tile, DAffine2::from_translation(copy.as_dvec2() * tile.size));
        }
    }

    /// `place` maps the tile's pixels to the layer's pixels.
    #[inline]
    fn tile(&mut self, context: &LayerContext, tile: &Tile, place: DAffine2) {
        let Some(picture) = context.map.picture(tile, context.age) else { return };
        let corners = [DVec2::ZERO, place.x_axis * tile.size.x, place.y_axis * tile.size.y]
            .map(|displacement| place.translation + displacement);
        let [now, before] = context.ends.map(|end| {
            let [origin, across, down] = corners
                .map(|corner| ((end.transform_point2(corner) * SUBPIXELS).round() / SUBPIXELS).as_vec2());
            Affine2::from_cols(across - origin, down - origin, origin).into()
        });
        self.push(now, before, context.tint, context.regions.get(picture as usize).copied(), 0);
    }
}
