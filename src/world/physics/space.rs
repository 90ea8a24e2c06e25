//! One scene's rapier world, and its step.

use std::collections::HashSet;

use glam::Vec2;
use rapier2d::prelude::*;

use super::bodies::Link;
use super::joints::JointLink;
use super::{Hit, Motion};
use crate::world::{Slot, World, flag, traits};

/// Pixels to a metre, for rapier's tolerances.
const LENGTH_UNIT: f32 = 50.0;
/// A one-way surface holds up what meets it within this angle of its top.
const ONE_WAY_DEGREES: f32 = 60.0;

/// A collider's user data is its entity's slot, and perhaps this.
pub const ONE_WAY: u128 = 1 << 32;

pub fn slot_of(collider: &Collider) -> Slot {
    collider.user_data as Slot
}

#[derive(Clone, Default)]
pub struct Space {
    pub rapier: Rapier,
    /// In the order that they were made.
    pub links: Vec<Link>,
    pub joints: Vec<JointLink>,
    /// The versions of the tree and of the specs that the lists are right for.
    listed_for: Option<(u64, u64)>,
    has_stepped: bool,
    /// The bodies whose colliders have come or jumped since the last step.
    unsettled: Vec<RigidBodyHandle>,
}

#[derive(Default)]
pub struct Rapier(pub PhysicsWorld);

impl Clone for Rapier {
    /// The pipelines are only room to work in.
    fn clone(&self) -> Self {
        let Self(old) = self;
        Self(PhysicsWorld {
            gravity: old.gravity,
            integration_parameters: old.integration_parameters,
            islands: old.islands.clone(),
            broad_phase: old.broad_phase.clone(),
            narrow_phase: old.narrow_phase.clone(),
            bodies: old.bodies.clone(),
            colliders: old.colliders.clone(),
            impulse_joints: old.impulse_joints.clone(),
            ccd_solver: old.ccd_solver.clone(),
            ..PhysicsWorld::default()
        })
    }
}

struct OneWay;

impl PhysicsHooks for OneWay {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let first = &context.colliders[context.collider1];
        let out_of_first = if first.user_data & ONE_WAY != 0 { Vec2::NEG_Y } else { Vec2::Y };
        let allowed = first.position().rotation.inverse() * out_of_first;
        context.update_as_oneway_platform(allowed, ONE_WAY_DEGREES.to_radians());
    }
}

impl Space {
    /// Takes over all that scripts have changed.
    pub fn follow(&mut self, world: &World, scene: Slot) {
        let versions = Some((world.tree.version(), world.physics.version));
        if self.listed_for != versions {
            self.list(world, scene);
            self.listed_for = versions;
        }
        for link in &mut self.links {
            self.unsettled.extend(link.follow(world, &mut self.rapier.0).then_some(link.handle));
        }
        self.follow_joints(world);
    }

    fn list(&mut self, world: &World, scene: Slot) {
        let is_here = |slot: Slot| world.tree.has(slot, flag::ALIVE) && world.scene_of(slot) == scene;
        let rapier = &mut self.rapier.0;
        rapier.integration_parameters.length_unit = LENGTH_UNIT;
        self.links.retain(|link| {
            let stays = is_here(link.slot)
                && world.physics.bodies.get(&link.slot).is_some_and(|(birth, _)| *birth == link.birth);
            stays || rapier.remove_body(link.handle).is_none()
        });
        self.joints.retain_mut(|link| {
            let stays = is_here(link.slot)
                && world.physics.joints.get(&link.slot).is_some_and(|(birth, _)| *birth == link.birth);
            if !stays {
                link.undo(rapier);
            }
            stays
        });
        let known: HashSet<Slot> =
            self.links.iter().map(|link| link.slot).chain(self.joints.iter().map(|link| link.slot)).collect();
        for slot in world
            .tree
            .subtree(scene)
            .filter(|slot| world.has_trait(*slot, traits::EXTRA) && !known.contains(slot))
        {
            if let Some(born) = world.physics.bodies.get(&slot) {
                self.links.push(Link::new(slot, born, rapier));
            } else if let Some((birth, _)) = world.physics.joints.get(&slot) {
                self.joints.push(JointLink::new(slot, *birth));
            }
        }
    }

    fn place_colliders(&mut self, body: RigidBodyHandle, pose_of: fn(&RigidBody) -> &Pose) {
        // `detect_collisions` would use up the changes that the next step has to see.
        let PhysicsWorld { bodies, colliders, broad_phase, integration_parameters, .. } = &mut self.rapier.0;
        let Some(body) = bodies.get(body) else { return };
        for &handle in body.colliders() {
            let collider = &mut colliders[handle];
            collider.set_position(pose_of(body) * collider.position_wrt_parent().unwrap_or(&Pose::IDENTITY));
            broad_phase.set_aabb(integration_parameters, handle, collider.compute_aabb());
        }
    }

    fn settle(&mut self) {
        for body in std::mem::take(&mut self.unsettled) {
            self.place_colliders(body, RigidBody::position);
        }
    }

    /// Shows `question` everything where its entity is, which for a kinematic body is where it is going.
    pub fn as_scripts_see_it<T>(&mut self, question: impl FnOnce(&PhysicsWorld) -> T) -> T {
        self.settle();
        let kinematic =
            self.links.iter().filter(|link| link.motion() == Motion::Kinematic).map(|link| link.handle);
        let bodies = &self.rapier.0.bodies;
        let gliding: Vec<_> =
            kinematic.filter(|&body| bodies[body].next_position() != bodies[body].position()).collect();
        gliding.iter().for_each(|&body| self.place_colliders(body, RigidBody::next_position));
        let answer = question(&self.rapier.0);
        gliding.iter().for_each(|&body| self.place_colliders(body, RigidBody::position));
        answer
    }

    pub fn step(&mut self, world: &mut World, scene: Slot, dt: f64) {
        // One that was made for a query may have seen other versions of the scene than a fresh start would.
        if !self.has_stepped {
            *self = Self { has_stepped: true, ..Self::default() };
            self.follow(world, scene);
        }
        let (gravity, rapier) = (world.physics.gravity(scene), &mut self.rapier.0);
        if std::mem::replace(&mut rapier.gravity, gravity.as_vec2()) != gravity.as_vec2() {
            rapier.wake_up_all(true);
        }
        rapier.integration_parameters.dt = dt as f32;
        for index in 0..self.links.len() {
            if self.links[index].motion() == Motion::Character {
                self.settle();
                self.links[index].walk(world, &mut self.rapier.0, gravity, dt);
            }
        }
        let rapier = &mut self.rapier.0;
        self.joints.iter().for_each(|joint| joint.keep_driving(rapier));
        for link in &self.links {
            if let Some(push) = world.physics.pushes.get(&link.slot) {
                link.spread(world, rapier, *push);
            }
        }
        rapier.step_with_events(&OneWay, &());
        self.unsettled.clear();
        for link in &mut self.links {
            if world.physics.pushes.contains_key(&link.slot) {
                rapier.bodies[link.handle].reset_forces(false);
                rapier.bodies[link.handle].reset_torques(false);
            }
            link.keep_drifting(rapier);
            link.write_back(world, rapier);
        }
    }

    /// Once for each other entity, however many shapes are involved.
    pub fn list_touches(&self, listeners: &[Slot], touches: &mut Vec<(Slot, Hit)>) {
        let rapier = &self.rapier.0;
        for link in self.links.iter().filter(|link| listeners.binary_search(&link.slot).is_ok()) {
            let (first, body) = (touches.len(), &rapier.bodies[link.handle]);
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
                let sensed =
                    sensed.map(|(a, b, _)| Hit { slot: other(a, b), point, normal: Vec2::ZERO, amount: 0.0 });
                for hit in pressed.chain(sensed) {
                    if touches[first..].iter().all(|(_, earlier)| earlier.slot != hit.slot) {
                        touches.push((link.slot, hit));
                    }
                }
            }
        }
    }
}
