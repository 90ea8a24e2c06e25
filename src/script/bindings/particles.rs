//! Particle emitters.

use mlua::Value;

use super::Bindings;
use crate::script::plain_data::from_value;
use crate::world::Slot;
use crate::world::kinds::particles;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("set_emitter_config", |_, shared, (slot, config): (Slot, Value)| {
        let config = from_value(config)?;
        particles::set_emitter_config(&mut shared.world.borrow_mut(), slot, config);
        Ok(())
    })
}
