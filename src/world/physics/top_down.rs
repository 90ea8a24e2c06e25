//! A top-down character's movement: collide and slide, alike in every direction, for a box, a circle or a capsule.
//!
//! Each shape is a box with a radius around it, and so is each obstacle a convex outline with a radius. Their Minkowski
//! sum is a convex hull with both radii, against which the character is a point. Sweeps are then exact, so a round
//! character glides around a corner.

use glam::DVec2;
use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude::*;

use super::Hit;
use super::bodies::{BodyLink, clamp_to_world, mass};
use super::mover::{MAX_SLIDES, Obstacle, SKIN};
use super::space::slot_of;
use super::sweep::{min_translation, sweep};
use crate::world::World;
use crate::world::collision::shapes::box_corners;

/// A penetration of up to this many pixels does not count.
const TOLERANCE: f64 = 1e-3;
/// How far another character may be from where the broad phase has it.
const SEARCH_MARGIN: f64 = 24.0;

/// A round shape's spine and radius.
pub fn core_of(shape: &dyn Shape) -> Option<([DVec2; 2], f64)> {
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => Some(([DVec2::ZERO; 2], ball.radius)),
        TypedShape::Capsule(Capsule { segment, radius }) => Some(([segment.a, segment.b], *radius)),
        _ => None,
    }
}

/// Andrew's monotone chain. Parry's hull panics on points that lie on one line, as a wall's do.
fn convex_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    let mut hull: Vec<DVec2> = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[start..]
                && (b - a).perp_dot(point - a) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    if hull.is_empty() { points } else { hull }
}

/// The places that the character's centre cannot be, because of one obstacle.
struct Blocked<'a> {
    obstacle: &'a Obstacle,
    hull: Vec<DVec2>,
    radius: f64,
}

impl Blocked<'_> {
    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.hull.iter().copied().zip(self.hull.iter().copied().cycle().skip(1))
    }

    /// The shortest way out, if the point is inside.
    fn way_out(&self, point: DVec2) -> Option<DVec2> {
        let nearest = self.edges().map(|(a, b)| Segment::new(a, b).project_local_point(point, true).point);
        let away = nearest
            .map(|near| point - near)
            .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        let is_in_hull = self.hull.len() > 2 && self.edges().all(|(a, b)| (b - a).perp_dot(point - a) > 0.0);
        let (outwards, depth) = match away.try_normalize().unwrap_or(DVec2::X) {
            inwards if is_in_hull => (-inwards, self.radius + away.length()),
            outwards => (outwards, self.radius - away.length()),
        };
        (depth > TOLERANCE).then_some(outwards * depth)
    }

    /// The fraction of the move at which the point enters, and the normal there.
    fn entry(&self, point: DVec2, way: DVec2) -> Option<(f64, DVec2)> {
        let radius = self.radius - TOLERANCE / 2.0;
        let sides = self.edges().filter_map(|(a, b)| {
            let normal = -(b - a).try_normalize()?.perp();
            let gap = (point - a).dot(normal) - radius;
            let fraction = (gap / -way.dot(normal)).max(0.0);
            let along = (point + way * fraction - a).dot(b - a);
            (gap >= -TOLERANCE && (0.0..=a.distance_squared(b)).contains(&along))
                .then_some((fraction, normal))
        });
        let corners = self.hull.iter().filter_map(|&corner| {
            let (ahead, speed) = ((corner - point).dot(way), way.length_squared());
            let discriminant = ahead * ahead - speed * (point.distance_squared(corner) - radius * radius);
            let fraction = (discriminant > 0.0).then(|| ((ahead - discriminant.sqrt()) / speed).max(0.0))?;
            Some((fraction, (point + way * fraction - corner).try_normalize()?))
        });
        let hits =
            sides.chain(corners).filter(|(fraction, normal)| *fraction <= 1.0 && way.dot(*normal) < -1e-9);
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

struct Slider<'a> {
    centre: DVec2,
    /// Of its box, without the radius.
    half: DVec2,
    blocked: Vec<Blocked<'a>>,
}

impl<'a> Slider<'a> {
    fn new(centre: DVec2, half: DVec2, radius: f64, obstacles: &'a [Obstacle]) -> Self {
        let blocked = |obstacle: &'a Obstacle| {
            let (radius, corners) = (
                radius + obstacle.radius,
                obstacle.outline.iter().flat_map(|point| box_corners(*point, half)),
            );
            // Where nothing is round, the separating axis test needs no hull.
            Blocked {
                obstacle,
                radius,
                hull: if radius > 0.0 { convex_hull(corners.collect()) } else { Vec::new() },
            }
        };
        Self { centre, half, blocked: obstacles.iter().map(blocked).collect() }
    }

    fn way_out(&self, blocked: &Blocked) -> Option<DVec2> {
        match blocked.radius {
            _ if blocked.obstacle.is_one_way => None,
            0.0 => min_translation(self.centre, self.half, &blocked.obstacle.outline),
            _ => blocked.way_out(self.centre),
        }
    }

    /// Moves and slides among the obstacles that count. Returns what it hit, with the normals.
    fn slide(&mut self, wanted: DVec2, counts: impl Fn(&Obstacle) -> bool) -> Vec<(&'a Obstacle, DVec2)> {
        let (mut hits, mut left): (Vec<(&Obstacle, DVec2)>, _) = (Vec::new(), wanted);
        while hits.len() < MAX_SLIDES && left.dot(wanted) > 1e-12 {
            // Sweep slightly further than the move, so that it does not end within the skin of a surface.
            let way = left + left.normalize_or_zero() * SKIN;
            let entry = |blocked: &Blocked<'a>| {
                let (fraction, normal) = match self.way_out(blocked) {
                    Some(out) => (way.dot(out) < -1e-9).then(|| (0.0, out.normalize()))?,
                    None if blocked.radius == 0.0 => {
                        sweep(self.centre, self.half, way, &blocked.obstacle.outline)?
                    }
                    None => blocked.entry(self.centre, way)?,
                };
                (!blocked.obstacle.is_one_way || normal.y < -0.5).then_some((
                    blocked.obstacle,
                    fraction,
                    normal,
                ))
            };
            let entries = self.blocked.iter().filter(|blocked| counts(blocked.obstacle)).filter_map(entry);
            let Some((obstacle, fraction, normal)) = entries.min_by(|a, b| a.1.total_cmp(&b.1)) else {
                self.centre += left;
                break;
            };
            let gone = way * (fraction - SKIN / way.dot(-normal)).max(0.0);
            (self.centre, left) = (self.centre + gone, (left - gone).reject_from_normalized(normal));
            hits.push((obstacle, normal));
            if hits.iter().any(|(_, earlier)| left.dot(*earlier) < -1e-9) {
                break;
            }
        }
        hits
    }

    /// Moves out of whatever it is in, deepest first, and never through anything else.
    fn depenetrate(&mut self) {
        for _ in 0..MAX_SLIDES {
            let fixed = self.blocked.iter().filter(|blocked| !blocked.obstacle.is_dynamic_body);
            let ways = fixed.filter_map(|blocked| Some((self.way_out(blocked)?, blocked.obstacle)));
            let Some((out, inside)) =
                ways.max_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))
            else {
                break;
            };
            self.slide(out + out.normalize() * SKIN, |other| {
                !other.is_dynamic_body && !std::ptr::eq(other, inside)
            });
        }
    }
}

/// The result of one step.
pub struct Slid {
    pub centre: DVec2,
    pub velocity: DVec2,
    /// -1 for a wall on its left, 1 for one on its right, or 0.
    pub wall: f64,
}

impl BodyLink {
    /// Moves a top-down character whose colliders cover `bounds`. Also returns the hits that Rapier may not report.
    pub(super) fn slide(
        &self,
        world: &World,
        rapier: &mut PhysicsWorld,
        bounds: Aabb,
        velocity: DVec2,
        glide: f64,
    ) -> (Slid, Vec<Hit>) {
        let radius = match rapier.bodies[self.handle].colliders() {
            &[only] => core_of(rapier.colliders[only].shape()).map_or(0.0, |(_, radius)| radius),
            _ => 0.0,
        };
        let displacement = velocity * rapier.integration_parameters.dt * self.time_scale;
        let near = bounds.loosened(
            displacement.length() + bounds.half_extents().max_element() + SEARCH_MARGIN + 2.0 * glide,
        );
        let obstacles =
            self.obstacles(rapier, Aabb::new(clamp_to_world(near.mins), clamp_to_world(near.maxs)));
        let core = (bounds.half_extents() - radius).map(|side| if side < 1e-6 { 0.0 } else { side });
        // With its skin it is then just its own size, so it can turn into a gap of that width.
        let thinned = |length: f64| (length - SKIN).max(length / 2.0);
        let (core, radius) = if radius > 0.0 { (core, thinned(radius)) } else { (core.map(thinned), 0.0) };
        let mut slider = Slider::new(bounds.center(), core, radius, &obstacles);
        slider.depenetrate();

        let (met, mut hits) = (slider.slide(displacement, |_| true), Vec::new());
        let mut slid = Slid { centre: slider.centre, velocity, wall: 0.0 };
        for &(obstacle, normal) in &met {
            slid.velocity -= normal * slid.velocity.dot(normal).min(0.0);
            slid.wall = if normal.x.abs() > 0.7 { -normal.x.signum() } else { slid.wall };
            if obstacle.is_dynamic_body {
                let dynamic = &mut rapier.bodies[obstacle.body];
                let closing = (velocity * self.time_scale - dynamic.linvel()).dot(normal).min(0.0);
                dynamic.apply_impulse(normal * closing * dynamic.mass().min(mass(world, self.slot)), true);
            }
            if obstacle.is_dynamic_body || self.spec.sensor {
                let point = slider.centre - normal * (core + radius);
                hits.push(Hit {
                    slot: slot_of(&rapier.colliders[obstacle.collider]),
                    point,
                    normal,
                    amount: 0.0,
                });
            }
        }
        // In a corner, sliding along one wall leads into the other.
        if met.iter().any(|(_, normal)| slid.velocity.dot(*normal) < -1e-9) {
            slid.velocity = DVec2::ZERO;
        }
        (slid, hits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_that_starts_free_never_ends_inside_anything() {
        let (mut random, mut stopped) = (fastrand::Rng::with_seed(11), 0);
        for round in 0..3000 {
            let mut point = |reach: f64| (DVec2::new(random.f64(), random.f64()) - 0.5) * reach;
            let obstacles = Vec::from_iter((1..=3).map(|corners| Obstacle {
                outline: (0..corners).map(|_| point(90.0)).collect(),
                radius: if corners == 1 { 8.0 } else { 0.0 },
                collider: ColliderHandle::invalid(),
                body: RigidBodyHandle::invalid(),
                is_one_way: false,
                is_dynamic_body: false,
                shift: DVec2::ZERO,
            }));
            let (half, radius) =
                [(DVec2::ZERO, 6.0), (DVec2::new(0.0, 5.0), 4.0), (DVec2::new(5.0, 7.0), 0.0)][round % 3];
            let mut slider = Slider::new(point(100.0), half, radius, &obstacles);
            let is_free =
                |slider: &Slider| slider.blocked.iter().all(|blocked| slider.way_out(blocked).is_none());
            for _ in 0..if is_free(&slider) { 10 } else { 0 } {
                let (start, way) = (slider.centre, point(40.0) - slider.centre * 0.3);
                stopped += slider.slide(way, |_| true).len().min(1);
                assert!(
                    is_free(&slider) && slider.centre.distance(start) <= way.length() + 2.0 * SKIN,
                    "round {round}"
                );
            }
        }
        assert!(stopped > 3000);
    }
}
