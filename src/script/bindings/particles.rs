//! Particle emitters.

use mlua::{LuaSerdeExt, Value};

use super::Bindings;
use crate::world::Slot;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("set_emitter_config", |lua, shared, (slot, config): (Slot, Value)| {
        let config = lua.from_value(config)?;
        shared.world.borrow_mut().set_emitter_config(slot, config);
        Ok(())
    })
}
