//! The world's share of `--hash`. It leaves out whatever depends on drawing, or on which slots were free.

use std::hash::{Hash, Hasher};

use super::{Field, Slot, World, flag};

const STATE_FLAGS: u16 = flag::HIDDEN | flag::CHILDREN_HIDDEN | flag::PAUSED | flag::CHILDREN_PAUSED;

impl World {
    /// An entity is known by its place in `by_age`, which lists all that are alive.
    pub fn digest(&self, by_age: &[Slot], hasher: &mut impl Hasher) {
        let mut ranks = vec![0; self.tree.slots()];
        (1..).zip(by_age).for_each(|(rank, &slot)| ranks[slot as usize] = rank);
        let rank = |slot: Slot| -> u32 { ranks[slot as usize] };

        let transition = self.stage.transition.as_ref().map(|transition| transition.progress.to_bits());
        let scenes = [&self.stage.updated, &self.stage.shown]
            .map(|scenes| scenes.iter().copied().map(rank).collect::<Vec<_>>());
        (self.random.get_seed(), scenes, transition).hash(hasher);
        for &slot in by_age {
            let place = (rank(self.tree.parent(slot)), rank(self.tree.next_sibling(slot)));
            // Recordings hold these checksums, so an enum counts as a whole word, whatever its size.
            let look = (self.kind(slot) as isize, self.blend(slot) as isize);
            (place, self.tree.flags()[slot as usize] & STATE_FLAGS, look).hash(hasher);
            Field::ALL.map(|(field, ..)| self.numbers.get(slot, field).to_bits()).hash(hasher);
        }
        self.schedule.digest(&self.tree, rank, hasher);
    }
}
