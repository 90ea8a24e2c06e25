//! Keeps an entity and its Rapier body in sync.
//!
//! A scene has one Rapier world and so one clock. A body with a time scale of its own is given that many times its
//! velocity and damping, and the square of it times its gravity and forces, which takes it along the same path.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2};
use rapier2d::prelude::*;

use super::colliders::{colliders, shape_version};
use super::space::has_contact;
use super::{BodySpec, BodyType, Versioned};
use crate::world::entity::transform::{direction, inverse_transform_point};
use crate::world::{Field, NO_SLOT, Slot, World, flag};

/// Coordinates and velocities are clamped to this, which is as far out as shapes can be drawn.
pub const WORLD_LIMIT: f64 = 1e7;

/// A kinematic body that moves this much further in a tick than its velocity explains is teleported and pushes nothing.
pub const TELEPORT_DISTANCE: f64 = 100.0;

/// In radians per substep. Rapier rotates a body by the arc tangent of the angle, which is within 1% up to this.
const MAX_SUBSTEP_ANGLE: f64 = 0.15;
const MAX_EXTRA_SUBSTEPS: usize = 60;

const STATE: [Field; 6] =
    [Field::X, Field::Y, Field::Rotation, Field::VelocityX, Field::VelocityY, Field::AngularVelocity];

/// An entity's transform in scene space, decomposed into translation, rotation and the rest.
#[derive(Clone, Copy)]
pub struct DecomposedTransform {
    pub scene_position: DVec2,
    pub degrees: f64,
    /// Its scale and skew, which are baked into its colliders.
    pub scale_skew: DMat2,
}

impl DecomposedTransform {
    pub fn pose(&self) -> Pose {
        Pose::new(clamp_to_world(self.scene_position), (self.degrees % 360.0).to_radians())
    }
}

pub fn clamp_to_world(vector: DVec2) -> Vector {
    vector.max(DVec2::splat(-WORLD_LIMIT)).min(DVec2::splat(WORLD_LIMIT))
}

/// Everything that a body's colliders depend on, apart from its spec. They are rebuilt when it changes.
#[derive(Clone, Copy, Default)]
struct ColliderKey {
    local_box: (DVec2, DVec2),
    scale_skew: DMat2,
    /// Identifies the version of its points or tiles.
    source: u64,
}

/// The velocity that forces have added to a body. The step spreads it over its substeps, like gravity.
#[derive(Clone, Copy, Default)]
pub struct AppliedForce {
    pub velocity: DVec2,
    radians: f64,
}

/// Ties an entity to its Rapier body.
#[derive(Clone)]
pub struct BodyLink {
    pub slot: Slot,
    /// Orders the bodies of a space by when they entered it.
    pub serial: u64,
    pub spec_generation: u64,
    pub handle: RigidBodyHandle,
    pub spec: Arc<BodySpec>,
    collider_key: Option<ColliderKey>,
    /// The `STATE` columns at the last sync. A difference means that something else has written them.
    state: [f64; 6],
    pose: Pose,
    /// The entity is paused, stopped in time or new in this tick, so its body is treated as fixed.
    is_frozen: bool,
    pub time_scale: f64,
    /// Its pose at the start of the last step.
    pub start: Pose,
}

pub(super) fn decomposed_transform(world: &World, slot: Slot) -> DecomposedTransform {
    let below_layer = world.tree.self_and_ancestors(slot).take_while(|&slot| !world.kind(slot).is_layer());
    let degrees: f64 = below_layer.map(|slot| world.columns.get(slot, Field::Rotation)).sum();
    let (DAffine2 { matrix2, translation }, back) = (world.scene_transform(slot), direction(-degrees));
    DecomposedTransform {
        scene_position: translation,
        degrees,
        scale_skew: DMat2::from_cols(back.rotate(matrix2.x_axis), back.rotate(matrix2.y_axis)),
    }
}

fn state_of(world: &World, slot: Slot) -> [f64; 6] {
    STATE.map(|field| world.columns.get(slot, field))
}

pub(super) fn set_scene_position(world: &mut World, slot: Slot, scene_position: DVec2) {
    let parent = world.tree.parent(slot);
    let is_top = parent == NO_SLOT || world.kind(parent).is_layer();
    let local = if is_top {
        scene_position
    } else {
        inverse_transform_point(&world.scene_transform(parent), scene_position)
    };
    world.columns.set(slot, Field::X, local.x);
    world.columns.set(slot, Field::Y, local.y);
}

/// Changes the velocities immediately. `point` is in scene space, and `spin` is an angular impulse. If `is_force` is
/// set, the impulse represents a force that acts throughout the next step.
pub fn apply_impulse(
    world: &mut World,
    slot: Slot,
    impulse: DVec2,
    point: Option<DVec2>,
    spin: f64,
    is_force: bool,
) {
    let Some((_, spec)) = world.physics.bodies.get(&slot).filter(|_| world.tree.has(slot, flag::SIMULATED))
    else {
        return;
    };
    let (mass, turns) =
        (mass_properties(world, slot), !spec.fixed_rotation && spec.body_type == BodyType::Dynamic);
    let centre: DVec2 = decomposed_transform(world, slot).pose().transform_point(mass.local_com);
    let spin = spin + point.map_or(0.0, |point| (point - centre).perp_dot(impulse));
    let (push, turn) = (impulse * mass.inv_mass, f64::from(turns) * spin * mass.inv_principal_inertia);
    for (field, change) in STATE[3..].iter().zip([push.x, push.y, turn.to_degrees()]) {
        world.columns.set(slot, *field, world.columns.get(slot, *field) + change);
    }
    if is_force {
        let sum = world.physics.applied_forces.entry(slot).or_default();
        *sum = AppliedForce { velocity: sum.velocity + push, radians: sum.radians + turn };
    }
}

pub fn mass(world: &World, slot: Slot) -> f64 {
    mass_properties(world, slot).mass()
}

fn mass_properties(world: &World, slot: Slot) -> MassProperties {
    let colliders = world
        .physics
        .bodies
        .get(&slot)
        .map(|(_, spec)| colliders(world, slot, spec, decomposed_transform(world, slot).scale_skew));
    colliders
        .iter()
        .flatten()
        .map(|collider| collider.mass_properties().transform_by(collider.position()))
        .sum()
}

impl BodyLink {
    pub fn new(slot: Slot, (spec_generation, spec): &Versioned<BodySpec>, rapier: &mut PhysicsWorld) -> Self {
        let handle = rapier.insert_body(RigidBodyBuilder::fixed());
        Self {
            slot,
            serial: 0,
            spec_generation: *spec_generation,
            handle,
            spec: Arc::clone(spec),
            collider_key: None,
            state: [f64::NAN; 6],
            pose: Pose::IDENTITY,
            is_frozen: true,
            time_scale: 1.0,
            start: Pose::IDENTITY,
        }
    }

    pub fn body_type(&self) -> BodyType {
        if self.is_frozen { BodyType::Fixed } else { self.spec.body_type }
    }

    /// Copies the entity's changes to its body. Returns whether its colliders were rebuilt or teleported.
    pub fn sync_from_world(&mut self, world: &mut World, rapier: &mut PhysicsWorld) -> bool {
        let (slot, decomposed_transform) = (self.slot, decomposed_transform(world, self.slot));
        let (spec, time_scale) = (&world.physics.bodies[&slot].1, world.time_scales.of(slot));
        // A kinematic body stands still by itself, and so keeps its contacts.
        let is_frozen =
            !world.tree.has(slot, flag::ACTIVE) || time_scale == 0.0 && spec.body_type == BodyType::Dynamic;
        let is_retimed = std::mem::replace(&mut self.time_scale, time_scale) != time_scale
            && spec.body_type == BodyType::Dynamic;
        let collider_key = ColliderKey {
            local_box: world.local_box(slot),
            scale_skew: decomposed_transform.scale_skew,
            source: shape_version(world, slot),
        };
        let fits = |old: &ColliderKey| {
            (old.local_box, old.source) == (collider_key.local_box, collider_key.source)
                && old.scale_skew.abs_diff_eq(collider_key.scale_skew, 1e-6)
        };
        let is_remade = !Arc::ptr_eq(spec, &self.spec) || !self.collider_key.as_ref().is_some_and(fits);
        let is_retyped = is_remade || is_retimed || is_frozen != self.is_frozen;
        (self.is_frozen, self.collider_key) =
            (is_frozen, self.collider_key.filter(|_| !is_remade).or(Some(collider_key)));
        if is_remade {
            self.spec = Arc::clone(spec);
            for old in rapier.bodies[self.handle].colliders().to_vec() {
                rapier.remove_collider(old);
            }
            for collider in colliders(world, slot, spec, decomposed_transform.scale_skew) {
                rapier.insert_collider(collider, Some(self.handle));
            }
        }
        if is_retyped {
            self.configure(&mut rapier.bodies[self.handle]);
        }
        let (state, pose) = (state_of(world, slot), self.pose_for(decomposed_transform));
        let old = std::mem::replace(&mut self.state, state);
        // A simulated body does not move with its parent, so only its own columns count.
        let has_moved =
            if world.tree.has(slot, flag::SIMULATED) { old[..3] != state[..3] } else { pose != self.pose };
        let reach = TELEPORT_DISTANCE * (world.time_scale() * time_scale).max(1.0)
            + DVec2::new(state[3], state[4]).length() * world.dt * time_scale;
        let glides = self.body_type() == BodyType::Kinematic
            && !is_retyped
            && pose.translation.distance(self.pose.translation) <= reach;
        if has_moved && glides {
            rapier.bodies[self.handle].set_next_kinematic_position(pose);
        } else if has_moved {
            rapier.bodies[self.handle].set_position(pose, true);
        }
        if has_moved {
            self.pose = pose;
        } else if pose.translation.distance(self.pose.translation) > 1e-6 {
            // Its parent has carried the entity away from the body.
            set_scene_position(world, slot, self.pose.translation);
            self.state = state_of(world, slot);
        }
        if self.body_type() == BodyType::Dynamic && (is_retyped || old[3..] != state[3..]) {
            let body = &mut rapier.bodies[self.handle];
            body.set_linvel(clamp_to_world(DVec2::new(state[3], state[4]) * time_scale), true);
            body.set_angvel(state[5].clamp(-WORLD_LIMIT, WORLD_LIMIT).to_radians() * time_scale, true);
        }
        is_remade || (has_moved && !glides)
    }

    /// A character's body ignores its entity's rotation.
    fn pose_for(&self, decomposed_transform: DecomposedTransform) -> Pose {
        DecomposedTransform {
            degrees: if self.spec.body_type == BodyType::Character {
                0.0
            } else {
                decomposed_transform.degrees
            },
            ..decomposed_transform
        }
        .pose()
    }

    fn configure(&self, body: &mut RigidBody) {
        let kind = match self.body_type() {
            BodyType::Dynamic => RigidBodyType::Dynamic,
            BodyType::Kinematic | BodyType::Character => RigidBodyType::KinematicPositionBased,
            BodyType::Fixed => RigidBodyType::Fixed,
        };
        body.set_body_type(kind, true);
        body.set_gravity_scale(self.spec.gravity_scale * self.time_scale * self.time_scale, true);
        body.set_linear_damping(self.spec.damping * self.time_scale);
        body.set_angular_damping(self.spec.angular_damping * self.time_scale);
        if self.time_scale > 0.0 {
            let activation = body.activation_mut();
            activation.normalized_linear_threshold =
                RigidBodyActivation::default_normalized_linear_threshold() * self.time_scale;
            activation.angular_threshold = RigidBodyActivation::default_angular_threshold() * self.time_scale;
            activation.time_until_sleep = RigidBodyActivation::default_time_until_sleep() / self.time_scale;
        }
        body.lock_rotations(self.spec.fixed_rotation, true);
        body.enable_ccd(self.spec.bullet);
        // Otherwise Rapier limits rotation to 45 degrees per step.
        body.set_allow_fast_rotation(true);
    }

    /// Sends a character's body to its entity, which the controller has already moved.
    pub fn glide(&mut self, world: &World, rapier: &mut PhysicsWorld) {
        (self.state, self.pose) =
            (state_of(world, self.slot), self.pose_for(decomposed_transform(world, self.slot)));
        rapier.bodies[self.handle].set_next_kinematic_position(self.pose);
    }

    /// Sends a kinematic body through a fraction of its remaining motion in this tick.
    pub fn advance_kinematic_target(&self, rapier: &mut PhysicsWorld, fraction: f64) {
        let (now, end) = (*rapier.bodies[self.handle].position(), self.pose);
        if now != end {
            let turn = Rotation::new((now.rotation.inverse() * end.rotation).angle() * fraction);
            let part = Pose::from_parts(now.translation.lerp(end.translation, fraction), now.rotation * turn);
            rapier.bodies[self.handle].set_next_kinematic_position(if fraction == 1.0 { end } else { part });
        }
    }

    pub fn add_velocity(&mut self, world: &mut World, rapier: &mut PhysicsWorld, change: DVec2) {
        for (index, change) in [(3, change.x), (4, change.y)] {
            self.state[index] = world.columns.get(self.slot, STATE[index]) + change;
            world.columns.set(self.slot, STATE[index], self.state[index]);
        }
        if self.body_type() == BodyType::Dynamic {
            let body = &mut rapier.bodies[self.handle];
            body.set_linvel(clamp_to_world(body.linvel() + change * self.time_scale), true);
        }
    }

    /// Requests extra substeps for joints or fast rotation. Rapier gives an island the most that any body requests.
    pub fn request_substeps(&self, rapier: &mut PhysicsWorld, for_joints: f64) {
        let (body, parameters) = (&rapier.bodies[self.handle], &rapier.integration_parameters);
        let wanted = for_joints.max(body.angvel().abs() * parameters.dt / MAX_SUBSTEP_ANGLE).ceil() as usize;
        let extra = wanted.saturating_sub(parameters.num_solver_iterations).min(MAX_EXTRA_SUBSTEPS);
        if body.additional_solver_iterations() != extra {
            rapier.bodies[self.handle].set_additional_solver_iterations(extra);
        }
    }

    /// Converts the velocity that forces have added back into forces, for Rapier to integrate.
    pub fn apply_as_force(
        &self,
        world: &World,
        rapier: &mut PhysicsWorld,
        AppliedForce { velocity, radians }: AppliedForce,
    ) {
        let (body, dt) = (&mut rapier.bodies[self.handle], world.dt);
        let (velocity, radians) = (velocity * self.time_scale, radians * self.time_scale);
        // A velocity that was clamped cannot be subtracted again, so it stays an impulse.
        if body.is_dynamic() && velocity.abs().max_element().max(radians.abs().to_degrees()) < WORLD_LIMIT {
            let mass = mass_properties(world, self.slot);
            body.set_linvel(body.linvel() - velocity, true);
            body.set_angvel(body.angvel() - radians, true);
            body.add_force(velocity * mass.mass() / dt, true);
            body.add_torque(radians * mass.principal_inertia() / dt, true);
        }
    }

    /// Keeps a moving body awake while it touches nothing. Rapier would put any slow body to sleep, and stop its drift.
    pub fn keep_awake_if_drifting(&self, rapier: &mut PhysicsWorld) {
        let body = &rapier.bodies[self.handle];
        if body.is_dynamic()
            && !body.is_sleeping()
            && body.activation().time_since_can_sleep > body.activation().time_until_sleep / 2.0
            && body.is_moving()
            && !body.colliders().iter().any(|&own| has_contact(rapier, own))
        {
            rapier.bodies[self.handle].wake_up(true);
        }
    }

    pub fn write_back(&mut self, world: &mut World, rapier: &PhysicsWorld) {
        let (slot, body) = (self.slot, &rapier.bodies[self.handle]);
        if self.body_type() != BodyType::Dynamic
            || !body.position().translation.is_finite()
            || !body.linvel().is_finite()
        {
            return;
        }
        let old = std::mem::replace(&mut self.pose, *body.position());
        if old != self.pose {
            set_scene_position(world, slot, self.pose.translation);
            // Unwrap the angle, so that rotation accumulates past a full turn like any entity's. The mean angular
            // velocity tells how many whole turns were made.
            let spun = (self.state[5].to_radians() * self.time_scale + body.angvel()) / 2.0
                * rapier.integration_parameters.dt;
            let turned =
                spun + (self.pose.rotation.angle() - old.rotation.angle() - spun + PI).rem_euclid(TAU) - PI;
            world.columns.set(slot, Field::Rotation, self.state[2] + turned.to_degrees());
        }
        for (field, value) in
            STATE[3..].iter().zip([body.linvel().x, body.linvel().y, body.angvel().to_degrees()])
        {
            world.columns.set(slot, *field, value / self.time_scale);
        }
        self.state = state_of(world, slot);
    }
}
