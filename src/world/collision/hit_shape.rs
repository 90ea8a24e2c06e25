//! Point, segment and overlap tests on entities' hit shapes. Touching counts as a hit.
//!
//! Polygons may be concave: two overlap if any edges intersect, or if one contains a vertex of the other. An
//! ellipse is tested by transforming the other shape into the space in which the ellipse is the unit circle.
//! Between two ellipses that are not both circles, one is approximated by a polygon.

use std::f64::consts::TAU;

use glam::{DAffine2, DMat2, DVec2, dvec2};

use super::shapes::{LocalShape, ShapeDesc, box_corners, local_shape};
use crate::world::kinds::mesh;
use crate::world::kinds::shape::bounds;
use crate::world::{Change, Geometry, Slot, World, render_flags};

/// The vertices of the polygon that approximates an ellipse in a test against another. The error is 0.03% of its
/// radius.
const ELLIPSE_VERTICES: usize = 128;

/// An entity's shape in scene coordinates.
pub enum HitShape {
    Box([DVec2; 4]),
    Polygon(Vec<DVec2>),
    /// A polyline, with no thickness.
    Line(Vec<DVec2>),
    /// The unit circle under this transform.
    Ellipse(DAffine2),
}

pub fn contains(world: &World, slot: Slot, point: DVec2) -> bool {
    match hit_shape(world, slot) {
        None => false,
        Some(_) if world.kind(slot).spec().geometry == Geometry::Mesh && hit_box(world, slot).is_none() => {
            let (local, corners) = (world.to_local(slot, point), mesh::mesh(world, slot));
            let triangles = corners
                .chunks_exact(3)
                .map(|three| three.iter().map(|corner| corner.position.as_dvec2()).collect());
            triangles.map(HitShape::Polygon).any(|triangle| triangle.encloses(local))
        }
        Some(HitShape::Ellipse(ellipse)) => ellipse.inverse().transform_point2(point).length_squared() <= 1.0,
        Some(HitShape::Line(_)) if hit_box(world, slot).is_none() => {
            let (line, local) = (&world.components.shapes[&slot], world.to_local(slot, point));
            edges(&line.points, line.style.closed)
                .any(|(a, b)| distance_to_edge(local, a, b) <= f64::from(line.style.thickness) / 2.0)
        }
        Some(area) => {
            area.encloses(point) || area.edges().any(|(a, b)| edges_intersect((a, b), (point, point)))
        }
    }
}

pub fn collides(world: &World, a: Slot, b: Slot) -> bool {
    hit_shape(world, a).zip(hit_shape(world, b)).is_some_and(|(a, b)| a.intersects(&b))
}

pub fn set_hit_box(world: &mut World, slot: Slot, hit_box: Option<ShapeDesc>) {
    world.set_render_flag(slot, render_flags::HIT_BOX, hit_box.is_some());
    world.tree.log(slot, Change::Membership);
    match hit_box {
        Some(hit_box) => world.components.hit_boxes.insert(slot, hit_box),
        None => world.components.hit_boxes.remove(&slot),
    };
}

pub fn hit_box(world: &World, slot: Slot) -> Option<&ShapeDesc> {
    world.has_render_flag(slot, render_flags::HIT_BOX).then(|| &world.components.hit_boxes[&slot])
}

/// `None` for a degenerate entity, such as one with no size, no points or a zero scale.
pub fn hit_shape(world: &World, slot: Slot) -> Option<HitShape> {
    let transform = world.scene_transform(slot);
    let place = |point: DVec2| transform.transform_point2(point);
    if let Some(desc) = hit_box(world, slot).filter(|_| transform.matrix2.determinant() != 0.0) {
        return local_shape(world, slot, desc).map(|part| HitShape::of(&part, transform));
    }
    let (corner, size) = world.local_bounds(slot);
    match world.kind(slot).spec().geometry {
        _ if transform.matrix2.determinant() == 0.0 => None,
        geometry @ (Geometry::Polyline | Geometry::Polygon) => {
            let outline = world.components.shapes.get(&slot).filter(|outline| !outline.points.is_empty())?;
            let closing_point =
                outline.points.first().filter(|_| geometry == Geometry::Polyline && outline.style.closed);
            let points = outline.points.iter().chain(closing_point).copied().map(place).collect();
            Some(if geometry == Geometry::Polyline {
                HitShape::Line(points)
            } else {
                HitShape::Polygon(points)
            })
        }
        _ if size.x == 0.0 || size.y == 0.0 => None,
        Geometry::Ellipse => {
            let matrix = transform.matrix2 * DMat2::from_diagonal(size / 2.0);
            Some(HitShape::Ellipse(DAffine2::from_mat2_translation(matrix, place(corner + size / 2.0))))
        }
        Geometry::Box | Geometry::Mesh => Some(HitShape::Box(
            [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|at| place(corner + size * at)),
        )),
    }
}

impl HitShape {
    fn of(part: &LocalShape, transform: DAffine2) -> Self {
        let place = |point: DVec2| transform.transform_point2(point);
        match part {
            LocalShape::Box { centre, half } => Self::Box(box_corners(*centre, *half).map(place)),
            LocalShape::Circle { centre, radius } => {
                Self::Ellipse(DAffine2::from_mat2_translation(transform.matrix2 * *radius, place(*centre)))
            }
            LocalShape::Chain(points) => Self::Line(points.iter().copied().map(place).collect()),
            _ => Self::Polygon(part.corners().into_iter().map(place).collect()),
        }
    }

    pub fn shifted(&self, by: DVec2) -> Self {
        let shift = |points: &[DVec2]| points.iter().map(|point| point + by).collect();
        match self {
            Self::Box(corners) => Self::Box(corners.map(|corner| corner + by)),
            Self::Polygon(points) => Self::Polygon(shift(points)),
            Self::Line(points) => Self::Line(shift(points)),
            Self::Ellipse(ellipse) => Self::Ellipse(DAffine2::from_translation(by) * *ellipse),
        }
    }

    /// Casts a segment at the shape, and returns the fraction along it of the first hit, from 0 to 1.
    pub fn cast_segment(&self, from: DVec2, to: DVec2) -> Option<f64> {
        let Self::Ellipse(ellipse) = self else {
            let crossing = |(a, b): (DVec2, DVec2)| match (to - from).perp_dot(b - a) {
                0.0 => [a, b]
                    .map(|end| (end - from).dot(to - from) / from.distance_squared(to))
                    .into_iter()
                    .fold(1.0, f64::min),
                turn => (a - from).perp_dot(b - a) / turn,
            };
            let crossings = self.edges().filter(|edge| edges_intersect(*edge, (from, to))).map(crossing);
            return crossings
                .chain(self.encloses(from).then_some(0.0))
                .reduce(f64::min)
                .map(|fraction| fraction.clamp(0.0, 1.0));
        };
        let [from, to] = [from, to].map(|point| ellipse.inverse().transform_point2(point));
        let (a, b, c) = (from.distance_squared(to), from.dot(to - from), from.length_squared() - 1.0);
        Some(if c <= 0.0 { 0.0 } else { (-b - (b * b - a * c).sqrt()) / a })
            .filter(|fraction| (0.0..=1.0).contains(fraction))
    }

    pub fn intersects(&self, other: &Self) -> bool {
        let (a, b) = (self, other);
        let ((a_low, a_high), (b_low, b_high)) = (a.bounds(), b.bounds());
        if a_low.cmpgt(b_high).any() || b_low.cmpgt(a_high).any() {
            return false;
        }
        match (a, b) {
            (HitShape::Ellipse(a), HitShape::Ellipse(b)) => ellipses_intersect(a, b),
            (HitShape::Ellipse(ellipse), other) | (other, HitShape::Ellipse(ellipse)) => {
                ellipse_intersects(ellipse, other)
            }
            _ => {
                a.encloses(b.corners()[0])
                    || b.encloses(a.corners()[0])
                    || a.edges().any(|edge| b.edges().any(|other| edges_intersect(edge, other)))
            }
        }
    }

    /// 0 for a point inside.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        match self {
            Self::Ellipse(ellipse) => match radius_of_circle(ellipse) {
                Some(radius) => (ellipse.translation.distance(point) - radius).max(0.0),
                None => polygon_of(ellipse).distance_to(point),
            },
            _ if self.encloses(point) => 0.0,
            _ => self.edges().map(|(a, b)| distance_to_edge(point, a, b)).fold(f64::INFINITY, f64::min),
        }
    }

    pub fn corners(&self) -> &[DVec2] {
        match self {
            Self::Box(corners) => corners,
            Self::Polygon(corners) | Self::Line(corners) => corners,
            Self::Ellipse(_) => &[],
        }
    }

    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        edges(self.corners(), !matches!(self, Self::Line(_)))
    }

    pub fn bounds(&self) -> (DVec2, DVec2) {
        let Self::Ellipse(ellipse) = self else { return bounds(self.corners()) };
        let reach = dvec2(ellipse.matrix2.row(0).length(), ellipse.matrix2.row(1).length());
        (ellipse.translation - reach, ellipse.translation + reach)
    }

    /// Point in polygon by the even-odd rule, which is also how polygons are filled.
    fn encloses(&self, point: DVec2) -> bool {
        let crosses = |&(a, b): &(DVec2, DVec2)| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        !matches!(self, Self::Line(_)) && self.edges().filter(crosses).count() % 2 == 1
    }
}

fn edges(corners: &[DVec2], closed: bool) -> impl Iterator<Item = (DVec2, DVec2)> {
    let closing = corners.last().zip(corners.first()).filter(|_| closed).map(|(a, b)| (*a, *b));
    corners.windows(2).map(|pair| (pair[0], pair[1])).chain(closing)
}

fn edges_intersect((a, b): (DVec2, DVec2), (c, d): (DVec2, DVec2)) -> bool {
    let straddles = |from: DVec2, to: DVec2, p: DVec2, q: DVec2| {
        (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) <= 0.0
    };
    // The bounding box test rejects collinear edges that do not overlap.
    let boxes_meet = a.min(b).cmple(c.max(d)).all() && c.min(d).cmple(a.max(b)).all();
    boxes_meet && straddles(a, b, c, d) && straddles(c, d, a, b)
}

fn distance_to_edge(point: DVec2, a: DVec2, b: DVec2) -> f64 {
    let along = if a == b { 0.0 } else { (point - a).dot(b - a) / a.distance_squared(b) };
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}

fn ellipse_intersects(ellipse: &DAffine2, other: &HitShape) -> bool {
    let to_unit = ellipse.inverse();
    let reaches = |(a, b): (DVec2, DVec2)| {
        distance_to_edge(DVec2::ZERO, to_unit.transform_point2(a), to_unit.transform_point2(b)) <= 1.0
    };
    other.encloses(ellipse.translation) || other.edges().any(reaches)
}

fn radius_of_circle(ellipse: &DAffine2) -> Option<f64> {
    let DMat2 { x_axis, y_axis } = ellipse.matrix2;
    let error = (x_axis.length_squared() - y_axis.length_squared()).abs() + x_axis.dot(y_axis).abs();
    (error <= x_axis.length_squared() * 1e-9).then(|| x_axis.length())
}

fn polygon_of(ellipse: &DAffine2) -> HitShape {
    let corner = |index| DVec2::from_angle(index as f64 * TAU / ELLIPSE_VERTICES as f64);
    HitShape::Polygon((0..ELLIPSE_VERTICES).map(|index| ellipse.transform_point2(corner(index))).collect())
}

fn ellipses_intersect(a: &DAffine2, b: &DAffine2) -> bool {
    if let (Some(a_radius), Some(b_radius)) = (radius_of_circle(a), radius_of_circle(b)) {
        return a.translation.distance(b.translation) <= a_radius + b_radius;
    }
    // Tested both ways, so that the result is symmetric.
    ellipse_intersects(a, &polygon_of(b)) || ellipse_intersects(b, &polygon_of(a))
}
