//! Joints. Each is an entity, whose position at creation sets its anchors.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::f64::consts::TAU;
use std::sync::Arc;

use glam::DVec2;
use rapier2d::prelude::*;
use serde::Deserialize;

use super::bodies::{clamp_to_world, decomposed_transform};
use super::space::Space;
use crate::world::{Field, NO_SLOT, Slot, World};

/// A distance joint is a stiff spring of this frequency, since Rapier can limit only the maximum length.
const ROD_HERTZ: f64 = 200.0;
/// The gain of a velocity motor.
const MOTOR_GAIN: f64 = 1e9;
/// How far a rope may stretch before it is made rigid, in pixels.
const ROPE_TOLERANCE: f64 = 0.25;
/// A rope whose ends approach faster than this, in pixels per second, is not made rigid.
const ROPE_SLACKENING_SPEED: f64 = 20.0;

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum JointKind {
    Revolute,
    Prismatic,
    Weld,
    Distance,
    Rope,
    Spring,
    Mouse,
}

/// What a joint took from its bodies when it was made: the x, y and angle of each frame, and its first length.
pub type RestPose = [f64; 7];

#[derive(Deserialize, PartialEq)]
pub struct JointSpec {
    #[serde(rename = "type")]
    kind: JointKind,
    /// The second may be `NO_SLOT`, which attaches the joint to the scene.
    bodies: [Slot; 2],
    /// For a joint with a length: the anchor on each body, in that entity's local space.
    ends: [[f64; 2]; 2],
    /// The `x` and `y` that the joint was created with.
    first_place: Option<[f64; 2]>,
    /// From a saved game, with the number of the load.
    rest: Option<(RestPose, u32)>,
    length: Option<f64>,
    lower: Option<f64>,
    upper: Option<f64>,
    motor_speed: Option<f64>,
    motor_force: Option<f64>,
    frequency: f64,
    damping: f64,
    collide: bool,
}

/// Ties a joint entity to its Rapier joint, which exists only while its bodies are in the space.
#[derive(Clone)]
pub struct JointLink {
    pub slot: Slot,
    pub spec_generation: u64,
    instance: Option<JointInstance>,
    is_new: bool,
    applied_rest: Option<(RestPose, u32)>,
}

/// A Rapier joint, and what it was built from.
#[derive(Clone)]
struct JointInstance {
    handle: ImpulseJointHandle,
    bodies: [Option<RigidBodyHandle>; 2],
    /// The fixed body that stands in for the scene.
    ground: Option<RigidBodyHandle>,
    spec: Arc<JointSpec>,
    /// The joint entity's position and rotation.
    state: (DVec2, f64),
    /// The joint's local frames: on the second body, then on the first.
    frames: [Pose; 2],
    first_length: f64,
    /// That of its first body.
    time_scale: f64,
}

impl Space {
    pub fn sync_joints(&mut self, world: &World) {
        for link in &mut self.joints {
            let spec = &world.physics.joints[&link.slot].1;
            link.sync_from_world(
                world,
                &mut self.rapier.0,
                spec,
                spec.bodies.map(|slot| self.links.get(slot).map(|link| link.handle)),
            );
        }
    }
}

impl JointLink {
    pub fn new(slot: Slot, spec_generation: u64) -> Self {
        Self { slot, spec_generation, instance: None, is_new: true, applied_rest: None }
    }

    pub fn first_length(&self) -> Option<f64> {
        self.instance
            .as_ref()
            .filter(|instance| instance.spec.has_length())
            .map(|instance| instance.first_length)
    }

    pub fn rest_pose(&self) -> Option<RestPose> {
        let JointInstance { frames: [a, b], first_length, .. } = self.instance.as_ref()?;
        let [a, b] = [a, b].map(|frame| {
            [frame.translation.x, frame.translation.y, libm::atan2(frame.rotation.im, frame.rotation.re)]
        });
        Some([a[0], a[1], a[2], b[0], b[1], b[2], *first_length])
    }

    pub fn bodies(&self) -> impl Iterator<Item = RigidBodyHandle> {
        self.instance.iter().flat_map(|instance| instance.bodies).flatten()
    }

    pub fn prepare(&self, rapier: &mut PhysicsWorld) {
        self.instance
            .iter()
            .filter(|instance| instance.spec.kind == JointKind::Rope)
            .for_each(|rope| rope.stiffen_if_taut(rapier));
        // However slow a motor is, its bodies must not fall asleep.
        let driven = self
            .instance
            .iter()
            .filter(|instance| instance.spec.motor_speed.is_some_and(|speed| speed != 0.0));
        for body in driven.flat_map(|instance| instance.bodies).flatten() {
            rapier.bodies[body].wake_up(true);
        }
    }

    pub fn remove_joint(&mut self, rapier: &mut PhysicsWorld) {
        if let Some(instance) = self.instance.take() {
            rapier.remove_impulse_joint(instance.handle);
            instance.refresh_contacts(rapier);
            instance.ground.and_then(|ground| rapier.remove_body(ground));
        }
    }

    fn sync_from_world(
        &mut self,
        world: &World,
        rapier: &mut PhysicsWorld,
        spec: &Arc<JointSpec>,
        bodies: [Option<RigidBodyHandle>; 2],
    ) {
        let state =
            (world.pair(self.slot, Field::X, Field::Y), world.columns.get(self.slot, Field::Rotation));
        // Moving a joint that is attached to the scene moves that anchor. Moving any other rebuilds it.
        let holds = |instance: &JointInstance| {
            (instance.bodies, instance.spec.kind, instance.spec.ends) == (bodies, spec.kind, spec.ends)
                && (instance.state == state || instance.ground.is_some())
        };
        if !self.instance.as_ref().is_some_and(holds) {
            self.remove_joint(rapier);
            // A mouse joint grabs at its creation point, even if the pointer has moved later in the same tick.
            let grip = spec.first_place.filter(|_| self.is_new && spec.kind == JointKind::Mouse);
            self.instance =
                self.make(world, rapier, spec, bodies, (grip.map_or(state.0, DVec2::from), state.1));
            self.instance.iter().for_each(|instance| instance.refresh_contacts(rapier));
            self.is_new = false;
        }
        let time_scale = time_scale_of(world, spec);
        let rest = spec.rest.filter(|_| spec.rest != self.applied_rest);
        let Some(instance) = self.instance.as_mut().filter(|instance| {
            (instance.state, instance.time_scale) != (state, time_scale)
                || rest.is_some()
                || !Arc::ptr_eq(&instance.spec, spec)
        }) else {
            return;
        };
        if let Some((pose, _)) = rest {
            instance.frames = [0, 3].map(|at| Pose::new(DVec2::new(pose[at], pose[at + 1]), pose[at + 2]));
            (instance.first_length, self.applied_rest) = (pose[6], rest);
        }
        if instance.ground.is_some() {
            instance.frames[0] = decomposed_transform(world, self.slot).pose();
        }
        if instance.spec.collide != spec.collide {
            instance.refresh_contacts(rapier);
        }
        (instance.spec, instance.state, instance.time_scale) = (Arc::clone(spec), state, time_scale);
        if let Some(joint) = rapier.impulse_joints.get_mut(instance.handle, true) {
            joint.data = spec.at_pace(time_scale).build(instance.frames, instance.first_length);
            if spec.is_braked() {
                let [first, second] =
                    [joint.body1(), joint.body2()].map(|body| rapier.bodies[body].position());
                joint.data.local_frame1 = first.inv_mul(&(second * instance.frames[1]));
            }
        }
    }

    fn make(
        &self,
        world: &World,
        rapier: &mut PhysicsWorld,
        spec: &Arc<JointSpec>,
        bodies: [Option<RigidBodyHandle>; 2],
        state: (DVec2, f64),
    ) -> Option<JointInstance> {
        let first = bodies[0].filter(|_| bodies[1].is_some() || spec.bodies[1] == NO_SLOT)?;
        let ground = bodies[1].is_none().then(|| rapier.insert_body(RigidBodyBuilder::fixed()));
        let (handles, mut own) =
            ([first, bodies[1].or(ground)?], decomposed_transform(world, self.slot).pose());
        if state.0 != world.pair(self.slot, Field::X, Field::Y) {
            own.translation = clamp_to_world(world.to_scene(world.tree.parent(self.slot), state.0));
        }
        let holds = [1, 0].map(|end| match spec.has_length() && bodies[end].is_some() {
            true => Pose::from_translation(clamp_to_world(
                world.to_scene(spec.bodies[end], spec.ends[end].into()),
            )),
            false => own,
        });
        let frames = [0, 1].map(|end| rapier.bodies[handles[1 - end]].position().inv_mul(&holds[end]));
        let first_length = holds[0].translation.distance(holds[1].translation);
        let time_scale = time_scale_of(world, spec);
        let handle = rapier.insert_impulse_joint(
            handles[1],
            first,
            spec.at_pace(time_scale).build(frames, first_length),
        );
        Some(JointInstance {
            handle,
            bodies,
            ground,
            spec: Arc::clone(spec),
            state,
            frames,
            first_length,
            time_scale,
        })
    }
}

/// A stopped body is fixed, so its joints may as well run at the usual pace.
fn time_scale_of(world: &World, spec: &JointSpec) -> f64 {
    Some(world.time_scales.of(spec.bodies[0])).filter(|scale| *scale > 0.0).unwrap_or(1.0)
}

impl JointInstance {
    /// A rope's limit creeps under load, so a taut rope becomes a distance joint for this step.
    fn stiffen_if_taut(&self, rapier: &mut PhysicsWorld) {
        let Some(joint) = rapier.impulse_joints.get(self.handle) else { return };
        let [(from, from_speed), (to, to_speed)] =
            [(joint.body1(), 0), (joint.body2(), 1)].map(|(body, end)| {
                let point = rapier.bodies[body].position() * self.frames[end].translation;
                (point, rapier.bodies[body].velocity_at_point(point))
            });
        let (along, span) = (to - from).normalize_and_length();
        let is_stiffened = joint.data.motor(JointAxis::LinX).is_some();
        let slack = self.spec.length.unwrap_or(self.first_length) - span;
        let is_stretched = slack < if is_stiffened { 0.0 } else { -ROPE_TOLERANCE }
            && (to_speed - from_speed).dot(along) > -ROPE_SLACKENING_SPEED;
        if is_stretched != is_stiffened
            && let Some(joint) = rapier.impulse_joints.get_mut(self.handle, false)
        {
            let kind = if is_stretched { JointKind::Distance } else { JointKind::Rope };
            joint.data = JointSpec { kind, ..*self.spec }.build(self.frames, self.first_length);
        }
    }

    /// Forces contacts to be recomputed, since only then does Rapier check whether jointed bodies collide.
    fn refresh_contacts(&self, rapier: &mut PhysicsWorld) {
        let [Some(first), Some(_)] = self.bodies else { return };
        for &handle in rapier.bodies.get(first).map_or(&[][..], RigidBody::colliders) {
            let collider = &mut rapier.colliders[handle];
            collider.set_shape(collider.shared_shape().clone());
        }
    }
}

impl JointSpec {
    fn at_pace(&self, scale: f64) -> Self {
        let (motor_speed, motor_force) = (
            self.motor_speed.map(|speed| speed * scale),
            self.motor_force.map(|force| force * scale * scale),
        );
        Self { motor_speed, motor_force, frequency: self.frequency * scale, ..*self }
    }

    fn has_length(&self) -> bool {
        matches!(self.kind, JointKind::Distance | JointKind::Rope | JointKind::Spring)
    }

    fn is_rigid(&self) -> bool {
        !matches!(self.kind, JointKind::Spring | JointKind::Mouse)
    }

    /// A motor creeps under load, so one with zero speed and unlimited force becomes a weld at the current pose.
    fn is_braked(&self) -> bool {
        matches!(self.kind, JointKind::Revolute | JointKind::Prismatic)
            && (self.motor_speed, self.motor_force) == (Some(0.0), None)
    }

    fn build(&self, [first, second]: [Pose; 2], first_length: f64) -> GenericJoint {
        let locked = match self.kind {
            _ if self.is_braked() => JointAxesMask::LOCKED_FIXED_AXES,
            JointKind::Revolute => JointAxesMask::LOCKED_REVOLUTE_AXES,
            JointKind::Prismatic => JointAxesMask::LOCKED_PRISMATIC_AXES,
            JointKind::Weld => JointAxesMask::LOCKED_FIXED_AXES,
            _ => JointAxesMask::empty(),
        };
        let coupled = if self.has_length() { JointAxesMask::LIN_AXES } else { JointAxesMask::empty() };
        let joint =
            GenericJointBuilder::new(locked).coupled_axes(coupled).local_frame1(first).local_frame2(second);
        let (mut joint, length) =
            (joint.contacts_enabled(self.collide).build(), self.length.unwrap_or(first_length));
        let spring = |joint: &mut GenericJoint, axis, rest: f64, hertz: f64, damping: f64| {
            joint.set_motor_position(axis, rest, TAU * hertz * (TAU * hertz), 2.0 * damping * TAU * hertz);
            joint.set_motor_max_force(axis, self.motor_force.unwrap_or(f64::MAX));
        };
        match self.kind {
            JointKind::Revolute => self.drive(&mut joint, JointAxis::AngX, 1f64.to_radians(), 180.0),
            JointKind::Prismatic => self.drive(&mut joint, JointAxis::LinX, 1.0, f64::MAX),
            JointKind::Weld => {}
            JointKind::Distance => spring(
                joint.set_limits(JointAxis::LinX, [0.0, length]),
                JointAxis::LinX,
                length,
                ROD_HERTZ,
                1.0,
            ),
            JointKind::Rope => _ = joint.set_limits(JointAxis::LinX, [0.0, length]),
            JointKind::Spring => spring(&mut joint, JointAxis::LinX, length, self.frequency, self.damping),
            JointKind::Mouse => {
                [JointAxis::LinX, JointAxis::LinY]
                    .into_iter()
                    .for_each(|axis| spring(&mut joint, axis, 0.0, self.frequency, self.damping));
            }
        }
        joint
    }

    /// Sets the limits and the motor. `unit` converts the script's units to Rapier's.
    fn drive(&self, joint: &mut GenericJoint, axis: JointAxis, unit: f64, furthest: f64) {
        if self.lower.or(self.upper).is_some() {
            let [lower, upper] = [self.lower.unwrap_or(-furthest), self.upper.unwrap_or(furthest)]
                .map(|end| end.clamp(-furthest, furthest));
            joint.set_limits(axis, [lower.min(upper) * unit, upper.max(lower) * unit]);
        }
        if let Some(speed) = self.motor_speed {
            joint
                .set_motor_velocity(axis, speed * unit, MOTOR_GAIN)
                .set_motor_max_force(axis, self.motor_force.unwrap_or(f64::MAX));
        }
    }
}

impl Space {
    /// For each jointed dynamic body, the solver substeps needed to keep its joints from stretching.
    ///
    /// The solver propagates a load by one joint per substep, and less of it through a light body. So each connected
    /// component of rigid joints gets sqrt(body count * total mass / lightest mass) substeps per 1/60 s.
    pub fn substeps_for_joints(&self) -> HashMap<RigidBodyHandle, f64> {
        let bodies = &self.rapier.0.bodies;
        let mut neighbours: BTreeMap<_, Vec<RigidBodyHandle>> = BTreeMap::new();
        for instance in self
            .joints
            .iter()
            .filter_map(|link| link.instance.as_ref())
            .filter(|instance| instance.spec.is_rigid())
        {
            if let [Some(a), Some(b)] =
                instance.bodies.map(|body| body.filter(|&body| bodies[body].is_dynamic()))
            {
                neighbours.entry(a.into_raw_parts()).or_default().push(b);
                neighbours.entry(b.into_raw_parts()).or_default().push(a);
            }
        }
        let mut substeps = HashMap::new();
        while let Some(&(index, generation)) = neighbours.keys().next() {
            let mut pending = vec![RigidBodyHandle::from_raw_parts(index, generation)];
            let (mut assembly, mut total, mut lightest) = (HashSet::new(), 0.0, f64::MAX);
            while let Some(body) = pending.pop() {
                pending.extend(neighbours.remove(&body.into_raw_parts()).unwrap_or_default());
                if assembly.insert(body) {
                    (total, lightest) = (total + bodies[body].mass(), lightest.min(bodies[body].mass()));
                }
            }
            let wanted = (total / lightest.max(1e-9) * assembly.len() as f64).sqrt()
                * self.rapier.0.integration_parameters.dt
                * 60.0;
            substeps.extend(assembly.into_iter().map(|body| (body, wanted)));
        }
        substeps
    }

    /// Each joint's two anchors, in scene space.
    pub fn joint_anchors(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let rapier = &self.rapier.0;
        rapier.impulse_joints().map(|(_, joint)| {
            let ends =
                [(joint.body1(), joint.data.local_anchor1()), (joint.body2(), joint.data.local_anchor2())];
            ends.map(|(body, anchor)| rapier.bodies[body].position() * anchor)
        })
    }
}
