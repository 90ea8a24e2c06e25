//! The cost of entering each cell of a map, as one array.

use std::sync::Arc;

use glam::{DAffine2, DVec2, IVec2, ivec2};
use rapier2d::parry::bounding_volume::Aabb;
use serde::Deserialize;

use crate::world::kinds::shape::bounds;
use crate::world::kinds::tilemap::{self, CellArea, LayerCells, MAX_LAYER_CELLS, MapView, Selector};
use crate::world::{LayerContent, LayerRole, MapLayer, Orientation, Slot, Solid, TILE_ID, TileMap, World};

/// The cost of an ordinary cell. 0 is a blocked one.
pub const COST_UNIT: u16 = 100;
/// In an `ms.grid`, a cell holds its cost or this. An empty one is ordinary.
pub const BLOCKED_CELL: u32 = 1 << 16;
const MAX_CACHED: usize = 12;

#[derive(Clone, Deserialize, PartialEq)]
pub struct Rules {
    /// The solid layers.
    layers: Vec<String>,
    /// In place of the tilemap's own.
    solid: Option<Vec<Selector>>,
    costs: Vec<(Selector, u16)>,
}

/// The grids that were last used for one tilemap, oldest first.
pub type CostGrids = Vec<(Rules, Arc<CostGrid>)>;

/// For a body that is wider than a cell, a *node* is the top left cell of its footprint, and has the highest cost there.
pub struct CostGrid {
    /// The map's cells, and a border of blocked ones that spares every bounds check.
    pub(super) area: CellArea,
    pub(super) costs: Vec<u16>,
    pub(super) cheapest: u16,
    pub(super) footprint: IVec2,
    /// From the grid's space to the map's pixels.
    pub(super) to_pixels: DAffine2,
}

pub(super) fn cost_grid(
    world: &mut World,
    slot: Slot,
    rules: &Rules,
    footprint: IVec2,
) -> Result<Arc<CostGrid>, String> {
    let (map, view) = tilemap::map_and_view(world, slot).ok_or("this tilemap has no map")?;
    if let Some((_, known)) =
        view.cost_grids.iter().find(|(own, grid)| own == rules && grid.footprint == footprint)
    {
        return Ok(Arc::clone(known));
    }
    let grid = Arc::new(match footprint {
        IVec2::ONE => CostGrid::of(map, view, rules)?,
        _ => cost_grid(world, slot, rules, IVec2::ONE)?.eroded(footprint),
    });
    world.components.map_views.entry(slot).and_modify(|view| {
        view.cost_grids.drain(..view.cost_grids.len().saturating_sub(MAX_CACHED - 1));
        view.cost_grids.push((rules.clone(), Arc::clone(&grid)));
    });
    Ok(grid)
}

/// From a layer's columns and rows, in which a cell's centre is at a half, to the map's pixels.
fn cells_to_pixels(map: &TileMap, layer: &MapLayer) -> DAffine2 {
    let [origin, across, down] =
        [IVec2::ZERO, IVec2::X, IVec2::Y].map(|place| map.grid_of(layer).centre(place));
    DAffine2::from_cols(across - origin, down - origin, origin + layer.offset)
        * DAffine2::from_translation(DVec2::splat(-0.5))
}

impl CostGrid {
    /// It follows the grid of the solid layer that has the smallest cells.
    fn of(map: &TileMap, view: &MapView, rules: &Rules) -> Result<Self, String> {
        if matches!(map.grid.orientation, Orientation::Staggered { .. }) {
            return Err("paths and sight need an orthogonal, oblique or isometric map".to_owned());
        }
        let is_solid = |layer: &&MapLayer| layer.is_solid_among(&rules.layers);
        let (plain, with_cells) = (
            MapLayer::default(),
            map.layers.iter().filter(is_solid).filter(|layer| view.cells_of(layer).is_some()),
        );
        let finest = with_cells
            .min_by(|a, b| map.grid_of(a).cell.x.total_cmp(&map.grid_of(b).cell.x))
            .unwrap_or(&plain);
        let origin = cells_to_pixels(map, finest);
        // An infinite map has cells outside its own size.
        let aligned = map.layers.iter().filter(|layer| cells_to_pixels(map, layer) == origin);
        let whole = CellArea { corner: IVec2::ZERO, size: map.grid_of(finest).count };
        let inner =
            aligned.filter_map(|layer| view.cells_of(layer)?.loaded.bounds).fold(whole, CellArea::around);
        if inner.count() > MAX_LAYER_CELLS {
            return Err(format!(
                "paths and sight need a map of at most {MAX_LAYER_CELLS} cells, and this has {}",
                inner.count()
            ));
        }
        let area = inner.grown(1);
        let to_pixels = origin * DAffine2::from_translation(area.corner.as_dvec2());
        let mut grid = Self {
            area,
            costs: vec![COST_UNIT; area.count()],
            cheapest: 0,
            footprint: IVec2::ONE,
            to_pixels,
        };

        map.layers.iter().for_each(|layer| grid.apply_costs(map, view, layer, rules));
        for layer in map.layers.iter().filter(is_solid) {
            if let LayerContent::Objects(_, solids) = &layer.content {
                let unspawned =
                    solids.iter().filter(|(index, _)| !view.settings.hidden_objects.contains(index));
                let to_grid = to_pixels.inverse() * DAffine2::from_translation(layer.offset);
                unspawned.for_each(|(_, solid)| grid.block(&solid.clone().transformed(to_grid)));
            } else if let Some(cells) = view.cells_of(layer).filter(|_| layer.role != LayerRole::Costs) {
                let is_solid = map.solidity(layer, rules.solid.as_deref().or(view.settings.solid.as_deref()));
                let cells = grid.sample(map, layer, cells);
                grid.costs
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(cost, cell)| *cost = if is_solid(cell) { 0 } else { *cost });
            }
        }
        let (width, count) = (area.size.x as usize, area.count());
        let border = (0..width)
            .chain(count - width..count)
            .chain((width..count).step_by(width).flat_map(|start| [start - 1, start]));
        border.for_each(|index| grid.costs[index] = 0);
        // Wrapping makes a blocked cell the dearest.
        grid.cheapest = grid.costs.iter().map(|cost| cost.wrapping_sub(1)).min().unwrap_or(0).wrapping_add(1);
        Ok(grid)
    }

    /// A layer's cell at the centre of each of the grid's.
    fn sample(&self, map: &TileMap, layer: &MapLayer, cells: LayerCells) -> Vec<u32> {
        let own = cells_to_pixels(map, layer);
        if own * DAffine2::from_translation(self.area.corner.as_dvec2()) == self.to_pixels {
            return cells.read(self.area);
        }
        let to_own = own.inverse() * self.to_pixels;
        let centres = self.area.places().map(|place| (place - self.area.corner).as_dvec2() + 0.5);
        centres.map(|centre| cells.get(to_own.transform_point2(centre).floor().as_ivec2())).collect()
    }

    fn apply_costs(&mut self, map: &TileMap, view: &MapView, layer: &MapLayer, rules: &Rules) {
        let Some(cells) = view.cells_of(layer) else { return };
        if layer.role == LayerRole::Costs {
            self.costs = cells
                .read(self.area)
                .into_iter()
                .map(|cell| if cell == 0 { COST_UNIT } else { cell as u16 })
                .collect();
            return;
        }
        // On a map that has layers of values, a number is one of those and not a tile's id.
        let takes_ids =
            layer.role == LayerRole::Values || map.layers.iter().all(|other| other.role != LayerRole::Values);
        let mut by_id = Vec::new();
        for (selector, cost) in
            rules.costs.iter().filter(|(selector, _)| takes_ids || matches!(selector, Selector::Name(_)))
        {
            for id in map.select(layer, selector) {
                by_id.resize(by_id.len().max(id as usize + 1), None);
                by_id[id as usize] = Some(*cost);
            }
        }
        if !by_id.is_empty() {
            for (cell, cost) in self.sample(map, layer, cells).into_iter().zip(&mut self.costs) {
                *cost = by_id.get((cell & TILE_ID) as usize).copied().flatten().unwrap_or(*cost);
            }
        }
    }

    /// Blocks the cells that an outline crosses or encloses.
    fn block(&mut self, solid: &Solid) {
        let (low, high) = bounds(&solid.points);
        let [first, last] = [low, high]
            .map(|corner| corner.floor().clamp(DVec2::ZERO, (self.area.size - 1).as_dvec2()).as_ivec2());
        let closing = solid.points.last().zip(solid.points.first()).filter(|_| solid.is_closed);
        let edges = Vec::from_iter(solid.points.array_windows().map(|[a, b]| (a, b)).chain(closing));
        // A polygon that only touches a cell leaves it free. A line between two cells blocks both.
        let half = DVec2::splat(if solid.is_closed { 0.49 } else { 0.501 });
        for place in CellArea::between([first, last]).grown(1).within(self.own_area()).places() {
            let centre = place.as_dvec2() + 0.5;
            let is_crossed = edges
                .iter()
                .any(|(a, b)| Aabb::from_half_extents(centre, half).clip_segment(**a, **b).is_some());
            let to_the_right = edges.iter().filter(|(a, b)| {
                (a.y > centre.y) != (b.y > centre.y)
                    && centre.x < a.x + (b.x - a.x) * (centre.y - a.y) / (b.y - a.y)
            });
            if is_crossed || solid.is_closed && to_the_right.count() % 2 == 1 {
                let index = self.own_area().index_of(place);
                self.costs[index] = 0;
            }
        }
    }

    fn eroded(&self, footprint: IVec2) -> Self {
        let mut costs = self.costs.clone();
        for (stride, count) in [(1, footprint.x), (self.area.size.x as usize, footprint.y)] {
            for _ in 1..count {
                for index in 0..costs.len() - stride {
                    let (own, next) = (costs[index], costs[index + stride]);
                    costs[index] = if own.min(next) == 0 { 0 } else { own.max(next) };
                }
            }
        }
        Self { costs, footprint, ..*self }
    }

    /// Its cells, in its own space.
    pub(super) fn own_area(&self) -> CellArea {
        CellArea { corner: IVec2::ZERO, size: self.area.size }
    }

    #[inline]
    pub(super) fn cost_at(&self, place: IVec2) -> u16 {
        if self.own_area().contains(place) { self.costs[self.own_area().index_of(place)] } else { 0 }
    }

    #[inline]
    pub(super) fn place_of(&self, node: u32) -> IVec2 {
        ivec2((node % self.area.size.x as u32) as i32, (node / self.area.size.x as u32) as i32)
    }

    pub(super) fn centre_of(&self, node: u32) -> DVec2 {
        self.place_of(node).as_dvec2() + self.footprint.as_dvec2() / 2.0
    }

    fn nearest_node(&self, point: DVec2, margin: i32) -> Option<u32> {
        let cell = point.floor().as_ivec2();
        let free = CellArea::between([cell - self.footprint + 1, cell])
            .grown(margin)
            .places()
            .filter(|place| self.cost_at(*place) != 0);
        let distance = |node: &u32| self.centre_of(*node).distance_squared(point);
        free.map(|place| self.own_area().index_of(place) as u32)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The nearest free node whose footprint covers a point.
    pub(super) fn node_under(&self, point: DVec2) -> Option<u32> {
        self.nearest_node(point, 0)
    }

    /// The same, or else one that is a cell away. A body can stand in a cell that is only partly solid.
    pub(super) fn node_beside(&self, point: DVec2) -> Option<u32> {
        self.node_under(point).or_else(|| self.nearest_node(point, 1))
    }

    /// Whether `is_free` holds for every cell that a box enters on its way along a line. Touching is not entering.
    pub(super) fn is_clear(
        &self,
        from: DVec2,
        to: DVec2,
        half: DVec2,
        is_free: impl Fn(IVec2, u16) -> bool,
    ) -> bool {
        // A mere point still may not slip between two cells that meet at a corner.
        let (half, way) = ((half - 1e-6).max(DVec2::splat(1e-9)), to - from);
        let span = |low: f64, high: f64, axis: usize| {
            (low - half[axis]).floor() as i32..=(high + half[axis]).floor() as i32
        };
        span(from.y.min(to.y), from.y.max(to.y), 1).all(|row| {
            let [a, b] = match way.y {
                0.0 => [from.x, to.x],
                _ => [f64::from(row) - half.y, f64::from(row + 1) + half.y]
                    .map(|y| from.x + way.x * ((y - from.y) / way.y).clamp(0.0, 1.0)),
            };
            span(a.min(b), a.max(b), 0)
                .all(|column| is_free(ivec2(column, row), self.cost_at(ivec2(column, row))))
        })
    }
}
