//! Sprites. The image is the entity's asset and the frame is a column, which leaves only scrolling.

use glam::DVec2;

use crate::world::{Slot, World};

impl World {
    pub fn set_scroll(&mut self, slot: Slot, scroll: DVec2) {
        match scroll {
            DVec2::ZERO => self.components.scrolls.remove(&slot),
            _ => self.components.scrolls.insert(slot, scroll),
        };
    }
}
