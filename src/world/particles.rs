//! Particles. They are only to be looked at: they have a random stream of their own, and are no part of the hash.

use std::f32::consts::TAU;

use glam::{DAffine2, DVec2, Vec2, Vec4};
use serde::Deserialize;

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

#[derive(Clone, Copy)]
pub(super) struct Particle {
    /// Where the emitter was. The rest is from there, so that 32 bits do in a large world.
    pub home: DVec2,
    /// Now, and at the tick before.
    pub offsets: [Vec2; 2],
    velocity: Vec2,
    pub rotation: f32,
    spin: f32,
    pub size: f32,
    /// From 0 to 1.
    pub life: f32,
    pace: f32,
}

#[derive(Clone)]
pub(super) struct Source {
    pub recipe: Recipe,
    pub particles: Vec<Particle>,
    /// From the emitter's space to its layer's, now and at the tick before.
    pub spaces: Option<[DAffine2; 2]>,
    /// The share of a particle that the rate has left over.
    owed: f32,
    /// Each with the space that the emitter had when it was asked for.
    bursts: Vec<(usize, DAffine2)>,
    random: fastrand::Rng,
}

/// A value at a point in a life.
pub(super) fn along<T: Copy + Into<Vec4>>(stops: &[T], life: f32) -> Vec4 {
    let place = life * stops.len().saturating_sub(1) as f32;
    let stop = |index: usize| stops.get(index).or(stops.last()).map_or(Vec4::ONE, |stop| (*stop).into());
    stop(place as usize).lerp(stop(place as usize + 1), place.fract())
}

impl Particle {
    fn advance(&mut self, recipe: &Recipe, dt: f32) {
        let pull =
            Vec2::from(recipe.gravity) + self.offsets[0].normalize_or_zero() * recipe.radial_acceleration;
        self.velocity = (self.velocity + pull * dt) / (1.0 + recipe.drag * dt);
        self.offsets = [self.offsets[0] + self.velocity * dt, self.offsets[0]];
        (self.rotation, self.life) = (self.rotation + self.spin * dt, self.life + self.pace * dt);
    }
}

impl Source {
    fn make(&mut self, space: DAffine2) -> Particle {
        let Self { recipe, random, .. } = self;
        let mut within = |[least, most]: Range| least + (most - least) * random.f32();
        let around = Vec2::from_angle(within([0.0, TAU])) * 0.5;
        let unit = match recipe.shape {
            Shape::Point => Vec2::ZERO,
            Shape::Circle => around * within([0.0, 1.0]).sqrt(),
            Shape::Ring => around,
            Shape::Box => Vec2::new(within([-0.5, 0.5]), within([-0.5, 0.5])),
        };
        let heading = Vec2::from_angle((recipe.direction + recipe.spread * within([-0.5, 0.5])).to_radians());
        let axes = space.matrix2.as_mat2();
        Particle {
            home: space.translation,
            offsets: [axes * (unit * Vec2::from(recipe.area)); 2],
            velocity: axes * heading * within(recipe.speed),
            rotation: within(recipe.start_rotation),
            spin: within(recipe.spin),
            size: axes.determinant().abs().sqrt() * within([1.0 - recipe.size_variation, 1.0]),
            life: 0.0,
            pace: 1.0 / within(recipe.lifetime),
        }
    }

    fn advance(&mut self, space: DAffine2, dt: f32, room: &mut usize) {
        let before = self.spaces.map_or(space, |[now, _]| now);
        self.spaces = Some([space, before]);
        let recipe = &self.recipe;
        self.particles.retain_mut(|particle| {
            particle.advance(recipe, dt);
            particle.life < 1.0
        });
        self.owed += if recipe.emitting { recipe.rate * dt } else { 0.0 };
        let steady = (self.owed + 1e-4) as usize;
        self.owed -= steady as f32;
        let bursts = std::mem::take(&mut self.bursts);
        let sudden = bursts.iter().flat_map(|&(count, space)| std::iter::repeat_n((space, 0.0), count));
        // Spread over the tick, so that a fast emitter leaves an even trail.
        let steady = (1..=steady).map(|place| 1.0 - place as f32 / steady as f32).map(|age| {
            (DAffine2 { translation: space.translation.lerp(before.translation, age.into()), ..space }, age)
        });
        let allowed = recipe.limit.saturating_sub(self.particles.len()).min(*room);
        for (space, age) in sudden.chain(steady).take(allowed) {
            *room -= 1;
            let mut particle = self.make(if self.recipe.attached { DAffine2::IDENTITY } else { space });
            particle.advance(&self.recipe, age * dt);
            self.particles.extend((particle.life < 1.0).then_some(particle));
        }
    }
}

impl World {
    pub fn set_recipe(&mut self, slot: Slot, recipe: Recipe) {
        let fresh = || {
            let random = self.effects_random.fork();
            Source {
                recipe: Recipe::default(),
                particles: Vec::new(),
                spaces: None,
                owed: 0.0,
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
        self.sources.entry(slot).and_modify(|source| (source.particles, source.bursts) = Default::default());
    }

    pub fn particle_count(&self, slot: Slot) -> usize {
        self.sources.get(&slot).map_or(0, |source| {
            let coming: usize = source.bursts.iter().map(|(count, _)| count).sum();
            (source.particles.len() + coming).min(source.recipe.limit)
        })
    }

    /// Moves particles, animated tiles and the time of effects on.
    pub fn advance_effects(&mut self, dt: f64) {
        self.times = [self.times[0] + dt, self.times[0]];
        self.painter.tick += 1;
        let mut sources = std::mem::take(&mut self.sources);
        let mut room =
            MAX_PARTICLES.saturating_sub(sources.values().map(|source| source.particles.len()).sum());
        for (&slot, source) in &mut sources {
            let own_dt = if self.tree.has(slot, flag::RUNNING) { dt as f32 } else { 0.0 };
            source.advance(self.scene_transform(slot), own_dt, &mut room);
        }
        self.sources = sources;
        for (_, view) in self.map_views.iter_mut().filter(|(slot, _)| self.tree.has(**slot, flag::RUNNING)) {
            view.age += dt;
        }
    }
}
