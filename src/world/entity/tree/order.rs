//! Sorts entities into depth-first order without walking the tree. Each child has a rank among its siblings.

use smallvec::SmallVec;

use super::{NO_SLOT, Slot, Tree, flag};

/// Compares as its entity's place in the tree does.
pub type TreePlace = SmallVec<[u64; 4]>;

impl Tree {
    /// Gives a child that has just been linked a rank above those of the siblings before it.
    pub(super) fn rank_child(&mut self, child: Slot) {
        let previous = self.links[child as usize].previous;
        match if previous == NO_SLOT { Some(0) } else { self.links[previous as usize].rank.checked_add(1) } {
            Some(rank) => self.links[child as usize].rank = rank,
            None => {
                for (rank, sibling) in (0..).zip(Vec::from_iter(self.children(self.parent(child)))) {
                    self.links[sibling as usize].rank = rank;
                }
            }
        }
    }

    fn place_among_siblings(&self, slot: Slot) -> u64 {
        u64::from(self.has(slot, flag::PART)) << 32 | u64::from(self.links[slot as usize].rank)
    }

    /// Only the places of entities that have one root can be compared.
    pub fn place_of(&self, slot: Slot) -> TreePlace {
        let mut place: TreePlace =
            self.self_and_ancestors(slot).map(|slot| self.place_among_siblings(slot)).collect();
        place.reverse();
        place
    }

    pub fn sort_in_tree_order<T>(&self, items: &mut [T], slot_of: impl Fn(&T) -> Slot) {
        let parent_of = |item| self.parent(slot_of(item));
        if items.windows(2).all(|pair| parent_of(&pair[0]) == parent_of(&pair[1])) {
            items.sort_unstable_by_key(|item| self.place_among_siblings(slot_of(item)));
        } else {
            items.sort_by_cached_key(|item| self.place_of(slot_of(item)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_that_of_a_walk_even_when_ranks_overflow() {
        let (mut random, mut tree) = (fastrand::Rng::with_seed(2), Tree::new(256));
        let slots = Vec::from_iter((0..60).filter_map(|_| tree.allocate(256)));
        slots[50..].iter().for_each(|&part| tree.set_flag(part, flag::PART, true));
        for step in 0..2000 {
            let (parent, child) = (slots[random.usize(..8)], slots[random.usize(1..60)]);
            let last = tree.children(parent).filter(|&slot| !tree.has(slot, flag::PART)).last();
            if let Some(last) = last.filter(|_| step % 7 == 0 && tree.parts(parent).next().is_none()) {
                tree.links[last as usize].rank = u32::MAX;
            }
            let _ = tree.add(parent, child);
            let walked = Vec::from_iter(tree.subtree(slots[0]));
            let mut sorted = walked.clone();
            random.shuffle(&mut sorted);
            tree.sort_in_tree_order(&mut sorted, |slot| *slot);
            assert_eq!(sorted, walked);
        }
    }
}
