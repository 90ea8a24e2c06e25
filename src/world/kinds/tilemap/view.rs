//! One entity's state on top of its shared map, and reading and writing its cells.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DAffine2, IVec2};
use serde::Deserialize;

use super::autotile::{ERASE, KEEP, TERRAIN};
use super::changes::{Changes, EMPTIED};
use super::generated::MapSpec;
use super::{CellArea, Cells, LayerContent, MapLayer, Selector, TILE_ID, TileMap};
use crate::world::paths::CostGrids;
use crate::world::{Kind, Slot, World, render_flags};

/// What the prelude's properties say of a tilemap.
#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct MapSettings {
    /// The one layer or group that it shows, if not all.
    pub layer: Option<String>,
    /// The objects that have become entities, which the map therefore does not draw.
    pub hidden_objects: HashSet<u32>,
    /// Which tiles of a solid layer are solid, if not all.
    pub solid: Option<Vec<Selector>>,
    /// Which of them block light, if not the solid ones.
    pub opaque: Option<Vec<Selector>>,
    /// The layers that sort with its children, in place of its tile objects and tall tiles.
    pub sorted: Option<Vec<String>>,
    /// For a map that is made from code.
    pub spec: Option<MapSpec>,
}

#[derive(Clone, Default)]
pub struct MapView {
    pub settings: MapSettings,
    generated: Option<Arc<TileMap>>,
    pub changes: Changes,
    pub age: f64,
    /// Changes with the map, its cells and its settings. It is unique in the process, so any cache can use it as a key.
    pub revision: u64,
    pub cost_grids: CostGrids,
}

impl MapView {
    fn note_change(&mut self) {
        static LAST: AtomicU64 = AtomicU64::new(0);
        self.revision = LAST.fetch_add(1, Ordering::Relaxed) + 1;
        self.cost_grids.clear();
    }

    pub fn cells_of<'a>(&'a self, layer: &'a MapLayer) -> Option<LayerCells<'a>> {
        let LayerContent::Cells(loaded) = &layer.content else { return None };
        Some(LayerCells { loaded, changed: self.changes.0.get(&layer.key) })
    }
}

/// A layer's cells, with an entity's changes applied.
#[derive(Clone, Copy)]
pub struct LayerCells<'a> {
    pub loaded: &'a Cells,
    pub changed: Option<&'a Cells>,
}

impl LayerCells<'_> {
    pub fn bounds(self) -> Option<CellArea> {
        self.loaded
            .bounds
            .into_iter()
            .chain(self.changed.and_then(|cells| cells.bounds))
            .reduce(CellArea::around)
    }

    pub fn get(self, place: IVec2) -> u32 {
        match self.changed.map_or(0, |changed| changed.cursor()(place)) {
            0 => self.loaded.cursor()(place),
            EMPTIED => 0,
            changed => changed,
        }
    }

    /// Row by row.
    pub fn read(self, area: CellArea) -> Vec<u32> {
        let mut cells = vec![0; area.count()];
        [self.loaded].into_iter().chain(self.changed).for_each(|own| own.read(area, &mut cells));
        cells.iter_mut().for_each(|cell| *cell = if *cell == EMPTIED { 0 } else { *cell });
        cells
    }
}

pub fn map_of(world: &World, slot: Slot) -> Option<&TileMap> {
    match &world.components.map_views.get(&slot)?.generated {
        Some(generated) => Some(generated),
        None => world.assets.content(world.asset(slot))?.downcast_ref(),
    }
}

pub fn map_and_view(world: &World, slot: Slot) -> Option<(&TileMap, &MapView)> {
    Some((map_of(world, slot)?, world.components.map_views.get(&slot)?))
}

fn shared_map(world: &World, slot: Slot) -> Option<Arc<TileMap>> {
    let loaded = || Arc::clone(world.assets.content(world.asset(slot))?).downcast().ok();
    world.components.map_views.get(&slot)?.generated.clone().or_else(loaded)
}

/// Whether some of the entity's tiles are drawn among its children, by their `y`.
pub fn sorts_tiles(world: &World, slot: Slot) -> bool {
    world.kind(slot) == Kind::Tilemap
        && world.has_render_flag(slot, render_flags::SORT_Y)
        && map_and_view(world, slot)
            .is_some_and(|(map, view)| map.has_standing_tiles || view.settings.sorted.is_some())
}

/// From the map's pixels to the entity's local space.
pub fn pixels_to_local(world: &World, slot: Slot) -> DAffine2 {
    let (corner, size) = world.local_box(slot);
    DAffine2::from_translation(corner) * DAffine2::from_scale(size / world.natural_size(slot))
}

pub fn set_settings(world: &mut World, slot: Slot, settings: MapSettings) {
    if world.components.map_views.get(&slot).is_none_or(|view| view.settings != settings) {
        let old_size = world.natural_size(slot);
        world.components.map_views.entry(slot).or_default().settings = settings;
        follow_asset(world, slot);
        world.follow_natural_size(slot, old_size);
    }
}

/// Call when a tilemap's asset has been replaced. It does nothing for another kind of entity.
pub fn follow_asset(world: &mut World, slot: Slot) {
    let (asset, assets) = (world.asset(slot), &world.assets);
    if let Some(view) = world.components.map_views.get_mut(&slot) {
        view.generated = view.settings.spec.as_ref().map(|spec| Arc::new(spec.build(assets, asset)));
        view.note_change();
        world.draw_order.invalidate();
    }
}

/// The size of a map that is made from code.
pub fn generated_size(world: &World, slot: Slot) -> Option<glam::DVec2> {
    Some(world.components.map_views.get(&slot)?.generated.as_ref()?.grid.size())
}

pub fn edit_changes(world: &mut World, slot: Slot, edit: impl FnOnce(&mut Changes)) {
    let view = world.components.map_views.entry(slot).or_default();
    edit(&mut view.changes);
    view.note_change();
}

/// A cell's tile id and flip bits. `layer` is an index.
pub fn cell(world: &World, slot: Slot, layer: usize, place: IVec2) -> u32 {
    let cells = map_and_view(world, slot).and_then(|(map, view)| view.cells_of(map.layers.get(layer)?));
    cells.map_or(0, |cells| cells.get(place))
}

/// Paints `area` with what `paint_at` gives for each place: a tile, or one of the values in autotile.rs. Returns false,
/// and changes nothing, if the map would have too many cells.
pub fn paint(
    world: &mut World,
    slot: Slot,
    layer: usize,
    area: CellArea,
    paint_at: impl Fn(IVec2) -> u32,
) -> bool {
    let (Some(map), Some(view)) = (shared_map(world, slot), world.components.map_views.get_mut(&slot)) else {
        return true;
    };
    let Some(layer) = map.layers.get(layer) else { return true };
    let whole = CellArea { corner: IVec2::ZERO, size: map.grid_of(layer).count };
    let is_generated = view.generated.is_some();
    let clip = |area: CellArea| if is_generated { area.within(whole) } else { area };
    let area = clip(area);
    if area.count() > super::MAX_LAYER_CELLS || !view.changes.has_room_for(area, &layer.key) {
        return false;
    }
    let stored = |cell: u32| if cell & TILE_ID == 0 || cell == ERASE { EMPTIED } else { cell };
    // On a loaded map, a tile that is given by its id leaves the author's other tiles alone.
    let joins_up = !map.terrains.is_empty()
        && (is_generated || area.places().any(|place| (TERRAIN..=ERASE).contains(&paint_at(place))));
    let (written, new) = if joins_up {
        let (window, mut paint) = (area.grown(2), vec![KEEP; area.grown(2).count()]);
        area.places().for_each(|place| paint[window.index_of(place)] = paint_at(place));
        let Some(old) = view.cells_of(layer).map(|cells| cells.read(window)) else { return true };
        let (mut cells, written) = (old.clone(), clip(area.grown(1)));
        map.terrains.paint(window, &mut cells, &paint, whole);
        let mut new = Vec::with_capacity(written.count());
        written.places().map(|place| window.index_of(place)).for_each(|index| {
            new.push(if paint[index] == KEEP && cells[index] == old[index] {
                0
            } else {
                stored(cells[index])
            })
        });
        (written, new)
    } else {
        let mut new = Vec::with_capacity(area.count());
        area.places().map(paint_at).for_each(|paint| new.push(if paint == KEEP { 0 } else { stored(paint) }));
        (area, new)
    };
    view.changes.layer_mut(&layer.key).write(written, |index| new[index]);
    view.note_change();
    true
}
