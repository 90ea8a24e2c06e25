//! Tilemaps.

use glam::{dvec2, ivec2};

use super::Bindings;
use crate::world::Slot;
use crate::world::kinds::tilemap;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind(
        "reset_map_view",
        |_, shared, (slot, layer, hidden): (Slot, Option<String>, Vec<u32>)| {
            let mut world = shared.world.borrow_mut();
            let view = tilemap::map_view(&mut world, slot);
            (view.layer, view.hidden_objects) = (layer, hidden.into_iter().collect());
            view.forget_changes();
            Ok(())
        },
    )?;
    bindings.bind("change_cell", |_, shared, (slot, layer, x, y, cell): (Slot, String, i32, i32, u32)| {
        tilemap::map_view(&mut shared.world.borrow_mut(), slot).change(&layer, ivec2(x, y), cell);
        Ok(())
    })?;
    bindings.bind("cell_at", |_, shared, (slot, x, y): (Slot, f64, f64)| {
        Ok(tilemap::map_of(&shared.world.borrow(), slot)
            .map(|map| map.grid.cell_at(dvec2(x, y)).into())
            .unwrap_or((0, 0)))
    })?;
    bindings.bind("cell_centre", |_, shared, (slot, x, y): (Slot, i32, i32)| {
        Ok(tilemap::map_of(&shared.world.borrow(), slot)
            .map(|map| map.grid.centre(ivec2(x, y)).into())
            .unwrap_or((0.0, 0.0)))
    })
}
