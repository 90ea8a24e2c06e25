//! Bodies that lie on one another make a contact for every pair, so their cost grows with the square of their number.
//! Past a limit that no pile comes near, that is refused.

use glam::DVec2;
use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier2d::prelude::*;

use super::space::{Space, slot_of};
use crate::world::Slot;

const BASE_PAIRS: usize = 30_000;
const PAIRS_FOR_EACH_SHAPE: usize = 20;

/// One of too many bodies in one place.
pub struct Crowd {
    pub slot: Slot,
    pub place: DVec2,
    pub most_pairs: usize,
}

/// Whether rapier makes a pair of them when they are near.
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
        Crowd { slot: slot_of(collider), place: collider.translation(), most_pairs: self.most_pairs() }
    }

    /// Before a step, which could take minutes.
    pub fn refuse_crowded_arrivals(&mut self) -> Result<(), Crowd> {
        self.arrivals.sort_unstable_by_key(|body| body.into_raw_parts());
        self.arrivals.dedup();
        let rapier = &self.rapier.0;
        let bodies = self.arrivals.iter().filter_map(|&body| rapier.bodies.get(body));
        let shapes: Vec<(&Collider, Pose)> = bodies
            .flat_map(|body| {
                body.colliders().iter().map(move |&own| (&rapier.colliders[own], *body.position()))
            })
            .collect();
        if shapes.len().pow(2) / 2 > self.most_pairs() {
            let around = |(collider, body): &(&Collider, Pose)| {
                collider
                    .shape()
                    .compute_aabb(&(body * collider.position_wrt_parent().unwrap_or(&Pose::IDENTITY)))
            };
            let bounds: Vec<Aabb> = shapes.iter().map(around).collect();
            let (tree, mut ends) = (Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds), 0);
            let mut worst = (0, 0);
            for (index, (own, _)) in shapes.iter().enumerate() {
                let near = tree.intersect_aabb(&bounds[index]);
                let count = near.filter(|&other| can_meet(rapier, own, shapes[other as usize].0)).count();
                (ends, worst) = (ends + count, worst.max((count, index)));
                if ends / 2 > self.most_pairs() {
                    return Err(Crowd {
                        place: bounds[worst.1].center(),
                        ..self.crowd_at(shapes[worst.1].0)
                    });
                }
            }
        }
        self.arrivals.clear();
        Ok(())
    }

    /// After one, for bodies that have gathered little by little.
    pub fn refuse_crowded_contacts(&self) -> Result<(), Crowd> {
        let (rapier, pairs) = (&self.rapier.0, &self.rapier.0.narrow_phase);
        let count = pairs.contact_graph().raw_graph().raw_edges().len()
            + pairs.intersection_graph().raw_graph().raw_edges().len();
        if count <= self.most_pairs() {
            return Ok(());
        }
        // Rapier keeps a pair for a while after it has parted.
        let is_close = |a: ColliderHandle, b: ColliderHandle| {
            rapier.colliders[a].compute_aabb().intersects(&rapier.colliders[b].compute_aabb())
        };
        let all = pairs.contact_pairs().map(|pair| (pair.collider1, pair.collider2));
        let all = all.chain(pairs.intersection_pairs().map(|(a, b, _)| (a, b)));
        let mut close = all.filter(|&(a, b): &(ColliderHandle, ColliderHandle)| is_close(a, b));
        close.nth(self.most_pairs()).map_or(Ok(()), |(_, b)| Err(self.crowd_at(&rapier.colliders[b])))
    }
}
