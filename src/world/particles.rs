//! Particles. They are only to be looked at: they have a random stream of their own, and are no part of the hash.

use std::collections::VecDeque;

use glam::{DAffine2, DVec2, Vec2};
use multiversion::multiversion;
use serde::Deserialize;

use super::paint::lanes::{LANES, Lanes, each, which};
use super::space::direction;
use super::{Slot, World, flag};

/// In all emitters together. Past it, no more are born.
const MAX_PARTICLES: usize = 2_000_000;

/// The least and the most.
type Range = [f32; 2];

#[derive(Clone, Default, Deserialize)]
pub struct Recipe {
    pub rate: f32,
    pub limit: usize,
    pub emitting: bool,
    pub shape: Shape,
    pub area: [f32; 2],
    pub lifetime: Range,
    pub speed: Range,
    pub direction: f32,
    pub spread: f32,
    pub gravity: [f32; 2],
    pub drag: f32,
    /// Away from where it was born.
    pub radial_acceleration: f32,
    pub start_rotation: Range,
    pub spin: Range,
    pub size_variation: f32,
    /// Spread evenly over a life.
    pub sizes: Vec<f32>,
    pub colors: Vec<[f32; 4]>,
    /// They move with the emitter, and not only with its layer.
    pub attached: bool,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    #[default]
    Point,
    Circle,
    Ring,
    Box,
}

/// Particles that were born one after another, side by side. One that dies leaves its lane empty.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub(super) struct Flock {
    /// Where the emitter was at the first birth. The rest is from there, so that 32 bits do in a large world.
    pub origin: DVec2,
    /// A bit for each lane.
    pub alive: u32,
    born: usize,
    /// If not, `rotations` and `spins` are all 0, and are not even read.
    pub turns: bool,
    /// Likewise for `homes`.
    pub is_strewn: bool,
    /// From where each was born.
    pub offsets: [Lanes; 2],
    pub velocities: [Lanes; 2],
    /// From 0 to 1.
    pub lives: Lanes,
    pub paces: Lanes,
    pub sizes: Lanes,
    pub homes: [Lanes; 2],
    pub rotations: Lanes,
    spins: Lanes,
}

#[derive(Clone)]
pub(super) struct Source {
    pub recipe: Recipe,
    /// The oldest first.
    pub flocks: VecDeque<Flock>,
    count: usize,
    /// The time that they last moved by.
    pub last_step: f32,
    /// From the emitter's space to its layer's, now and at the tick before.
    pub spaces: Option<[DAffine2; 2]>,
    /// The share of a particle that the rate has left over.
    owed: f32,
    is_emitting: bool,
    /// Each with the space that the emitter had when it was asked for.
    bursts: Vec<(usize, DAffine2)>,
    random: fastrand::Rng,
}

impl Flock {
    /// Each by its own time.
    #[inline(always)]
    fn advance(&mut self, recipe: &Recipe, steps: &Lanes) {
        let mut pulls = recipe.gravity.map(|pull| [pull; LANES]);
        if recipe.radial_acceleration != 0.0 {
            let [x, y] = &self.offsets;
            let gains = each(|i| recipe.radial_acceleration / ((x[i] * x[i] + y[i] * y[i]).sqrt() + 1e-12));
            pulls = [each(|i| pulls[0][i] + x[i] * gains[i]), each(|i| pulls[1][i] + y[i] * gains[i])];
        }
        let kept =
            if recipe.drag == 0.0 { [1.0; LANES] } else { each(|i| 1.0 / (1.0 + recipe.drag * steps[i])) };
        for ((offsets, velocities), pulls) in self.offsets.iter_mut().zip(&mut self.velocities).zip(&pulls) {
            *velocities = each(|i| (velocities[i] + pulls[i] * steps[i]) * kept[i]);
            *offsets = each(|i| offsets[i] + velocities[i] * steps[i]);
        }
        if self.turns {
            self.rotations = each(|i| self.rotations[i] + self.spins[i] * steps[i]);
        }
        self.lives = each(|i| self.lives[i] + self.paces[i] * steps[i]);
        self.alive &= which(|i| self.lives[i] < 1.0);
    }

    fn add(&mut self, recipe: &Recipe, space: DAffine2, random: &mut fastrand::Rng) {
        let mut within = |[least, most]: Range| least + (most - least) * random.f32();
        let turn = |degrees: f32| direction(degrees.into()).as_vec2();
        let unit = match recipe.shape {
            Shape::Point => Vec2::ZERO,
            Shape::Circle => turn(within([0.0, 360.0])) * 0.5 * within([0.0, 1.0]).sqrt(),
            Shape::Ring => turn(within([0.0, 360.0])) * 0.5,
            Shape::Box => Vec2::new(within([-0.5, 0.5]), within([-0.5, 0.5])),
        };
        let (axes, lane) = (space.matrix2.as_mat2(), self.born);
        let offset = axes * (unit * Vec2::from(recipe.area));
        let velocity =
            axes * turn(recipe.direction + recipe.spread * within([-0.5, 0.5])) * within(recipe.speed);
        let home = (space.translation - self.origin).as_vec2();
        for axis in 0..2 {
            (self.offsets[axis][lane], self.velocities[axis][lane]) = (offset[axis], velocity[axis]);
            self.homes[axis][lane] = home[axis];
        }
        (self.rotations[lane], self.spins[lane]) = (within(recipe.start_rotation), within(recipe.spin));
        self.sizes[lane] = axes.determinant().abs().sqrt() * within([1.0 - recipe.size_variation, 1.0]);
        (self.lives[lane], self.paces[lane]) = (0.0, 1.0 / within(recipe.lifetime));
        self.turns |= self.rotations[lane] != 0.0 || self.spins[lane] != 0.0;
        self.is_strewn |= home != Vec2::ZERO;
        (self.alive, self.born) = (self.alive | 1 << lane, lane + 1);
    }
}

/// Returns how many live, and how many flocks are empty.
#[multiversion(targets("x86_64+avx2+popcnt"))]
fn advance_flocks(flocks: &mut [Flock], recipe: &Recipe, steps: &Lanes) -> (usize, usize) {
    let (mut living, mut empty) = (0, 0);
    for flock in flocks {
        if flock.alive != 0 {
            flock.advance(recipe, steps);
        }
        (living, empty) = (living + flock.alive.count_ones() as usize, empty + usize::from(flock.alive == 0));
    }
    (living, empty)
}

impl Source {
    fn advance(&mut self, space: DAffine2, has_jumped: bool, dt: f32, room: &mut usize) {
        let before = self.spaces.map_or(space, |[now, _]| now);
        // One that was idle has come by no way that it should strew.
        let was_emitting = std::mem::replace(&mut self.is_emitting, self.recipe.emitting && dt > 0.0);
        let travel =
            if has_jumped || !was_emitting { DVec2::ZERO } else { before.translation - space.translation };
        (self.spaces, self.last_step) = (Some([space, before]), dt);
        let Self { recipe, flocks, random, .. } = self;
        while flocks.pop_front_if(|flock| flock.alive == 0).is_some() {}
        let (older, newer) = flocks.as_mut_slices();
        let [older, newer] = [older, newer].map(|flocks| advance_flocks(flocks, recipe, &[dt; LANES]));
        self.count = older.0 + newer.0;
        if (older.1 + newer.1) * 2 > flocks.len() {
            flocks.retain(|flock| flock.alive != 0);
        }

        self.owed += if recipe.emitting { recipe.rate * dt } else { 0.0 };
        let steady = (self.owed + 1e-4) as usize;
        self.owed -= steady as f32;
        let sudden =
            self.bursts.drain(..).flat_map(|(count, space)| std::iter::repeat_n((space, 0.0), count));
        // Spread over the tick, so that a fast emitter leaves an even trail.
        let steady = (1..=steady)
            .map(|place| 1.0 - place as f32 / steady as f32)
            .map(|age| (DAffine2 { translation: space.translation + travel * f64::from(age), ..space }, age));
        let allowed = recipe.limit.saturating_sub(self.count).min(*room);
        let births = sudden.chain(steady).take(allowed);
        let mut births = births
            .map(|(space, age)| (if recipe.attached { DAffine2::IDENTITY } else { space }, age))
            .peekable();
        while let Some((first, _)) = births.peek() {
            if flocks.back().is_none_or(|flock| flock.born == LANES) {
                flocks.push_back(Flock { origin: first.translation, ..Flock::default() });
            }
            let Some(flock) = flocks.back_mut() else { break };
            let (mut ages, elders) = ([0.0; LANES], flock.alive.count_ones());
            for (space, age) in births.by_ref().take(LANES - flock.born) {
                (ages[flock.born], *room) = (age * dt, *room - 1);
                flock.add(recipe, space, random);
            }
            self.count += advance_flocks(std::slice::from_mut(flock), recipe, &ages).0 - elders as usize;
        }
    }
}

impl World {
    pub fn set_recipe(&mut self, slot: Slot, recipe: Recipe) {
        let fresh = || {
            let random = self.effects_random.fork();
            Source {
                recipe: Recipe::default(),
                flocks: VecDeque::new(),
                count: 0,
                last_step: 0.0,
                spaces: None,
                owed: 0.0,
                is_emitting: false,
                bursts: Vec::new(),
                random,
            }
        };
        self.sources.entry(slot).or_insert_with(fresh).recipe = recipe;
    }

    /// They are born when particles next move.
    pub fn burst(&mut self, slot: Slot, count: usize) {
        let space = self.scene_transform(slot);
        let has_room = |source: &&mut Source| count > 0 && source.bursts.len() < source.recipe.limit;
        if let Some(source) = self.sources.get_mut(&slot).filter(has_room) {
            source.bursts.push((count, space));
        }
    }

    pub fn clear_particles(&mut self, slot: Slot) {
        self.sources
            .entry(slot)
            .and_modify(|source| (source.flocks, source.count, source.bursts) = Default::default());
    }

    pub fn particle_count(&self, slot: Slot) -> usize {
        self.sources.get(&slot).map_or(0, |source| {
            let coming: usize = source.bursts.iter().map(|(count, _)| count).sum();
            (source.count + coming).min(source.recipe.limit)
        })
    }

    /// Moves particles, animated tiles and the time of effects on.
    pub fn advance_effects(&mut self, dt: f64) {
        self.times = [self.times[0] + dt, self.times[0]];
        self.painter.tick += 1;
        let mut sources = std::mem::take(&mut self.sources);
        let mut room = MAX_PARTICLES.saturating_sub(sources.values().map(|source| source.count).sum());
        if !sources.is_empty() {
            self.tree.jumped.sort_unstable();
        }
        for (&slot, source) in &mut sources {
            let has_jumped =
                self.tree.lineage(slot).any(|slot| self.tree.jumped.binary_search(&slot).is_ok());
            let own_dt = if self.tree.has(slot, flag::RUNNING) { dt as f32 } else { 0.0 };
            source.advance(self.scene_transform(slot), has_jumped, own_dt, &mut room);
        }
        self.sources = sources;
        self.tree.jumped.clear();
        for (_, view) in self.map_views.iter_mut().filter(|(slot, _)| self.tree.has(**slot, flag::RUNNING)) {
            view.age += dt;
        }
    }
}
