//! Collects a tick's contacts for the bodies that have contact handlers.

use glam::DVec2;
use rustc_hash::FxHashSet;

use super::Hit;
use super::space::{Space, slot_of};
use crate::world::Slot;

pub struct ContactEvents {
    /// Sorted.
    listeners: Vec<Slot>,
    /// The first hit between each listener and each other entity, however many colliders and steps are involved.
    pub list: Vec<(Slot, Hit)>,
    listed: FxHashSet<[Slot; 2]>,
}

impl ContactEvents {
    pub fn new(listeners: Vec<Slot>) -> Self {
        Self { listeners, list: Vec::new(), listed: FxHashSet::default() }
    }

    pub fn is_listener(&self, slot: Slot) -> bool {
        self.listeners.binary_search(&slot).is_ok()
    }

    pub fn add_both_ways(&mut self, own: Slot, hit: Hit) {
        let (other, normal) = (hit.slot, DVec2::ZERO - hit.normal);
        self.add(other, Hit { slot: own, normal, ..hit });
        self.add(own, hit);
    }

    pub fn add(&mut self, own: Slot, hit: Hit) {
        if self.is_listener(own) && self.listed.insert([own, hit.slot]) {
            self.list.push((own, hit));
        }
    }
}

impl Space {
    /// Adds the narrow phase's contacts and sensor overlaps, which date from the start of the last step.
    pub fn collect_contacts(&self, contact_events: &mut ContactEvents) {
        let rapier = &self.rapier.0;
        for link in self.links.of(contact_events.listeners.iter().copied()) {
            let body = &rapier.bodies[link.handle];
            for &own in body.colliders() {
                let other = |a, b| slot_of(&rapier.colliders[if a == own { b } else { a }]);
                let pressed =
                    rapier.narrow_phase.contact_pairs_with(own).filter(|pair| pair.has_any_active_contact());
                let pressed = pressed.filter_map(|pair| {
                    let (manifold, contact) = pair.find_deepest_contact()?;
                    let pose = rapier.colliders[pair.collider1].position();
                    let normal =
                        pose.rotation * manifold.local_n1 * if pair.collider1 == own { -1.0 } else { 1.0 };
                    let amount = pair.total_impulse_magnitude();
                    Some(Hit {
                        slot: other(pair.collider1, pair.collider2),
                        point: pose * contact.local_p1,
                        normal,
                        amount,
                    })
                });
                let sensed =
                    rapier.narrow_phase.intersection_pairs_with(own).filter(|(.., is_inside)| *is_inside);
                let point = body.position().translation;
                let sensed = sensed.map(|(a, b, _)| Hit {
                    slot: other(a, b),
                    point,
                    normal: DVec2::ZERO,
                    amount: 0.0,
                });
                pressed.chain(sensed).for_each(|hit| contact_events.add(link.slot, hit));
            }
        }
    }
}
