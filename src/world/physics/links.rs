//! The bodies of one space. The fixed ones are left out of the list that each step goes through.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::BodyType;
use super::bodies::BodyLink;
use crate::world::Slot;

#[derive(Clone, Default)]
pub struct Links {
    by_slot: FxHashMap<Slot, BodyLink>,
    /// By serial number.
    moving: BTreeMap<u64, Slot>,
    /// How many have ever been added.
    added: u64,
}

impl Links {
    pub fn len(&self) -> usize {
        self.by_slot.len()
    }

    pub fn get(&self, slot: Slot) -> Option<&BodyLink> {
        self.by_slot.get(&slot)
    }

    pub fn get_mut(&mut self, slot: Slot) -> Option<&mut BodyLink> {
        self.by_slot.get_mut(&slot)
    }

    pub fn add(&mut self, mut link: BodyLink) {
        (link.serial, self.added) = (self.added, self.added + 1);
        self.by_slot.insert(link.slot, link);
    }

    pub fn remove(&mut self, slot: Slot) -> Option<BodyLink> {
        self.by_slot.remove(&slot).inspect(|link| _ = self.moving.remove(&link.serial))
    }

    /// Call this after a link has been added, or its spec has changed.
    pub fn classify(&mut self, slot: Slot) {
        let link = &self.by_slot[&slot];
        match link.spec.body_type {
            BodyType::Fixed => self.moving.remove(&link.serial),
            _ => self.moving.insert(link.serial, slot),
        };
    }

    /// Those whose specs are not fixed, in the order added.
    pub fn moving(&self) -> impl Iterator<Item = &BodyLink> {
        self.moving.values().map(|slot| &self.by_slot[slot])
    }

    pub fn for_each_moving(&mut self, mut work: impl FnMut(&mut BodyLink)) {
        self.moving.values().for_each(|slot| self.by_slot.get_mut(slot).into_iter().for_each(&mut work));
    }

    /// The links that these slots have, in the order added.
    pub fn of(&self, slots: impl IntoIterator<Item = Slot>) -> Vec<&BodyLink> {
        let mut links = Vec::from_iter(slots.into_iter().filter_map(|slot| self.get(slot)));
        links.sort_unstable_by_key(|link| link.serial);
        links.dedup_by_key(|link| link.serial);
        links
    }

    pub fn all(&self) -> Vec<&BodyLink> {
        self.of(self.by_slot.keys().copied())
    }
}
