//! Swept AABB against a convex polygon or a segment, by the separating axis test.
//!
//! The candidate axes are x, y and the polygon's edge normals. On each, the polygon's projection is widened by the
//! box's half extent (a Minkowski sum), which reduces the box to a point and the sweep to a ray against slabs. The
//! time of impact is the latest entry into a slab, provided that it comes before the earliest exit, and that slab's
//! axis is the normal. The result is exact, whereas an iterative shape cast gives normals that flicker at corners.

use glam::DVec2;
use rapier2d::prelude::*;

use crate::world::collision::shapes::LocalShape;

/// A penetration of up to this many pixels does not count as an overlap.
const TOLERANCE: f64 = 1e-3;

/// For each candidate axis, the interval in which the box's projected centre makes the two overlap.
fn ranges(half: DVec2, outline: &[DVec2]) -> impl Iterator<Item = (DVec2, f64, f64)> {
    let sides = outline
        .iter()
        .zip(outline.iter().cycle().skip(1))
        .filter_map(|(a, b)| (b - a).perp().try_normalize());
    [DVec2::Y, DVec2::X].into_iter().chain(sides).map(move |axis| {
        let along = outline.iter().map(|point| point.dot(axis));
        let (low, high) = along.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
        (axis, low - axis.abs().dot(half), high + axis.abs().dot(half))
    })
}

/// Returns the time of impact, as a fraction of the displacement, and the hit normal. A box that starts inside the
/// polygon does not hit it.
pub fn sweep(centre: DVec2, half: DVec2, displacement: DVec2, outline: &[DVec2]) -> Option<(f64, DVec2)> {
    let (mut entry, mut exit, mut normal) = (f64::MIN, f64::MAX, DVec2::ZERO);
    for (axis, low, high) in ranges(half, outline) {
        let (at, speed) = (centre.dot(axis), displacement.dot(axis));
        if speed.abs() < 1e-9 {
            if at <= low + TOLERANCE || at >= high - TOLERANCE {
                return None;
            }
            continue;
        }
        let (near, far) = if speed > 0.0 { (low, high) } else { (high, low) };
        // On a tie, as at the foot of a ramp, prefer the normal that points further up.
        let (time, facing) = ((near - at) / speed, -axis * speed.signum());
        if time > entry + if facing.y < normal.y { -1e-9 } else { 1e-9 } {
            (entry, normal) = (time, facing);
        }
        exit = exit.min((far - at) / speed);
        if entry >= exit || entry > 1.0 {
            return None;
        }
    }
    (entry * displacement.dot(-normal) >= -TOLERANCE && normal != DVec2::ZERO)
        .then_some((entry.max(0.0), normal))
}

/// The minimum translation vector that separates the box from the polygon, if they overlap.
pub fn min_translation(centre: DVec2, half: DVec2, outline: &[DVec2]) -> Option<DVec2> {
    let mut ways = ranges(half, outline)
        .flat_map(|(axis, low, high)| [(-axis, centre.dot(axis) - low), (axis, high - centre.dot(axis))]);
    let shortest = ways.try_fold((DVec2::ZERO, f64::MAX), |shortest, displacement| {
        (displacement.1 > TOLERANCE).then_some(if displacement.1 < shortest.1 {
            displacement
        } else {
            shortest
        })
    });
    shortest.map(|(displacement, depth)| displacement * depth)
}

/// Converts a shape to convex polygons in scene space. A polyline gives only the segments that may touch `area`.
pub fn outlines(shape: &dyn Shape, pose: &Pose, area: Option<Aabb>) -> Vec<Vec<DVec2>> {
    let own = match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => {
            vec![LocalShape::Box { centre: DVec2::ZERO, half: cuboid.half_extents }.corners()]
        }
        TypedShape::Ball(ball) => {
            vec![LocalShape::Circle { centre: DVec2::ZERO, radius: ball.radius }.corners()]
        }
        TypedShape::Capsule(Capsule { segment, radius }) => {
            vec![LocalShape::Capsule { ends: [segment.a, segment.b], radius: *radius }.corners()]
        }
        TypedShape::ConvexPolygon(polygon) => vec![polygon.points().to_vec()],
        TypedShape::Polyline(line) => {
            let area = area.map_or(line.local_aabb(), |area| area.transform_by(&pose.inverse()));
            line.bvh()
                .intersect_aabb(&area)
                .map(|index| line.segment(index))
                .map(|segment| vec![segment.a, segment.b])
                .collect()
        }
        _ => Vec::new(),
    };
    let place = |point: DVec2| pose * point;
    own.into_iter().map(|outline| outline.into_iter().map(place).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_stops_where_it_would_first_be_inside() {
        let (mut random, mut stopped) = (fastrand::Rng::with_seed(4), 0);
        let mut point = |reach: f64| (DVec2::new(random.f64(), random.f64()) - 0.5) * reach;
        for _ in 0..5000 {
            let (centre, half, displacement, outline) = (
                point(100.0),
                point(20.0).abs() + 1.0,
                point(200.0),
                [point(60.0), point(60.0), point(60.0)],
            );
            if min_translation(centre, half, &outline).is_none() {
                let hit = sweep(centre, half, displacement, &outline);
                let free = hit.map_or(1.0, |(fraction, _)| fraction);
                assert!((0..=20).all(|step| {
                    min_translation(centre + displacement * free * f64::from(step) / 20.0, half, &outline)
                        .is_none()
                }));
                assert!(hit.is_none_or(|_| {
                    min_translation(centre + displacement * free, half + 0.01, &outline).is_some()
                }));
                stopped += usize::from(hit.is_some());
            }
        }
        assert!(stopped > 200);
    }
}
