//! Applies to Rapier what scripts have changed. Only the entities that `Space::changed` names are looked at.

use super::BodyType;
use super::bodies::BodyLink;
use super::joints::JointLink;
use super::space::Space;
use crate::world::{Kind, Observer, Slot, World, flag};

impl Space {
    pub fn sync_bodies(&mut self, world: &mut World, scene: Slot) {
        if self.changed.is_empty() && self.maps.is_empty() {
            return;
        }
        // Taken rather than drained: walking a set costs its capacity, which once held every body.
        let mut changed = Vec::from_iter(std::mem::take(&mut self.changed));
        self.drop_departed(world, scene, &changed);
        self.add_arrived(world, scene, &changed);
        changed.append(&mut self.maps);
        for slot in Vec::from_iter(self.links.of(changed).into_iter().map(|link| link.slot)) {
            self.sync_body(world, slot);
        }
    }

    fn drop_departed(&mut self, world: &World, scene: Slot, changed: &[Slot]) {
        let is_here = |slot: Slot| world.tree.has(slot, flag::ALIVE) && world.scene_of(slot) == scene;
        let has_left = |link: &&BodyLink| {
            let generation = world.physics.bodies.get(&link.slot).map(|(generation, _)| *generation);
            !is_here(link.slot) || generation != Some(link.spec_generation)
        };
        let departed = self.links.of(changed.iter().copied()).into_iter().filter(has_left);
        for slot in Vec::from_iter(departed.map(|link| link.slot)) {
            if let Some(link) = self.links.remove(slot) {
                self.seam_index.note_change(&link);
                self.rapier.0.remove_body(link.handle);
            }
        }
        if changed.iter().any(|slot| self.joint_slots.contains(slot)) {
            self.joints.retain_mut(|link| {
                let generation = world.physics.joints.get(&link.slot).map(|(generation, _)| *generation);
                let stays = is_here(link.slot) && generation == Some(link.spec_generation);
                if !stays {
                    link.remove_joint(&mut self.rapier.0);
                    self.joint_slots.remove(&link.slot);
                }
                stays
            });
        }
    }

    /// Adds bodies and joints in tree order.
    fn add_arrived(&mut self, world: &World, scene: Slot, changed: &[Slot]) {
        let is_new = |&slot: &Slot| {
            self.links.get(slot).is_none()
                && !self.joint_slots.contains(&slot)
                && world.tree.has(slot, flag::ALIVE)
                && world.scene_of(slot) == scene
        };
        let mut arrived = Vec::from_iter(changed.iter().copied().filter(is_new));
        world.tree.sort_in_tree_order(&mut arrived, |slot| *slot);
        for slot in arrived {
            if let Some(versioned) = world.physics.bodies.get(&slot) {
                self.links.add(BodyLink::new(slot, versioned, &mut self.rapier.0));
            } else if let Some((spec_generation, _)) = world.physics.joints.get(&slot) {
                self.joints.push(JointLink::new(slot, *spec_generation));
                self.joint_slots.insert(slot);
            }
        }
    }

    fn sync_body(&mut self, world: &mut World, slot: Slot) {
        let Some(link) = self.links.get_mut(slot) else { return };
        let was_fixed = link.spec.body_type == BodyType::Fixed;
        if link.sync_from_world(world, &mut self.rapier.0) {
            self.stale_bodies.push(link.handle);
            self.unchecked_bodies.push(link.handle);
            self.seam_index.note_change(link);
            if was_fixed {
                self.seam_index.invalidate_fixed();
            }
        }
        let body = &self.rapier.0.bodies[link.handle];
        if link.spec.body_type == BodyType::Fixed {
            link.start = *body.position();
        } else if link.body_type() == BodyType::Kinematic
            && (body.next_position() != body.position() || !self.at_target.is_empty())
        {
            self.gliding.push(link.handle);
        }
        self.links.classify(slot);
        self.maps.extend((world.kind(slot) == Kind::Tilemap).then_some(slot));
        world.watch_with_ancestors(Observer::Physics, slot);
    }
}
