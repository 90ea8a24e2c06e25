//! Merges an edit of the cells that a build writes into those of a map that has been played on.
//!
//! A terrain's tile also changes when its neighbours do. That is no edit of the cell, so there play's change stays, and
//! the tiles around are joined up again.

use glam::IVec2;

use super::autotile::{KEEP, TERRAIN};
use super::changes::Changes;
use super::view::{self, LayerCells};
use super::{CellArea, LayerContent, MapLayer, TileMap};
use crate::world::{Slot, World};

/// What is to be painted on one chunk after the plain merge.
struct Repair {
    layer: usize,
    area: CellArea,
    paint: Vec<u32>,
}

/// Also counts the cells of play's that the edit overwrites. `sides` are the old build, the live map and the new build.
fn repairs(map: &TileMap, sides: [&Changes; 3]) -> (Vec<Repair>, usize) {
    let meaning = |cell: u32| map.terrains.joined(cell).map_or(cell, |terrain| TERRAIN + terrain as u32);
    let (mut found, mut overwritten) = (Vec::new(), 0);
    for (index, layer) in map.layers.iter().enumerate() {
        let MapLayer { content: LayerContent::Cells(loaded), key, .. } = layer else { continue };
        for area in sides[0].differing_chunks(sides[2], key).into_iter().map(CellArea::of_chunk) {
            let window = area.grown(1);
            let [old, live, new] =
                sides.map(|side| LayerCells { loaded, changed: side.0.get(key) }.read(window));
            let is_played = |place: IVec2| old[window.index_of(place)] != live[window.index_of(place)];
            let paint = Vec::from_iter(area.places().map(|place| {
                let at = window.index_of(place);
                if old[at] == new[at]
                    || !(CellArea { corner: place - 1, size: IVec2::splat(3) }).places().any(is_played)
                {
                    return KEEP;
                }
                let [old, live, new] = [old[at], live[at], new[at]].map(meaning);
                overwritten += usize::from(old != new && live != old && live != new);
                if old == new { live } else { new }
            }));
            if paint.iter().any(|paint| *paint != KEEP) {
                found.push(Repair { layer: index, area, paint });
            }
        }
    }
    (found, overwritten)
}

fn plan(world: &World, slot: Slot, old: &Changes, new: &Changes) -> (Vec<Repair>, usize) {
    view::map_and_view(world, slot)
        .map(|(map, view)| repairs(map, [old, &view.changes, new]))
        .unwrap_or_default()
}

/// How many cells that play has changed `merge` would overwrite.
pub fn count_overwritten(world: &World, slot: Slot, old: &Changes, new: &Changes) -> usize {
    plan(world, slot, old, new).1
}

pub fn merge(world: &mut World, slot: Slot, old: &Changes, new: &Changes) {
    let has_terrains = view::map_of(world, slot).is_some_and(|map| !map.terrains.is_empty());
    let repairs = if has_terrains { plan(world, slot, old, new).0 } else { Vec::new() };
    view::edit_changes(world, slot, |changes| changes.merge(old, new));
    for Repair { layer, area, paint } in repairs {
        view::paint(world, slot, layer, area, |place| paint[area.index_of(place)]);
    }
}
