//! Tells the spatial indices, physics and widget layout which entities have changed, so that what is idle costs nothing.
//!
//! Lua writes to columns directly, and marks only a chunk as dirty. So a chunk with a watched entity has a copy of its
//! geometry, and comparing the two finds the slots. Any other change goes through the tree's log.

use super::columns::{CHUNK, DirtyConsumer};
use super::tree::Change;
use crate::world::{Container, Field, Slot, World, flag, render_flags};

#[derive(Clone, Copy, PartialEq)]
pub enum Observer {
    /// Gets the watched entities that have moved or changed shape.
    Shapes,
    /// Gets every entity whose place in the tree has changed, watched or not.
    Membership,
    /// Gets the watched entities, and any with a body or a joint whose place in the tree has changed.
    Physics,
    Layout,
}

const OBSERVERS: [Observer; 4] =
    [Observer::Shapes, Observer::Membership, Observer::Physics, Observer::Layout];

const GEOMETRY: [Field; 14] = [
    Field::X,
    Field::Y,
    Field::Rotation,
    Field::ScaleX,
    Field::ScaleY,
    Field::SkewX,
    Field::SkewY,
    Field::AnchorX,
    Field::AnchorY,
    Field::Width,
    Field::Height,
    Field::VelocityX,
    Field::VelocityY,
    Field::AngularVelocity,
];

#[derive(Clone, Default)]
struct Chunk {
    /// By observer, a bit for each slot.
    watched: [u64; OBSERVERS.len()],
    queued: [u64; OBSERVERS.len()],
    /// `GEOMETRY` as it was last seen, once a slot is watched.
    seen: Option<Box<[[f64; CHUNK]; GEOMETRY.len()]>>,
}

#[derive(Clone, Default)]
pub struct Changes {
    chunks: Vec<Chunk>,
    /// By observer. `None` while it does not observe.
    queues: [Option<Vec<Slot>>; OBSERVERS.len()],
    /// The first and the last chunk that has a copy.
    copied: Option<(usize, usize)>,
    dirty_chunks: Vec<usize>,
}

fn place_of(slot: Slot) -> (usize, u64) {
    (slot as usize / CHUNK, 1 << (slot as usize % CHUNK))
}

impl Changes {
    fn chunk(&mut self, index: usize) -> &mut Chunk {
        if index >= self.chunks.len() {
            self.chunks.resize(index + 1, Chunk::default());
        }
        &mut self.chunks[index]
    }

    fn is_watched(&self, observer: Observer, slot: Slot) -> bool {
        let (index, bit) = place_of(slot);
        self.chunks.get(index).is_some_and(|chunk| chunk.watched[observer as usize] & bit != 0)
    }

    fn enqueue(&mut self, observer: Observer, slot: Slot) {
        let (index, bit) = place_of(slot);
        if self.queues[observer as usize].is_some() && self.chunk(index).queued[observer as usize] & bit == 0
        {
            self.chunks[index].queued[observer as usize] |= bit;
            self.queues[observer as usize].iter_mut().for_each(|queue| queue.push(slot));
        }
    }

    fn tell_watchers(&mut self, slot: Slot) {
        for observer in OBSERVERS {
            if self.is_watched(observer, slot) {
                self.enqueue(observer, slot);
            }
        }
    }
}

impl World {
    /// Starts to collect changes for an observer. Returns whether it had not observed until now.
    pub fn observe(&mut self, observer: Observer) -> bool {
        let is_new = self.changes.queues[observer as usize].is_none();
        if is_new {
            self.changes.queues[observer as usize] = Some(Vec::new());
            self.tree.set_logging(true);
        }
        is_new
    }

    pub fn stop_observing(&mut self, observer: Observer) {
        self.changes.queues[observer as usize] = None;
        for chunk in &mut self.changes.chunks {
            (chunk.watched[observer as usize], chunk.queued[observer as usize]) = (0, 0);
        }
        if self.changes.queues.iter().all(Option::is_none) {
            self.changes = Changes::default();
            self.tree.set_logging(false);
        }
    }

    /// Reports an entity's changes until it is destroyed. Returns whether it was not watched already.
    pub fn watch(&mut self, observer: Observer, slot: Slot) -> bool {
        let (index, bit) = place_of(slot);
        let chunk = self.changes.chunk(index);
        let is_new = chunk.watched[observer as usize] & bit == 0;
        chunk.watched[observer as usize] |= bit;
        if chunk.seen.is_none() {
            let copy =
                |field| std::array::from_fn(|lane| self.columns.get((index * CHUNK + lane) as Slot, field));
            chunk.seen = Some(Box::new(GEOMETRY.map(copy)));
            let (first, last) = self.changes.copied.unwrap_or((index, index));
            self.changes.copied = Some((first.min(index), last.max(index)));
        }
        is_new
    }

    /// Watches an entity, and the ancestors that its transform depends on.
    pub fn watch_with_ancestors(&mut self, observer: Observer, mut slot: Slot) {
        self.watch(observer, slot);
        while slot != 0 && !self.kind(slot).is_layer() {
            slot = self.tree.parent(slot);
            self.watch(observer, slot);
        }
    }

    /// Replaces the contents of `slots` with the entities that have changed since the observer last asked, in no order.
    /// Call `collect_changes` first.
    pub fn take_changes(&mut self, observer: Observer, slots: &mut Vec<Slot>) {
        slots.clear();
        self.changes.queues[observer as usize].iter_mut().for_each(|queue| std::mem::swap(queue, slots));
        for (index, bit) in slots.iter().copied().map(place_of) {
            self.changes.chunks[index].queued[observer as usize] &= !bit;
        }
    }

    pub fn collect_changes(&mut self) {
        if let Some((first, last)) = self.changes.copied {
            let (mut dirty, in_use) =
                (std::mem::take(&mut self.changes.dirty_chunks), self.columns.fields_in_use());
            for (copy, field) in
                GEOMETRY.into_iter().enumerate().filter(|&(_, field)| in_use & field.bit() != 0)
            {
                self.columns.take_dirty_chunks(field, first..last + 1, DirtyConsumer::Changes, &mut dirty);
                dirty.drain(..).for_each(|chunk| self.compare_with_copy(chunk, field, copy));
            }
            self.changes.dirty_chunks = dirty;
        }
        self.collect_logged_changes();
    }

    fn compare_with_copy(&mut self, index: usize, field: Field, copy: usize) {
        let Some(Chunk { seen: Some(seen), watched, .. }) = self.changes.chunks.get_mut(index) else {
            return;
        };
        let Some(now) = self.columns.column(field).as_chunks::<CHUNK>().0.get(index) else {
            // A column may be filled only part of the way through a chunk.
            let now = std::array::from_fn(|lane| self.columns.get((index * CHUNK + lane) as Slot, field));
            let differences = update_copy(&mut seen[copy], &now);
            return self.report_lanes(index, field, differences);
        };
        let differences = update_copy(&mut seen[copy], now) & watched.iter().fold(0, |all, bits| all | bits);
        self.report_lanes(index, field, differences);
    }

    fn report_lanes(&mut self, index: usize, field: Field, mut lanes: u64) {
        while lanes != 0 {
            let slot = (index * CHUNK) as Slot + lanes.trailing_zeros();
            lanes &= lanes - 1;
            self.changes.tell_watchers(slot);
            if slot != 0 && self.tree.has(slot, flag::ALIVE) && self.tree.is_branch(slot) {
                let kind = self.kind(slot);
                if field == Field::Width && kind.spec().container == Container::WithoutSize {
                    // Its descendants become members of its group, or cease to be.
                    self.tree.log(slot, Change::Membership);
                } else if !kind.is_layer() {
                    self.tree.subtree(slot).for_each(|slot| self.changes.tell_watchers(slot));
                }
            }
        }
    }

    /// Must also be called before the slots of destroyed entities are freed.
    pub fn collect_logged_changes(&mut self) {
        while let Some((root, change)) = self.tree.pop_logged() {
            let is_deep = change != Change::Own && self.tree.has(root, flag::ALIVE);
            for slot in self.tree.subtree(root).take(if is_deep { usize::MAX } else { 1 }) {
                self.changes.tell_watchers(slot);
                if change == Change::Membership {
                    self.changes.enqueue(Observer::Membership, slot);
                    if self.appearances[slot as usize].flags & render_flags::PHYSICS != 0 {
                        self.changes.enqueue(Observer::Physics, slot);
                    }
                }
            }
            let (index, bit) = place_of(root);
            if let Some(chunk) =
                self.changes.chunks.get_mut(index).filter(|_| !self.tree.has(root, flag::ALIVE))
            {
                chunk.watched = chunk.watched.map(|bits| bits & !bit);
            }
        }
    }

    /// Reports an entity to one observer, whether that watches it or not.
    pub fn report_change(&mut self, observer: Observer, slot: Slot) {
        self.changes.enqueue(observer, slot);
    }
}

/// Returns a bit for each value that differed.
fn update_copy(copy: &mut [f64; CHUNK], now: &[f64; CHUNK]) -> u64 {
    let mut differences = 0;
    // Usually one value has changed, so most groups are passed over after one vector comparison.
    for (group, (old, new)) in copy.as_chunks_mut::<8>().0.iter_mut().zip(now.as_chunks::<8>().0).enumerate()
    {
        if old.iter().zip(new).fold(0, |any, (old, new)| any | (old.to_bits() ^ new.to_bits())) != 0 {
            for lane in 0..8 {
                differences |= u64::from(old[lane].to_bits() != new[lane].to_bits()) << (group * 8 + lane);
            }
            *old = *new;
        }
    }
    differences
}
