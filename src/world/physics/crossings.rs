//! Continuous collision detection for the cases that Rapier's misses.
//!
//! Rapier finds contacts only at the poses between steps. Its CCD stops a fast body at fixed colliders, and a bullet at
//! most others. For the rest, after each step, every fast collider is swept against those near its path, using their
//! relative motion (`passage.rs`), and the impacts are handled in time order. A pair that does not collide, such as
//! one with a sensor, only reports a contact. A dynamic body that has gone too deep for the solver to recover is moved
//! back to the point of impact with its velocity unchanged, so that the next step resolves the collision.

use glam::DVec2;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier2d::prelude::*;
use rustc_hash::FxHashMap;

use super::crowding::can_meet;
use super::passage::{Meeting, Passage};
use super::space::{ONE_WAY, Space, offset_of, slot_of};
use super::{Hit, Motion, Touches};

/// A body that has tunnelled, and the position to move it back to. The next step resolves the collision from there.
type Stop = (RigidBodyHandle, DVec2);

fn are_solid(a: &Passage, b: &Passage) -> bool {
    !a.collider.is_sensor()
        && !b.collider.is_sensor()
        && (a.link.motion() == Motion::Dynamic || b.link.motion() == Motion::Dynamic)
}

/// The deepest penetration from which Rapier still pushes the dynamic body out on the correct side.
fn allowed_depth(loose: &Passage, other: &Passage) -> f64 {
    match other.link.motion() {
        Motion::Dynamic => (loose.thickness() + other.thickness()) / 2.0,
        _ => loose.thickness() / 4.0,
    }
}

/// Where to move `loose` back to, if it has tunnelled. `normal` points from `loose` to `other`.
fn stop_of(loose: &Passage, other: &Passage, time: f64, normal: DVec2) -> Option<Stop> {
    let onwards = other.body_at(1.0) * other.body_at(time).inverse();
    let (carried, normal) = (onwards * loose.body_at(time).translation, onwards.rotation * normal);
    let depth = (loose.body_at(1.0).translation - carried).dot(normal);
    let is_pushable = other.link.motion() == Motion::Dynamic;
    let has_tunnelled = depth > allowed_depth(loose, other)
        && (other.collider.user_data & ONE_WAY == 0 || normal.y > 0.5)
        && !loose.only_grazes(other);
    // Two fast dynamic bodies both rewind to the impact. Otherwise only this one moves, relative to the other.
    let place = if is_pushable && other.is_fast() { loose.body_at(time).translation } else { carried };
    has_tunnelled.then_some((loose.link.handle, place))
}

impl Space {
    fn fast_passages(&self) -> impl Iterator<Item = Passage<'_>> {
        let (rapier, moving) =
            (&self.rapier.0, self.links.iter().filter(|link| link.motion() != Motion::Fixed));
        moving
            .flat_map(move |link| {
                rapier.bodies[link.handle].colliders().iter().map(move |&own| Passage::new(rapier, link, own))
            })
            .filter(Passage::is_fast)
    }

    /// Returns the bodies that have tunnelled, and adds the impacts that block nothing to `touches`.
    pub fn find_crossings(&self, touches: &mut Touches) -> Vec<Stop> {
        let (rapier, fast) = (&self.rapier.0, Vec::from_iter(self.fast_passages()));
        if fast.is_empty() {
            return Vec::new();
        }
        let links: FxHashMap<_, _> = self.links.iter().map(|link| (link.slot, link)).collect();
        let bounds: Vec<Aabb> = fast.iter().map(Passage::bounds).collect();
        let among_fast = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
        let mut stops = Vec::new();
        for (own, bounds) in fast.iter().zip(&bounds) {
            let near =
                rapier.intersect_aabb_conservative(*bounds, QueryFilter::new()).map(|(handle, _)| handle);
            let mut near: Vec<_> = near
                .chain(among_fast.intersect_aabb(bounds).map(|index| fast[index as usize].handle))
                .filter(|&other| can_meet(rapier, own.collider, &rapier.colliders[other]))
                .collect();
            near.sort_unstable_by_key(|handle| handle.into_raw_parts());
            near.dedup();
            let others = near
                .into_iter()
                .map(|other| Passage::new(rapier, links[&slot_of(&rapier.colliders[other])], other));
            let mut meetings: Vec<_> = others
                .filter(|other| match are_solid(own, other) {
                    true if own.link.motion() == Motion::Dynamic => self.may_have_tunnelled(own, other),
                    // A fast dynamic body finds this pair in its own iteration.
                    true => !other.is_fast() && self.may_have_tunnelled(other, own),
                    false => touches.is_listener(own.link.slot) || touches.is_listener(other.link.slot),
                })
                .filter_map(|other| Some((own.meet(&other)?, other)))
                .collect();
            meetings.sort_by(|a, b| a.0.time.total_cmp(&b.0.time));
            for (Meeting { time, point, normal }, other) in meetings {
                if !are_solid(own, &other) {
                    let is_sensed = own.collider.is_sensor() || other.collider.is_sensor();
                    let normal = if is_sensed { DVec2::ZERO } else { DVec2::ZERO - normal };
                    touches.add_both_ways(
                        own.link.slot,
                        Hit { slot: other.link.slot, point, normal, amount: 0.0 },
                    );
                } else if own.link.motion() != Motion::Dynamic {
                    stops.extend(stop_of(&other, own, time, -normal));
                } else if let Some(stop) = stop_of(own, &other, time, normal) {
                    stops.push(stop);
                    break;
                }
            }
        }
        stops
    }

    fn may_have_tunnelled(&self, loose: &Passage, other: &Passage) -> bool {
        let mut joints = self.rapier.0.impulse_joints.joints_between(loose.link.handle, other.link.handle);
        other.link.motion() != Motion::Fixed
            && loose.collider.user_data & ONE_WAY == 0
            && loose.way.distance(other.way) + other.swing() > allowed_depth(loose, other)
            && joints.all(|(_, joint)| joint.data.contacts_enabled)
    }

    /// A last safeguard: casts a ray along the path of each fast dynamic collider's centre of mass, and returns the
    /// bodies for which that entered a fixed collider. Jointed bodies are exempt.
    pub fn find_escapes(&self) -> Vec<Stop> {
        let is_firm = |_, other: &Collider| other.user_data & ONE_WAY == 0;
        let escape = |own: Passage| {
            let middle = offset_of(own.collider) * own.collider.mass_properties().local_com;
            let (from, to) = (own.link.start * middle, own.body_at(1.0) * middle);
            let (heading, length) = (to - from).normalize_and_length();
            let filter = QueryFilter::only_fixed().exclude_sensors().groups(own.collider.collision_groups());
            let (_, free) =
                self.rapier.0.cast_ray(&Ray::new(from, heading), length, true, filter.predicate(&is_firm))?;
            let back = length - (free - own.thickness() / 2.0).max(0.0);
            let is_joined = self.rapier.0.impulse_joints.attached_joints(own.link.handle).next().is_some();
            (free > 0.0 && !is_joined)
                .then(|| (own.link.handle, own.body_at(1.0).translation - heading * back))
        };
        let is_loose = |own: &Passage| {
            own.link.motion() == Motion::Dynamic
                && !own.collider.is_sensor()
                && own.collider.shape().is_convex()
        };
        self.fast_passages().filter(is_loose).filter_map(escape).collect()
    }
}
