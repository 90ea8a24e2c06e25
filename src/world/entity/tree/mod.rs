//! The entity tree: slot allocation, parent and sibling links, and flags. No traversal recurses, so depth is unlimited.

mod child_lists;
mod order;

use std::collections::VecDeque;

use super::columns::CHUNK;

/// An entity's index in every per-entity array.
pub type Slot = u32;
pub const NO_SLOT: Slot = 0;
/// The per-tick change lists shrink back to this capacity after a spike, such as building a scene.
const MAX_RETAINED_CAPACITY: usize = 1 << 16;

/// The bits kept for each entity. Scripts read them directly.
pub mod flag {
    pub const ALIVE: u16 = 1;
    pub const HIDDEN: u16 = 1 << 1;
    pub const CHILDREN_HIDDEN: u16 = 1 << 2;
    pub const PAUSED: u16 = 1 << 3;
    pub const CHILDREN_PAUSED: u16 = 1 << 4;
    /// In a scene that is being updated, and paused neither itself nor by an ancestor.
    pub const RUNNING: u16 = 1 << 5;
    /// Was running when the tick began.
    pub const WAS_RUNNING: u16 = 1 << 6;
    /// A scene that is being updated.
    pub const SCENE_UPDATED: u16 = 1 << 7;
    /// A scene's layer, or a camera. Such parts stay after the ordinary children, and are not in the child count.
    pub const PART: u16 = 1 << 8;
    /// The next frame is not interpolated from the previous one.
    pub const SNAPPED: u16 = 1 << 9;
    /// Has had a modifier, animation, timer or task.
    pub const SCHEDULED: u16 = 1 << 10;
    /// Had all its runs in some queue cancelled during this tick.
    pub const CANCELLED: u16 = 1 << 11;
    /// A scene that the director owns, and that only the director may destroy.
    pub const STAGED: u16 = 1 << 13;
    /// Moved by physics, so `integrate` does not apply its velocity.
    pub const SIMULATED: u16 = 1 << 14;
    /// Is in `running_changed`, because its `WAS_RUNNING` flag may be out of date.
    pub const RUNNING_CHANGED: u16 = 1 << 12;
    /// Has left or joined a parent since the cached child lists were updated.
    pub const MOVED: u16 = 1 << 15;

    /// Takes part in this tick.
    pub const ACTIVE: u16 = RUNNING | WAS_RUNNING;
}

#[derive(Clone, Copy, Default)]
struct Links {
    first: Slot,
    last: Slot,
    previous: Slot,
    next: Slot,
    child_count: u32,
    /// Rises along the siblings.
    rank: u32,
}

/// What has changed of an entity, other than its columns.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// Something that concerns it alone, such as a flag or its shape.
    Own,
    /// Something that its descendants inherit.
    Inherited,
    /// Its place in the tree, or which groups it and its descendants are members of.
    Membership,
}

#[derive(Debug, PartialEq)]
pub enum TreeError {
    /// The child is the parent, or one of its ancestors.
    Cycle,
}

#[derive(Clone)]
pub struct Tree {
    links: Vec<Links>,
    /// Kept apart from `links`, because drawing reads only the parents.
    parents: Vec<Slot>,
    /// By slot: whether it may expand to several entries of the draw or update order, through children or markers.
    /// It is compact, so a traversal that checks it before `links` stays in the cache.
    branches: Vec<bool>,
    /// By chunk: whether any of its slots is `SNAPPED`.
    snapped: Vec<bool>,
    /// The entities that were snapped, unhidden, reparented or detached in this tick. Unlike `SNAPPED`, drawing
    /// does not clear it: `advance_particles` does.
    pub teleported: Vec<Slot>,
    child_lists: child_lists::ChildLists,
    /// Has the columns' capacity, so that it is reallocated only when they are. Lua points into both.
    flags: Vec<u16>,
    /// A FIFO, which keeps slot order close to draw order when entities are destroyed in the order spawned.
    free: VecDeque<Slot>,
    destroyed: Vec<Slot>,
    running_changed: Vec<Slot>,
    /// `None` while nothing observes changes.
    log: Option<Vec<(Slot, Change)>>,
    version: u64,
    scene_stack_version: u64,
}

impl Tree {
    pub fn new(capacity: usize) -> Self {
        Self {
            links: vec![Links::default()],
            parents: vec![NO_SLOT; capacity],
            branches: vec![false; capacity],
            snapped: vec![false; capacity / CHUNK],
            teleported: Vec::new(),
            child_lists: child_lists::ChildLists::default(),
            flags: vec![0; capacity],
            free: VecDeque::new(),
            destroyed: Vec::new(),
            running_changed: Vec::new(),
            log: None,
            version: 1,
            scene_stack_version: 1,
        }
    }

    pub fn grow(&mut self, capacity: usize) {
        self.flags.resize(capacity, 0);
        self.parents.resize(capacity, NO_SLOT);
        self.branches.resize(capacity, false);
        self.snapped.resize(capacity / CHUNK, false);
    }

    pub fn allocate(&mut self, slot_limit: usize) -> Option<Slot> {
        let slot = match self.free.pop_front() {
            Some(slot) => slot,
            None if self.links.len() < slot_limit => {
                self.links.push(Links::default());
                self.links.len() as Slot - 1
            }
            None => return None,
        };
        self.links[slot as usize] = Links::default();
        (self.parents[slot as usize], self.branches[slot as usize]) = (NO_SLOT, false);
        self.flags[slot as usize] = flag::ALIVE | self.flags[slot as usize] & flag::MOVED;
        self.snap(slot);
        Some(slot)
    }

    /// One more than the highest slot ever used.
    pub fn slots(&self) -> usize {
        self.links.len()
    }

    pub fn entity_count(&self) -> usize {
        self.slots() - 1 - self.free.len() - self.destroyed.len()
    }

    /// Changes whenever the shape of the tree does.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn scene_stack_version(&self) -> u64 {
        self.scene_stack_version
    }

    /// Invalidates the draw and update orders after a change to the scene stack, which the tree cannot see.
    pub fn invalidate_orders(&mut self) {
        (self.version, self.scene_stack_version) = (self.version + 1, self.scene_stack_version + 1);
    }

    pub fn set_logging(&mut self, on: bool) {
        self.log = on.then(|| self.log.take().unwrap_or_default());
    }

    /// Notes a change for changes.rs.
    #[inline]
    pub fn log(&mut self, slot: Slot, change: Change) {
        if let Some(log) = &mut self.log {
            log.push((slot, change));
        }
    }

    pub fn pop_logged(&mut self) -> Option<(Slot, Change)> {
        self.log.as_mut()?.pop()
    }

    /// Valid until the next `grow`.
    pub fn flags_ptr(&self) -> *const u16 {
        self.flags.as_ptr()
    }

    pub fn flags(&self) -> &[u16] {
        &self.flags[..self.links.len()]
    }

    pub fn flag_chunks(&self) -> &[[u16; CHUNK]] {
        &self.flags.as_chunks().0[..self.links.len().div_ceil(CHUNK)]
    }

    pub fn parents(&self) -> &[Slot] {
        &self.parents
    }

    #[inline]
    pub fn is_branch(&self, slot: Slot) -> bool {
        self.branches[slot as usize]
    }

    pub fn make_branch(&mut self, slot: Slot) {
        self.branches[slot as usize] = true;
    }

    #[inline]
    pub fn has(&self, slot: Slot, bits: u16) -> bool {
        self.flags[slot as usize] & bits == bits
    }

    pub fn set_flag(&mut self, slot: Slot, bits: u16, on: bool) {
        // An entity that was hidden has no previous position to interpolate from.
        let appears = !on && self.flags[slot as usize] & bits & (flag::HIDDEN | flag::CHILDREN_HIDDEN) != 0;
        if appears || on && bits & flag::SNAPPED != 0 {
            self.snap(slot);
            self.teleported.push(slot);
        }
        if bits & (flag::HIDDEN | flag::CHILDREN_HIDDEN) != 0 && self.has(slot, bits) != on {
            self.log(slot, Change::Own);
        }
        self.store_flag(slot, bits, on);
        if bits & (flag::PAUSED | flag::CHILDREN_PAUSED | flag::SCENE_UPDATED) != 0 {
            self.propagate_running(slot);
        }
    }

    fn snap(&mut self, slot: Slot) {
        self.store_flag(slot, flag::SNAPPED, true);
        self.snapped[slot as usize / CHUNK] = true;
    }

    /// By chunk: whether any slot in it is `SNAPPED`.
    pub fn snapped_chunks(&self) -> &[bool] {
        &self.snapped
    }

    pub fn clear_snaps(&mut self) {
        for (flags, has_any) in self.flags.chunks_exact_mut(CHUNK).zip(&mut self.snapped) {
            if std::mem::take(has_any) {
                flags.iter_mut().for_each(|flags| *flags &= !flag::SNAPPED);
            }
        }
    }

    #[inline]
    fn store_flag(&mut self, slot: Slot, bits: u16, on: bool) {
        let flags = &mut self.flags[slot as usize];
        *flags = if on { *flags | bits } else { *flags & !bits };
    }

    #[inline]
    pub fn parent(&self, slot: Slot) -> Slot {
        self.parents[slot as usize]
    }

    #[inline]
    pub fn first_child(&self, slot: Slot) -> Slot {
        self.links[slot as usize].first
    }

    #[inline]
    pub fn next_sibling(&self, slot: Slot) -> Slot {
        self.links[slot as usize].next
    }

    pub fn child_count(&self, slot: Slot) -> u32 {
        self.links[slot as usize].child_count
    }

    /// The children in the order added, followed by those flagged `PART`.
    pub fn children(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        chain(self.first_child(slot), |child| self.next_sibling(child))
    }

    /// The children flagged `PART`, in the order added, found without walking the others.
    pub fn parts(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        let backwards = chain(self.links[slot as usize].last, |child| self.links[child as usize].previous);
        let first = backwards.take_while(|&child| self.has(child, flag::PART)).last();
        chain(first.unwrap_or(NO_SLOT), |part| self.next_sibling(part))
    }

    /// `slot`, its parent, and so on up.
    pub fn self_and_ancestors(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        chain(slot, |slot| self.parent(slot))
    }

    /// `root` and its descendants, in depth-first pre-order.
    pub fn subtree(&self, root: Slot) -> impl Iterator<Item = Slot> {
        chain(root, move |slot| self.after(slot, root, true))
    }

    /// The next entity in a depth-first walk of `root`, with or without the children of `slot`.
    #[inline]
    pub fn after(&self, mut slot: Slot, root: Slot, descend: bool) -> Slot {
        if descend && self.first_child(slot) != NO_SLOT {
            return self.first_child(slot);
        }
        while slot != root && self.next_sibling(slot) == NO_SLOT {
            slot = self.parent(slot);
        }
        if slot == root { NO_SLOT } else { self.next_sibling(slot) }
    }

    /// Makes `child` the last child of `parent`, detaching it from any previous parent.
    pub fn add(&mut self, parent: Slot, child: Slot) -> Result<(), TreeError> {
        let may_be_ancestor = child == parent || self.first_child(child) != NO_SLOT;
        if may_be_ancestor && self.self_and_ancestors(parent).any(|ancestor| ancestor == child) {
            return Err(TreeError::Cycle);
        }
        self.teleported.extend((self.parent(child) != NO_SLOT).then_some(child));
        self.unlink(child);
        let is_part = self.has(child, flag::PART);
        let (mut previous, mut next) = (self.links[parent as usize].last, NO_SLOT);
        while !is_part && self.has(previous, flag::PART) {
            (previous, next) = (self.links[previous as usize].previous, previous);
        }
        self.parents[child as usize] = parent;
        self.make_branch(parent);
        self.note_move(child);
        self.join(parent, previous, child);
        self.join(parent, child, next);
        self.rank_child(child);
        self.log(parent, Change::Own);
        self.log(child, Change::Membership);
        self.links[parent as usize].child_count += u32::from(!is_part);
        self.snap(child);
        self.propagate_running(child);
        Ok(())
    }

    pub fn detach(&mut self, slot: Slot) {
        self.teleported.push(slot);
        self.unlink(slot);
        self.log(slot, Change::Membership);
        self.propagate_running(slot);
    }

    /// Destroys `root` and its descendants, and appends them to `destroyed`, parents first.
    pub fn destroy(&mut self, root: Slot) {
        self.unlink(root);
        let mut slot = root;
        while slot != NO_SLOT {
            self.store_flag(slot, flag::ALIVE | flag::ACTIVE, false);
            self.destroyed.push(slot);
            self.log(slot, Change::Membership);
            if self.is_branch(slot) {
                self.child_lists.forget(slot);
            }
            slot = self.after(slot, root, true);
        }
    }

    /// The entities destroyed since the last tick ended.
    pub fn destroyed(&self) -> &[Slot] {
        &self.destroyed
    }

    pub fn free_destroyed(&mut self, spared: usize) {
        self.free.extend(self.destroyed.drain(spared..));
    }

    /// Copies `RUNNING` to `WAS_RUNNING` wherever it has changed. Called as a tick begins.
    pub fn latch_running(&mut self) {
        while let Some(slot) = self.running_changed.pop() {
            self.store_flag(slot, flag::WAS_RUNNING, self.has(slot, flag::RUNNING));
            self.store_flag(slot, flag::RUNNING_CHANGED, false);
            self.log(slot, Change::Own);
        }
        self.running_changed.shrink_to(MAX_RETAINED_CAPACITY);
    }

    fn unlink(&mut self, slot: Slot) {
        self.version += 1;
        let (parent, Links { previous, next, .. }) = (self.parent(slot), self.links[slot as usize]);
        if parent != NO_SLOT {
            self.note_move(slot);
            self.log(parent, Change::Own);
            self.join(parent, previous, next);
            self.links[parent as usize].child_count -= u32::from(!self.has(slot, flag::PART));
            let links = &mut self.links[slot as usize];
            (self.parents[slot as usize], links.previous, links.next) = (NO_SLOT, NO_SLOT, NO_SLOT);
        }
    }

    /// Makes two children of `parent` neighbours; `NO_SLOT` stands for an end of the list.
    fn join(&mut self, parent: Slot, left: Slot, right: Slot) {
        match left {
            NO_SLOT => self.links[parent as usize].first = right,
            _ => self.links[left as usize].next = right,
        }
        match right {
            NO_SLOT => self.links[parent as usize].last = left,
            _ => self.links[right as usize].previous = left,
        }
    }

    /// Recomputes `RUNNING` from `root` down, skipping the subtrees in which it does not change.
    fn propagate_running(&mut self, root: Slot) {
        let mut slot = root;
        while slot != NO_SLOT {
            let parent = self.parent(slot);
            let allowed = self.has(slot, flag::SCENE_UPDATED)
                || (self.has(parent, flag::RUNNING)
                    && (!self.has(parent, flag::CHILDREN_PAUSED) || self.has(slot, flag::PART)));
            let running = allowed && !self.has(slot, flag::PAUSED);
            let changed = running != self.has(slot, flag::RUNNING);
            if changed {
                if !self.has(slot, flag::RUNNING_CHANGED) {
                    self.running_changed.push(slot);
                }
                self.store_flag(slot, flag::RUNNING_CHANGED, true);
                self.store_flag(slot, flag::RUNNING, running);
                self.log(slot, Change::Own);
            }
            slot = self.after(slot, root, changed || slot == root);
        }
    }
}

fn chain(first: Slot, next: impl Fn(Slot) -> Slot) -> impl Iterator<Item = Slot> {
    let some = |slot: Slot| (slot != NO_SLOT).then_some(slot);
    std::iter::successors(some(first), move |&slot| some(next(slot)))
}
