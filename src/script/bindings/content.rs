//! What shapes, meshes, canvases, effects, particles and tile maps show.

use glam::{DVec2, dvec2, ivec2};
use mlua::{LuaSerdeExt, Value};

use super::Host;
use crate::world::{MeshCorner, Slot, traits};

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
    host.bind("set_outline", |lua, shared, (slot, coordinates, style): (Slot, Vec<f64>, Value)| {
        let (points, style) = (
            coordinates.as_chunks().0.iter().copied().map(DVec2::from_array).collect(),
            lua.from_value(style)?,
        );
        Ok(shared.world.borrow_mut().set_outline(slot, points, style).err())
    })?;
    // Each vertex is x, y, u, v and a colour. Without indices, every three are a triangle.
    host.bind("set_mesh", |_, shared, (slot, numbers, indices): (Slot, Vec<f64>, Option<Vec<usize>>)| {
        let vertices = numbers.as_chunks().0;
        let corner = |&[x, y, u, v, color]: &[f64; 5]| MeshCorner {
            position: dvec2(x, y).as_vec2(),
            uv: dvec2(u, v).as_vec2(),
            color: color as u32,
        };
        let indices = indices.unwrap_or_else(|| (1..=vertices.len()).collect());
        let triangle = |&[a, b, c]: &[usize; 3]| {
            Some([vertices.get(a - 1)?, vertices.get(b - 1)?, vertices.get(c - 1)?])
        };
        let corners = indices.as_chunks().0.iter().filter_map(triangle).flatten().map(corner).collect();
        shared.world.borrow_mut().extra(slot).mesh = corners;
        Ok(())
    })?;
    host.bind("set_canvas", |lua, shared, (slot, style): (Slot, Value)| {
        lua.from_value(style).map(|style| shared.world.borrow_mut().set_canvas(slot, style))
    })?;
    host.bind("set_effect", |_, shared, (slot, shader, uniforms): (Slot, u32, _)| {
        let mut world = shared.world.borrow_mut();
        world.extra(slot).effect = (shader, uniforms);
        world.set_trait(slot, traits::EFFECT, shader != 0);
        Ok(())
    })
}
