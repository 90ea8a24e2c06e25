//! Limits on overlapping pairs and on joints. Coincident bodies make a contact for every pair, so their cost is
//! quadratic. Past a limit far above what a pile produces, the tick fails with an error instead of stalling.

use glam::DVec2;
use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier2d::prelude::*;
use rustc_hash::FxHashMap;

use super::space::{Space, offset_of, slot_of};
use crate::world::Slot;

const BASE_PAIRS: usize = 30_000;
const PAIRS_PER_COLLIDER: usize = 20;
/// The limit on all overlapping pairs. Rapier also tracks those that are filtered out, though far more cheaply.
const BASE_NEIGHBOURS: usize = 4_000_000;
const MAX_JOINTS_PER_BODY: usize = 1000;

/// Which limit was exceeded.
pub enum LimitKind {
    Contacts,
    Neighbours,
    Joints,
}

/// An exceeded limit. `slot` is one of too many overlapping bodies, or a body with too many joints.
pub struct LimitError {
    pub slot: Slot,
    pub place: DVec2,
    pub excess: LimitKind,
    pub most: usize,
}

/// Whether Rapier makes a pair of two colliders when they are close.
pub fn can_collide(rapier: &PhysicsWorld, a: &Collider, b: &Collider) -> bool {
    let is_fixed = |collider: &Collider| collider.parent().is_none_or(|body| rapier.bodies[body].is_fixed());
    a.collision_groups().test(b.collision_groups())
        && a.parent() != b.parent()
        && !(is_fixed(a) && is_fixed(b))
}

impl Space {
    fn max_pairs(&self) -> usize {
        BASE_PAIRS + PAIRS_PER_COLLIDER * self.rapier.0.colliders.len()
    }

    fn limit_error_at(&self, collider: &Collider) -> LimitError {
        LimitError {
            slot: slot_of(collider),
            place: collider.translation(),
            excess: LimitKind::Contacts,
            most: self.max_pairs(),
        }
    }

    /// Counts the overlapping pairs among new and teleported bodies. Runs before the step, which could take minutes.
    pub fn check_new_pair_limit(&mut self) -> Result<(), LimitError> {
        self.unchecked_bodies.sort_unstable_by_key(|body| body.into_raw_parts());
        self.unchecked_bodies.dedup();
        let rapier = &self.rapier.0;
        let bodies = self.unchecked_bodies.iter().filter_map(|&body| rapier.bodies.get(body));
        let mut shapes: Vec<(&Collider, Aabb)> = Vec::new();
        for (body, &own) in bodies.flat_map(|body| body.colliders().iter().map(move |own| (body, own))) {
            let collider = &rapier.colliders[own];
            let pose = body.position() * offset_of(collider);
            match collider.shape().as_polyline().filter(|_| body.is_dynamic()) {
                Some(line) => {
                    shapes.extend(line.segments().map(|segment| (collider, segment.compute_aabb(&pose))))
                }
                None => shapes.push((collider, collider.shape().compute_aabb(&pose))),
            }
        }
        if shapes.len().pow(2) / 2 > self.max_pairs() {
            let tree = Bvh::from_iter(
                BvhBuildStrategy::Binned,
                shapes.iter().map(|(_, bounds)| *bounds).enumerate(),
            );
            let (most_neighbours, mut contacts, mut neighbours) = (BASE_NEIGHBOURS + self.max_pairs(), 0, 0);
            let mut worst = (0, 0);
            for (index, (own, bounds)) in shapes.iter().enumerate() {
                let near = tree.intersect_aabb(bounds).map(|other| shapes[other as usize].0);
                let before = neighbours;
                for other in near.filter(|other| other.parent() != own.parent()) {
                    (neighbours, contacts) =
                        (neighbours + 1, contacts + usize::from(can_collide(rapier, own, other)));
                }
                worst = worst.max((neighbours - before, index));
                let (collider, bounds) = shapes[worst.1];
                let crowd = LimitError { place: bounds.center(), ..self.limit_error_at(collider) };
                // Each pair is counted twice, once from each collider.
                if contacts / 2 > self.max_pairs() {
                    return Err(crowd);
                } else if neighbours / 2 > most_neighbours {
                    return Err(LimitError { excess: LimitKind::Neighbours, most: most_neighbours, ..crowd });
                }
            }
        }
        self.unchecked_bodies.clear();
        Ok(())
    }

    pub fn check_joint_limit(&self) -> Result<(), LimitError> {
        let mut counts = FxHashMap::<_, usize>::default();
        let joints = self.joints.iter().take_while(|_| self.joints.len() > MAX_JOINTS_PER_BODY);
        let hub = joints.flat_map(|joint| joint.bodies()).find(|&body| {
            *counts.entry(body).and_modify(|count| *count += 1).or_insert(1) > MAX_JOINTS_PER_BODY
        });
        match hub.and_then(|hub| self.links.all().into_iter().find(|link| link.handle == hub)) {
            Some(link) => Err(LimitError {
                slot: link.slot,
                place: link.start.translation,
                excess: LimitKind::Joints,
                most: MAX_JOINTS_PER_BODY,
            }),
            None => Ok(()),
        }
    }

    /// Counts the narrow phase's pairs after a step, to catch bodies that have gathered gradually.
    pub fn check_contact_limit(&self) -> Result<(), LimitError> {
        let (rapier, pairs) = (&self.rapier.0, &self.rapier.0.narrow_phase);
        let count = pairs.contact_graph().raw_graph().raw_edges().len()
            + pairs.intersection_graph().raw_graph().raw_edges().len();
        if count <= self.max_pairs() {
            return Ok(());
        }
        // Rapier keeps a pair for a while after its colliders separate.
        let is_close = |a: ColliderHandle, b: ColliderHandle| {
            rapier.colliders[a].compute_aabb().intersects(&rapier.colliders[b].compute_aabb())
        };
        let all = pairs.contact_pairs().map(|pair| (pair.collider1, pair.collider2));
        let all = all.chain(pairs.intersection_pairs().map(|(a, b, _)| (a, b)));
        let mut close = all.filter(|&(a, b): &(ColliderHandle, ColliderHandle)| is_close(a, b));
        close.nth(self.max_pairs()).map_or(Ok(()), |(_, b)| Err(self.limit_error_at(&rapier.colliders[b])))
    }
}
