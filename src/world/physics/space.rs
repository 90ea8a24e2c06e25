//! One scene's Rapier world, and its step.
//!
//! A tick is split into equal steps: more than one at a high time scale or a low tick rate, or if a ball rolls fast.
//! Each step moves the characters, steps Rapier, collects contacts, corrects tunnelling (`tunnelling.rs`), and writes
//! the results back to the entities.

use glam::DVec2;
use rapier2d::prelude::*;
use rustc_hash::FxHashSet;

use super::bodies::BodyLink;
use super::contacts::ContactHooks;
use super::joints::JointLink;
use super::links::Links;
use super::seams::SeamIndex;
use super::{BodyType, ContactEvents, Hit, LimitError};
use crate::world::{Field, Observer, Slot, World, render_flags};

/// The longest step in seconds, however low the tick rate is. Stacks topple with longer ones.
const MAX_STEP_SECONDS: f64 = 1.0 / 30.0;
/// Pixels per metre, which scales Rapier's tolerances.
const LENGTH_UNIT: f64 = 50.0;
/// Overlap tests sweep a body only along steps longer than this many pixels.
const MIN_SWEPT_DISTANCE: f64 = 2.0;
/// In radians per step. Rapier rotates a contact with its body, so a ball that rolls faster sinks into its floor.
const MAX_ROLL_ANGLE: f64 = 0.6;
const MAX_STEPS_FOR_ROLLING: usize = 32;
/// The budget of bodies times steps for rolling, so that a larger scene gets fewer extra steps.
const BODY_STEPS_FOR_ROLLING: usize = 1000;

/// Flags in a collider's user data, whose low 32 bits are its entity's slot.
pub const ONE_WAY: u128 = 1 << 32;
pub const FIXED_COLLIDER: u128 = 1 << 33;
pub const KINEMATIC_COLLIDER: u128 = 1 << 34;
pub const CHARACTER: u128 = 1 << 35;

pub fn slot_of(collider: &Collider) -> Slot {
    collider.user_data as Slot
}

/// A collider's pose relative to its body.
pub fn offset_of(collider: &Collider) -> Pose {
    collider.position_wrt_parent().copied().unwrap_or(Pose::IDENTITY)
}

pub fn has_contact(rapier: &PhysicsWorld, collider: ColliderHandle) -> bool {
    rapier.narrow_phase.contact_pairs_with(collider).any(|pair| pair.has_any_active_contact())
}

#[derive(Clone, Default)]
pub struct Space {
    pub rapier: Rapier,
    pub links: Links,
    pub joints: Vec<JointLink>,
    pub joint_slots: FxHashSet<Slot>,
    /// The entities that may differ from their bodies and joints, or that may have entered or left the scene.
    pub changed: FxHashSet<Slot>,
    /// The bodies of tilemaps, whose solids can change without the entity changing.
    pub maps: Vec<Slot>,
    /// The kinematic bodies that have a new target, and those whose colliders a query has moved there.
    pub gliding: Vec<RigidBodyHandle>,
    pub at_target: Vec<RigidBodyHandle>,
    has_stepped: bool,
    /// The bodies created, rebuilt or teleported since the last step, whose broad-phase entries are stale.
    pub stale_bodies: Vec<RigidBodyHandle>,
    /// Such bodies again, for the check on pair limits. Unlike `stale_bodies`, a query does not clear this.
    pub unchecked_bodies: Vec<RigidBodyHandle>,
    pub seam_index: SeamIndex,
}

#[derive(Default)]
pub struct Rapier(pub PhysicsWorld);

impl Clone for Rapier {
    /// The pipelines hold only scratch memory, so they are not copied.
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

impl Space {
    /// An empty space, which `sync_bodies` will fill.
    pub fn of(world: &World, scene: Slot) -> Self {
        let has_physics = |slot: &Slot| world.has_render_flag(*slot, render_flags::PHYSICS);
        let mut space =
            Self { changed: world.tree.subtree(scene).filter(has_physics).collect(), ..Self::default() };
        space.rapier.0.integration_parameters.length_unit = LENGTH_UNIT;
        space.rapier.0.integration_parameters.warmstart_joints = true;
        space
    }

    fn place_colliders(&mut self, body: RigidBodyHandle, pose_of: fn(&RigidBody) -> &Pose) {
        // Update the broad phase directly: `detect_collisions` would consume the changes that the next step must see.
        let PhysicsWorld { bodies, colliders, broad_phase, integration_parameters, .. } = &mut self.rapier.0;
        let Some(body) = bodies.get(body) else { return };
        for &handle in body.colliders() {
            let collider = &mut colliders[handle];
            collider.set_position(pose_of(body) * offset_of(collider));
            broad_phase.set_aabb(integration_parameters, handle, collider.compute_aabb());
        }
    }

    fn update_broad_phase(&mut self) {
        for body in std::mem::take(&mut self.stale_bodies) {
            self.place_colliders(body, RigidBody::position);
        }
    }

    /// Puts every collider at its entity's position. For a kinematic body, that is its next position.
    pub fn prepare_for_query(&mut self) {
        self.update_broad_phase();
        while let Some(body) = self.gliding.pop() {
            self.place_colliders(body, RigidBody::next_position);
            self.at_target.push(body);
        }
    }

    /// Undoes `prepare_for_query`, since a step moves kinematic bodies from where they were.
    fn prepare_for_step(&mut self) {
        self.gliding.clear();
        while let Some(body) = self.at_target.pop() {
            self.place_colliders(body, RigidBody::position);
        }
    }

    /// Rebuilds the space before its first step. One built for an earlier query may have seen intermediate states of
    /// the scene, which would affect the simulation.
    pub fn begin(&mut self, world: &mut World, scene: Slot) {
        if !self.has_stepped {
            *self = Self { has_stepped: true, ..Self::of(world, scene) };
            self.sync_bodies(world, scene);
        }
        self.sync_joints(world);
    }

    fn steps_for(&self, world: &World) -> f64 {
        let (rapier, usual) = (&self.rapier.0, world.real_dt.min(MAX_STEP_SECONDS));
        let rolls = |body: &&RigidBody| {
            body.is_dynamic()
                && body.angvel().abs() * usual > MAX_ROLL_ANGLE
                && matches!(body.colliders(), &[own] if rapier.colliders[own].shape().as_ball().is_some()
                    && has_contact(rapier, own))
        };
        let most = (BODY_STEPS_FOR_ROLLING / self.links.len().max(1)).clamp(1, MAX_STEPS_FOR_ROLLING);
        let bodies = self.links.moving().take_while(|_| most > 1).map(|link| &rapier.bodies[link.handle]);
        let fastest = bodies.filter(rolls).map(|body| body.angvel().abs()).fold(0.0, f64::max);
        let parts = (fastest * usual / MAX_ROLL_ANGLE).ceil().clamp(1.0, most as f64);
        (world.dt * world.time_scales.highest() / usual * parts - 1e-6).ceil().max(1.0)
    }

    /// Simulates the tick's game time. A time scale above 1 takes more steps rather than longer ones, so it changes
    /// only the pace.
    pub fn advance(
        &mut self,
        world: &mut World,
        scene: Slot,
        contact_events: &mut ContactEvents,
    ) -> Result<(), LimitError> {
        if world.dt == 0.0 {
            self.sync_joints(world);
            self.collect_contacts(contact_events);
            return Ok(());
        }
        self.begin(world, scene);
        self.prepare_for_step();
        self.check_new_pair_limit()?;
        self.check_joint_limit()?;
        let (steps, deadline) = (self.steps_for(world), world.deadline.clone());
        let (gravity, rapier) = (world.physics.gravity(scene), &mut self.rapier.0);
        if std::mem::replace(&mut rapier.gravity, gravity) != gravity {
            rapier.wake_up_all(true);
        }
        // A fast subtree has a stronger gravity, which would press its piles together.
        let (usual, pace, own) = (
            IntegrationParameters::default(),
            world.time_scales.highest(),
            &mut rapier.integration_parameters,
        );
        own.contact_softness.natural_frequency = usual.contact_softness.natural_frequency * pace;
        own.static_contact_softness.natural_frequency =
            usual.static_contact_softness.natural_frequency * pace;
        own.normalized_max_corrective_velocity = usual.normalized_max_corrective_velocity * pace;
        own.dt = world.dt / steps;
        let pushed = self.links.of(world.physics.applied_forces.keys().copied());
        let pushed_bodies = Vec::from_iter(pushed.iter().map(|link| link.handle));
        for link in pushed {
            link.apply_as_force(world, rapier, world.physics.applied_forces[&link.slot]);
        }
        let gains = if steps > 1.0 { self.gains(world) } else { Vec::new() };
        let stepped =
            (0..steps as u32).take_while(|step| *step == 0 || !deadline.has_passed()).try_for_each(|step| {
                // The whole tick's gain was added in advance. Take it back, and add an equal part in each step.
                let fraction = if step == 0 { 1.0 - steps } else { 1.0 } / steps;
                for &(slot, gain) in &gains {
                    if let Some(link) = self.links.get_mut(slot) {
                        link.add_velocity(world, &mut self.rapier.0, gain * fraction);
                    }
                }
                for link in
                    self.links.moving().filter(|link| steps > 1.0 && link.body_type() == BodyType::Kinematic)
                {
                    link.advance_kinematic_target(&mut self.rapier.0, 1.0 / (steps - f64::from(step)));
                }
                self.step(world, contact_events, step == 0)
            });
        for body in pushed_bodies {
            self.rapier.0.bodies[body].reset_forces(false);
            self.rapier.0.bodies[body].reset_torques(false);
        }
        // A script may write back the very values that the step has replaced, which must count as a change.
        world.collect_changes();
        stepped
    }

    /// By slot: the velocity added in this tick by acceleration, and by forces that Rapier does not apply.
    fn gains(&self, world: &World) -> Vec<(Slot, DVec2)> {
        let gain = |link: &BodyLink| {
            let push = world
                .physics
                .applied_forces
                .get(&link.slot)
                .filter(|_| link.body_type() == BodyType::Character);
            world.pair(link.slot, Field::AccelerationX, Field::AccelerationY) * world.dt * link.time_scale
                + push.map_or(DVec2::ZERO, |push| push.velocity)
        };
        let simulated = self
            .links
            .moving()
            .filter(|link| matches!(link.body_type(), BodyType::Dynamic | BodyType::Character));
        simulated.map(|link| (link.slot, gain(link))).filter(|(_, gain)| *gain != DVec2::ZERO).collect()
    }

    /// Moves the characters, and returns their hits that Rapier may not report.
    fn move_characters(&mut self, world: &mut World, is_first: bool) -> Vec<(Slot, Hit)> {
        let (mut met, mut max_kinematic_distance) = (Vec::new(), None);
        let characters = self.links.moving().filter(|link| link.body_type() == BodyType::Character);
        for slot in Vec::from_iter(characters.map(|link| link.slot)) {
            self.update_broad_phase();
            let glide = *max_kinematic_distance.get_or_insert_with(|| self.max_kinematic_distance());
            if let Some(link) = self.links.get_mut(slot).filter(|_| !world.deadline.has_passed()) {
                let hits = link.move_character(world, &mut self.rapier.0, glide, is_first);
                met.extend(hits.into_iter().map(|hit| (slot, hit)));
            }
        }
        met
    }

    /// The longest distance that any kinematic body moves in the coming step.
    fn max_kinematic_distance(&self) -> f64 {
        let kinematic = self.links.moving().filter(|link| link.body_type() == BodyType::Kinematic);
        let bodies = kinematic.map(|link| &self.rapier.0.bodies[link.handle]);
        bodies.map(|body| body.next_position().translation.distance(body.translation())).fold(0.0, f64::max)
    }

    fn apply_rewinds(&mut self, rewinds: Vec<(RigidBodyHandle, DVec2)>) {
        for (body, place) in rewinds {
            self.rapier.0.bodies[body].set_translation(place, true);
            self.stale_bodies.push(body);
        }
    }

    fn step(
        &mut self,
        world: &mut World,
        contact_events: &mut ContactEvents,
        is_first: bool,
    ) -> Result<(), LimitError> {
        let pushed = self.move_characters(world, is_first);
        let (substeps, rapier) = (self.substeps_for_joints(), &mut self.rapier.0);
        self.joints.iter().for_each(|joint| joint.prepare(rapier));
        self.links.for_each_moving(|link| {
            link.start = *rapier.bodies[link.handle].position();
            if link.body_type() == BodyType::Dynamic {
                link.request_substeps(rapier, substeps.get(&link.handle).copied().unwrap_or(0.0));
            }
        });
        self.seam_index.invalidate_kinematic();
        rapier.step_with_events(
            &ContactHooks { seam_index: &self.seam_index, has_downward_gravity: rapier.gravity.y > 0.0 },
            &(),
        );
        self.stale_bodies.clear();
        self.collect_contacts(contact_events);
        pushed.into_iter().for_each(|(slot, hit)| contact_events.add_both_ways(slot, hit));
        let rewinds = self.find_tunnelling(contact_events);
        self.apply_rewinds(rewinds);
        self.apply_rewinds(self.find_fixed_tunnelling());
        self.links.for_each_moving(|link| {
            link.keep_awake_if_drifting(&mut self.rapier.0);
            link.write_back(world, &self.rapier.0);
            let displacement = self.rapier.0.bodies[link.handle].translation() - link.start.translation;
            if displacement.length_squared() > MIN_SWEPT_DISTANCE * MIN_SWEPT_DISTANCE {
                *world.physics.displacements.entry(link.slot).or_default() += displacement;
                world.report_change(Observer::Shapes, link.slot);
            }
        });
        self.check_contact_limit()
    }
}
