//! Canvases.

use mlua::{LuaSerdeExt, Value};

use super::Bindings;
use crate::world::Slot;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("set_canvas", |lua, shared, (slot, style): (Slot, Value)| {
        let style = lua.from_value(style)?;
        shared.world.borrow_mut().components.canvases.insert(slot, style);
        Ok(())
    })
}
