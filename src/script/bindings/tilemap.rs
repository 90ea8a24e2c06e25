//! Tilemaps.

use glam::{DVec2, dvec2, ivec2};
use mlua::{LuaString, Value};

use super::Bindings;
use crate::script::plain_data::from_value;
use crate::world::kinds::tilemap::{self, Changes, autotile};
use crate::world::{Grid, LayerRole, Slot, TILE_ID, World};

/// The grid of the layer at an index and that layer's offset, or else the map's own grid.
fn grid_of(world: &World, slot: Slot, layer: Option<usize>) -> Option<(Grid, DVec2)> {
    let map = tilemap::map_of(world, slot)?;
    Some(
        layer
            .and_then(|index| map.layers.get(index))
            .map_or((map.grid, DVec2::ZERO), |layer| (*map.grid_of(layer), layer.offset)),
    )
}

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    let paints = [("terrain", autotile::TERRAIN), ("erase", autotile::ERASE), ("keep", autotile::KEEP)];
    bindings.table.set("paints", bindings.lua.create_table_from(paints)?)?;
    let limits = [
        ("cells", tilemap::MAX_CELLS),
        ("layer_cells", tilemap::MAX_LAYER_CELLS),
        ("id", tilemap::MAX_TILE_ID as usize),
    ];
    bindings.table.set("map_limits", bindings.lua.create_table_from(limits)?)?;
    bindings.bind("set_map_settings", |_, shared, (slot, settings): (Slot, Value)| {
        from_value(settings)
            .map(|settings| tilemap::set_settings(&mut shared.world.borrow_mut(), slot, settings))
    })?;
    bindings.bind("cell_at", |_, shared, (slot, x, y, layer): (Slot, f64, f64, Option<usize>)| {
        let grid = grid_of(&shared.world.borrow(), slot, layer);
        Ok(grid.map_or((0, 0), |(grid, offset)| grid.cell_at(dvec2(x, y) - offset).into()))
    })?;
    bindings.bind("cell_centre", |_, shared, (slot, x, y, layer): (Slot, i32, i32, Option<usize>)| {
        let grid = grid_of(&shared.world.borrow(), slot, layer);
        Ok(grid.map_or((0.0, 0.0), |(grid, offset)| (grid.centre(ivec2(x, y)) + offset).into()))
    })?;
    // The name of a cell's terrain, or of its value.
    bindings.bind("terrain_at", |_, shared, (slot, layer, x, y): (Slot, usize, i32, i32)| {
        let world = shared.world.borrow();
        let cell = tilemap::cell(&world, slot, layer, ivec2(x, y));
        Ok(tilemap::map_of(&world, slot).and_then(|map| match map.layers.get(layer)? {
            layer if layer.role == LayerRole::Values => layer
                .value_names
                .iter()
                .find(|(_, value)| *value == cell & TILE_ID)
                .map(|(name, _)| name.clone()),
            _ => Some(map.terrains.names[map.terrains.of(cell)?].clone()),
        }))
    })?;

    // The changed cells, as bytes for a reload or as text for a save. Nil if there are none.
    bindings.bind("changed_cells", |lua, shared, (slot, is_for_save): (Slot, bool)| {
        let bytes = {
            let world = shared.world.borrow();
            let changes = world
                .components
                .map_views
                .get(&slot)
                .map(|view| &view.changes)
                .filter(|changes| !changes.0.is_empty());
            changes
                .map(|changes| if is_for_save { changes.to_text().into_bytes() } else { changes.to_bytes() })
        };
        bytes.filter(|bytes| !bytes.is_empty()).map(|bytes| lua.create_string(bytes)).transpose()
    })?;
    type Edit = (Slot, Option<LuaString>, Option<LuaString>);
    let read = |bytes: Option<LuaString>| {
        bytes.and_then(|bytes| Changes::from_bytes(&bytes.as_bytes())).unwrap_or_default()
    };
    bindings.bind("merge_cells", move |_, shared, (slot, old, new): Edit| {
        tilemap::merging::merge(&mut shared.world.borrow_mut(), slot, &read(old), &read(new));
        Ok(())
    })?;
    bindings.bind("count_overwritten_cells", move |_, shared, (slot, old, new): Edit| {
        Ok(tilemap::merging::count_overwritten(&shared.world.borrow(), slot, &read(old), &read(new)))
    })?;
    // Replaces the changed cells with those of a save, or with none. Returns false if the text is damaged.
    bindings.bind("restore_cells", |_, shared, (slot, text): (Slot, Option<LuaString>)| {
        let saved = text.map_or(Some(Changes::default()), |text| Changes::from_text(&text.as_bytes()));
        Ok(saved
            .map(|saved| {
                tilemap::edit_changes(&mut shared.world.borrow_mut(), slot, |changes| *changes = saved)
            })
            .is_some())
    })
}
