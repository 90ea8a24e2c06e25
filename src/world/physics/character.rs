//! Characters: upright boxes that go where their velocity says, as far as the level lets them.

use glam::{DVec2, dvec2};
use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude::*;

use super::bodies::{LONGEST_GLIDE, Link, narrow};
use super::space::{ONE_WAY, slot_of};
use super::sweep::{escape, sweep};
use crate::world::forms::Part;
use crate::world::{Field, NO_SLOT, Slot, World, flag};

/// The gap that a character keeps, so that it does not rub on what it stands on.
const SKIN: f64 = 0.02;
const MAX_SLIDES: usize = 5;

/// What a character met in the last tick.
#[derive(Clone, Copy, Default)]
pub struct Footing {
    floor: Option<(RigidBodyHandle, Slot)>,
    /// -1 for one on its left, and 1 on its right.
    wall: f64,
    ceiling: bool,
    /// One-way surfaces do not hold it in the next tick.
    drops: bool,
}

struct Obstacle {
    outline: Vec<DVec2>,
    collider: ColliderHandle,
    body: RigidBodyHandle,
    is_one_way: bool,
    is_loose: bool,
    /// How far it has come in this tick.
    shift: DVec2,
}

#[derive(Clone, Copy)]
struct Walker<'a> {
    centre: DVec2,
    half: DVec2,
    obstacles: &'a [Obstacle],
    /// A normal that points up at least this much is a floor's.
    least_rise: f64,
}

impl World {
    /// What it stands on, the side that it has a wall on, and whether it has hit a ceiling.
    pub fn footing(&self, slot: Slot) -> (Slot, f64, bool) {
        let footing = self.physics.footings.get(&slot).copied().unwrap_or_default();
        (footing.floor.map_or(NO_SLOT, |(_, floor)| floor), footing.wall, footing.ceiling)
    }

    pub fn drop_through(&mut self, slot: Slot) {
        self.physics.footings.entry(slot).or_default().drops = true;
    }
}

impl<'a> Walker<'a> {
    /// Goes as far as it can, and returns what stopped it: with its normal, and the way that is left.
    fn advance(&mut self, way: DVec2) -> Option<(&'a Obstacle, DVec2, DVec2)> {
        // It looks a little further, so that it never ends nearer than its skin.
        let probe = way + way.normalize_or_zero() * SKIN;
        let hits = self.obstacles.iter().filter_map(|obstacle| {
            let (share, normal) = sweep(self.centre, self.half, probe, &obstacle.outline)?;
            (!obstacle.is_one_way || self.is_floor(normal)).then_some((obstacle, share, normal))
        });
        let hit = hits.min_by(|a, b| (a.1 + a.2.y * 1e-6).total_cmp(&(b.1 + b.2.y * 1e-6)));
        let gone = hit.map_or(way, |(_, share, normal)| probe * (share - SKIN / probe.dot(-normal)).max(0.0));
        self.centre += gone;
        hit.map(|(obstacle, _, normal)| (obstacle, normal, way - gone))
    }

    fn is_floor(&self, normal: DVec2) -> bool {
        -normal.y >= self.least_rise
    }

    fn break_free(&mut self) {
        for _ in 0..MAX_SLIDES {
            let solid = self.obstacles.iter().filter(|obstacle| !obstacle.is_one_way && !obstacle.is_loose);
            let ways = solid.filter_map(|obstacle| escape(self.centre, self.half, &obstacle.outline));
            let Some(way) = ways.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())) else {
                break;
            };
            self.centre += way + way.normalize() * SKIN;
        }
    }

    /// A one-way platform that rises through its feet takes it along, unless it is itself rising faster.
    fn get_picked_up(&mut self, fall: f64) {
        for lift in self.obstacles.iter().filter(|lift| lift.is_one_way && lift.shift.y < fall.min(0.0)) {
            let hit = sweep(self.centre + lift.shift, self.half, -lift.shift, &lift.outline);
            if let Some((share, _)) = hit.filter(|(_, normal)| self.is_floor(*normal)) {
                self.centre.y += lift.shift.y * (1.0 - share) - SKIN;
            }
        }
    }

    /// Goes sideways, up slopes and steps. Returns the wall that stopped it.
    fn stride(&mut self, distance: f64, step_height: f64) -> Option<&'a Obstacle> {
        let mut way = dvec2(distance, 0.0);
        for _ in 0..MAX_SLIDES {
            let (obstacle, normal, left) = self.advance(way)?;
            if self.is_floor(normal) {
                way = dvec2(left.x, -left.x * normal.x / normal.y);
            } else {
                return (step_height == 0.0 || !self.step_up(left.x, step_height)).then_some(obstacle);
            }
        }
        None
    }

    fn step_up(&mut self, distance: f64, height: f64) -> bool {
        let mut trial = *self;
        trial.advance(dvec2(0.0, -height - SKIN));
        let way_down = self.centre.y - trial.centre.y;
        let is_clear = trial.advance(dvec2(distance.abs().max(2.0 * SKIN).copysign(distance), 0.0)).is_none();
        let lands = is_clear
            && trial.advance(dvec2(0.0, way_down)).is_some_and(|(_, normal, _)| self.is_floor(normal));
        *self = if lands { trial } else { *self };
        lands
    }

    /// Goes up or down, sliding along what is too steep. Returns the floor or ceiling that stopped it.
    fn fall(&mut self, distance: f64) -> Option<&'a Obstacle> {
        let mut way = dvec2(0.0, distance);
        for slide in 1..=MAX_SLIDES {
            let (obstacle, normal, left) = self.advance(way)?;
            // What is wedged between two slopes stands on them.
            if normal.y.abs() >= self.least_rise || slide == MAX_SLIDES {
                return Some(obstacle);
            }
            way = left - normal * left.dot(normal);
        }
        None
    }

    /// Stays on a floor that drops away by no more than `depth`.
    fn cling(&mut self, depth: f64) -> Option<&'a Obstacle> {
        let mut trial = *self;
        let (floor, ..) = trial.advance(dvec2(0.0, depth)).filter(|(_, normal, _)| self.is_floor(*normal))?;
        *self = trial;
        Some(floor)
    }
}

impl Link {
    pub fn walk(&mut self, world: &mut World, rapier: &mut PhysicsWorld, gravity: DVec2, dt: f64) {
        let (slot, spec, body) = (self.slot, &self.spec, &rapier.bodies[self.handle]);
        let boxes = body
            .colliders()
            .iter()
            .map(|&own| rapier.colliders[own].shape().compute_aabb(&offset_of(&rapier.colliders[own])));
        let Some(own) = boxes.reduce(|a, b| a.merged(&b)) else { return };
        let (old, start) =
            (world.physics.footings.get(&slot).copied().unwrap_or_default(), world.stance(slot).place);
        let pull = gravity * f64::from(spec.gravity_scale) * dt;
        let mut velocity = (world.pair(slot, Field::VelocityX, Field::VelocityY) + pull)
            / (1.0 + f64::from(spec.damping) * dt);
        velocity = velocity.clamp_length_max(20_000.0);

        let (centre, half) = (start + own.center().as_dvec2(), own.half_extents().as_dvec2());
        let depth = spec.step_height + (velocity.x * dt).abs() * spec.max_slope.to_radians().tan() + 1.0;
        let reach = half + (velocity * dt).abs() + depth + f64::from(LONGEST_GLIDE);
        let mut obstacles = self.obstacles(rapier, Aabb::new(narrow(centre - reach), narrow(centre + reach)));
        obstacles.retain(|obstacle| !(old.drops && obstacle.is_one_way));
        let mut walker = Walker {
            centre,
            half,
            obstacles: &obstacles,
            least_rise: spec.max_slope.to_radians().cos() - 1e-4,
        };

        // A platform takes along what stands on it. It is where it is going already, and so cannot be in the way.
        let platform = old
            .floor
            .filter(|(_, floor)| world.tree.has(*floor, flag::ALIVE))
            .and_then(|(floor, _)| rapier.bodies.get(floor));
        if let Some(platform) = platform.filter(|platform| platform.is_kinematic()) {
            let feet = narrow(centre + dvec2(0.0, half.y));
            let carried = (platform.next_position() * platform.position().inverse_transform_point(feet)
                - feet)
                .as_dvec2();
            walker.centre.y += carried.y;
            walker.stride(carried.x, 0.0);
        }
        walker.get_picked_up(velocity.y * dt);
        walker.break_free();

        let is_walking = old.floor.is_some() && velocity.y >= 0.0 && pull.y > 0.0;
        let wall = walker.stride(velocity.x * dt, if is_walking { spec.step_height } else { 0.0 });
        let met = is_walking.then(|| walker.cling(depth)).flatten().or_else(|| walker.fall(velocity.y * dt));
        let footing = Footing {
            floor: met
                .filter(|_| velocity.y > 0.0)
                .map(|floor| (floor.body, slot_of(&rapier.colliders[floor.collider]))),
            wall: wall.map_or(0.0, |_| velocity.x.signum()),
            ceiling: met.is_some() && velocity.y < 0.0,
            drops: false,
        };
        if old.drops && old.floor.is_some() && met.is_none() {
            walker.advance(DVec2::Y);
        }
        let mass = world.mass(slot) as f32;
        for (obstacle, axis) in [(wall, Vector::X), (met.filter(|_| pull.y == 0.0), Vector::Y)] {
            if let Some(obstacle) = obstacle.filter(|obstacle| obstacle.is_loose) {
                let loose = &mut rapier.bodies[obstacle.body];
                loose.apply_impulse(
                    (velocity.as_vec2() - loose.linvel()) * axis * loose.mass().min(mass),
                    true,
                );
            }
        }
        world.put_in_scene(slot, start + walker.centre - centre);
        world.numbers.set(slot, Field::VelocityX, if wall.is_some() { 0.0 } else { velocity.x });
        world.numbers.set(slot, Field::VelocityY, if met.is_some() { 0.0 } else { velocity.y });
        world.numbers.set(
            slot,
            Field::Rotation,
            world.numbers.get(slot, Field::Rotation) + world.numbers.get(slot, Field::AngularVelocity) * dt,
        );
        world.physics.footings.insert(slot, footing);
        self.glide(world, rapier);
    }

    /// Each where it will be at the end of this tick.
    fn obstacles(&self, rapier: &PhysicsWorld, area: Aabb) -> Vec<Obstacle> {
        let groups = rapier.colliders[rapier.bodies[self.handle].colliders()[0]].collision_groups();
        let filter = QueryFilter::new().exclude_sensors().exclude_rigid_body(self.handle).groups(groups);
        let mut obstacles = Vec::new();
        for (handle, collider) in rapier.intersect_aabb_conservative(area, filter) {
            let Some(parent) = collider.parent() else { continue };
            let body = &rapier.bodies[parent];
            let pose = if body.is_kinematic() { body.next_position() } else { body.position() }
                * offset_of(collider);
            obstacles.extend(outlines(collider.shape(), &pose, Some(area)).into_iter().map(|outline| {
                Obstacle {
                    outline,
                    collider: handle,
                    body: parent,
                    is_one_way: collider.user_data & ONE_WAY != 0,
                    is_loose: body.is_dynamic(),
                    shift: (pose.translation - (body.position() * offset_of(collider)).translation)
                        .as_dvec2(),
                }
            }));
        }
        obstacles
    }
}

fn offset_of(collider: &Collider) -> Pose {
    collider.position_wrt_parent().copied().unwrap_or(Pose::IDENTITY)
}

/// A shape as convex outlines, in the scene. Of a line, only the segments that may be in `area`.
pub fn outlines(shape: &dyn Shape, pose: &Pose, area: Option<Aabb>) -> Vec<Vec<DVec2>> {
    let wide = |point: Vector| point.as_dvec2();
    let own = match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => {
            vec![Part::Box { centre: DVec2::ZERO, half: wide(cuboid.half_extents) }.corners()]
        }
        TypedShape::Ball(ball) => {
            vec![Part::Circle { centre: DVec2::ZERO, radius: ball.radius.into() }.corners()]
        }
        TypedShape::Capsule(Capsule { segment, radius }) => {
            vec![Part::Capsule { ends: [segment.a, segment.b].map(wide), radius: (*radius).into() }.corners()]
        }
        TypedShape::ConvexPolygon(polygon) => vec![polygon.points().iter().copied().map(wide).collect()],
        TypedShape::Polyline(line) => {
            let area = area.map_or(line.local_aabb(), |area| area.transform_by(&pose.inverse()));
            line.bvh()
                .intersect_aabb(&area)
                .map(|index| line.segment(index))
                .map(|segment| vec![wide(segment.a), wide(segment.b)])
                .collect()
        }
        _ => Vec::new(),
    };
    let place = |point: DVec2| wide(pose.translation) + wide(pose.rotation * Vector::X).rotate(point);
    own.into_iter().map(|outline| outline.into_iter().map(place).collect()).collect()
}
