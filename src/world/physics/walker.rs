//! A character's box among the outlines around it. Every move is swept, so that nothing takes it into a solid.

use glam::{DVec2, dvec2};
use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};

use super::sweep::{escape, sweep};

/// The gap that a character keeps, so that it does not rub on what it stands on.
const SKIN: f64 = 0.02;
const MAX_SLIDES: usize = 5;

pub struct Obstacle {
    pub outline: Vec<DVec2>,
    pub collider: ColliderHandle,
    pub body: RigidBodyHandle,
    pub is_one_way: bool,
    pub is_loose: bool,
    /// How far it has come in this step.
    pub shift: DVec2,
}

#[derive(Clone, Copy)]
pub struct Walker<'a> {
    pub centre: DVec2,
    pub half: DVec2,
    pub obstacles: &'a [Obstacle],
    /// A normal that points up at least this much is a floor's.
    pub least_rise: f64,
}

impl Obstacle {
    fn is_firm(&self) -> bool {
        !self.is_one_way && !self.is_loose
    }
}

impl<'a> Walker<'a> {
    /// Goes as far as it can, and returns what stopped it: with its normal, and the way that is left.
    pub fn advance(&mut self, way: DVec2) -> Option<(&'a Obstacle, DVec2, DVec2)> {
        self.advance_among(way, |_| true)
    }

    fn advance_among(
        &mut self,
        way: DVec2,
        counts: impl Fn(&Obstacle) -> bool,
    ) -> Option<(&'a Obstacle, DVec2, DVec2)> {
        // It looks a little further, so that it never ends nearer than its skin.
        let query = way + way.normalize_or_zero() * SKIN;
        let hits = self.obstacles.iter().filter(|obstacle| counts(obstacle)).filter_map(|obstacle| {
            // While it is squeezed into something, it can go no deeper.
            let deeper = || {
                let out = obstacle
                    .is_firm()
                    .then(|| escape(self.centre, self.half, &obstacle.outline))??
                    .normalize();
                (query.dot(out) < -1e-9).then_some((0.0, out))
            };
            let (share, normal) = sweep(self.centre, self.half, query, &obstacle.outline).or_else(deeper)?;
            (!obstacle.is_one_way || self.is_floor(normal)).then_some((obstacle, share, normal))
        });
        let hit = hits.min_by(|a, b| (a.1 + a.2.y * 1e-6).total_cmp(&(b.1 + b.2.y * 1e-6)));
        let gone = hit.map_or(way, |(_, share, normal)| query * (share - SKIN / query.dot(-normal)).max(0.0));
        self.centre += gone;
        hit.map(|(obstacle, _, normal)| (obstacle, normal, way - gone))
    }

    fn is_floor(&self, normal: DVec2) -> bool {
        -normal.y >= self.least_rise
    }

    /// Is moved by `pusher`, as far as the rest lets it. What is left over, it spends inside the pusher.
    fn be_pushed(&mut self, mut way: DVec2, pusher: &Obstacle) {
        for _ in 0..MAX_SLIDES {
            let counts = |other: &Obstacle| !other.is_loose && !std::ptr::eq(other, pusher);
            let Some((_, normal, left)) = self.advance_among(way, counts) else { break };
            way = left - normal * left.dot(normal);
        }
    }

    /// The platform is where it is going already, and so is not in the way.
    pub fn be_carried(&mut self, way: DVec2, platform: RigidBodyHandle) {
        self.advance_among(dvec2(0.0, way.y), |other| !other.is_loose && other.body != platform);
        self.stride(way.x, 0.0);
    }

    /// Gives way to what has moved into it. `carried` is how far it has been moved already, and a one-way platform
    /// takes it along only if that rises faster than it does itself.
    pub fn give_way(&mut self, carried: DVec2, fall: f64) {
        for pusher in self.obstacles.iter().filter(|obstacle| obstacle.shift != DVec2::ZERO) {
            let shift = pusher.shift - carried;
            let hit = sweep(self.centre + shift, self.half, -shift, &pusher.outline);
            let pushes =
                |normal: DVec2| !pusher.is_one_way || (self.is_floor(normal) && shift.y < fall.min(0.0));
            if let Some((share, normal)) = hit.filter(|(_, normal)| pushes(*normal)) {
                self.be_pushed(normal * (shift.dot(normal) * (1.0 - share) + SKIN), pusher);
            }
        }
    }

    /// Leaves whatever it is inside, if there is room.
    pub fn break_free(&mut self) {
        for _ in 0..MAX_SLIDES {
            let firm = self.obstacles.iter().filter(|obstacle| obstacle.is_firm());
            let ways = firm
                .filter_map(|obstacle| Some((escape(self.centre, self.half, &obstacle.outline)?, obstacle)));
            let Some((way, obstacle)) =
                ways.max_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))
            else {
                break;
            };
            self.be_pushed(way + way.normalize() * SKIN, obstacle);
        }
    }

    /// Gets back on top of the loose things that have come up around its feet.
    pub fn rise_with_loose_floor(&mut self) {
        let loose = self.obstacles.iter().filter(|obstacle| obstacle.is_loose && !obstacle.is_one_way);
        let ways = loose.filter_map(|obstacle| escape(self.centre, self.half, &obstacle.outline));
        let rises =
            ways.filter(|way| self.is_floor(way.normalize())).map(|way| way.length_squared() / -way.y);
        if let Some(rise) = rises.reduce(f64::max) {
            self.advance_among(dvec2(0.0, -rise - SKIN), Obstacle::is_firm);
        }
    }

    /// Grows towards the box from `low` to `high`. What one side has no room for goes to the other, and where neither
    /// has, it stays smaller.
    pub fn grow_into(&mut self, [low, high]: [DVec2; 2]) {
        for axis in [1, 0] {
            let wanted = [
                self.centre[axis] - self.half[axis] - low[axis],
                high[axis] - self.centre[axis] - self.half[axis],
            ];
            let mut left = wanted[0] + wanted[1];
            for (sign, most) in [(-1.0, wanted[0]), (1.0, f64::MAX), (-1.0, f64::MAX)] {
                let (mut trial, mut way) = (*self, DVec2::ZERO);
                way[axis] = sign * left.min(most).max(0.0);
                trial.advance_among(way, |obstacle| !obstacle.is_loose);
                let gained = (trial.centre[axis] - self.centre[axis]).abs();
                self.centre[axis] += sign * gained / 2.0;
                self.half[axis] += gained / 2.0;
                left -= gained;
            }
        }
    }

    /// Goes sideways, up slopes and steps. Returns the wall that stopped it.
    pub fn stride(&mut self, distance: f64, step_height: f64) -> Option<&'a Obstacle> {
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
    pub fn fall(&mut self, distance: f64) -> Option<&'a Obstacle> {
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
    pub fn cling(&mut self, depth: f64) -> Option<&'a Obstacle> {
        let mut trial = *self;
        let (floor, ..) = trial.advance(dvec2(0.0, depth)).filter(|(_, normal, _)| self.is_floor(*normal))?;
        *self = trial;
        Some(floor)
    }
}
