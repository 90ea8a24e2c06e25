//! Continuous collision detection for the cases that Rapier's misses.
//!
//! Rapier finds contacts only at the poses between steps. Its CCD stops a fast body at fixed colliders, and a bullet at
//! most others. For the rest, after each step, every fast collider is swept against those near its path, using their
//! relative motion (`swept_collider.rs`), and the impacts are handled in time order. A pair that does not collide, such as
//! one with a sensor, only reports a contact. A dynamic body that has gone too deep for the solver to recover is moved
//! back to the point of impact with its velocity unchanged, so that the next step resolves the collision.

use glam::DVec2;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier2d::prelude::*;

use super::limits::can_collide;
use super::space::{ONE_WAY, Space, offset_of, slot_of};
use super::swept_collider::{Impact, SweptCollider};
use super::{BodyType, ContactEvents, Hit};

/// A body that has tunnelled, and the position to move it back to. The next step resolves the collision from there.
type Rewind = (RigidBodyHandle, DVec2);

fn are_solid(a: &SweptCollider, b: &SweptCollider) -> bool {
    !a.collider.is_sensor()
        && !b.collider.is_sensor()
        && (a.link.body_type() == BodyType::Dynamic || b.link.body_type() == BodyType::Dynamic)
}

/// The deepest penetration from which Rapier still pushes the dynamic body out on the correct side.
fn allowed_depth(dynamic: &SweptCollider, other: &SweptCollider) -> f64 {
    match other.link.body_type() {
        BodyType::Dynamic => (dynamic.thickness() + other.thickness()) / 2.0,
        _ => dynamic.thickness() / 4.0,
    }
}

/// Where to move `dynamic` back to, if it has tunnelled. `normal` points from `dynamic` to `other`.
fn rewind_for(dynamic: &SweptCollider, other: &SweptCollider, time: f64, normal: DVec2) -> Option<Rewind> {
    let onwards = other.body_at(1.0) * other.body_at(time).inverse();
    let (carried, normal) = (onwards * dynamic.body_at(time).translation, onwards.rotation * normal);
    let depth = (dynamic.body_at(1.0).translation - carried).dot(normal);
    let is_pushable = other.link.body_type() == BodyType::Dynamic;
    let has_tunnelled = depth > allowed_depth(dynamic, other)
        && (other.collider.user_data & ONE_WAY == 0 || normal.y > 0.5)
        && !dynamic.only_grazes(other);
    // Two fast dynamic bodies both rewind to the impact. Otherwise only this one moves, relative to the other.
    let place = if is_pushable && other.is_fast() { dynamic.body_at(time).translation } else { carried };
    has_tunnelled.then_some((dynamic.link.handle, place))
}

impl Space {
    fn fast_colliders(&self) -> impl Iterator<Item = SweptCollider<'_>> {
        let (rapier, moving) =
            (&self.rapier.0, self.links.moving().filter(|link| link.body_type() != BodyType::Fixed));
        moving
            .flat_map(move |link| {
                rapier.bodies[link.handle]
                    .colliders()
                    .iter()
                    .map(move |&own| SweptCollider::new(rapier, link, own))
            })
            .filter(SweptCollider::is_fast)
    }

    /// Returns the bodies that have tunnelled, and adds the impacts that block nothing to `contact_events`.
    pub fn find_tunnelling(&self, contact_events: &mut ContactEvents) -> Vec<Rewind> {
        let (rapier, fast) = (&self.rapier.0, Vec::from_iter(self.fast_colliders()));
        if fast.is_empty() {
            return Vec::new();
        }
        let bounds: Vec<Aabb> = fast.iter().map(SweptCollider::bounds).collect();
        let among_fast = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
        let mut rewinds = Vec::new();
        for (own, bounds) in fast.iter().zip(&bounds) {
            let near =
                rapier.intersect_aabb_conservative(*bounds, QueryFilter::new()).map(|(handle, _)| handle);
            let mut near: Vec<_> = near
                .chain(among_fast.intersect_aabb(bounds).map(|index| fast[index as usize].handle))
                .filter(|&other| can_collide(rapier, own.collider, &rapier.colliders[other]))
                .collect();
            near.sort_unstable_by_key(|handle| handle.into_raw_parts());
            near.dedup();
            let others = near.into_iter().filter_map(|other| {
                Some(SweptCollider::new(rapier, self.links.get(slot_of(&rapier.colliders[other]))?, other))
            });
            let mut impacts: Vec<_> = others
                .filter(|other| match are_solid(own, other) {
                    true if own.link.body_type() == BodyType::Dynamic => self.may_have_tunnelled(own, other),
                    // A fast dynamic body finds this pair in its own iteration.
                    true => !other.is_fast() && self.may_have_tunnelled(other, own),
                    false => {
                        contact_events.is_listener(own.link.slot)
                            || contact_events.is_listener(other.link.slot)
                    }
                })
                .filter_map(|other| Some((own.first_impact(&other)?, other)))
                .collect();
            impacts.sort_by(|a, b| a.0.time.total_cmp(&b.0.time));
            for (Impact { time, point, normal }, other) in impacts {
                if !are_solid(own, &other) {
                    let is_sensed = own.collider.is_sensor() || other.collider.is_sensor();
                    let normal = if is_sensed { DVec2::ZERO } else { DVec2::ZERO - normal };
                    contact_events.add_both_ways(
                        own.link.slot,
                        Hit { slot: other.link.slot, point, normal, amount: 0.0 },
                    );
                } else if own.link.body_type() != BodyType::Dynamic {
                    rewinds.extend(rewind_for(&other, own, time, -normal));
                } else if let Some(stop) = rewind_for(own, &other, time, normal) {
                    rewinds.push(stop);
                    break;
                }
            }
        }
        rewinds
    }

    fn may_have_tunnelled(&self, dynamic: &SweptCollider, other: &SweptCollider) -> bool {
        let mut joints = self.rapier.0.impulse_joints.joints_between(dynamic.link.handle, other.link.handle);
        other.link.body_type() != BodyType::Fixed
            && dynamic.collider.user_data & ONE_WAY == 0
            && dynamic.displacement.distance(other.displacement) + other.swing()
                > allowed_depth(dynamic, other)
            && joints.all(|(_, joint)| joint.data.contacts_enabled)
    }

    /// A last safeguard: casts a ray along the path of each fast dynamic collider's centre of mass, and returns the
    /// bodies for which that entered a fixed collider. Jointed bodies are exempt.
    pub fn find_fixed_tunnelling(&self) -> Vec<Rewind> {
        let is_blocking = |_, other: &Collider| other.user_data & ONE_WAY == 0;
        let escape = |own: SweptCollider| {
            let middle = offset_of(own.collider) * own.collider.mass_properties().local_com;
            let (from, to) = (own.link.start * middle, own.body_at(1.0) * middle);
            let (heading, length) = (to - from).normalize_and_length();
            let filter = QueryFilter::only_fixed().exclude_sensors().groups(own.collider.collision_groups());
            let (_, free) = self.rapier.0.cast_ray(
                &Ray::new(from, heading),
                length,
                true,
                filter.predicate(&is_blocking),
            )?;
            let back = length - (free - own.thickness() / 2.0).max(0.0);
            let is_joined = self.rapier.0.impulse_joints.attached_joints(own.link.handle).next().is_some();
            (free > 0.0 && !is_joined)
                .then(|| (own.link.handle, own.body_at(1.0).translation - heading * back))
        };
        let is_dynamic_body = |own: &SweptCollider| {
            own.link.body_type() == BodyType::Dynamic
                && !own.collider.is_sensor()
                && own.collider.shape().is_convex()
        };
        self.fast_colliders().filter(is_dynamic_body).filter_map(escape).collect()
    }
}
