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
const PAIRS_FOR_EACH_SHAPE: usize = 20;
/// The limit on all overlapping pairs. Rapier also tracks those that are filtered out, though far more cheaply.
const BASE_NEIGHBOURS: usize = 4_000_000;
const JOINTS_OF_A_BODY: usize = 1000;

/// Which limit was exceeded.
pub enum Excess {
    Contacts,
    Neighbours,
    Joints,
}

/// An exceeded limit. `slot` is one of too many overlapping bodies, or a body with too many joints.
pub struct Crowd {
    pub slot: Slot,
    pub place: DVec2,
    pub excess: Excess,
    pub most: usize,
}

/// Whether Rapier makes a pair of two colliders when they are close.
pub fn can_meet(rapier: &PhysicsWorld, a: &Collider, b: &Collider) -> bool {
    let is_fixed = |collider: &Collider| collider.parent().is_none_or(|body| rapier.bodies[body].is_fixed());
    a.collision_groups().test(b.collision_groups())
        && a.parent() != b.parent()
        && !(is_fixed(a) && is_fixed(b))
}

impl Space {
    fn most_pairs(&self) -> usize {
        BASE_PAIRS + PAIRS_FOR_EACH_SHAPE * self.rapier.0.colliders.len()
    }

    fn crowd_at(&self, collider: &Collider) -> Crowd {
        Crowd {
            slot: slot_of(collider),
            place: collider.translation(),
            excess: Excess::Contacts,
            most: self.most_pairs(),
        }
    }

    /// Counts the overlapping pairs among new and teleported bodies. Runs before the step, which could take minutes.
    pub fn refuse_crowded_arrivals(&mut self) -> Result<(), Crowd> {
        self.arrivals.sort_unstable_by_key(|body| body.into_raw_parts());
        self.arrivals.dedup();
        let rapier = &self.rapier.0;
        let bodies = self.arrivals.iter().filter_map(|&body| rapier.bodies.get(body));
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
        if shapes.len().pow(2) / 2 > self.most_pairs() {
            let tree = Bvh::from_iter(
                BvhBuildStrategy::Binned,
                shapes.iter().map(|(_, bounds)| *bounds).enumerate(),
            );
            let (most_neighbours, mut contacts, mut neighbours) = (BASE_NEIGHBOURS + self.most_pairs(), 0, 0);
            let mut worst = (0, 0);
            for (index, (own, bounds)) in shapes.iter().enumerate() {
                let near = tree.intersect_aabb(bounds).map(|other| shapes[other as usize].0);
                let before = neighbours;
                for other in near.filter(|other| other.parent() != own.parent()) {
                    (neighbours, contacts) =
                        (neighbours + 1, contacts + usize::from(can_meet(rapier, own, other)));
                }
                worst = worst.max((neighbours - before, index));
                let (collider, bounds) = shapes[worst.1];
                let crowd = Crowd { place: bounds.center(), ..self.crowd_at(collider) };
                // Each pair is counted twice, once from each collider.
                if contacts / 2 > self.most_pairs() {
                    return Err(crowd);
                } else if neighbours / 2 > most_neighbours {
                    return Err(Crowd { excess: Excess::Neighbours, most: most_neighbours, ..crowd });
                }
            }
        }
        self.arrivals.clear();
        Ok(())
    }

    pub fn refuse_crowded_joints(&self) -> Result<(), Crowd> {
        let mut counts = FxHashMap::<_, usize>::default();
        let joints = self.joints.iter().take_while(|_| self.joints.len() > JOINTS_OF_A_BODY);
        let hub = joints.flat_map(|joint| joint.bodies()).find(|&body| {
            *counts.entry(body).and_modify(|count| *count += 1).or_insert(1) > JOINTS_OF_A_BODY
        });
        match hub.and_then(|hub| self.links.iter().find(|link| link.handle == hub)) {
            Some(link) => Err(Crowd {
                slot: link.slot,
                place: link.start.translation,
                excess: Excess::Joints,
                most: JOINTS_OF_A_BODY,
            }),
            None => Ok(()),
        }
    }

    /// Counts the narrow phase's pairs after a step, to catch bodies that have gathered gradually.
    pub fn refuse_crowded_contacts(&self) -> Result<(), Crowd> {
        let (rapier, pairs) = (&self.rapier.0, &self.rapier.0.narrow_phase);
        let count = pairs.contact_graph().raw_graph().raw_edges().len()
            + pairs.intersection_graph().raw_graph().raw_edges().len();
        if count <= self.most_pairs() {
            return Ok(());
        }
        // Rapier keeps a pair for a while after its colliders separate.
        let is_close = |a: ColliderHandle, b: ColliderHandle| {
            rapier.colliders[a].compute_aabb().intersects(&rapier.colliders[b].compute_aabb())
        };
        let all = pairs.contact_pairs().map(|pair| (pair.collider1, pair.collider2));
        let all = all.chain(pairs.intersection_pairs().map(|(a, b, _)| (a, b)));
        let mut close = all.filter(|&(a, b): &(ColliderHandle, ColliderHandle)| is_close(a, b));
        close.nth(self.most_pairs()).map_or(Ok(()), |(_, b)| Err(self.crowd_at(&rapier.colliders[b])))
    }
}
