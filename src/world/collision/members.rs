//! Which entities are the members of a group, and the room that each takes.

use glam::DVec2;
use rapier2d::parry::bounding_volume::Aabb;

use super::hit_shape::{HitShape, hit_box, hit_shape};
use crate::world::{Container, Field, NO_SLOT, Slot, World, flag, physics};

/// Boxes are clamped to this, so that their areas stay finite.
const FARTHEST: f64 = 1e15;

#[derive(Clone, Copy)]
pub struct Member {
    pub slot: Slot,
    /// Covers its shape, the thickness of a line, and where it was when the tick began.
    pub reach: Aabb,
    /// Its shape, if that is a box that is not rotated. Most are, and need no further test.
    pub upright_box: Option<Aabb>,
}

impl Member {
    /// `None` if it has no shape. `dt` is at least the length of the tick.
    pub fn of(world: &World, slot: Slot, dt: f64) -> Option<Self> {
        let shape = hit_shape(world, slot)?;
        let (low, high) = shape.bounds();
        let (mut thickness, mut upright_box) = (0.0, None);
        match shape {
            HitShape::Box([a, b, c, d]) if a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x => {
                upright_box = Some(Aabb::new(low, high));
            }
            HitShape::Line(_) => {
                let line = world.components.shapes.get(&slot).map_or(0.0, |line| line.style.thickness);
                let matrix = world.scene_transform(slot).matrix2;
                thickness = f64::from(line) / 2.0 * (matrix.x_axis.length() + matrix.y_axis.length());
            }
            _ => {}
        }
        // Rounding must not put a point that the exact tests accept outside the box.
        let (low, high) = (low - thickness - low.abs() * 1e-12, high + thickness + high.abs() * 1e-12);
        Some(Self { slot, reach: swept_box(low, high, displacement_of(world, slot, dt)), upright_box })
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
            let (is_apart, is_container) = (slot != group && is_apart(world, slot), is_container(world, slot));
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
    dt * if is_top { velocity } else { world.scene_transform(parent).transform_vector2(velocity) }
}
