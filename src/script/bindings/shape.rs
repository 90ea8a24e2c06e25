//! Rects, circles, lines and polygons.

use glam::DVec2;
use mlua::Value;

use super::Bindings;
use crate::script::plain_data::from_value;
use crate::world::Slot;
use crate::world::kinds::shape;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("set_shape", |_, shared, (slot, coordinates, style): (Slot, Vec<f64>, Value)| {
        let (points, style) =
            (coordinates.as_chunks().0.iter().copied().map(DVec2::from_array).collect(), from_value(style)?);
        Ok(shape::set_shape(&mut shared.world.borrow_mut(), slot, points, style).err())
    })
}
