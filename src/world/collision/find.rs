//! Finds the members of a group at a point, in a box, near a point or along a segment.

use glam::DVec2;

use super::hit_shape::{HitShape, contains, hit_shape};
use super::index::{Region, Scope, prepare, search};
use super::members::{Member, bounded_box, for_each_that, meet};
use super::shapes::box_corners;
use crate::world::{Geometry, Slot, World};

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
    region: Region,
    found: &mut Vec<Found>,
    test: impl Fn(&World, &Member) -> Option<f64>,
) {
    prepare(world, Scope::Members(group));
    found.clear();
    search(world, Scope::Members(group), &region, |members| {
        for_each_that(
            members,
            |member| meet(&member.bounds, &region.bounds),
            |member| {
                found.extend(test(world, member).map(|amount| Found { amount, slot: member.slot.into() }));
            },
        );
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
    let is_in = |world: &World, member: &Member| match member.is_upright_box {
        true => true,
        false if size == DVec2::ZERO => contains(world, member.slot, corner),
        false => hit_shape(world, member.slot).is_some_and(|shape| shape.intersects(&area)),
    };
    let region = Region { bounds: bounded_box(low, high), segment: None };
    // A mesh has a box for overlaps, but its triangles for a point.
    let is_mesh =
        |world: &World, slot| size == DVec2::ZERO && world.kind(slot).spec().geometry == Geometry::Mesh;
    find(world, group, region, found, |world, member| {
        let slot = member.slot;
        if is_mesh(world, slot) { contains(world, slot, corner) } else { is_in(world, member) }.then_some(0.0)
    });
}

/// The members whose shapes come within `radius` of a point, nearest first. Those that contain it go by how far their
/// middles are from it.
pub fn members_near(world: &mut World, group: Slot, point: DVec2, radius: f64, found: &mut Vec<Found>) {
    let region = Region { bounds: bounded_box(point - radius, point + radius), segment: None };
    find(world, group, region, found, |world, Member { bounds, slot, is_upright_box, .. }| {
        let gap = match is_upright_box {
            true => (bounds.mins - point).max(point - bounds.maxs).max(DVec2::ZERO).length_squared(),
            false => hit_shape(world, *slot).map(|shape| shape.distance_to(point)).map(|gap| gap * gap)?,
        };
        // Scaled to come before any gap, without a second key to sort by.
        let rank = if gap > 0.0 { gap } else { bounds.center().distance_squared(point) * 1e-200 };
        (gap <= radius * radius).then_some(rank)
    });
}

/// The members that a segment hits, nearest first, each with the fraction along the segment.
pub fn members_along(world: &mut World, group: Slot, from: DVec2, to: DVec2, found: &mut Vec<Found>) {
    let region = Region { bounds: bounded_box(from.min(to), from.max(to)), segment: Some([from, to]) };
    let across = (to - from).perp();
    find(world, group, region, found, |world, Member { bounds, slot, .. }| {
        let is_beside =
            (bounds.center() - from).dot(across).abs() > bounds.half_extents().dot(across.abs()) * 1.001;
        if is_beside { None } else { hit_shape(world, *slot)?.cast_segment(from, to) }
    });
}
