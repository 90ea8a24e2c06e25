//! `LANES` quads as a structure of arrays, with SIMD culling and conversion to instances.
//!
//! Loops over the lanes have no branches, so the compiler vectorises them. Everything is inlined into callers that
//! `dispatch!` builds for each CPU level. Culling tests each quad's bounding box against the cull rect, at both ends.
//! An `Instance` is 16 words, so converting 16 quads to instances is a 16x16 matrix transpose, which takes four rounds
//! of a perfect shuffle.

use fearless_simd::{f32x16, prelude::*};
use glam::Vec2;

use crate::draw::Instance;
use crate::world::util::lanes::{LANES, Lanes, each, lane_mask, set_lanes};

/// The area that can be drawn on, as a centre and a half extent.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct CullRect {
    pub centre: Vec2,
    pub half_extent: Vec2,
}

#[derive(Default)]
#[repr(C, align(64))]
pub struct Quads {
    /// For both ends: the x axis, the y axis and the origin, as in an instance.
    pub ends: [[Lanes; 6]; 2],
    pub colors: Lanes<u32>,
    styles: Lanes<u32>,
    /// The texel rect, with two 16-bit edges in each word.
    texels: [Lanes<u32>; 2],
}

impl Quads {
    #[inline(always)]
    pub fn set_material(&mut self, lane: usize, texels: [u16; 4], style: u32) {
        [self.texels[0][lane], self.texels[1][lane]] = bytemuck::cast(texels);
        self.styles[lane] = style;
    }

    #[inline(always)]
    pub fn copy_material(&mut self, lane: usize) {
        for lanes in self.texels.iter_mut().chain([&mut self.styles]) {
            *lanes = [lanes[lane]; LANES];
        }
    }

    #[inline(always)]
    pub fn visible_lanes(&self, CullRect { centre, half_extent }: CullRect) -> u32 {
        let mut seen = 0;
        for [a, b, c, d, x, y] in &self.ends {
            let meets = |start: f32, first: f32, second: f32, half_extent: f32| {
                (start + (first + second) * 0.5).abs() - (first.abs() + second.abs()) * 0.5 <= half_extent
            };
            seen |= lane_mask(|i| {
                meets(x[i] - centre.x, a[i], c[i], half_extent.x)
                    & meets(y[i] - centre.y, b[i], d[i], half_extent.y)
            });
            if seen == u32::MAX {
                break;
            }
        }
        seen
    }

    /// Transposes one half of the lanes into 16 instances. The rows must be listed in the order of `Instance`'s fields.
    #[inline(always)]
    fn instances<S: Simd>(&self, simd: S, half: usize) -> [f32x16<S>; 16] {
        let ([now, before], words) = (&self.ends, bytemuck::cast_ref::<Lanes<u32>, Lanes>);
        #[rustfmt::skip]
        let lanes = [
            &now[0], &now[1], &now[2], &now[3], &before[0], &before[1], &before[2], &before[3],
            &now[4], &now[5], &before[4], &before[5],
            words(&self.texels[0]), words(&self.texels[1]), words(&self.colors), words(&self.styles),
        ];
        let mut rows = [f32x16::splat(simd, 0.0); 16];
        for row in 0..16 {
            rows[row] = f32x16::from_slice(simd, &lanes[row][half * 16..][..16]);
        }
        interleave_rows(interleave_rows(interleave_rows(interleave_rows(rows))))
    }

    #[inline(always)]
    pub fn append<S: Simd>(&self, simd: S, lanes: u32, instances: &mut Vec<Instance>) {
        for half in 0..LANES / 16 {
            let wanted = lanes >> (half * 16) & 0xffff;
            if wanted == 0xffff {
                // Reserving first lets the compiler store them straight from the registers.
                instances.reserve(16);
                let rows = self.instances(simd, half);
                instances.extend_from_slice(&rows.map(|row| bytemuck::cast(row.to_array())));
            } else if wanted != 0 {
                let rows = self.instances(simd, half);
                instances.extend(
                    set_lanes(wanted).map(|lane| bytemuck::cast::<_, Instance>(rows[lane % 16].to_array())),
                );
            }
        }
    }
}

/// A perfect shuffle of all the words.
#[inline(always)]
fn interleave_rows<S: Simd>(rows: [f32x16<S>; 16]) -> [f32x16<S>; 16] {
    let mut interleaved = rows;
    for row in 0..8 {
        (interleaved[2 * row], interleaved[2 * row + 1]) = rows[row].interleave(rows[row + 8]);
    }
    interleaved
}

/// The cosines and sines of angles: `transform::direction` in 32 bits, without its lookup, which would prevent
/// vectorisation. It reduces each angle to within 45 degrees of a quarter turn, and evaluates Taylor polynomials.
#[inline(always)]
pub fn cos_sin(degrees: &Lanes<f64>) -> [Lanes; 2] {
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

/// Converts a colour channel from 0..=1 to 0..=255.
#[inline(always)]
pub fn to_byte(channel: f32) -> u32 {
    /// Adding this rounds to a whole number and leaves it in the lowest bits.
    const ROUNDER: f32 = (1u32 << 23) as f32;
    (saturate(channel) * 255.0 + ROUNDER).to_bits() & 0xff
}

/// Clamps to 0..=1. Written as comparisons, it compiles to two instructions.
#[inline(always)]
pub fn saturate(value: f32) -> f32 {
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
            let [cosines, sines] = cos_sin(&degrees);
            for (i, degrees) in degrees.into_iter().enumerate() {
                let error = Vec2::new(cosines[i], sines[i]).as_dvec2()
                    - crate::world::entity::transform::direction(degrees);
                assert!(error.length() < 1e-6, "{degrees} is off by {error}");
            }
        }
        assert_eq!(cos_sin(&[270.0; LANES]), [[0.0; LANES], [-1.0; LANES]]);
    }
}
