//! Lights.

use mlua::{LuaSerdeExt, Value};

use super::Bindings;
use crate::world::Slot;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("set_light", |lua, shared, (slot, light): (Slot, Value)| {
        lua.from_value(light).map(|light| _ = shared.world.borrow_mut().components.lights.insert(slot, light))
    })
}
