//! What text, outlines, particles and tile maps show.

use glam::{DVec2, dvec2, ivec2};
use mlua::{LuaSerdeExt, LuaString, Value};

use super::Host;
use crate::world::{Align, Font, Slot, TextStyle};

pub fn install(host: &Host) -> mlua::Result<()> {
    host.bind("set_recipe", |lua, shared, (slot, recipe): (Slot, Value)| {
        let recipe = lua.from_value(recipe)?;
        shared.world.borrow_mut().set_recipe(slot, recipe);
        Ok(())
    })?;
    host.bind("reset_map_view", |_, shared, (slot, layer, hidden): (Slot, Option<String>, Vec<u32>)| {
        let mut world = shared.world.borrow_mut();
        let view = world.map_view(slot);
        (view.layer, view.hidden_objects) = (layer, hidden.into_iter().collect());
        view.forget_changes();
        Ok(())
    })?;
    host.bind("change_cell", |_, shared, (slot, layer, x, y, cell): (Slot, String, i32, i32, u32)| {
        shared.world.borrow_mut().map_view(slot).change(&layer, ivec2(x, y), cell);
        Ok(())
    })?;
    host.bind("cell_at", |_, shared, (slot, x, y): (Slot, f64, f64)| {
        Ok(shared
            .world
            .borrow()
            .map_of(slot)
            .map(|map| map.grid.place_at(dvec2(x, y)).into())
            .unwrap_or((0, 0)))
    })?;
    host.bind("cell_centre", |_, shared, (slot, x, y): (Slot, i32, i32)| {
        Ok(shared
            .world
            .borrow()
            .map_of(slot)
            .map(|map| map.grid.centre(ivec2(x, y)).into())
            .unwrap_or((0.0, 0.0)))
    })?;
    host.bind(
        "set_text",
        |_, shared, (slot, text, font, size, align): (Slot, LuaString, usize, f32, usize)| {
            let style = TextStyle { font: Font::NAMED[font].1, size, align: Align::NAMED[align].1 };
            let bytes = text.as_bytes();
            shared.world.borrow_mut().set_text(
                slot,
                &String::from_utf8_lossy(&bytes),
                style,
                &mut *shared.assets.borrow_mut(),
            );
            Ok(())
        },
    )?;
    host.bind("set_outline", |_, shared, (slot, coordinates, thickness): (Slot, Vec<f64>, f64)| {
        let points = coordinates.as_chunks().0.iter().copied().map(DVec2::from_array).collect();
        Ok(shared.world.borrow_mut().set_outline(slot, points, thickness).err())
    })
}
