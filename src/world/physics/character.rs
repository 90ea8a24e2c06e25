//! The kinematic character controller. A character is the AABB of its colliders, moved by `Walker`; Rapier sees a
//! kinematic body that is sent to the result. Before each Rapier step, the controller:
//!
//! 1. Integrates gravity and damping, and gathers the nearby colliders as convex polygons.
//! 2. If the character was resized, grows its box as far as there is room.
//! 3. Moves it with its platform, lets moving bodies push it, and depenetrates it.
//! 4. Moves it horizontally, then snaps it to the floor or moves it vertically.
//! 5. Applies impulses to the dynamic bodies that it pushes or stands on.
//! 6. Zeroes the velocity on each blocked axis, and writes the result to the entity.

use glam::{BVec2, DVec2, dvec2};
use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude::*;

use super::Hit;
use super::bodies::{LONGEST_GLIDE, Link, bounded};
use super::space::{CHARACTER, ONE_WAY, offset_of, slot_of};
use super::sweep::outlines;
use super::walker::{Obstacle, Walker};
use crate::world::kinds::shape::bounds;
use crate::world::{Field, NO_SLOT, Slot, World, flag};

/// In pixels per second.
const FASTEST: f64 = 20_000.0;

/// A character's state from its last step: the floor, wall and ceiling that it hit, and what the next step needs.
#[derive(Clone, Copy, Default)]
pub struct Footing {
    floor: Option<(RigidBodyHandle, Slot)>,
    /// -1 for a wall on its left, 1 for one on its right, or 0.
    wall: f64,
    ceiling: bool,
    /// Whether it drops through one-way surfaces in the next step.
    drops: bool,
    /// The centre and half extents of the box that it had room for, which may be smaller than its colliders.
    room: Option<(DVec2, DVec2)>,
    /// The velocity that walls have cancelled in this tick. A script can restore it only once per tick, so the tick's
    /// later steps add it back.
    lost: DVec2,
}

impl World {
    /// A character's floor entity, the side that its wall is on (-1, 0 or 1), and whether it hit a ceiling.
    pub fn footing(&self, slot: Slot) -> (Slot, f64, bool) {
        let footing = self.physics.footings.get(&slot).copied().unwrap_or_default();
        (footing.floor.map_or(NO_SLOT, |(_, floor)| floor), footing.wall, footing.ceiling)
    }

    pub fn drop_through(&mut self, slot: Slot) {
        self.physics.footings.entry(slot).or_default().drops = true;
    }
}

impl Link {
    /// Moves a character by one step, and returns the hits that Rapier may not report. `glide` is the longest distance
    /// that any kinematic body moves in this step.
    pub fn walk(
        &mut self,
        world: &mut World,
        rapier: &mut PhysicsWorld,
        glide: f64,
        is_first_step: bool,
    ) -> Vec<Hit> {
        let dt = rapier.integration_parameters.dt;
        let (slot, spec, body) = (self.slot, &self.spec, &rapier.bodies[self.handle]);
        let boxes = body
            .colliders()
            .iter()
            .map(|&own| rapier.colliders[own].shape().compute_aabb(&offset_of(&rapier.colliders[own])));
        let Some(own) = boxes.reduce(|a, b| a.merged(&b)) else { return Vec::new() };
        let (old, start) =
            (world.physics.footings.get(&slot).copied().unwrap_or_default(), world.stance(slot).place);
        let pull = rapier.gravity * spec.gravity_scale;
        let kept = (1.0 + spec.damping * world.real_dt).powf(-dt / world.real_dt);
        let lost = if is_first_step { DVec2::ZERO } else { old.lost };
        let velocity = ((world.pair(slot, Field::VelocityX, Field::VelocityY) + lost + pull * dt) * kept)
            .clamp_length_max(FASTEST);
        // The correction keeps short steps on the arc of whole ticks, so a jump is just as high in slow motion.
        let way = (velocity + pull * (world.real_dt - dt) / 2.0) * dt;

        let (centre, half) = (start + own.center(), own.half_extents());
        let depth = spec.step_height + way.x.abs() * spec.max_slope.to_radians().tan() + 1.0;
        let reach = half * 3.0 + way.abs() + depth + LONGEST_GLIDE.max(2.0 * glide);
        let mut obstacles =
            self.obstacles(rapier, Aabb::new(bounded(centre - reach), bounded(centre + reach)));
        obstacles.retain(|obstacle| !(old.drops && obstacle.is_one_way));
        let mut walker = Walker {
            centre,
            half,
            obstacles: &obstacles,
            least_rise: spec.max_slope.to_radians().cos() - 1e-4,
        };
        // After a resize, start from the intersection of the old and new boxes, which is known to be free.
        if let Some((old_centre, old_half)) =
            old.room.filter(|(_, old_half)| !old_half.abs_diff_eq(half, 1e-6))
        {
            let (low, high) =
                ((centre - half).max(old_centre - old_half), (centre + half).min(old_centre + old_half));
            if low.cmplt(high).all() {
                (walker.centre, walker.half) = ((low + high) / 2.0, (high - low) / 2.0);
                walker.grow_into([centre - half, centre + half]);
            }
        }

        let (floor, uncarried) =
            (old.floor.filter(|(_, floor)| world.tree.has(*floor, flag::ALIVE)), walker.centre);
        if let Some((handle, _)) = floor
            && let Some(platform) = rapier.bodies.get(handle).filter(|platform| platform.is_kinematic())
        {
            let feet = bounded(walker.centre + dvec2(0.0, walker.half.y));
            walker.be_carried(
                platform.next_position() * platform.position().inverse_transform_point(feet) - feet,
                handle,
            );
        }
        walker.give_way(walker.centre - uncarried, way.y);
        walker.break_free();
        if pull.y > 0.0 {
            walker.rise_with_loose_floor();
        }

        let is_walking = old.floor.is_some() && way.y >= 0.0 && pull.y > 0.0;
        let wall = walker.stride(way.x, if is_walking { spec.step_height } else { 0.0 });
        let met = is_walking.then(|| walker.cling(depth)).flatten().or_else(|| walker.fall(way.y));
        let footing = Footing {
            floor: met
                .filter(|_| way.y > 0.0)
                .map(|floor| (floor.body, slot_of(&rapier.colliders[floor.collider]))),
            wall: wall.map_or(0.0, |_| way.x.signum()),
            ceiling: met.is_some() && way.y < 0.0,
            ..Footing::default()
        };
        if old.drops && old.floor.is_some() && met.is_none() {
            walker.advance(DVec2::Y);
        }
        let mass = world.mass(slot);
        for (obstacle, axis) in [(wall, Vector::X), (met.filter(|_| pull.y == 0.0), Vector::Y)] {
            if let Some(obstacle) = obstacle.filter(|obstacle| obstacle.is_loose) {
                let loose = &mut rapier.bodies[obstacle.body];
                loose.apply_impulse((velocity - loose.linvel()) * axis * loose.mass().min(mass), true);
            }
        }
        let hits = [(wall, dvec2(-way.x.signum(), 0.0)), (met, dvec2(0.0, -way.y.signum()))];
        let hits = Vec::from_iter(hits.into_iter().filter_map(|(obstacle, normal)| {
            let obstacle = obstacle.filter(|obstacle| obstacle.is_loose || spec.sensor)?;
            let (slot, point) =
                (slot_of(&rapier.colliders[obstacle.collider]), walker.centre - normal * walker.half);
            Some(Hit { slot, point, normal, amount: 0.0 })
        }));
        if let Some(floor) = met.filter(|floor| floor.is_loose && way.y > 0.0 && pull.y > 0.0) {
            let (loose, (low, high)) = (&mut rapier.bodies[floor.body], bounds(&floor.outline));
            let feet = dvec2(walker.centre.x.clamp(low.x, high.x), walker.centre.y + walker.half.y);
            if old.floor.is_none_or(|(body, _)| body != floor.body) || way.x != 0.0 {
                loose.wake_up(true);
            }
            // Cap the weight, which could otherwise press a light body through its own floor.
            if !loose.is_sleeping() {
                loose.apply_impulse_at_point(pull * mass.min(4.0 * loose.mass()) * dt, feet, false);
            }
        }
        let is_stopped = BVec2::new(wall.is_some(), met.is_some()) | lost.cmpne(DVec2::ZERO);
        let stopped = DVec2::select(is_stopped, velocity, DVec2::ZERO);
        // If the box could not grow to full height, align the entity with its bottom edge.
        world.put_in_scene(slot, start + walker.centre - centre - dvec2(0.0, half.y - walker.half.y));
        world.columns.set(slot, Field::VelocityX, velocity.x - stopped.x);
        world.columns.set(slot, Field::VelocityY, velocity.y - stopped.y);
        world.columns.set(
            slot,
            Field::Rotation,
            world.columns.get(slot, Field::Rotation) + world.columns.get(slot, Field::AngularVelocity) * dt,
        );
        let lost = stopped.with_y(if pull.y == 0.0 { stopped.y } else { 0.0 });
        world
            .physics
            .footings
            .insert(slot, Footing { room: Some((walker.centre, walker.half)), lost, ..footing });
        self.glide(world, rapier);
        hits
    }

    /// The colliders in `area` that can block this character. Kinematic ones are placed where this step ends.
    fn obstacles(&self, rapier: &PhysicsWorld, area: Aabb) -> Vec<Obstacle> {
        let groups = rapier.colliders[rapier.bodies[self.handle].colliders()[0]].collision_groups();
        let filter = QueryFilter::new().exclude_sensors().exclude_rigid_body(self.handle).groups(groups);
        let mut obstacles = Vec::new();
        for (handle, collider) in rapier.intersect_aabb_conservative(area, filter) {
            let Some(parent) = collider.parent() else { continue };
            let body = &rapier.bodies[parent];
            let pose = if body.is_kinematic() { body.next_position() } else { body.position() }
                * offset_of(collider);
            // Characters collide with each other as AABBs, so that both see the same shapes.
            let outlines = match collider.user_data & CHARACTER {
                0 => outlines(collider.shape(), &pose, Some(area)),
                _ => vec![collider.shape().compute_aabb(&pose).vertices().into()],
            };
            obstacles.extend(outlines.into_iter().map(|outline| Obstacle {
                outline,
                collider: handle,
                body: parent,
                is_one_way: collider.user_data & ONE_WAY != 0,
                is_loose: body.is_dynamic(),
                shift: pose.translation - (body.position() * offset_of(collider)).translation,
            }));
        }
        obstacles
    }
}
