//! Which entities are the members of a group, and the room that each takes.

use glam::DVec2;
use rapier2d::parry::bounding_volume::Aabb;

use super::hit_shape::{HitShape, hit_box, hit_shape};
use crate::world::{Container, Field, NO_SLOT, Slot, World, flag, physics};

/// Boxes are clamped to this, so that their areas stay finite.
const FARTHEST: f64 = 1e15;

#[derive(Clone, Copy)]
pub struct Member {
    /// Covers its shape, and the thickness of a line.
    pub bounds: Aabb,
    displacement: DVec2,
    pub slot: Slot,
    /// Whether `bounds` is its very shape. For most it is, and they need no further test.
    pub is_upright_box: bool,
}

impl Member {
    /// `None` if it has no shape. `dt` is at least the length of the tick.
    pub fn of(world: &World, slot: Slot, dt: f64) -> Option<Self> {
        let shape = hit_shape(world, slot)?;
        let (low, high) = shape.bounds();
        let is_upright_box = matches!(shape, HitShape::Box([a, b, c, d]) if a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x);
        let margin = match shape {
            _ if is_upright_box => 0.0,
            HitShape::Line(_) => {
                let line = world.components.shapes.get(&slot).map_or(0.0, |line| line.style.thickness);
                let matrix = world.scene_transform(slot).matrix2;
                f64::from(line) / 2.0 * (matrix.x_axis.length() + matrix.y_axis.length())
            }
            // Rounding must not put a point that the exact tests accept outside the box.
            _ => low.abs().max(high.abs()).max_element() * 1e-12,
        };
        let (bounds, displacement) =
            (bounded_box(low - margin, high + margin), displacement_of(world, slot, dt));
        Some(Self { bounds, displacement, slot, is_upright_box })
    }

    /// Covers `bounds`, and where it was when the tick began.
    pub fn reach(&self) -> Aabb {
        match self.displacement {
            DVec2::ZERO => self.bounds,
            displacement => swept_box(self.bounds.mins, self.bounds.maxs, displacement),
        }
    }
}

/// Whether two boxes touch. It has no branch, since the answer is hard to predict.
#[inline]
pub fn meet(a: &Aabb, b: &Aabb) -> bool {
    (a.mins.x <= b.maxs.x) & (a.mins.y <= b.maxs.y) & (b.mins.x <= a.maxs.x) & (b.mins.y <= a.maxs.y)
}

/// Tests many members before it visits any, so that the tests need no branch either.
#[inline]
pub fn for_each_that(members: &[Member], test: impl Fn(&Member) -> bool, mut visit: impl FnMut(&Member)) {
    for some in members.chunks(64) {
        let mut passed =
            (0..).zip(some).fold(0u64, |bits, (bit, member)| bits | u64::from(test(member)) << bit);
        while passed != 0 {
            visit(&some[passed.trailing_zeros() as usize]);
            passed &= passed - 1;
        }
    }
}

pub fn bounded_box(low: DVec2, high: DVec2) -> Aabb {
    let bounded = |corner: DVec2| corner.max(DVec2::splat(-FARTHEST)).min(DVec2::splat(FARTHEST));
    Aabb::new(bounded(low), bounded(high))
}

/// The box around a box that has just moved by `displacement`, and around where it came from.
pub fn swept_box(low: DVec2, high: DVec2, displacement: DVec2) -> Aabb {
    bounded_box(low.min(low - displacement), high.max(high - displacement))
}

/// Whether queries test its children instead, because it has no shape of its own.
pub fn is_container(world: &World, slot: Slot) -> bool {
    match world.kind(slot).spec().container {
        Container::Never => false,
        Container::WithoutSize => {
            world.columns.get(slot, Field::Width) == 0.0 && hit_box(world, slot).is_none()
        }
        Container::Always => true,
    }
}

/// Whether it and its descendants are left out of the groups above it.
pub fn is_apart(world: &World, slot: Slot) -> bool {
    world.tree.has(slot, flag::PART) || world.kind(slot).is_layer()
}

/// In tree order, with or without a shape. An entity that is not a container is its own only member.
pub fn member_slots(world: &World, group: Slot) -> impl Iterator<Item = Slot> {
    let mut next = group;
    std::iter::from_fn(move || {
        while next != NO_SLOT {
            let slot = next;
            let (is_apart, is_container) =
                (slot != group && is_apart(world, slot), is_container(world, slot));
            next = world.tree.after(slot, group, is_container && !is_apart);
            if !is_container && !is_apart {
                return Some(slot);
            }
        }
        None
    })
}

/// Its displacement in a tick of length `dt`, from its velocity or its physics body.
pub fn displacement_of(world: &World, slot: Slot, dt: f64) -> DVec2 {
    let velocity = world.pair(slot, Field::VelocityX, Field::VelocityY);
    if world.tree.has(slot, flag::SIMULATED) {
        return physics::body_displacement(world, slot);
    } else if velocity == DVec2::ZERO {
        return DVec2::ZERO;
    }
    let parent = world.tree.parent(slot);
    let is_top = parent == NO_SLOT || world.kind(parent).is_layer();
    dt * world.time_scales.of(slot)
        * if is_top { velocity } else { world.scene_transform(parent).transform_vector2(velocity) }
}
