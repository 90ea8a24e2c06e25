//! Finds the members of two groups that overlap. No physics is involved.
//!
//! Each member of the smaller group is looked up in the larger one's index. The narrow phase tests the shapes where they
//! are at the end of the tick. To catch tunnelling, a pair with a large relative displacement is also traced backwards:
//! a slab test gives the interval in which their AABBs overlapped, and the exact shapes are tested at evenly spaced
//! times within it.

use glam::DVec2;

use super::hit_shape::{HitShape, hit_shape};
use super::index::{Region, Scope, prepare, search};
use super::members::{displacement_of, for_each_that, meet, member_slots, swept_box};
use crate::world::{Slot, World, flag};

/// How many times are sampled in the interval during which two moving AABBs overlap.
const SAMPLES: u32 = 32;
pub const MAX_PAIRS: usize = 1_000_000;

/// Takes time in proportion to the smaller group.
fn has_more_members(world: &World, first: Slot, second: Slot) -> bool {
    let mut others = member_slots(world, second);
    first != second && member_slots(world, first).any(|_| others.next().is_none())
}

/// The overlapping pairs, in tree order, except that for each member of `first` those that it passed through
/// come first, earliest first. Within one group, each pair is reported once. `None` if there are more than
/// `MAX_PAIRS`.
pub fn overlaps(world: &mut World, first: Slot, second: Slot) -> Option<Vec<[Slot; 2]>> {
    let is_swapped = has_more_members(world, first, second);
    let (listed, searched) = if is_swapped { (second, first) } else { (first, second) };
    prepare(world, Scope::Members(searched));
    let (world, mut met) = (&*world, Vec::new());
    for slot in member_slots(world, listed).take_while(|_| !world.deadline.has_passed()) {
        let Some(own) = SweptShape::of(world, slot) else { continue };
        let region = Region { bounds: swept_box(own.low, own.high, own.displacement), segment: None };
        let place = (first == second).then(|| world.tree.place_of(slot));
        search(world, Scope::Members(searched), &region, |members| {
            for_each_that(
                members,
                |member| meet(&member.reach(), &region.bounds),
                |member| {
                    let is_new = member.slot != slot
                        && place.as_ref().is_none_or(|place| *place < world.tree.place_of(member.slot));
                    let other =
                        (is_new && !world.deadline.has_passed()).then(|| SweptShape::of(world, member.slot));
                    met.extend(other.flatten().and_then(|other| match is_swapped {
                        true => Some(([member.slot, slot], other.time_since_contact(&own)?)),
                        false => Some(([slot, member.slot], own.time_since_contact(&other)?)),
                    }));
                },
            );
        });
        if met.len() > MAX_PAIRS {
            return None;
        }
    }
    if is_swapped {
        world.tree.sort_in_tree_order(&mut met, |(pair, _)| pair[0]);
    }
    for of_one in met.chunk_by_mut(|(a, _), (b, _)| a[0] == b[0]) {
        world.tree.sort_in_tree_order(of_one, |(pair, _)| pair[1]);
        of_one.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
    Some(met.into_iter().map(|(pair, _)| pair).collect())
}

/// A shape at the end of a tick, and its displacement during that tick.
struct SweptShape {
    shape: HitShape,
    displacement: DVec2,
    low: DVec2,
    high: DVec2,
}

impl SweptShape {
    /// `None` if the entity has no shape, or takes no part in this tick.
    fn of(world: &World, slot: Slot) -> Option<Self> {
        let shape = world.tree.has(slot, flag::ACTIVE).then(|| hit_shape(world, slot))??;
        let (low, high) = shape.bounds();
        Some(Self { shape, displacement: displacement_of(world, slot, world.dt), low, high })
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
