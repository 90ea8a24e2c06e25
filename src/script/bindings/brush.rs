//! The brush calls that take more than numbers. A brush's target is an entity's slot or a painted image's asset id.

use glam::Vec2;
use mlua::{LuaString, Table};

use super::Bindings;
use crate::world::brush::commands;
use crate::world::{DrawCommand, ShapeStyle};

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("draw_path", |_, shared, (brush, coordinates, closed): (Table, Vec<f32>, bool)| {
        let points: Vec<Vec2> = coordinates.as_chunks().0.iter().copied().map(Vec2::from_array).collect();
        let (filled, thickness) = (closed && brush.raw_get("filled")?, brush.raw_get("thickness")?);
        let (style, color) = (
            ShapeStyle { filled, closed, thickness, ..ShapeStyle::default() },
            brush.raw_get("packed_color")?,
        );
        let (world, target) = (&mut *shared.world.borrow_mut(), brush.raw_get("target")?);
        if brush.raw_get("is_on_image")? {
            return Ok(world
                .assets
                .painted(target)
                .path(&points, &style, color, brush.raw_get("erases")?)
                .err());
        }
        Ok(DrawCommand::path(&points, &style, color)
            .map(|command| commands::push(world, target, command))
            .err())
    })?;
    bindings.bind("painting_bytes", |lua, shared, image: u32| {
        let bytes = shared.world.borrow_mut().assets.painted(image).bytes().to_vec();
        lua.create_string(bytes)
    })?;
    bindings.bind("painting_checksum", |_, shared, image: u32| {
        Ok(crc32fast::hash(shared.world.borrow_mut().assets.painted(image).bytes()))
    })?;
    bindings.bind("merge_painting", |_, shared, (image, old, new): (u32, LuaString, LuaString)| {
        shared.world.borrow_mut().assets.painted(image).merge(&old.as_bytes(), &new.as_bytes());
        Ok(())
    })
}
