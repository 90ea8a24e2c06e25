//! Canvases.

use mlua::Value;

use super::Bindings;
use crate::script::plain_data::from_value;
use crate::world::Slot;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("set_canvas", |_, shared, (slot, style): (Slot, Value)| {
        let style = from_value(style)?;
        shared.world.borrow_mut().components.canvases.insert(slot, style);
        Ok(())
    })
}
