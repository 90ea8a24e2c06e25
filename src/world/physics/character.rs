//! The kinematic character controller. A character is the AABB of its colliders, moved by `CharacterMover`; Rapier sees a
//! kinematic body that is sent to the result. Before each Rapier step, the controller (unless it is top-down):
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
use super::bodies::{
    BodyLink, TELEPORT_DISTANCE, clamp_to_world, decomposed_transform, mass, set_scene_position,
};
use super::mover::{CharacterMover, Obstacle};
use super::space::{CHARACTER, ONE_WAY, offset_of, slot_of};
use super::sweep::outlines;
use super::top_down::core_of;
use crate::world::kinds::shape::bounds;
use crate::world::{Field, NO_SLOT, Slot, World, flag};

/// In pixels per second.
const MAX_SPEED: f64 = 20_000.0;

/// A character's state from its last step: the floor, wall and ceiling that it hit, and what the next step needs.
#[derive(Clone, Copy, Default)]
pub struct CharacterState {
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

/// A character's floor entity, the side that its wall is on (-1, 0 or 1), and whether it hit a ceiling.
pub fn character_state(world: &World, slot: Slot) -> (Slot, f64, bool) {
    let character_state = world.physics.character_states.get(&slot).copied().unwrap_or_default();
    (character_state.floor.map_or(NO_SLOT, |(_, floor)| floor), character_state.wall, character_state.ceiling)
}

pub fn drop_through(world: &mut World, slot: Slot) {
    world.physics.character_states.entry(slot).or_default().drops = true;
}

impl BodyLink {
    /// Moves a character by one step, and returns the hits that Rapier may not report. `glide` is the longest distance
    /// that any kinematic body moves in this step.
    pub fn move_character(
        &mut self,
        world: &mut World,
        rapier: &mut PhysicsWorld,
        glide: f64,
        is_first_step: bool,
    ) -> Vec<Hit> {
        let dt = rapier.integration_parameters.dt * self.time_scale;
        if dt == 0.0 {
            return Vec::new();
        }
        let (slot, spec, body) = (self.slot, &self.spec, &rapier.bodies[self.handle]);
        let boxes = body
            .colliders()
            .iter()
            .map(|&own| rapier.colliders[own].shape().compute_aabb(&offset_of(&rapier.colliders[own])));
        let Some(own) = boxes.reduce(|a, b| a.merged(&b)) else { return Vec::new() };
        let (old, start) = (
            world.physics.character_states.get(&slot).copied().unwrap_or_default(),
            decomposed_transform(world, slot).scene_position,
        );
        let pull = if spec.top_down { DVec2::ZERO } else { rapier.gravity * spec.gravity_scale };
        let kept = libm::pow(1.0 + spec.damping * world.real_dt, -dt / world.real_dt);
        let lost = if is_first_step { DVec2::ZERO } else { old.lost };
        let velocity = ((world.pair(slot, Field::VelocityX, Field::VelocityY) + lost + pull * dt) * kept)
            .clamp_length_max(MAX_SPEED);
        // The correction keeps short steps on the arc of whole ticks, so a jump is just as high in slow motion.
        let displacement = (velocity + pull * (world.real_dt - dt) / 2.0) * dt;

        let (centre, half) = (start + own.center(), own.half_extents());
        if spec.top_down {
            let (moved, hits) =
                self.slide(world, rapier, Aabb::from_half_extents(centre, half), velocity, glide);
            let state = CharacterState {
                wall: moved.wall,
                lost: velocity - moved.velocity,
                ..CharacterState::default()
            };
            self.finish_move(world, rapier, (start + moved.centre - centre, moved.velocity), state);
            return hits;
        }
        let depth = spec.step_height + displacement.x.abs() * libm::tan(spec.max_slope.to_radians()) + 1.0;
        let reach = half * 3.0 + displacement.abs() + depth + TELEPORT_DISTANCE.max(2.0 * glide);
        let mut obstacles =
            self.obstacles(rapier, Aabb::new(clamp_to_world(centre - reach), clamp_to_world(centre + reach)));
        obstacles.retain(|obstacle| !(old.drops && obstacle.is_one_way));
        let mut mover = CharacterMover {
            centre,
            half,
            obstacles: &obstacles,
            min_floor_cos: libm::cos(spec.max_slope.to_radians()) - 1e-4,
        };
        // After a resize, start from the intersection of the old and new boxes, which is known to be free.
        if let Some((old_centre, old_half)) =
            old.room.filter(|(_, old_half)| !old_half.abs_diff_eq(half, 1e-6))
        {
            let (low, high) =
                ((centre - half).max(old_centre - old_half), (centre + half).min(old_centre + old_half));
            if low.cmplt(high).all() {
                (mover.centre, mover.half) = ((low + high) / 2.0, (high - low) / 2.0);
                mover.grow_into([centre - half, centre + half]);
            }
        }

        let (floor, uncarried) =
            (old.floor.filter(|(_, floor)| world.tree.has(*floor, flag::ALIVE)), mover.centre);
        if let Some((handle, _)) = floor
            && let Some(platform) = rapier.bodies.get(handle).filter(|platform| platform.is_kinematic())
        {
            let feet = clamp_to_world(mover.centre + dvec2(0.0, mover.half.y));
            mover.carry_by(
                platform.next_position() * platform.position().inverse_transform_point(feet) - feet,
                handle,
            );
        }
        mover.resolve_pushes(mover.centre - uncarried, displacement.y);
        mover.depenetrate();
        if pull.y > 0.0 {
            mover.rise_with_dynamic_floor();
        }

        let is_walking = old.floor.is_some() && displacement.y >= 0.0 && pull.y > 0.0;
        let wall = mover.move_horizontally(displacement.x, if is_walking { spec.step_height } else { 0.0 });
        let met =
            is_walking.then(|| mover.snap_to_floor(depth)).flatten().or_else(|| mover.fall(displacement.y));
        let character_state = CharacterState {
            floor: met
                .filter(|_| displacement.y > 0.0)
                .map(|floor| (floor.body, slot_of(&rapier.colliders[floor.collider]))),
            wall: wall.map_or(0.0, |_| displacement.x.signum()),
            ceiling: met.is_some() && displacement.y < 0.0,
            ..CharacterState::default()
        };
        if old.drops && old.floor.is_some() && met.is_none() {
            mover.move_until_hit(DVec2::Y);
        }
        let mass = mass(world, slot);
        for (obstacle, axis) in [(wall, Vector::X), (met.filter(|_| pull.y == 0.0), Vector::Y)] {
            if let Some(obstacle) = obstacle.filter(|obstacle| obstacle.is_dynamic_body) {
                let dynamic = &mut rapier.bodies[obstacle.body];
                dynamic.apply_impulse((velocity - dynamic.linvel()) * axis * dynamic.mass().min(mass), true);
            }
        }
        let hits =
            [(wall, dvec2(-displacement.x.signum(), 0.0)), (met, dvec2(0.0, -displacement.y.signum()))];
        let hits = Vec::from_iter(hits.into_iter().filter_map(|(obstacle, normal)| {
            let obstacle = obstacle.filter(|obstacle| obstacle.is_dynamic_body || spec.sensor)?;
            let (slot, point) =
                (slot_of(&rapier.colliders[obstacle.collider]), mover.centre - normal * mover.half);
            Some(Hit { slot, point, normal, amount: 0.0 })
        }));
        if let Some(floor) = met.filter(|floor| floor.is_dynamic_body && displacement.y > 0.0 && pull.y > 0.0)
        {
            let (dynamic, (low, high)) = (&mut rapier.bodies[floor.body], bounds(&floor.outline));
            let feet = dvec2(mover.centre.x.clamp(low.x, high.x), mover.centre.y + mover.half.y);
            if old.floor.is_none_or(|(body, _)| body != floor.body) || displacement.x != 0.0 {
                dynamic.wake_up(true);
            }
            // Cap the weight, which could otherwise press a light body through its own floor.
            if !dynamic.is_sleeping() {
                dynamic.apply_impulse_at_point(pull * mass.min(4.0 * dynamic.mass()) * dt, feet, false);
            }
        }
        let is_stopped = BVec2::new(wall.is_some(), met.is_some()) | lost.cmpne(DVec2::ZERO);
        let stopped = DVec2::select(is_stopped, velocity, DVec2::ZERO);
        // If the box could not grow to full height, align the entity with its bottom edge.
        let position = start + mover.centre - centre - dvec2(0.0, half.y - mover.half.y);
        let lost = stopped.with_y(if pull.y == 0.0 { stopped.y } else { 0.0 });
        let state = CharacterState { room: Some((mover.centre, mover.half)), lost, ..character_state };
        self.finish_move(world, rapier, (position, velocity - stopped), state);
        hits
    }

    /// Writes a step's result to the entity, and sends the body after it.
    fn finish_move(
        &mut self,
        world: &mut World,
        rapier: &mut PhysicsWorld,
        (position, velocity): (DVec2, DVec2),
        state: CharacterState,
    ) {
        let (slot, dt) = (self.slot, rapier.integration_parameters.dt * self.time_scale);
        set_scene_position(world, slot, position);
        world.columns.set(slot, Field::VelocityX, velocity.x);
        world.columns.set(slot, Field::VelocityY, velocity.y);
        world.columns.set(
            slot,
            Field::Rotation,
            world.columns.get(slot, Field::Rotation) + world.columns.get(slot, Field::AngularVelocity) * dt,
        );
        world.physics.character_states.insert(slot, state);
        self.glide(world, rapier);
    }

    /// The colliders in `area` that can block this character. Kinematic ones are placed where this step ends.
    pub(super) fn obstacles(&self, rapier: &PhysicsWorld, area: Aabb) -> Vec<Obstacle> {
        let groups = rapier.colliders[rapier.bodies[self.handle].colliders()[0]].collision_groups();
        let filter = QueryFilter::new().exclude_sensors().exclude_rigid_body(self.handle).groups(groups);
        let mut obstacles = Vec::new();
        for (handle, collider) in rapier.intersect_aabb_conservative(area, filter) {
            let Some(parent) = collider.parent() else { continue };
            let body = &rapier.bodies[parent];
            let pose = if body.is_kinematic() { body.next_position() } else { body.position() }
                * offset_of(collider);
            // Characters collide with each other as AABBs, so that both see the same shapes.
            let round = core_of(collider.shape()).filter(|_| self.spec.top_down);
            let radius = round.map_or(0.0, |(_, radius)| radius);
            let outlines = match collider.user_data & CHARACTER {
                _ if let Some((ends, _)) = round => vec![ends.map(|end| pose * end).into()],
                0 => outlines(collider.shape(), &pose, Some(area)),
                _ => vec![collider.shape().compute_aabb(&pose).vertices().into()],
            };
            obstacles.extend(outlines.into_iter().map(|outline| Obstacle {
                outline,
                radius,
                collider: handle,
                body: parent,
                is_one_way: collider.user_data & ONE_WAY != 0,
                is_dynamic_body: body.is_dynamic(),
                shift: pose.translation - (body.position() * offset_of(collider)).translation,
            }));
        }
        obstacles
    }
}
