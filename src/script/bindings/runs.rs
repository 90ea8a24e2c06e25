//! An entity's modifiers, for `overwrite` and for restoring a saved game.

use super::Bindings;
use crate::world::{Slot, runs};

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("modifiers_of", |_, shared, slot: Slot| {
        Ok(runs::modifiers_of(&mut shared.world.borrow_mut(), slot))
    })?;
    bindings.bind("last_run_id", |_, shared, ()| Ok(runs::last_run_id(&shared.world.borrow())))?;
    // The target is encoded as in a modifier's buffer.
    bindings.bind("take_property", |_, shared, (id, target): (u64, f64)| {
        runs::Target::decode(target)
            .inspect(|target| runs::take_property(&mut shared.world.borrow_mut(), id, *target));
        Ok(())
    })
}
