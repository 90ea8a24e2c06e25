//! The world's share of `--hash`. It leaves out whatever depends on drawing.

use std::hash::{Hash, Hasher};

use super::{Field, Slot, World, flag};

const STATE_FLAGS: u16 = flag::HIDDEN | flag::CHILDREN_HIDDEN | flag::PAUSED | flag::CHILDREN_PAUSED;

impl World {
    pub fn digest(&self, hasher: &mut impl Hasher) {
        let transition = self.stage.transition.as_ref().map(|transition| transition.progress.to_bits());
        (self.random.get_seed(), &self.stage.updated, &self.stage.shown, transition).hash(hasher);
        for slot in (1..self.tree.slots() as Slot).filter(|&slot| self.tree.has(slot, flag::ALIVE)) {
            let place = (slot, self.tree.parent(slot), self.tree.next_sibling(slot));
            (place, self.tree.flags()[slot as usize] & STATE_FLAGS, self.looks[slot as usize]).hash(hasher);
            Field::ALL.map(|(field, ..)| self.numbers.get(slot, field).to_bits()).hash(hasher);
            if let Some(text) = self.texts.get(&slot) {
                (&text.string, text.style.font, text.style.size.to_bits(), text.style.align).hash(hasher);
            }
            if let Some(outline) = self.outlines.get(&slot) {
                outline.thickness.to_bits().hash(hasher);
                outline.points.iter().for_each(|point| point.to_array().map(f64::to_bits).hash(hasher));
            }
        }
        self.schedule.digest(&self.tree, hasher);
    }
}
