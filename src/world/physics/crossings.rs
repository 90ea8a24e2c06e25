//! What a fast body has passed within one step.
//!
//! Rapier looks at places only between steps. It stops a fast body at fixed ones, and a bullet at all but bullets.
//! For the rest, each fast shape is cast along its way, relative to what it may have met.

use glam::DVec2;
use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier2d::parry::query::{ShapeCastHit, ShapeCastOptions, cast_shapes};
use rapier2d::prelude::*;
use rustc_hash::FxHashMap;

use super::bodies::Link;
use super::crowding::can_meet;
use super::space::{ONE_WAY, Space, slot_of};
use super::{Hit, Motion, Touches};

/// A collider's way in the last step.
struct Passage<'a> {
    handle: ColliderHandle,
    collider: &'a Collider,
    link: &'a Link,
    way: DVec2,
}

impl Passage<'_> {
    fn thickness(&self) -> f64 {
        self.collider.shape().ccd_thickness() * 2.0
    }

    fn start(&self) -> Pose {
        Pose::from_translation(-self.way) * self.collider.position()
    }

    fn bounds(&self) -> Aabb {
        self.collider.compute_aabb().merged(&self.collider.shape().compute_aabb(&self.start()))
    }

    fn is_solid_to(&self, other: &Self) -> bool {
        !self.collider.is_sensor()
            && !other.collider.is_sensor()
            && (self.link.motion() == Motion::Dynamic || other.link.motion() == Motion::Dynamic)
    }

    /// Nothing for two that touched from the start, which rapier knows of.
    fn cast(&self, other: &Self) -> Option<ShapeCastHit> {
        let (own, theirs) = (self.collider.shape(), other.collider.shape());
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let hit =
            cast_shapes(&self.start(), self.way, own, &other.start(), other.way, theirs, options).ok()??;
        (hit.time_of_impact > 0.0).then_some(hit)
    }
}

impl Space {
    /// Adds to `touches` what stops nothing. Returns the bodies that have gone through something solid, each with the
    /// place where it met that, from which the next step will bounce it.
    pub fn find_crossings(&self, touches: &mut Touches) -> Vec<(RigidBodyHandle, DVec2)> {
        let rapier = &self.rapier.0;
        let passage = |link, handle| {
            let (link, collider): (&Link, &Collider) = (link, &rapier.colliders[handle]);
            Passage {
                handle,
                collider,
                link,
                way: rapier.bodies[link.handle].translation() - link.start.translation,
            }
        };
        let moving = self.links.iter().filter(|link| link.motion() != Motion::Fixed);
        let fast: Vec<Passage> = moving
            .flat_map(|link| {
                rapier.bodies[link.handle].colliders().iter().map(move |&own| passage(link, own))
            })
            .filter(|own| own.way.length() > (own.thickness() / 2.0).max(1.0))
            .collect();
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
            let others =
                near.into_iter().map(|other| passage(links[&slot_of(&rapier.colliders[other])], other));
            let mut hits: Vec<_> = others
                .filter(|other| match own.is_solid_to(other) {
                    true => self.may_have_tunnelled(own, other),
                    false => touches.is_listener(own.link.slot) || touches.is_listener(other.link.slot),
                })
                .filter_map(|other| Some((own.cast(&other)?, other)))
                .collect();
            hits.sort_by(|a, b| a.0.time_of_impact.total_cmp(&b.0.time_of_impact));
            for (hit, other) in hits {
                let (way_left, normal) =
                    ((own.way - other.way) * (1.0 - hit.time_of_impact), own.start().rotation * hit.normal1);
                if !own.is_solid_to(&other) {
                    let point = own.start() * hit.witness1 + own.way * hit.time_of_impact;
                    let normal = if own.collider.is_sensor() || other.collider.is_sensor() {
                        DVec2::ZERO
                    } else {
                        normal
                    };
                    touches.add(
                        own.link.slot,
                        Hit { slot: other.link.slot, point, normal: DVec2::ZERO - normal, amount: 0.0 },
                    );
                    touches.add(other.link.slot, Hit { slot: own.link.slot, point, normal, amount: 0.0 });
                } else if way_left.dot(normal) > (own.thickness() + other.thickness()) / 2.0
                    && (other.collider.user_data & ONE_WAY == 0 || normal.y > 0.5)
                {
                    // Both of two fast bodies go back to the same instant. Otherwise only this one is moved.
                    let is_mutual = other.link.motion() == Motion::Dynamic
                        && other.way.length() > other.thickness() / 2.0;
                    let back = if is_mutual { own.way * (1.0 - hit.time_of_impact) } else { way_left };
                    stops.push((own.link.handle, rapier.bodies[own.link.handle].translation() - back));
                    break;
                }
            }
        }
        stops
    }

    fn may_have_tunnelled(&self, own: &Passage, other: &Passage) -> bool {
        let mut joints = self.rapier.0.impulse_joints.joints_between(own.link.handle, other.link.handle);
        own.link.motion() == Motion::Dynamic
            && other.link.motion() != Motion::Fixed
            && own.collider.user_data & ONE_WAY == 0
            && own.way.distance(other.way) > (own.thickness() + other.thickness()) / 2.0
            && joints.all(|(_, joint)| joint.data.contacts_enabled)
    }
}
