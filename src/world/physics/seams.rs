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

use super::Motion;
use super::bodies::Link;
use super::space::{FIXED_PIECE, MOVING_PIECE, ONE_WAY};
use super::sweep::outlines;

/// The sine of the smallest angle between a contact's normal and a face's that counts as leaning.
const LEAST_LEAN: f64 = 0.01;
/// How far past a face's end to probe, in pixels. A smaller gap between colliders still counts as a seam.
const BEYOND: f64 = 0.5;
/// The probe's depth below the face for a corner contact. A neighbour that is any lower leaves a real corner.
const UNDER_CORNER: f64 = BEYOND * LEAST_LEAN / 2.0;
/// The probe's depth for a side contact, where a slope or a slightly lower neighbour also counts.
const UNDER_SIDE: f64 = 0.75;

type Pieces = OnceLock<(Bvh, Vec<ColliderHandle>)>;

/// BVHs of the fixed and the kinematic colliders, without sensors. Each is built when a contact first needs it.
#[derive(Clone, Default)]
pub struct Level {
    fixed: Pieces,
    moving: Pieces,
}

impl Level {
    pub fn note_change(&mut self, link: &Link) {
        if link.spec.motion == Motion::Fixed {
            self.fixed.take();
        }
    }

    pub fn forget_moving(&mut self) {
        self.moving.take();
    }

    pub fn drop_contacts_at_seams(&self, context: &mut ContactModificationContext) {
        let (bodies, colliders) = (context.bodies, context.colliders);
        let is_loose = |body: Option<RigidBodyHandle>| body.is_some_and(|body| bodies[body].is_dynamic());
        let (piece, loose, sign) = match [context.rigid_body1, context.rigid_body2].map(is_loose) {
            [false, true] => (context.collider1, context.collider2, 1.0),
            [true, false] => (context.collider2, context.collider1, -1.0),
            _ => return,
        };
        let Some(contacts) = context.rigid_mut().filter(|contacts| !contacts.solver_contacts.is_empty())
        else {
            return;
        };
        let (normal, area) = (*contacts.normal * sign, colliders[loose].compute_aabb());
        // A one-way collider counts only for a body on top of it, and is probed at the surface point `top`.
        let is_covered = |point: DVec2, top: Option<DVec2>| {
            let around = Aabb::new(point, point).loosened(UNDER_SIDE);
            let near =
                [(&self.fixed, true), (&self.moving, false)].into_iter().flat_map(|(pieces, is_fixed)| {
                    let (tree, handles) = pieces.get_or_init(|| index(colliders, is_fixed));
                    let found: Vec<_> = tree.intersect_aabb(&around).collect();
                    found.into_iter().map(|index| handles[index as usize])
                });
            near.filter(|&other| other != piece).filter_map(|other| colliders.get(other)).any(|other| {
                let project = |point| other.shape().project_point(other.position(), point, true);
                other.collision_groups().test(colliders[loose].collision_groups())
                    && match other.user_data & ONE_WAY {
                        0 => project(point).is_inside,
                        _ => top.is_some_and(|top| project(top).point.distance(top) < BEYOND / 2.0),
                    }
            })
        };
        let is_at_seam = faces(&colliders[piece], area.loosened(2.0)).into_iter().any(|[from, to]| {
            let along = (to - from).normalize_or_zero();
            let (outwards, lean) = (-along.perp(), normal.dot(along));
            // How far the body's AABB extends behind a point, opposite to a direction.
            let reach = |point: DVec2, way: DVec2| {
                area.half_extents().dot(way.abs()) - (area.center() - point).dot(way)
            };
            if lean.abs() <= LEAST_LEAN {
                // The body touches only the very end of a face, where another collider covers it.
                return normal.dot(outwards) > 0.0
                    && [(from, -along), (to, along)].into_iter().any(|(end, along)| {
                        reach(end, along) < UNDER_SIDE
                            && is_covered(end - along * UNDER_SIDE + outwards * BEYOND, None)
                    });
            }
            let (end, along) = if lean > 0.0 { (to, along) } else { (from, -along) };
            let depth = if lean.abs() > 0.7 { UNDER_SIDE } else { UNDER_CORNER };
            let top =
                (outwards.y < -0.5 && reach(end, outwards) < UNDER_SIDE).then_some(end + along * BEYOND);
            (area.center() - end).dot(outwards) > 0.0
                && is_covered(end + along * BEYOND - outwards * depth, top)
        });
        if is_at_seam {
            contacts.solver_contacts.clear();
        }
    }
}

fn index(colliders: &ColliderSet, is_fixed: bool) -> (Bvh, Vec<ColliderHandle>) {
    let mark = if is_fixed { FIXED_PIECE } else { MOVING_PIECE };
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
