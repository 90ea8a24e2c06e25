//! Finds the members of a group at a point, in a box, near a point or along a segment.

use glam::DVec2;
use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};

use super::hit_shape::{HitShape, contains, hit_shape};
use super::index::{Scope, prepare, search};
use super::members::{Member, bounded_box};
use super::shapes::box_corners;
use crate::world::{Slot, World};

/// A member, and the number that the query sorts by.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Found {
    pub amount: f64,
    /// A number, so that Lua can read both fields from one array.
    pub slot: f64,
}

/// Fills `found` in the order of the amounts that `test` gives, and then in tree order.
fn find(
    world: &mut World,
    group: Slot,
    found: &mut Vec<Found>,
    is_near: impl Fn(&Aabb) -> bool,
    test: impl Fn(&World, &Member) -> Option<f64>,
) {
    prepare(world, Scope::Members(group));
    found.clear();
    search(world, Scope::Members(group), is_near, |member| {
        found.extend(test(world, member).map(|amount| Found { amount, slot: member.slot.into() }));
    });
    // No amount is negative, so its bits sort as it does.
    found.sort_unstable_by_key(|found| found.amount.abs().to_bits());
    for tied in found.chunk_by_mut(|a, b| a.amount == b.amount).filter(|tied| tied.len() > 1) {
        world.tree.sort_in_tree_order(tied, |found| found.slot as Slot);
    }
}

pub fn members_in(world: &mut World, group: Slot, corner: DVec2, size: DVec2, found: &mut Vec<Found>) {
    let area = HitShape::Box(box_corners(corner + size / 2.0, size / 2.0));
    let (low, high) = area.bounds();
    let (exact, around) = (Aabb::new(low, high), bounded_box(low, high));
    let is_in = |world: &World, member: &Member| match member.upright_box {
        _ if size == DVec2::ZERO => contains(world, member.slot, corner),
        Some(upright) => upright.intersects(&exact),
        None => hit_shape(world, member.slot).is_some_and(|shape| shape.intersects(&area)),
    };
    find(world, group, found, |reach| reach.intersects(&around), |world, member| is_in(world, member).then_some(0.0));
}

/// The members whose shapes come within `radius` of a point, nearest first. Those that contain it go by how far their
/// middles are from it.
pub fn members_near(world: &mut World, group: Slot, point: DVec2, radius: f64, found: &mut Vec<Found>) {
    let gap_to = |area: &Aabb| (area.mins - point).max(point - area.maxs).max(DVec2::ZERO).length_squared();
    let rank = |world: &World, member: &Member| {
        let (gap, middle) = match member.upright_box {
            Some(upright) => (gap_to(&upright), upright.center()),
            None => {
                let shape = hit_shape(world, member.slot)?;
                let (gap, (low, high)) = (shape.distance_to(point), shape.bounds());
                (gap * gap, (low + high) / 2.0)
            }
        };
        // Scaled to come before any gap, without a second key to sort by.
        (gap <= radius * radius).then(|| if gap > 0.0 { gap } else { middle.distance_squared(point) * 1e-200 })
    };
    find(world, group, found, |reach| gap_to(reach) <= radius * radius, rank);
}

/// The members that a segment hits, nearest first, each with the fraction along the segment.
pub fn members_along(world: &mut World, group: Slot, from: DVec2, to: DVec2, found: &mut Vec<Found>) {
    let (around, across) = (bounded_box(from.min(to), from.max(to)), (to - from).perp());
    // The separating axes of a box and a segment.
    let is_near = |reach: &Aabb| {
        reach.intersects(&around)
            && (reach.center() - from).dot(across).abs() <= reach.half_extents().dot(across.abs()) * (1.0 + 1e-6)
    };
    find(world, group, found, is_near, |world, member| hit_shape(world, member.slot)?.cast_segment(from, to));
}
