//! Sizes that follow from what an entity shows, as against those that a script has given it.

use crate::world::{Field, Sizing, Slot, TextShaper, World, render_flags};

const SIDES: [Field; 2] = [Field::Width, Field::Height];

impl World {
    /// `axis` is 0 for the width and 1 for the height.
    pub fn has_own_size(&self, slot: Slot, axis: usize) -> bool {
        let side = self.columns.get(slot, SIDES[axis]);
        match self.kind(slot).spec().sizing {
            Sizing::View => false,
            Sizing::Text if self.components.texts.contains_key(&slot) => {
                self.components.texts[&slot].has_own_size(axis, side)
            }
            Sizing::Text | Sizing::Asset | Sizing::AssetUntilSet => {
                self.has_render_flag(slot, render_flags::OWN_SIZE[axis])
                    || side != self.assets.size(self.asset(slot))[axis]
            }
        }
    }

    /// Makes the side that it has now its own. A text has to be laid out afterwards.
    pub fn keep_size(&mut self, slot: Slot, axis: usize) {
        match self.kind(slot).spec().sizing {
            Sizing::AssetUntilSet => self.set_render_flag(slot, render_flags::OWN_SIZE[axis], true),
            Sizing::Text => self.text_mut(slot).keep_side(axis),
            Sizing::Asset | Sizing::View => {}
        }
    }

    /// Takes back a size that a script gave.
    pub fn drop_own_size(&mut self, slot: Slot, axis: usize, shaper: &mut dyn TextShaper) {
        let natural = self.assets.size(self.asset(slot))[axis];
        let side = self.components.texts.get_mut(&slot).map_or(natural, |text| text.release_side(axis));
        self.set_render_flag(slot, render_flags::OWN_SIZE[axis], false);
        self.columns.set(slot, SIDES[axis], side);
        self.lay_out_text(slot, shaper);
    }
}
