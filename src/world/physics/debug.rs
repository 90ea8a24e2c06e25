//! Debug lines for a scene's colliders, joints and hit boxes.

use glam::DVec2;

use super::sweep::outlines;
use crate::world::collision::shapes::LocalShape;
use crate::world::{Slot, World, collision, render_flags};

/// Indexed by `BodyType`: dynamic, kinematic, fixed and character. Red is in the lowest byte.
const COLORS: [u32; 4] = [0xff50_a0ff, 0xffff_c060, 0xff70_ff70, 0xffff_70ff];
const SENSOR: u32 = 0xff40_ffff;
const JOINT: u32 = 0xffff_ffff;
const HIT_BOX: u32 = 0xff50_50ff;

/// If the scene shows its shapes, calls `draw` with each line's end points in scene space and its colour.
pub fn trace_shapes(world: &World, scene: Slot, mut draw: impl FnMut([DVec2; 2], u32)) {
    if !world.physics.settings.get(&scene).is_some_and(|(_, is_shown)| *is_shown) {
        return;
    }
    let mut trace = |corners: &[DVec2], is_closed: bool, color: u32| {
        let way_back = corners.last().zip(corners.first()).filter(|_| is_closed && corners.len() > 2);
        corners
            .array_windows()
            .copied()
            .chain(way_back.map(|(a, b)| [*a, *b]))
            .for_each(|ends| draw(ends, color));
    };
    for slot in world.tree.subtree(scene).filter(|&slot| world.has_render_flag(slot, render_flags::HIT_BOX)) {
        if let Some(part) =
            collision::hit_box(world, slot).and_then(|desc| collision::local_shape(world, slot, desc))
        {
            let corners: Vec<DVec2> =
                part.corners().into_iter().map(|corner| world.to_scene(slot, corner)).collect();
            trace(&corners, !matches!(part, LocalShape::Chain(_)), HIT_BOX);
        }
    }
    let Some(space) = world.physics.spaces.get(&scene) else { return };
    for link in space.links.all() {
        let color = if link.spec.sensor { SENSOR } else { COLORS[link.spec.body_type as usize] };
        for collider in
            space.rapier.0.bodies[link.handle].colliders().iter().map(|&own| &space.rapier.0.colliders[own])
        {
            outlines(collider.shape(), collider.position(), None)
                .iter()
                .for_each(|outline| trace(outline, true, color));
        }
    }
    for [a, b] in space.joint_anchors() {
        trace(&[a, b], false, JOINT);
        [a, b]
            .into_iter()
            .for_each(|centre| trace(&LocalShape::Circle { centre, radius: 3.0 }.corners(), true, JOINT));
    }
}
