//! The character controller's movement: collide and slide, for an AABB among convex obstacles.
//!
//! A move sweeps the box to the earliest hit (`sweep.rs`) and stops `SKIN` short of the surface. What remains of the
//! displacement is redirected along that surface and swept again, up to `MAX_SLIDES` times. Horizontal and vertical
//! motion are separate moves, so a character keeps its horizontal speed on a slope and does not slide down one that it
//! can stand on. Stepping up and snapping to the floor are tried on a copy, which is kept only if it lands on a floor.
//!
//! Every move is swept, including pushes, depenetration and resizing, so none takes the box into a solid. The exception
//! is a crushed character, which stays inside the body that pushes it.

use glam::{DVec2, dvec2};
use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};

use super::sweep::{min_translation, sweep};

/// The gap in pixels that a character keeps from surfaces, so that it does not catch on the one it moves along.
pub const SKIN: f64 = 0.02;
pub const MAX_SLIDES: usize = 5;

pub struct Obstacle {
    pub outline: Vec<DVec2>,
    /// How far it reaches beyond its outline. Only a top-down character is given round obstacles.
    pub radius: f64,
    pub collider: ColliderHandle,
    pub body: RigidBodyHandle,
    pub is_one_way: bool,
    /// Whether its body is dynamic.
    pub is_dynamic_body: bool,
    /// Its displacement in this step. `outline` is at the end of that.
    pub shift: DVec2,
}

#[derive(Clone, Copy)]
pub struct CharacterMover<'a> {
    pub centre: DVec2,
    pub half: DVec2,
    pub obstacles: &'a [Obstacle],
    /// The cosine of the maximum slope. A normal whose upward component is at least this belongs to a floor.
    pub min_floor_cos: f64,
}

impl Obstacle {
    /// Whether it blocks from every side and cannot be pushed.
    fn is_blocking(&self) -> bool {
        !self.is_one_way && !self.is_dynamic_body
    }
}

impl<'a> CharacterMover<'a> {
    /// Moves until the first hit. Returns the obstacle, its normal and the remaining displacement.
    pub fn move_until_hit(&mut self, displacement: DVec2) -> Option<(&'a Obstacle, DVec2, DVec2)> {
        self.move_filtered(displacement, |_| true)
    }

    fn move_filtered(
        &mut self,
        displacement: DVec2,
        counts: impl Fn(&Obstacle) -> bool,
    ) -> Option<(&'a Obstacle, DVec2, DVec2)> {
        // Sweep slightly further than the move, so that the box does not end within the skin of a surface.
        let query = displacement + displacement.normalize_or_zero() * SKIN;
        let hits = self.obstacles.iter().filter(|obstacle| counts(obstacle)).filter_map(|obstacle| {
            // A sweep ignores an obstacle that the box is already inside, so block motion that goes deeper.
            let deeper = || {
                let out = obstacle
                    .is_blocking()
                    .then(|| min_translation(self.centre, self.half, &obstacle.outline))??
                    .normalize();
                (query.dot(out) < -1e-9).then_some((0.0, out))
            };
            let (fraction, normal) =
                sweep(self.centre, self.half, query, &obstacle.outline).or_else(deeper)?;
            (!obstacle.is_one_way || self.is_floor(normal)).then_some((obstacle, fraction, normal))
        });
        let hit = hits.min_by(|a, b| (a.1 + a.2.y * 1e-6).total_cmp(&(b.1 + b.2.y * 1e-6)));
        let gone = hit.map_or(displacement, |(_, fraction, normal)| {
            query * (fraction - SKIN / query.dot(-normal)).max(0.0)
        });
        self.centre += gone;
        hit.map(|(obstacle, _, normal)| (obstacle, normal, displacement - gone))
    }

    fn is_floor(&self, normal: DVec2) -> bool {
        -normal.y >= self.min_floor_cos
    }

    /// Slides the box away from `pusher`, as far as other obstacles allow. If they block it, it stays inside `pusher`.
    fn push_by(&mut self, mut displacement: DVec2, pusher: &Obstacle) {
        for _ in 0..MAX_SLIDES {
            let counts = |other: &Obstacle| !other.is_dynamic_body && !std::ptr::eq(other, pusher);
            let Some((_, normal, left)) = self.move_filtered(displacement, counts) else { break };
            displacement = left - normal * left.dot(normal);
        }
    }

    /// Moves with a platform. The platform is already at its destination, so the vertical move ignores it.
    pub fn carry_by(&mut self, displacement: DVec2, platform: RigidBodyHandle) {
        self.move_filtered(dvec2(0.0, displacement.y), |other| {
            !other.is_dynamic_body && other.body != platform
        });
        self.move_horizontally(displacement.x, 0.0);
    }

    /// Lets moving obstacles push the box, by sweeping their relative motion. `carried` is how far a platform has
    /// already moved it. A one-way platform pushes only if it rises faster than the character does.
    pub fn resolve_pushes(&mut self, carried: DVec2, fall: f64) {
        for pusher in self.obstacles.iter().filter(|obstacle| obstacle.shift != DVec2::ZERO) {
            let shift = pusher.shift - carried;
            let hit = sweep(self.centre + shift, self.half, -shift, &pusher.outline);
            let pushes =
                |normal: DVec2| !pusher.is_one_way || (self.is_floor(normal) && shift.y < fall.min(0.0));
            if let Some((fraction, normal)) = hit.filter(|(_, normal)| pushes(*normal)) {
                self.push_by(normal * (shift.dot(normal) * (1.0 - fraction) + SKIN), pusher);
            }
        }
    }

    /// Depenetrates, deepest overlap first, as far as there is room.
    pub fn depenetrate(&mut self) {
        for _ in 0..MAX_SLIDES {
            let blocking = self.obstacles.iter().filter(|obstacle| obstacle.is_blocking());
            let ways = blocking.filter_map(|obstacle| {
                Some((min_translation(self.centre, self.half, &obstacle.outline)?, obstacle))
            });
            let Some((displacement, obstacle)) =
                ways.max_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))
            else {
                break;
            };
            self.push_by(displacement + displacement.normalize() * SKIN, obstacle);
        }
    }

    /// Lifts the box on top of dynamic bodies that have risen into its feet.
    pub fn rise_with_dynamic_floor(&mut self) {
        let dynamic =
            self.obstacles.iter().filter(|obstacle| obstacle.is_dynamic_body && !obstacle.is_one_way);
        let ways = dynamic.filter_map(|obstacle| min_translation(self.centre, self.half, &obstacle.outline));
        let rises = ways
            .filter(|displacement| self.is_floor(displacement.normalize()))
            .map(|displacement| displacement.length_squared() / -displacement.y);
        if let Some(rise) = rises.reduce(f64::max) {
            self.move_filtered(dvec2(0.0, -rise - SKIN), Obstacle::is_blocking);
        }
    }

    /// Grows the box towards the bounds `low` and `high`. Growth that is blocked on one side moves to the other. If
    /// both are blocked, the box stays smaller.
    pub fn grow_into(&mut self, [low, high]: [DVec2; 2]) {
        for axis in [1, 0] {
            let wanted = [
                self.centre[axis] - self.half[axis] - low[axis],
                high[axis] - self.centre[axis] - self.half[axis],
            ];
            let mut left = wanted[0] + wanted[1];
            for (sign, most) in [(-1.0, wanted[0]), (1.0, f64::MAX), (-1.0, f64::MAX)] {
                let (mut trial, mut displacement) = (*self, DVec2::ZERO);
                displacement[axis] = sign * left.min(most).max(0.0);
                trial.move_filtered(displacement, |obstacle| !obstacle.is_dynamic_body);
                let gained = (trial.centre[axis] - self.centre[axis]).abs();
                self.centre[axis] += sign * gained / 2.0;
                self.half[axis] += gained / 2.0;
                left -= gained;
            }
        }
    }

    /// Moves horizontally, climbing slopes and steps. Returns the wall that stopped it.
    pub fn move_horizontally(&mut self, distance: f64, step_height: f64) -> Option<&'a Obstacle> {
        let mut displacement = dvec2(distance, 0.0);
        for _ in 0..MAX_SLIDES {
            let (obstacle, normal, left) = self.move_until_hit(displacement)?;
            if self.is_floor(normal) {
                displacement = dvec2(left.x, -left.x * normal.x / normal.y);
            } else {
                return (step_height == 0.0 || !self.step_up(left.x, step_height)).then_some(obstacle);
            }
        }
        None
    }

    /// Sweeps up, forwards and down again, and keeps the result only if it lands on a floor.
    fn step_up(&mut self, distance: f64, height: f64) -> bool {
        let mut trial = *self;
        trial.move_until_hit(dvec2(0.0, -height - SKIN));
        let way_down = self.centre.y - trial.centre.y;
        let is_clear =
            trial.move_until_hit(dvec2(distance.abs().max(2.0 * SKIN).copysign(distance), 0.0)).is_none();
        let lands = is_clear
            && trial.move_until_hit(dvec2(0.0, way_down)).is_some_and(|(_, normal, _)| self.is_floor(normal));
        *self = if lands { trial } else { *self };
        lands
    }

    /// Moves vertically, sliding along steep surfaces. Returns the floor or ceiling that stopped it.
    pub fn fall(&mut self, distance: f64) -> Option<&'a Obstacle> {
        let mut displacement = dvec2(0.0, distance);
        for slide in 1..=MAX_SLIDES {
            let (obstacle, normal, left) = self.move_until_hit(displacement)?;
            // A box that is wedged between two steep slopes runs out of slides, and counts as standing.
            if normal.y.abs() >= self.min_floor_cos || slide == MAX_SLIDES {
                return Some(obstacle);
            }
            displacement = left - normal * left.dot(normal);
        }
        None
    }

    /// Snaps down to a floor at most `depth` below, and returns it.
    pub fn snap_to_floor(&mut self, depth: f64) -> Option<&'a Obstacle> {
        let mut trial = *self;
        let (floor, ..) =
            trial.move_until_hit(dvec2(0.0, depth)).filter(|(_, normal, _)| self.is_floor(*normal))?;
        *self = trial;
        Some(floor)
    }
}
