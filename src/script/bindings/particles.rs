//! Particle emitters.

use mlua::{LuaSerdeExt, Value};

use super::Bindings;
use crate::world::Slot;
use crate::world::kinds::particles;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("set_emitter_config", |lua, shared, (slot, config): (Slot, Value)| {
        let config = lua.from_value(config)?;
        particles::set_emitter_config(&mut shared.world.borrow_mut(), slot, config);
        Ok(())
    })
}
