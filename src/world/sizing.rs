//! Sizes that follow from what an entity shows, as against those that a script has given it.

use super::{Field, Kind, Slot, Typesetter, World, traits};

const SIDES: [Field; 2] = [Field::Width, Field::Height];

impl World {
    /// `axis` is 0 for the width and 1 for the height.
    pub fn has_own_size(&self, slot: Slot, axis: usize) -> bool {
        let side = self.numbers.get(slot, SIDES[axis]);
        match self.kind(slot) {
            Kind::Scene | Kind::Layer => false,
            Kind::Text if self.texts.contains_key(&slot) => self.texts[&slot].has_own_size(axis, side),
            _ => {
                self.has_trait(slot, traits::OWN_SIDES[axis])
                    || side != self.image_size(self.image(slot))[axis]
            }
        }
    }

    /// Makes the side that it has now its own. A text has to be laid out afterwards.
    pub fn keep_size(&mut self, slot: Slot, axis: usize) {
        match self.kind(slot) {
            Kind::Sprite => self.set_trait(slot, traits::OWN_SIDES[axis], true),
            Kind::Text => self.text_mut(slot).keep_side(axis),
            _ => {}
        }
    }

    /// Takes back a size that a script gave.
    pub fn drop_own_size(&mut self, slot: Slot, axis: usize, typesetter: &mut dyn Typesetter) {
        let natural = self.image_size(self.image(slot))[axis];
        let side = self.texts.get_mut(&slot).map_or(natural, |text| text.release_side(axis));
        self.set_trait(slot, traits::OWN_SIDES[axis], false);
        self.numbers.set(slot, SIDES[axis], side);
        self.lay_out_text(slot, typesetter);
    }
}
