//! Quads side by side, each quantity in an array of its own. Loops over such lanes have no branches, so the
//! compiler turns them into vector instructions. All is inlined into callers that are built for each processor.

use glam::Vec2;

use crate::world::Instance;

pub(in crate::world) const LANES: usize = 32;
pub(in crate::world) type Lanes<T = f32> = [T; LANES];

#[inline(always)]
pub(in crate::world) fn each<T: Copy + Default>(value: impl Fn(usize) -> T) -> Lanes<T> {
    let mut lanes = [T::default(); LANES];
    for (index, lane) in lanes.iter_mut().enumerate() {
        *lane = value(index);
    }
    lanes
}

/// A bit for each lane that passes.
#[inline(always)]
pub(in crate::world) fn which(passes: impl Fn(usize) -> bool) -> u32 {
    const BITS: Lanes<u32> = {
        let (mut bits, mut lane) = ([0; LANES], 0);
        while lane < LANES {
            (bits[lane], lane) = (1 << lane, lane + 1);
        }
        bits
    };
    let mut all = 0;
    for (lane, bit) in BITS.iter().enumerate() {
        all |= if passes(lane) { *bit } else { 0 };
    }
    all
}

/// The middle of what can be drawn on, and how far that reaches.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Sight {
    pub centre: Vec2,
    pub reach: Vec2,
}

#[derive(Default)]
#[repr(align(64))]
pub(super) struct Quads {
    /// For this tick and the one before: the x axis, the y axis and the origin, as in an instance.
    pub ends: [[Lanes; 6]; 2],
    pub colors: Lanes<u32>,
    pub styles: Lanes<u32>,
    pub texels: Lanes<[u16; 4]>,
}

impl Quads {
    #[inline(always)]
    pub fn in_sight(&self, Sight { centre, reach }: Sight) -> u32 {
        let mut seen = 0;
        for [a, b, c, d, x, y] in &self.ends {
            let meets = |start: f32, first: f32, second: f32, reach: f32| {
                (start + (first + second) * 0.5).abs() - (first.abs() + second.abs()) * 0.5 <= reach
            };
            seen |= which(|i| {
                meets(x[i] - centre.x, a[i], c[i], reach.x) & meets(y[i] - centre.y, b[i], d[i], reach.y)
            });
            if seen == u32::MAX {
                break;
            }
        }
        seen
    }

    #[inline(always)]
    fn instance(&self, i: usize) -> Instance {
        let [now, before] = &self.ends;
        Instance {
            axes: [now[0][i], now[1][i], now[2][i], now[3][i]],
            axes_before: [before[0][i], before[1][i], before[2][i], before[3][i]],
            origin: [now[4][i], now[5][i]],
            origin_before: [before[4][i], before[5][i]],
            texels: self.texels[i],
            color: self.colors[i],
            style: self.styles[i],
        }
    }

    #[inline(always)]
    pub fn append(&self, mut lanes: u32, instances: &mut Vec<Instance>) {
        instances.extend((0..lanes.count_ones()).map(|_| {
            let lane = lanes.trailing_zeros() as usize % LANES;
            lanes &= lanes.wrapping_sub(1);
            self.instance(lane)
        }));
    }
}

/// `space::direction` in 32 bits and with no lookup, which would keep a loop from being vectorised.
#[inline(always)]
pub(super) fn directions(degrees: &Lanes<f64>) -> [Lanes; 2] {
    const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
    let rounded = each(|i| degrees[i] * (1.0 / 90.0) + ROUNDER);
    let quarters = each(|i| rounded[i].to_bits() as u32);
    let rests = each(|i| (degrees[i] - (rounded[i] - ROUNDER) * 90.0) as f32);
    let [mut cosines, mut sines] = [[0.0; LANES]; 2];
    for i in 0..LANES {
        let x = rests[i].to_radians();
        let x2 = x * x;
        let cos = 1.0 + x2 * (-0.5 + x2 * (1.0 / 24.0 + x2 * (-1.0 / 720.0 + x2 * (1.0 / 40_320.0))));
        let sin = x * (1.0 + x2 * (-1.0 / 6.0 + x2 * (1.0 / 120.0 + x2 * (-1.0 / 5040.0))));
        let (cos, sin) = if quarters[i] & 1 == 0 { (cos, sin) } else { (-sin, cos) };
        let half_turn = (quarters[i] & 2) << 30;
        (cosines[i], sines[i]) =
            (f32::from_bits(cos.to_bits() ^ half_turn), f32::from_bits(sin.to_bits() ^ half_turn));
    }
    [cosines, sines]
}

/// A channel from 0 to 1 as one from 0 to 255.
#[inline(always)]
pub(super) fn to_byte(channel: f32) -> u32 {
    /// Adding this rounds to a whole number and leaves it in the lowest bits.
    const ROUNDER: f32 = (1u32 << 23) as f32;
    (share(channel) * 255.0 + ROUNDER).to_bits() & 0xff
}

/// Clamped to between 0 and 1. Written as comparisons, that is two instructions.
#[inline(always)]
pub(super) fn share(value: f32) -> f32 {
    let value = if value > 0.0 { value } else { 0.0 };
    if value < 1.0 { value } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawing_turns_as_collisions_do() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let degrees = std::array::from_fn(|_| (random.f64() - 0.5) * 1e6);
            let [cosines, sines] = directions(&degrees);
            for (i, degrees) in degrees.into_iter().enumerate() {
                let error =
                    Vec2::new(cosines[i], sines[i]).as_dvec2() - crate::world::space::direction(degrees);
                assert!(error.length() < 1e-6, "{degrees} is off by {error}");
            }
        }
        assert_eq!(directions(&[270.0; LANES]), [[0.0; LANES], [-1.0; LANES]]);
    }
}
