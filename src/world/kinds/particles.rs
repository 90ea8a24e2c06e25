//! Particles. They are purely visual: they have their own random stream, and are not in the checksum.
//!
//! An emitter keeps a queue of particle blocks, each a structure of arrays that is advanced with SIMD. Particles
//! are only ever appended to the newest block. One that dies just clears its bit in the block's mask, so none is
//! moved and they stay in spawn order. Empty blocks are dropped from the front, or everywhere once they are the
//! majority.

use std::collections::VecDeque;

use fearless_simd::{Level, dispatch};
use glam::{DAffine2, DVec2, Vec2};
use serde::Deserialize;

use crate::world::entity::transform::direction;
use crate::world::util::lanes::{LANES, Lanes, each, lane_mask};
use crate::world::{Slot, World, flag};

/// The budget for all emitters together. At the limit, no more are spawned.
const MAX_PARTICLES: usize = 2_000_000;

/// The minimum and the maximum.
type Range = [f32; 2];

#[derive(Clone, Default, Deserialize)]
pub struct EmitterConfig {
    pub rate: f32,
    pub limit: usize,
    pub emitting: bool,
    pub shape: SpawnShape,
    pub area: [f32; 2],
    pub lifetime: Range,
    pub speed: Range,
    pub direction: f32,
    pub spread: f32,
    pub gravity: [f32; 2],
    pub drag: f32,
    /// Directed away from the emitter's position when the particle was spawned.
    pub radial_acceleration: f32,
    pub start_rotation: Range,
    pub spin: Range,
    pub size_variation: f32,
    /// Keyframes, evenly spaced over a particle's lifetime, as are `colors`.
    pub sizes: Vec<f32>,
    pub colors: Vec<[f32; 4]>,
    /// Particles are simulated in the emitter's local space instead of its layer's, and so move with it.
    pub attached: bool,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpawnShape {
    #[default]
    Point,
    Circle,
    Ring,
    Box,
}

/// Up to `LANES` consecutively spawned particles. A dead particle's lane is not reused.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct ParticleBlock {
    /// The emitter's position at the first spawn. Other positions are relative to it, so `f32` suffices in a large
    /// world.
    pub origin: DVec2,
    /// A bit mask of the lanes whose particle is alive.
    pub alive: u32,
    spawned: usize,
    /// If false, `rotations` and `spins` are all 0, and are not read.
    pub has_rotation: bool,
    /// Likewise for `spawn_offsets`.
    pub has_spawn_offsets: bool,
    /// Each particle's position, relative to the emitter's position when it was spawned.
    pub offsets: [Lanes; 2],
    pub velocities: [Lanes; 2],
    /// As fractions of the lifetime.
    pub ages: Lanes,
    pub aging_rates: Lanes,
    pub sizes: Lanes,
    pub spawn_offsets: [Lanes; 2],
    pub rotations: Lanes,
    spins: Lanes,
}

#[derive(Clone)]
pub struct Emitter {
    pub config: EmitterConfig,
    /// The oldest first.
    pub blocks: VecDeque<ParticleBlock>,
    count: usize,
    /// The length of the last step, in seconds.
    pub last_step: f32,
    /// From the emitter's local space to its layer's, at this tick and the previous one.
    pub spaces: Option<[DAffine2; 2]>,
    /// The fraction of a particle that the emission rate carries over to the next tick.
    spawn_remainder: f32,
    is_emitting: bool,
    /// Pending bursts: a count, and the emitter's transform when the burst was requested.
    bursts: Vec<(usize, DAffine2)>,
    random: fastrand::Rng,
}

impl ParticleBlock {
    /// Advances each lane by its own time step.
    #[inline(always)]
    fn advance(&mut self, config: &EmitterConfig, steps: &Lanes) {
        let mut accelerations = config.gravity.map(|acceleration| [acceleration; LANES]);
        if config.radial_acceleration != 0.0 {
            let [x, y] = &self.offsets;
            let gains = each(|i| config.radial_acceleration / ((x[i] * x[i] + y[i] * y[i]).sqrt() + 1e-12));
            accelerations = [
                each(|i| accelerations[0][i] + x[i] * gains[i]),
                each(|i| accelerations[1][i] + y[i] * gains[i]),
            ];
        }
        let damping =
            if config.drag == 0.0 { [1.0; LANES] } else { each(|i| 1.0 / (1.0 + config.drag * steps[i])) };
        for ((offsets, velocities), accelerations) in
            self.offsets.iter_mut().zip(&mut self.velocities).zip(&accelerations)
        {
            *velocities = each(|i| (velocities[i] + accelerations[i] * steps[i]) * damping[i]);
            *offsets = each(|i| offsets[i] + velocities[i] * steps[i]);
        }
        if self.has_rotation {
            self.rotations = each(|i| self.rotations[i] + self.spins[i] * steps[i]);
        }
        self.ages = each(|i| self.ages[i] + self.aging_rates[i] * steps[i]);
        self.alive &= lane_mask(|i| self.ages[i] < 1.0);
    }

    fn add(&mut self, config: &EmitterConfig, space: DAffine2, random: &mut fastrand::Rng) {
        let mut within = |[least, most]: Range| least + (most - least) * random.f32();
        let turn = |degrees: f32| direction(degrees.into()).as_vec2();
        let unit = match config.shape {
            SpawnShape::Point => Vec2::ZERO,
            SpawnShape::Circle => turn(within([0.0, 360.0])) * 0.5 * within([0.0, 1.0]).sqrt(),
            SpawnShape::Ring => turn(within([0.0, 360.0])) * 0.5,
            SpawnShape::Box => Vec2::new(within([-0.5, 0.5]), within([-0.5, 0.5])),
        };
        let (axes, lane) = (space.matrix2.as_mat2(), self.spawned);
        let offset = axes * (unit * Vec2::from(config.area));
        let velocity =
            axes * turn(config.direction + config.spread * within([-0.5, 0.5])) * within(config.speed);
        let spawn_offset = (space.translation - self.origin).as_vec2();
        for axis in 0..2 {
            (self.offsets[axis][lane], self.velocities[axis][lane]) = (offset[axis], velocity[axis]);
            self.spawn_offsets[axis][lane] = spawn_offset[axis];
        }
        (self.rotations[lane], self.spins[lane]) = (within(config.start_rotation), within(config.spin));
        self.sizes[lane] = axes.determinant().abs().sqrt() * within([1.0 - config.size_variation, 1.0]);
        (self.ages[lane], self.aging_rates[lane]) = (0.0, 1.0 / within(config.lifetime));
        self.has_rotation |= self.rotations[lane] != 0.0 || self.spins[lane] != 0.0;
        self.has_spawn_offsets |= spawn_offset != Vec2::ZERO;
        (self.alive, self.spawned) = (self.alive | 1 << lane, lane + 1);
    }
}

/// Returns the number of living particles and the number of empty blocks.
fn advance_blocks(blocks: &mut [ParticleBlock], config: &EmitterConfig, steps: &Lanes) -> (usize, usize) {
    dispatch!(Level::new(), _ => advance_blocks_inlined(blocks, config, steps))
}

/// A function of its own, because in the closure that `dispatch!` makes the arguments might alias.
#[inline(always)]
fn advance_blocks_inlined(
    blocks: &mut [ParticleBlock],
    config: &EmitterConfig,
    steps: &Lanes,
) -> (usize, usize) {
    let (mut living, mut empty) = (0, 0);
    for block in blocks {
        if block.alive != 0 {
            block.advance(config, steps);
        }
        (living, empty) = (living + block.alive.count_ones() as usize, empty + usize::from(block.alive == 0));
    }
    (living, empty)
}

impl Emitter {
    fn advance(&mut self, space: DAffine2, has_jumped: bool, dt: f32, budget: &mut usize) {
        let before = self.spaces.map_or(space, |[now, _]| now);
        // An emitter that was idle or has teleported must not spread particles along the path from its last position.
        let was_emitting = std::mem::replace(&mut self.is_emitting, self.config.emitting && dt > 0.0);
        let travel =
            if has_jumped || !was_emitting { DVec2::ZERO } else { before.translation - space.translation };
        (self.spaces, self.last_step) = (Some([space, before]), dt);
        let Self { config, blocks, random, .. } = self;
        while blocks.pop_front_if(|block| block.alive == 0).is_some() {}
        let (older, newer) = blocks.as_mut_slices();
        let [older, newer] = [older, newer].map(|blocks| advance_blocks(blocks, config, &[dt; LANES]));
        self.count = older.0 + newer.0;
        if (older.1 + newer.1) * 2 > blocks.len() {
            blocks.retain(|block| block.alive != 0);
        }

        self.spawn_remainder += if config.emitting { config.rate * dt } else { 0.0 };
        let steady = (self.spawn_remainder + 1e-4) as usize;
        self.spawn_remainder -= steady as f32;
        let burst_spawns =
            self.bursts.drain(..).flat_map(|(count, space)| std::iter::repeat_n((space, 0.0), count));
        // Spread over the tick, so that a fast emitter leaves an even trail.
        let steady = (1..=steady)
            .map(|place| 1.0 - place as f32 / steady as f32)
            .map(|age| (DAffine2 { translation: space.translation + travel * f64::from(age), ..space }, age));
        let allowed = config.limit.saturating_sub(self.count).min(*budget);
        let spawns = burst_spawns.chain(steady).take(allowed);
        let mut spawns = spawns
            .map(|(space, age)| (if config.attached { DAffine2::IDENTITY } else { space }, age))
            .peekable();
        while let Some((first, _)) = spawns.peek() {
            if blocks.back().is_none_or(|block| block.spawned == LANES) {
                blocks.push_back(ParticleBlock { origin: first.translation, ..ParticleBlock::default() });
            }
            let Some(block) = blocks.back_mut() else { break };
            let (mut ages, older) = ([0.0; LANES], block.alive.count_ones());
            for (space, age) in spawns.by_ref().take(LANES - block.spawned) {
                (ages[block.spawned], *budget) = (age * dt, *budget - 1);
                block.add(config, space, random);
            }
            self.count += advance_blocks(std::slice::from_mut(block), config, &ages).0 - older as usize;
        }
    }
}

pub fn set_emitter_config(world: &mut World, slot: Slot, config: EmitterConfig) {
    let fresh = || {
        let random = world.visual_random.fork();
        Emitter {
            config: EmitterConfig::default(),
            blocks: VecDeque::new(),
            count: 0,
            last_step: 0.0,
            spaces: None,
            spawn_remainder: 0.0,
            is_emitting: false,
            bursts: Vec::new(),
            random,
        }
    };
    world.components.emitters.entry(slot).or_insert_with(fresh).config = config;
}

/// Queues a burst, which is spawned when particles are next advanced.
pub fn burst(world: &mut World, slot: Slot, count: usize) {
    let space = world.scene_transform(slot);
    let has_room = |emitter: &&mut Emitter| count > 0 && emitter.bursts.len() < emitter.config.limit;
    if let Some(emitter) = world.components.emitters.get_mut(&slot).filter(has_room) {
        emitter.bursts.push((count, space));
    }
}

pub fn clear_particles(world: &mut World, slot: Slot) {
    world
        .components
        .emitters
        .entry(slot)
        .and_modify(|emitter| (emitter.blocks, emitter.count, emitter.bursts) = Default::default());
}

pub fn particle_count(world: &World, slot: Slot) -> usize {
    world.components.emitters.get(&slot).map_or(0, |emitter| {
        let coming: usize = emitter.bursts.iter().map(|(count, _)| count).sum();
        (emitter.count + coming).min(emitter.config.limit)
    })
}

pub fn advance_particles(world: &mut World, dt: f64) {
    let mut emitters = std::mem::take(&mut world.components.emitters);
    let mut budget = MAX_PARTICLES.saturating_sub(emitters.values().map(|emitter| emitter.count).sum());
    if !emitters.is_empty() {
        world.tree.teleported.sort_unstable();
    }
    for (&slot, emitter) in &mut emitters {
        let has_jumped = world
            .tree
            .self_and_ancestors(slot)
            .any(|slot| world.tree.teleported.binary_search(&slot).is_ok());
        let own_dt =
            if world.tree.has(slot, flag::RUNNING) { (dt * world.time_scales.of(slot)) as f32 } else { 0.0 };
        emitter.advance(world.scene_transform(slot), has_jumped, own_dt, &mut budget);
    }
    world.components.emitters = emitters;
    world.tree.teleported.clear();
}
