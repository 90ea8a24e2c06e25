//! Builds Rapier colliders from a body's shape descriptions and tile layers.

use glam::{DMat2, DVec2};
use rapier2d::parry::shape::{Polyline, PolylineFlags};
use rapier2d::parry::transformation::hertel_mehlhorn;
use rapier2d::prelude::*;

use super::bodies::clamp_to_world;
use super::space::{CHARACTER, FIXED_COLLIDER, KINEMATIC_COLLIDER, ONE_WAY};
use super::terrain::terrain;
use super::{BodySpec, BodyType};
use crate::world::collision::shapes::LocalShape;
use crate::world::kinds::shape::{Triangles, bounds};
use crate::world::{Geometry, Kind, ShapeStyle, Slot, World, collision};

/// At a density of 1, a square of 32 pixels has a mass of 1.
const UNIT_AREA: f64 = 1024.0;
/// A shape smaller than this many pixels gets no collider.
const MIN_EXTENT: f64 = 0.01;

/// A cache key that changes whenever an entity's points or tiles do.
pub(super) fn shape_version(world: &World, slot: Slot) -> u64 {
    match world.kind(slot).spec().geometry {
        Geometry::Polyline | Geometry::Polygon => {
            world.components.shapes.get(&slot).map_or(0, |outline| outline.revision)
        }
        _ if world.kind(slot) == Kind::Tilemap => {
            world.components.map_views.get(&slot).map_or(0, |view| view.revision)
        }
        Geometry::Box | Geometry::Ellipse | Geometry::Mesh => 0,
    }
}

pub(super) fn colliders(world: &World, slot: Slot, spec: &BodySpec, scale_skew: DMat2) -> Vec<Collider> {
    let parts = spec.shapes.iter().filter_map(|desc| collision::local_shape(world, slot, desc));
    let mut shapes: Vec<_> =
        parts.flat_map(|part| shapes_of(&part, scale_skew)).map(|shape| (shape, spec.one_way)).collect();
    for (mut segments, sides) in spec.tiles.iter().flat_map(|layers| terrain(world, slot, layers, scale_skew))
    {
        let is_one_way = spec.one_way || sides.is_one_way;
        if is_one_way && sides.is_polygon {
            // Keep only the top edges, which the winding directs to the right.
            segments
                .indices
                .retain(|&[a, b]| segments.corners[a as usize].x < segments.corners[b as usize].x);
        }
        if segments.indices.is_empty() {
            continue;
        }
        let flags =
            if sides.is_polygon && !is_one_way { PolylineFlags::ORIENTED } else { PolylineFlags::empty() };
        let line = Polyline::with_flags(segments.corners, Some(segments.indices), flags);
        shapes.push(((Pose::IDENTITY, SharedShape::new(line)), is_one_way));
    }
    let area: f64 = shapes.iter().map(|((_, shape), _)| shape.mass_properties(1.0).mass()).sum();
    let density = spec.mass.filter(|_| area > 0.0).map_or(spec.density / UNIT_AREA, |mass| mass / area);
    let [layer, mask] = [Some(std::slice::from_ref(&spec.layer)), spec.mask.as_deref()]
        .map(|names| Group::from_bits_retain(world.physics.bits_of(names)));
    let build = |((pose, shape), is_one_way): ((Pose, SharedShape), bool)| {
        let marks = match spec.body_type {
            BodyType::Fixed => FIXED_COLLIDER,
            BodyType::Kinematic => KINEMATIC_COLLIDER,
            BodyType::Character => CHARACTER,
            BodyType::Dynamic => 0,
        } | if is_one_way { ONE_WAY } else { 0 };
        let hooks = if marks != 0 {
            ActiveHooks::MODIFY_SOLVER_CONTACTS | ActiveHooks::FILTER_CONTACT_PAIRS
        } else {
            ActiveHooks::empty()
        };
        let pairs = ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED;
        let builder = ColliderBuilder::new(shape).position(pose).density(density).sensor(spec.sensor);
        // As in Box2D, one slippery or bouncy surface is enough.
        builder
            .friction(spec.friction.sqrt())
            .friction_combine_rule(CoefficientCombineRule::Multiply)
            .restitution(spec.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .collision_groups(InteractionGroups::new(layer, mask, InteractionTestMode::And))
            .active_collision_types(if spec.body_type == BodyType::Dynamic {
                ActiveCollisionTypes::default()
            } else {
                pairs
            })
            .active_hooks(hooks)
            .user_data(u128::from(slot) | marks)
            .build()
    };
    shapes.into_iter().map(build).collect()
}

/// Converts a shape to Rapier's. Its solid shapes must be convex, so a concave polygon gives several.
pub fn shapes_of(part: &LocalShape, scale_skew: DMat2) -> Vec<(Pose, SharedShape)> {
    let (place, scale) =
        (|point: DVec2| clamp_to_world(scale_skew * point), scale_skew.determinant().abs().sqrt());
    let corners: Vec<DVec2> = part.corners().into_iter().map(place).collect();
    let (low, high) = bounds(&corners);
    let extent = if matches!(part, LocalShape::Chain(_)) {
        (high - low).max_element()
    } else {
        (high - low).min_element()
    };
    let round = |radius: f64| clamp_to_world(DVec2::splat((radius * scale).max(MIN_EXTENT))).x;
    let mut points = corners.clone();
    points.dedup();
    match part {
        _ if extent.is_nan() || extent < MIN_EXTENT => Vec::new(),
        LocalShape::Box { centre, .. } if scale_skew.x_axis.y.abs() + scale_skew.y_axis.x.abs() < 1e-6 => {
            let half = (high - low) / 2.0;
            vec![(Pose::from_translation(place(*centre)), SharedShape::cuboid(half.x, half.y))]
        }
        LocalShape::Circle { centre, radius } => {
            vec![(Pose::from_translation(place(*centre)), SharedShape::ball(round(*radius)))]
        }
        LocalShape::Capsule { ends: [a, b], radius } => {
            vec![(Pose::IDENTITY, SharedShape::capsule(place(*a), place(*b), round(*radius)))]
        }
        LocalShape::Chain(_) => vec![(Pose::IDENTITY, SharedShape::polyline(points, None))],
        LocalShape::Box { .. } | LocalShape::Polygon(_) => {
            let pieces = convex_pieces(&points).into_iter().filter_map(SharedShape::convex_polyline);
            pieces.map(|piece| (Pose::IDENTITY, piece)).collect()
        }
    }
}

/// Convex decomposition: triangulates the polygon, then merges the triangles by Hertel-Mehlhorn.
fn convex_pieces(points: &[DVec2]) -> Vec<Vec<DVec2>> {
    let narrow: Vec<_> = points.iter().map(|point| point.as_vec2()).collect();
    let triangles =
        Triangles::fill(&narrow, &ShapeStyle { closed: true, ..ShapeStyle::default() }).unwrap_or_default();
    let corners: Vec<DVec2> = triangles.corners.iter().map(|(point, _)| point.as_dvec2()).collect();
    let at = |index: u32| corners[index as usize];
    let wound = triangles.indices.as_chunks().0.iter().filter_map(|&[a, b, c]| {
        let area = (at(b) - at(a)).perp_dot(at(c) - at(a));
        (area.abs() > 1e-4).then_some(if area > 0.0 { [a, b, c] } else { [a, c, b] })
    });
    hertel_mehlhorn(&corners, &wound.collect::<Vec<_>>())
}
