//! Lights.

use mlua::Value;

use super::Bindings;
use crate::script::plain_data::from_value;
use crate::world::Slot;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("set_light", |_, shared, (slot, light): (Slot, Value)| {
        from_value(light).map(|light| _ = shared.world.borrow_mut().components.lights.insert(slot, light))
    })
}
