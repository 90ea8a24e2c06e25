//! Removes ghost collisions at the seams between adjacent fixed or kinematic colliders.
//!
//! A dynamic body rests slightly inside its floor, so as it slides it hits the side or corner of the next block.
//! Separate colliders have no adjacency data, so each contact is tested with point probes, against each nearby face:
//!
//! - If the normal leans along a face that the body is outside of, probe just past that end of the face and just below
//!   its surface. Another collider there continues the face, so the corner is internal.
//! - If the normal is the face's own and the body overlaps only the very end of the face, probe just in front of that
//!   end. Another collider there covers the face, so the side is internal.
//!
//! A contact with an internal corner or side is dropped.

use std::sync::OnceLock;

use glam::DVec2;
use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier2d::prelude::*;

use super::BodyType;
use super::bodies::BodyLink;
use super::space::{FIXED_COLLIDER, KINEMATIC_COLLIDER, ONE_WAY};
use super::sweep::outlines;

/// The sine of the smallest angle between a contact's normal and a face's that counts as leaning.
const MIN_LEAN: f64 = 0.01;
/// How far past a face's end to probe, in pixels. A smaller gap between colliders still counts as a seam.
const PROBE_DISTANCE: f64 = 0.5;
/// The probe's depth below the face for a corner contact. A neighbour that is any lower leaves a real corner.
const CORNER_PROBE_DEPTH: f64 = PROBE_DISTANCE * MIN_LEAN / 2.0;
/// The probe's depth for a side contact, where a slope or a slightly lower neighbour also counts.
const SIDE_PROBE_DEPTH: f64 = 0.75;

type LazyBvh = OnceLock<(Bvh, Vec<ColliderHandle>)>;

/// BVHs of the fixed and the kinematic colliders, without sensors. Each is built when a contact first needs it.
#[derive(Clone, Default)]
pub struct SeamIndex {
    fixed: LazyBvh,
    moving: LazyBvh,
}

impl SeamIndex {
    pub fn note_change(&mut self, link: &BodyLink) {
        if link.spec.body_type == BodyType::Fixed {
            self.invalidate_fixed();
        }
    }

    pub fn invalidate_fixed(&mut self) {
        self.fixed.take();
    }

    pub fn invalidate_kinematic(&mut self) {
        self.moving.take();
    }

    pub fn drop_contacts_at_seams(&self, context: &mut ContactModificationContext) {
        let (bodies, colliders) = (context.bodies, context.colliders);
        let is_dynamic_body =
            |body: Option<RigidBodyHandle>| body.is_some_and(|body| bodies[body].is_dynamic());
        let (piece, dynamic, sign) = match [context.rigid_body1, context.rigid_body2].map(is_dynamic_body) {
            [false, true] => (context.collider1, context.collider2, 1.0),
            [true, false] => (context.collider2, context.collider1, -1.0),
            _ => return,
        };
        let Some(contacts) = context.rigid_mut().filter(|contacts| !contacts.solver_contacts.is_empty())
        else {
            return;
        };
        let (normal, area) = (*contacts.normal * sign, colliders[dynamic].compute_aabb());
        // A one-way collider counts only for a body on top of it, and is probed at the surface point `top`.
        let is_covered = |point: DVec2, top: Option<DVec2>| {
            let around = Aabb::new(point, point).loosened(SIDE_PROBE_DEPTH);
            let near =
                [(&self.fixed, true), (&self.moving, false)].into_iter().flat_map(|(pieces, is_fixed)| {
                    let (tree, handles) = pieces.get_or_init(|| index(colliders, is_fixed));
                    let found: Vec<_> = tree.intersect_aabb(&around).collect();
                    found.into_iter().map(|index| handles[index as usize])
                });
            near.filter(|&other| other != piece).filter_map(|other| colliders.get(other)).any(|other| {
                let project = |point| other.shape().project_point(other.position(), point, true);
                other.collision_groups().test(colliders[dynamic].collision_groups())
                    && match other.user_data & ONE_WAY {
                        0 => project(point).is_inside,
                        _ => top.is_some_and(|top| project(top).point.distance(top) < PROBE_DISTANCE / 2.0),
                    }
            })
        };
        let is_at_seam = faces(&colliders[piece], area.loosened(2.0)).into_iter().any(|[from, to]| {
            let along = (to - from).normalize_or_zero();
            let (outwards, lean) = (-along.perp(), normal.dot(along));
            // How far the body's AABB extends behind a point, opposite to a direction.
            let reach = |point: DVec2, direction: DVec2| {
                area.half_extents().dot(direction.abs()) - (area.center() - point).dot(direction)
            };
            if lean.abs() <= MIN_LEAN {
                // The body touches only the very end of a face, where another collider covers it.
                return normal.dot(outwards) > 0.0
                    && [(from, -along), (to, along)].into_iter().any(|(end, along)| {
                        reach(end, along) < SIDE_PROBE_DEPTH
                            && is_covered(end - along * SIDE_PROBE_DEPTH + outwards * PROBE_DISTANCE, None)
                    });
            }
            let (end, along) = if lean > 0.0 { (to, along) } else { (from, -along) };
            let depth = if lean.abs() > 0.7 { SIDE_PROBE_DEPTH } else { CORNER_PROBE_DEPTH };
            let top = (outwards.y < -0.5 && reach(end, outwards) < SIDE_PROBE_DEPTH)
                .then_some(end + along * PROBE_DISTANCE);
            (area.center() - end).dot(outwards) > 0.0
                && is_covered(end + along * PROBE_DISTANCE - outwards * depth, top)
        });
        if is_at_seam {
            contacts.solver_contacts.clear();
        }
    }
}

fn index(colliders: &ColliderSet, is_fixed: bool) -> (Bvh, Vec<ColliderHandle>) {
    let mark = if is_fixed { FIXED_COLLIDER } else { KINEMATIC_COLLIDER };
    let pieces = colliders.iter().filter(|(_, own)| own.user_data & mark != 0 && !own.is_sensor());
    let (handles, bounds): (Vec<_>, Vec<_>) =
        pieces.map(|(handle, own)| (handle, own.compute_aabb())).unzip();
    (Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds), handles)
}

/// A collider's edges near `area`, directed with the interior on their right (y down). A round shape has none.
fn faces(collider: &Collider, area: Aabb) -> Vec<[DVec2; 2]> {
    let shape = collider.shape();
    let outlines = || outlines(shape, collider.position(), Some(area)).into_iter();
    match shape.shape_type() {
        ShapeType::Polyline => outlines().map(|ends| [ends[0], ends[1]]).collect(),
        ShapeType::Cuboid | ShapeType::ConvexPolygon => outlines()
            .flat_map(|corners| {
                (0..corners.len()).map(move |at| [corners[at], corners[(at + 1) % corners.len()]])
            })
            .collect(),
        _ => Vec::new(),
    }
}
