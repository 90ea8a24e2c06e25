//! Fixed-size arrays for data-parallel loops. A loop over all lanes has no branches, so the compiler turns it into SIMD
//! instructions. Everything here is inlined into callers that `fearless_simd::dispatch!` builds for each CPU level.

use fearless_simd::{Level, dispatch, mask8x16, prelude::*};

pub const LANES: usize = 32;
pub type Lanes<T = f32> = [T; LANES];

/// Builds lanes from a function of the lane index.
#[inline(always)]
pub fn each<T: Copy + Default>(value: impl Fn(usize) -> T) -> Lanes<T> {
    let mut lanes = [T::default(); LANES];
    for (index, lane) in lanes.iter_mut().enumerate() {
        *lane = value(index);
    }
    lanes
}

/// A bit mask of the lanes for which `passes` is true.
#[inline(always)]
pub fn lane_mask(passes: impl Fn(usize) -> bool) -> u32 {
    // Left to itself, the compiler would gather the bits one by one.
    let [low, high]: [[i8; 16]; 2] = bytemuck::cast(each(|i| if passes(i) { -1i8 } else { 0 }));
    // The baseline level is a constant, so this costs no check, and it is inlined at the caller's own level.
    dispatch!(Level::baseline(), simd => {
        let bits = |half: [i8; 16]| mask8x16::simd_from(simd, half).to_bitmask() as u32;
        bits(low) | bits(high) << 16
    })
}

/// The indices of the set bits, in ascending order.
#[inline(always)]
pub fn set_lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let lane = bits.trailing_zeros() as usize % LANES;
        bits &= bits.wrapping_sub(1);
        lane
    })
}
