//! Cached arrays of the children of large parents. Once entities have been spawned and destroyed for a while,
//! following the sibling links misses the cache at every step.
//!
//! The arrays are updated incrementally. A child that leaves or joins a parent is flagged `MOVED`. An update drops
//! the flagged children from the array, then appends the flagged ones at the tail of the linked list.

use rustc_hash::FxHashMap as HashMap;

use super::{MAX_RETAINED_CAPACITY, NO_SLOT, Slot, Tree, chain, flag};

const MIN_CACHED_CHILDREN: u32 = 256;

#[derive(Clone, Default)]
pub(super) struct ChildLists {
    /// By parent: its children in the order added, without those flagged `PART`.
    lists: HashMap<Slot, Vec<Slot>>,
    moved: Vec<Slot>,
    /// The parents that have lost or gained a child, and have an array or are large enough to need one.
    outdated: Vec<Slot>,
}

impl ChildLists {
    pub fn forget(&mut self, parent: Slot) {
        if !self.lists.is_empty() {
            self.lists.remove(&parent);
        }
    }
}

impl Tree {
    /// Call this just before a child leaves its parent, and just after it gets one.
    pub(super) fn note_move(&mut self, child: Slot) {
        if !self.has(child, flag::MOVED) {
            self.store_flag(child, flag::MOVED, true);
            self.child_lists.moved.push(child);
        }
        let parent = self.parent(child);
        if self.child_count(parent) + 1 >= MIN_CACHED_CHILDREN && !self.child_lists.outdated.contains(&parent)
        {
            self.child_lists.outdated.push(parent);
        }
    }

    /// The entities that have left or joined a parent since `update_child_lists`.
    pub fn moved(&self) -> &[Slot] {
        &self.child_lists.moved
    }

    pub fn update_child_lists(&mut self) {
        while let Some(parent) = self.child_lists.outdated.pop() {
            let old = self.child_lists.lists.remove(&parent);
            if self.child_count(parent) < MIN_CACHED_CHILDREN || !self.has(parent, flag::ALIVE) {
                continue;
            }
            let (is_new, mut list) = (old.is_none(), old.unwrap_or_default());
            list.retain(|&child| !self.has(child, flag::MOVED));
            // A child is always added last, so all that have joined are at the end.
            let (kept, last) = (list.len(), self.links[parent as usize].last);
            let backwards = chain(last, |child| self.links[child as usize].previous);
            let children = backwards.skip_while(|&child| self.has(child, flag::PART));
            list.extend(children.take_while(|&child| is_new || self.has(child, flag::MOVED)));
            list[kept..].reverse();
            self.child_lists.lists.insert(parent, list);
        }
        while let Some(slot) = self.child_lists.moved.pop() {
            self.store_flag(slot, flag::MOVED, false);
        }
        self.child_lists.moved.shrink_to(MAX_RETAINED_CAPACITY);
    }

    /// Appends the children in the order added, without those flagged `PART`. Call `update_child_lists` first.
    pub fn list_children(&self, parent: Slot, list: &mut Vec<Slot>) {
        debug_assert!(parent != NO_SLOT && self.child_lists.moved.is_empty());
        match self.child_count(parent) >= MIN_CACHED_CHILDREN {
            true => list.extend_from_slice(&self.child_lists.lists[&parent]),
            false => list.extend(self.children(parent).take(self.child_count(parent) as usize)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cached_child_lists_match_the_links() {
        let (mut random, mut tree) = (fastrand::Rng::with_seed(4), Tree::new(1024));
        let (mut living, mut longest) = (Vec::from_iter((0..3).filter_map(|_| tree.allocate(1024))), 0);
        for _ in 0..600 {
            for _ in 0..random.usize(..40) {
                let (parent, child) = (living[random.usize(..3)], living[random.usize(..living.len())]);
                match random.usize(..10) {
                    0..4 => living.extend(tree.allocate(1024).inspect(|&new| tree.add(parent, new).unwrap())),
                    _ if child <= 3 => {}
                    4..7 => tree.add(parent, child).unwrap(),
                    7 => tree.detach(child),
                    _ => {
                        tree.destroy(child);
                        tree.free_destroyed(0);
                        living.retain(|&slot| slot != child);
                    }
                }
            }
            tree.update_child_lists();
            for parent in 1..=3 {
                let mut list = Vec::new();
                tree.list_children(parent, &mut list);
                assert_eq!(list, Vec::from_iter(tree.children(parent)));
                longest = longest.max(list.len());
            }
        }
        assert!(longest > MIN_CACHED_CHILDREN as usize);
    }
}
