//! Finds the members of groups that overlap each other, a point, an area or a ray. No physics is involved.
//!
//! Nothing is kept between queries. The broad phase builds a BVH over the second group's swept AABBs, unless either
//! group is small. The narrow phase tests the shapes where they are at the end of the tick. To catch tunnelling, a
//! pair with a large relative displacement is also traced backwards: a slab test gives the interval in which their
//! AABBs overlapped, and the exact shapes are tested at evenly spaced times within it.

use glam::DVec2;
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::hit_shape::{HitShape, contains, hit_box, hit_shape};
use super::shapes::box_corners;
use crate::world::{Container, Field, NO_SLOT, Slot, World, flag, physics};

/// If either group is no larger than this, testing every pair is faster than building a BVH.
const MAX_BRUTE_FORCE: usize = 8;
/// How many times are sampled in the interval during which two moving AABBs overlap.
const SAMPLES: u32 = 32;
pub const MAX_PAIRS: usize = 1_000_000;

/// Whether queries test its children instead, because it has no shape of its own.
fn is_container(world: &World, slot: Slot) -> bool {
    match world.kind(slot).spec().container {
        Container::Never => false,
        Container::WithoutSize => {
            world.columns.get(slot, Field::Width) == 0.0 && hit_box(world, slot).is_none()
        }
        Container::Always => true,
    }
}

/// The members of `group` that have all of `flags`. An entity that is not a container is its own only member.
fn members(world: &World, group: Slot, flags: u16) -> Vec<(Slot, HitShape)> {
    let (mut members, mut slot) = (Vec::new(), group);
    while slot != NO_SLOT {
        let is_apart = slot != group && (world.tree.has(slot, flag::PART) || world.kind(slot).is_layer());
        let is_container = is_container(world, slot);
        if !is_container && !is_apart && world.tree.has(slot, flags) {
            members.extend(hit_shape(world, slot).map(|shape| (slot, shape)));
        }
        slot = world.tree.after(slot, group, is_container && !is_apart);
    }
    members
}

/// Its displacement in this tick, from its velocity or its physics body.
fn displacement_of(world: &World, slot: Slot) -> DVec2 {
    let velocity = world.pair(slot, Field::VelocityX, Field::VelocityY);
    if world.tree.has(slot, flag::SIMULATED) {
        return physics::body_displacement(world, slot);
    } else if velocity == DVec2::ZERO {
        return DVec2::ZERO;
    }
    let parent = world.tree.parent(slot);
    let is_top = parent == NO_SLOT || world.kind(parent).is_layer();
    world.dt * if is_top { velocity } else { world.scene_transform(parent).transform_vector2(velocity) }
}

/// The overlapping pairs, in tree order, except that for each member of `first` those that it passed through
/// come first, earliest first. Within one group, each pair is reported once. `None` if there are more than
/// `MAX_PAIRS`.
pub fn overlaps(world: &World, first: Slot, second: Slot) -> Option<Vec<[Slot; 2]>> {
    let [ours, theirs] = [first, second].map(|group| {
        let members = members(world, group, flag::ACTIVE).into_iter();
        Vec::from_iter(
            members.map(|(slot, shape)| (slot, SweptShape::new(shape, displacement_of(world, slot)))),
        )
    });
    let boxes: Vec<Aabb> = theirs.iter().map(|(_, mover)| mover.swept_box()).collect();
    let tree = (ours.len().min(theirs.len()) > MAX_BRUTE_FORCE)
        .then(|| Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes));
    let (mut pairs, mut near, mut met) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (slot, shape)) in ours.iter().enumerate().take_while(|_| !world.deadline.has_passed()) {
        near.clear();
        match &tree {
            Some(tree) => near.extend(tree.intersect_aabb(&shape.swept_box())),
            None => near.extend(0..theirs.len() as u32),
        }
        near.sort_unstable();
        let others = near
            .iter()
            .filter(|&&other| first != second || other as usize > index)
            .map(|&other| &theirs[other as usize]);
        let others = others.take_while(|_| !world.deadline.has_passed()).filter(|(other, _)| other != slot);
        met.extend(others.filter_map(|(other, theirs)| Some((shape.time_since_contact(theirs)?, *other))));
        met.sort_by(|a: &(f64, Slot), b| b.0.total_cmp(&a.0));
        pairs.extend(met.drain(..).map(|(_, other)| [*slot, other]));
        if pairs.len() > MAX_PAIRS {
            return None;
        }
    }
    Some(pairs)
}

pub fn members_in(world: &World, group: Slot, corner: DVec2, size: DVec2) -> Vec<Slot> {
    let area = HitShape::Box(box_corners(corner + size / 2.0, size / 2.0));
    let is_in = |(slot, shape): &(Slot, HitShape)| {
        if size == DVec2::ZERO { contains(world, *slot, corner) } else { shape.intersects(&area) }
    };
    members(world, group, flag::ALIVE).into_iter().filter(is_in).map(|(slot, _)| slot).collect()
}

/// The members that a segment hits, nearest first, each with the fraction along the segment.
pub fn members_along(world: &World, group: Slot, from: DVec2, to: DVec2) -> Vec<(Slot, f64)> {
    let members = members(world, group, flag::ALIVE).into_iter();
    let mut met: Vec<_> =
        members.filter_map(|(slot, shape)| Some((slot, shape.cast_segment(from, to)?))).collect();
    met.sort_by(|a, b| a.1.total_cmp(&b.1));
    met
}

/// A shape at the end of a tick, and its displacement during that tick.
struct SweptShape {
    shape: HitShape,
    displacement: DVec2,
    low: DVec2,
    high: DVec2,
}

impl SweptShape {
    fn new(shape: HitShape, displacement: DVec2) -> Self {
        let (low, high) = shape.bounds();
        Self { shape, displacement, low, high }
    }

    /// The AABB of the whole movement, clamped to stay finite.
    fn swept_box(&self) -> Aabb {
        let bounded = |corner: DVec2| corner.max(DVec2::splat(-1e15)).min(DVec2::splat(1e15));
        Aabb::new(
            bounded(self.low.min(self.low - self.displacement)),
            bounded(self.high.max(self.high - self.displacement)),
        )
    }

    /// 0 if they overlap at the end of the tick. If one passed right through the other, the fraction of the tick
    /// since then.
    fn time_since_contact(&self, other: &Self) -> Option<f64> {
        // `least..most` is how far this one can be moved back, on each axis, with the AABBs overlapping.
        let (least, most, displacement) =
            (self.low - other.high, self.high - other.low, self.displacement - other.displacement);
        if least.cmple(DVec2::ZERO).all()
            && most.cmpge(DVec2::ZERO).all()
            && self.shape.intersects(&other.shape)
        {
            return Some(0.0);
        }
        let stride = (most - least).min_element() / 2.0;
        if displacement.length_squared() <= stride * stride {
            return None;
        }
        let (mut first, mut last) = (0.0f64, 1.0f64);
        for axis in 0..2 {
            let [a, b] = [least[axis] / displacement[axis], most[axis] / displacement[axis]];
            (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
        }
        let met_at = |fraction: f64| self.shape.shifted(-displacement * fraction).intersects(&other.shape);
        let mut fractions = (0..SAMPLES)
            .map(|sample| first + (last - first) * (f64::from(sample) + 0.5) / f64::from(SAMPLES));
        // A pair that overlapped at the start of the tick was reported in the previous one.
        (first <= last).then(|| fractions.find(|&fraction| met_at(fraction)))?.filter(|_| !met_at(1.0))
    }
}
