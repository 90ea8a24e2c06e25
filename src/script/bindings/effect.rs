//! Effects.

use super::Bindings;
use crate::world::{Effect, Slot};

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("set_effect", |_, shared, (slot, shader, uniforms, images): (Slot, Option<u32>, _, _)| {
        shared.world.borrow_mut().set_effect(slot, shader.map(|shader| Effect { shader, uniforms, images }));
        Ok(())
    })
}
