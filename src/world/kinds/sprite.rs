//! Sprites. The image is the entity's asset and the frame is a column, which leaves only scrolling.

use glam::DVec2;

use crate::world::{Slot, World};

pub fn set_scroll(world: &mut World, slot: Slot, scroll: DVec2) {
    match scroll {
        DVec2::ZERO => world.components.scrolls.remove(&slot),
        _ => world.components.scrolls.insert(slot, scroll),
    };
}
