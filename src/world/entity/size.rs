//! Natural sizes, which follow an entity's asset or text, and explicit sizes, which a script has set.

use crate::world::kinds::text;
use crate::world::{Field, Sizing, Slot, TextShaper, World, render_flags};

const SIDES: [Field; 2] = [Field::Width, Field::Height];

impl World {
    /// Whether the size is explicit on an axis: 0 for the width, 1 for the height.
    pub fn has_own_size(&self, slot: Slot, axis: usize) -> bool {
        let side = self.columns.get(slot, SIDES[axis]);
        match self.kind(slot).spec().sizing {
            Sizing::View => false,
            Sizing::Text if self.components.texts.contains_key(&slot) => {
                self.components.texts[&slot].has_own_size(axis, side)
            }
            Sizing::Text | Sizing::Intrinsic | Sizing::IntrinsicUntilSet => {
                self.has_render_flag(slot, render_flags::OWN_SIZE[axis])
                    || side != self.natural_size(slot)[axis]
            }
        }
    }

    /// Makes the current size on this axis explicit. A text must be laid out again afterwards.
    pub fn keep_size(&mut self, slot: Slot, axis: usize) {
        match self.kind(slot).spec().sizing {
            Sizing::IntrinsicUntilSet => self.set_render_flag(slot, render_flags::OWN_SIZE[axis], true),
            Sizing::Text => text::text_mut(self, slot).keep_side(axis),
            Sizing::Intrinsic | Sizing::View => {}
        }
    }

    /// Reverts to the natural size on this axis.
    pub fn drop_own_size(&mut self, slot: Slot, axis: usize, shaper: &mut dyn TextShaper) {
        let natural = self.natural_size(slot)[axis];
        let side = self.components.texts.get_mut(&slot).map_or(natural, |text| text.release_side(axis));
        self.set_render_flag(slot, render_flags::OWN_SIZE[axis], false);
        self.columns.set(slot, SIDES[axis], side);
        text::lay_out_text(self, slot, shaper);
    }
}
