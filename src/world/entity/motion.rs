//! Velocity from acceleration, then position from velocity (semi-implicit Euler).

use fearless_simd::{Level, dispatch};

use super::columns::{CHUNK, Column};
use crate::world::util::threads;
use crate::world::{Field, World, flag, physics};

/// With fewer entities, waking another thread costs more than it saves.
const MIN_PARALLEL_ENTITIES: usize = 50_000;

pub fn integrate(world: &mut World, dt: f64) {
    physics::admit_new_bodies(world);
    use Field::{AccelerationX, AccelerationY, AngularVelocity, Rotation, VelocityX, VelocityY, X, Y};
    let fields = [X, VelocityX, AccelerationX, Y, VelocityY, AccelerationY, Rotation, AngularVelocity];
    let (flags, mut columns) = (world.tree.flag_chunks(), world.columns.columns_mut(&fields));
    let [x, velocity_x, acceleration_x, y, velocity_y, acceleration_y, rotation, spin] =
        columns.get_disjoint_mut(fields.map(|field| field as usize)).expect("different fields");
    let mut axes = [[x, velocity_x, acceleration_x], [y, velocity_y, acceleration_y]];
    let (scales, real_dt) = (world.time_scales.by_slot().as_chunks::<CHUNK>().0, world.real_dt);
    let advance = |values: &mut Column, rates: &Column, exempt: u16| match scales {
        [] => add_rate(values, rates, flags, exempt, |_, _| dt),
        _ => add_rate(values, rates, &flags[..flags.len().min(scales.len())], exempt, |chunk, lane| {
            dt * scales[chunk][lane]
        }),
    };
    let is_large = flags.len() * CHUNK >= MIN_PARALLEL_ENTITIES;
    threads::for_each(&mut axes, is_large, &|_, [position, velocity, acceleration]| {
        advance(velocity, acceleration, 0);
        advance(position, velocity, flag::SIMULATED);
        // The integration error depends on the step. This corrects for that, so a trajectory is the same at any
        // time scale as at 1.
        if dt != real_dt || !scales.is_empty() {
            add_rate(position, acceleration, flags, flag::SIMULATED, |chunk, lane| {
                let step = dt * scales.get(chunk).map_or(1.0, |scales| scales[lane]);
                step * (real_dt - step) / 2.0
            });
        }
    });
    advance(rotation, spin, flag::SIMULATED);
}

/// Adds `rates * dt` to `values` for the active entities that have none of the `exempt` flags. `dt` is by chunk and lane.
fn add_rate(
    values: &mut Column,
    rates: &Column,
    flags: &[[u16; CHUNK]],
    exempt: u16,
    dt: impl Fn(usize, usize) -> f64,
) {
    dispatch!(Level::new(), _ => add_rate_inlined(values, rates, flags, exempt, dt))
}

/// A function of its own, because in the closure that `dispatch!` makes the arguments might alias.
#[inline(always)]
fn add_rate_inlined(
    values: &mut Column,
    rates: &Column,
    flags: &[[u16; CHUNK]],
    exempt: u16,
    dt: impl Fn(usize, usize) -> f64,
) {
    for (chunk, flags) in flags.iter().enumerate() {
        if !rates.is_used(chunk) {
            continue;
        }
        let (cells, rates, mut any_moves) = (&mut values.chunks[chunk], &rates.chunks[chunk], false);
        for lane in 0..CHUNK {
            let moves = (flags[lane] & (flag::ACTIVE | exempt) == flag::ACTIVE) & (rates[lane] != 0.0);
            // Branch-free: adding -0 changes no value, not even the sign of a zero.
            cells[lane] += if moves { rates[lane] * dt(chunk, lane) } else { -0.0 };
            any_moves |= moves;
        }
        if any_moves {
            values.mark_dirty(chunk);
        }
    }
}
